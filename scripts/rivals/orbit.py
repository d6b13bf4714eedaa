"""A turning surface with a descent on it, as people write it: mplot3d under FuncAnimation.

Usage: python scripts/rivals/orbit.py FRAMES OUTPUT
"""

import sys

import imageio_ffmpeg
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.animation import FuncAnimation

plt.switch_backend("agg")
plt.rcParams["animation.ffmpeg_path"] = imageio_ffmpeg.get_ffmpeg_exe()
frames, out = int(sys.argv[1]), sys.argv[2]


def f(x, y):
    return (x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2


path = [np.array([0.0, 0.0])]
for _ in range(200):
    x, y = path[-1]
    path.append(path[-1] - 0.002 * np.array([f(x + 1e-20j, y).imag, f(x, y + 1e-20j).imag]) * 1e20)
x, y = np.array(path).T
figure = plt.figure(figsize=(12.8, 7.2), dpi=100)
ax = figure.add_subplot(projection="3d", computed_zorder=False)
grid = np.meshgrid(*[np.linspace(-5, 5, 100)] * 2)
ax.plot_surface(*grid, f(*grid), cmap="viridis", rcount=100, ccount=100, linewidth=0)
(line,) = ax.plot([], [], [], color="red", zorder=5)


def update(frame):
    n = 1 + 200 * frame // frames
    line.set_data_3d(x[:n], y[:n], f(x[:n], y[:n]))
    ax.view_init(35, -60 + 90 * frame / frames)
    ax.set_title(f"Iteration {n}")


FuncAnimation(figure, update, frames).save(
    out, fps=25, writer="ffmpeg" if out.endswith("mp4") else "pillow"
)
