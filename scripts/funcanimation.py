"""The benchmark's rival: gdanim's default mtcars figure, as one would write it with matplotlib.

Usage: python scripts/funcanimation.py OUTPUT VIEWS WIDTHxHEIGHT FRAMES FPS

It is written to be fast: the axes are laid out once, and each frame only updates artists' data.
A .pdf output saves one page for each recorded iteration.
"""

import sys
from pathlib import Path

import matplotlib as mpl
import numpy as np

mpl.use("agg")

import matplotlib.pyplot as plt
from matplotlib.animation import FFMpegWriter, FuncAnimation, PillowWriter

RED = "#CB181D"
RECORDED = [*range(10), *range(10, 100, 10), *range(100, 1001, 50)]
MTCARS = Path(__file__).parent.parent / "gdanim" / "data" / "samples" / "mtcars.csv"

columns = np.loadtxt(MTCARS, delimiter=",", skiprows=1, usecols=(6, 1))
x, y = ((columns - columns.mean(axis=0)) / columns.std(axis=0, ddof=1)).T
design = np.column_stack([np.ones_like(x), x])
steps = [np.random.default_rng(0).random(2)]
for _ in range(1000):
    steps.append(steps[-1] - 0.01 * 2 / len(y) * design.T @ (design @ steps[-1] - y))
path = np.array(steps)


def loss(points):
    return np.mean((points @ design.T - y) ** 2, axis=-1)


losses = loss(path)


def fit_panel(ax):
    ax.plot(x, y, "o", mfc="none", color="black")
    ax.set(xlim=(-2, 2.5), ylim=(-2, 2.6), xlabel="wt (standardized)", ylabel="mpg (standardized)")
    ax.grid(color="#EBEBEB")
    ends = np.array([-2, 2.5])
    (line,) = ax.plot([], [], color=RED, lw=2)
    return lambda t: line.set_data(ends, path[t, 0] + path[t, 1] * ends)


def growing(ax, across, up):
    (line,) = ax.plot([], [], color=RED, lw=2, marker="o", markevery=[-1])
    return lambda t: line.set_data(across[: t + 1], up[: t + 1])


def contour_panel(ax):
    grid = np.meshgrid(np.linspace(-1.6, 1.9, 100), np.linspace(-1.5, 0.4, 100))
    heights = loss(np.stack(grid, axis=-1))
    ax.contourf(*grid, heights, 11, cmap="Blues_r", alpha=0.3)
    ax.contour(*grid, heights, 11, colors="#93A9BF", linewidths=0.8)
    ax.plot(*path[-1], "kx")
    ax.set(xlabel="β₀ (intercept)", ylabel="β₁ (slope)")
    return growing(ax, *path.T)


def loss_panel(ax):
    ax.set_xscale("symlog", linthresh=1)
    ax.axhline(losses[-1], color="grey", ls="--")
    ax.set(xlim=(0, 1200), ylim=(0, 2), xlabel="Iteration", ylabel="Loss (MSE)")
    ax.xaxis.set_major_formatter("{x:g}")  # plain digits: mathtext would slow every frame
    ax.grid(color="#EBEBEB")
    return growing(ax, np.arange(len(losses)), losses)


def main(output, views, size, frames, fps):
    width, height = map(int, size.split("x"))
    dpi = height / 5
    figure = plt.figure(figsize=(width / dpi, height / dpi), dpi=dpi)
    views = views.split(",")
    panels = {"fit": fit_panel, "contour": contour_panel, "loss": loss_panel}
    axes = figure.subplots(1, len(views), squeeze=False)[0]
    movers = [panels[view](ax) for view, ax in zip(views, axes, strict=True)]
    figure.subplots_adjust(left=0.14 / len(views) ** 0.5, right=0.97, wspace=0.3)
    header = figure.text(0.02, 0.93, "")

    def show(t):
        equation = f"ŷ = {path[t, 0]:.3f} {path[t, 1]:+.3f} x"
        header.set_text(f"Iteration: {t}    {equation}    Loss: {losses[t]:.4f}")
        for move in movers:
            move(t)

    if output.endswith(".pdf"):
        from matplotlib.backends.backend_pdf import PdfPages

        with PdfPages(output) as pages:
            for t in RECORDED:
                show(t)
                pages.savefig(figure)
        return
    if output.endswith(".mp4"):
        import imageio_ffmpeg

        mpl.rcParams["animation.ffmpeg_path"] = imageio_ffmpeg.get_ffmpeg_exe()
    writer = (FFMpegWriter if output.endswith(".mp4") else PillowWriter)(fps=int(fps))
    places = np.linspace(0, len(RECORDED) - 1, int(frames))
    iterations = np.interp(places, range(len(RECORDED)), RECORDED).round().astype(int)
    FuncAnimation(figure, show, iterations).save(output, writer=writer, dpi=dpi)


if __name__ == "__main__":
    main(*sys.argv[1:])
