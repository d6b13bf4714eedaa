"""Colours. A theme is a set of matplotlib rcParams, as a user's own .mplstyle file is."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Theme:
    summary: str
    paper: str
    ink: str
    muted: str
    border: str
    grid: str
    colours: tuple[str, ...]  # of runs, in order

    def rc(self) -> dict[str, object]:
        return {
            "figure.facecolor": self.paper,
            "axes.facecolor": self.paper,
            "axes.edgecolor": self.border,
            "axes.labelcolor": self.ink,
            "axes.prop_cycle": f"cycler(color={list(self.colours)})",
            "axes.grid": True,
            "axes.linewidth": 1.0,
            "grid.color": self.grid,
            "grid.linewidth": 1.0,
            "lines.linewidth": 2.6,
            "text.color": self.ink,
            "xtick.color": self.muted,
            "ytick.color": self.muted,
        }


# After the red, colours are from Okabe and Ito's and Paul Tol's colour-blind-safe sets;
# the orange is darker, to show on pale contours.
THEMES = {
    "bw": Theme(
        "white, with a pale grid and a red line",
        paper="#FFFFFF",
        ink="#1A1A1A",
        muted="#4D4D4D",
        border="#7F7F7F",
        grid="#EBEBEB",
        colours=(
            *("#CB181D", "#0072B2", "#D98600", "#009E73"),
            *("#332288", "#CC79A7", "#56B4E9", "#555555"),
        ),
    ),
    "dark": Theme(
        "for dark slides",
        paper="#16181D",
        ink="#F2F2F2",
        muted="#C2C6CE",
        border="#7C828E",
        grid="#2B2F38",
        colours=(
            *("#FF6B5E", "#56B4E9", "#F0E442", "#2FCB9B"),
            *("#B7A6FF", "#EE9BC8", "#E69F00", "#DDDDDD"),
        ),
    ),
    "print": Theme(
        "greys only; runs differ in dashes and markers",
        paper="#FFFFFF",
        ink="#000000",
        muted="#333333",
        border="#555555",
        grid="#E6E6E6",
        colours=("#000000", "#666666", "#2B2B2B", "#7A7A7A"),
    ),
}
