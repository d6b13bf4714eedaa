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
    heights: tuple[str, ...]  # of a landscape, from low to high, ordered in lightness
    classes: tuple[str, ...]  # of classes and groups

    def rc(self) -> dict[str, object]:
        return {
            "figure.facecolor": self.paper,
            "axes.facecolor": self.paper,
            "axes.edgecolor": self.border,
            "axes.labelcolor": self.ink,
            "axes.prop_cycle": f"cycler(color={list(self.colours)})",
            "axes.grid": True,
            "axes.linewidth": 0.8,
            "grid.color": self.grid,
            "grid.linewidth": 0.8,
            "lines.linewidth": 3.0,
            "text.color": self.ink,
            "xtick.color": self.muted,
            "ytick.color": self.muted,
        }


# Runs' colours must stand out on the landscape's blues and greens, and differ to colour-blind eyes.
THEMES = {
    "bw": Theme(
        "white, with a pale grid and a red line",
        paper="#FFFFFF",
        ink="#1A1C20",
        muted="#535C69",
        border="#98A0AB",
        grid="#ECEEF1",
        colours=(
            *("#CB181D", "#46268C", "#C26A00", "#0A5FB4"),
            *("#C2318F", "#1A1C20", "#00755E", "#77552B"),
        ),
        heights=("#4C92C3", "#7DB6D1", "#AED8D8", "#D8EBD9", "#FBF8E6"),
        classes=(
            *("#2272B5", "#E07B00", "#1B9169", "#9150B5", "#C9407F"),
            *("#7F6A2A", "#17A2B8", "#5B6472", "#8A9A12", "#B5402A"),
        ),
    ),
    "dark": Theme(
        "for dark slides",
        paper="#14171C",
        ink="#F2F3F5",
        muted="#B4BCC8",
        border="#68717F",
        grid="#262B34",
        colours=(
            *("#FF6B5E", "#C9B2FF", "#FFC93C", "#7FD1FF"),
            *("#FF9ED2", "#F2F3F5", "#7DE3B0", "#FFA94D"),
        ),
        heights=("#101F3C", "#153757", "#1B526A", "#2B6E76", "#4C8A7E"),
        classes=(
            *("#58AEF5", "#FFA43B", "#4CD3A0", "#C79BF2", "#FF86B8"),
            *("#D6C06B", "#5EDDF0", "#B4BCC8", "#C3D94A", "#FF7A63"),
        ),
    ),
    "print": Theme(
        "greys only; runs differ in dashes and markers",
        paper="#FFFFFF",
        ink="#000000",
        muted="#3A3A3A",
        border="#6E6E6E",
        grid="#E8E8E8",
        colours=("#000000", "#4A4A4A", "#222222", "#5E5E5E"),
        heights=("#BDBDBD", "#FCFCFC"),
        classes=("#000000", "#6A6A6A", "#333333", "#8C8C8C"),
    ),
}
