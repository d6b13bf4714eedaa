"""gdanim's default figure, as one would write it with matplotlib.

Usage: python scripts/rivals/funcanimation.py OUTPUT fit|all WIDTHxHEIGHT FRAMES FPS

It is written to be fast: the axes are laid out once, and each frame only updates artists' data.
"""

import math
import sys
from pathlib import Path

import imageio_ffmpeg
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.animation import FuncAnimation
from matplotlib.patheffects import withStroke

RED, GREY = "#CB181D", "#525C66"
MTCARS = Path(__file__).parents[2] / "gdanim" / "data" / "samples" / "mtcars.csv"

plt.switch_backend("agg")
plt.rcParams["animation.ffmpeg_path"] = imageio_ffmpeg.get_ffmpeg_exe()
plt.rcParams.update({"font.size": 13, "axes.labelsize": 15, "grid.color": "#EBEBEB"})

columns = np.loadtxt(MTCARS, delimiter=",", skiprows=1, usecols=(6, 1))
x, y = ((columns - columns.mean(axis=0)) / columns.std(axis=0, ddof=1)).T
design = np.column_stack([np.ones_like(x), x])
best = np.linalg.lstsq(design, y)[0]
steps = [np.random.default_rng(0).random(2)]
for _ in range(1000):
    steps.append(steps[-1] - 0.01 * 2 / len(y) * design.T @ (design @ steps[-1] - y))
path = np.array(steps)


def loss(points):
    return np.mean((points @ design.T - y) ** 2, axis=-1)


def at(time):
    return np.array([np.interp(time, range(len(path)), column) for column in path.T])


def fit_panel(ax):
    ends = np.array([-2, 2.5])
    ax.set(xlim=ends, ylim=(-1.9, 2.6), xlabel="wt (standardized)", ylabel="mpg (standardized)")
    ax.set(xticks=range(-1, 3), yticks=range(-1, 3))
    ax.grid()
    ax.plot(x, y, "o", ms=9, mfc="white", color="black")
    ax.plot(ends, best[0] + best[1] * ends, "--", color=GREY)
    ax.text(1.5, -1.6, "least squares", color=GREY, ha="right")
    (line,) = ax.plot([], [], color=RED, lw=3)
    return lambda time: line.set_data(ends, at(time) @ [(1, 1), ends])


def growing(ax, place, **style):
    (line,) = ax.plot([], [], color=RED, lw=2.5, **style)
    (head,) = ax.plot([], [], "o", color=RED, ms=11, mec="white")
    places = np.array([place(time) for time in range(len(path))])

    def move(time):
        points = np.vstack([places[: int(time) + 1], place(time)])
        line.set_data(*points.T)
        head.set_data(*points[-1:].T)

    return move


def contour_panel(ax):
    grid = np.meshgrid(np.linspace(-1.3, 1.55, 100), np.linspace(-1.7, 0.4, 100))
    heights, levels = loss(np.stack(grid, axis=-1)), [0.3, 0.4, 0.6, 0.9, 1.2, 1.7, 2.5, 3.5]
    ax.contourf(*grid, heights, [0, *levels, 5], cmap="GnBu_r")
    ax.clabel(ax.contour(*grid, heights, levels, colors=GREY, linewidths=0.75), fmt="%g")
    ax.plot(*best, "*", ms=20, mfc="white", color="black")
    ax.plot(*path[0], "o", ms=9, mfc="white", color="black", zorder=3)
    ax.annotate("start", path[0], (-42, -4), textcoords="offset points")
    ax.set(xlabel="intercept β₀", ylabel="slope β₁")
    ax.set(xticks=np.arange(-1, 2, 0.5), yticks=np.arange(-1.5, 0.5, 0.5))
    return growing(ax, at, path_effects=[withStroke(linewidth=4.5, foreground="white")])


def loss_panel(ax):
    ax.set(xlim=(0, 300), ylim=(0, 2), xlabel="Iteration", ylabel="MSE (standardized)")
    ax.set(yticks=(0, 1))
    ax.grid()
    ax.plot(loss(path), color=RED, alpha=0.25)
    ax.axhline(loss(best), color=GREY, ls="--")
    ax.text(285, 0.4, f"minimum {loss(best):.4f}", color=GREY, ha="right")
    return growing(ax, lambda time: (time, loss(at(time))))


PANELS = {
    "fit": {fit_panel: (0.13, 0.11, 0.83, 0.79)},
    "all": {
        fit_panel: (0.075, 0.09, 0.46, 0.805),
        contour_panel: (0.625, 0.44, 0.355, 0.455),
        loss_panel: (0.625, 0.09, 0.355, 0.225),
    },
}


def main(output, views, size, frames, fps):
    width, height = map(int, size.split("x"))
    dpi = round(max(height / 7.5, 64))
    figure = plt.figure(figsize=(width / dpi, height / dpi), dpi=dpi)
    movers = [panel(figure.add_axes(box)) for panel, box in PANELS[views].items()]
    places = (0.02, 0.2, 0.43, 0.57) if views == "all" else (0.03, 0.29, 0.64, 0.85)
    counter, equation, score, _ = (
        figure.text(left, 0.945, "α = 0.01", size=18 if views == "all" else 14, color=colour)
        for left, colour in zip(places, ("black", RED, "black", GREY), strict=True)
    )
    counter.set_weight("bold")

    def show(time):
        reached = math.floor(time)
        counter.set_text(f"Iteration {reached}")
        equation.set_text("ŷ = {:.3f} {:+.3f} x".format(*path[reached]))
        score.set_text(f"MSE {loss(path[reached]):.4f}")
        for move in movers:
            move(time)

    times = np.r_[np.geomspace(10, 310, int(frames) - 1) - 10, 1000].clip(0)
    writer = "ffmpeg" if output.endswith(".mp4") else "pillow"
    FuncAnimation(figure, show, times).save(output, writer, int(fps), dpi)


if __name__ == "__main__":
    main(*sys.argv[1:])
