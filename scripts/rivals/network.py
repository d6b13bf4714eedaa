"""A 2-8-8-1 network learning two moons, as people write it: contourf under FuncAnimation.

Usage: python scripts/rivals/network.py FRAMES OUTPUT
"""

import sys

import imageio_ffmpeg
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.animation import FuncAnimation

plt.switch_backend("agg")
plt.rcParams["animation.ffmpeg_path"] = imageio_ffmpeg.get_ffmpeg_exe()
frames, out = int(sys.argv[1]), sys.argv[2]
random = np.random.default_rng(0)
angle, y = random.uniform(0, np.pi, 200), np.arange(200) % 2
x = np.c_[np.cos(angle) + y, (1 - 2 * y) * np.sin(angle) + y / 2] + random.normal(0, 0.15, (200, 2))
x = (x - x.mean(0)) / x.std(0)
layers = [(random.normal(0, a**-0.5, (a, b)), np.zeros(b)) for a, b in ((2, 8), (8, 8), (8, 1))]


def forward(layers, points):
    outputs = [points]
    for w, b in layers[:-1]:
        outputs.append(np.tanh(outputs[-1] @ w + b))
    return outputs, 1 / (1 + np.exp(-(outputs[-1] @ layers[-1][0] + layers[-1][1])[:, 0]))


states, losses = [], []
for _ in range(1001):
    outputs, p = forward(layers, x)
    states.append(layers)
    losses.append(-np.log(np.where(y, p, 1 - p)).mean())
    error, stepped = (p - y)[:, None] / len(y), []
    for (w, b), below in zip(layers[::-1], outputs[::-1], strict=True):
        stepped.append((w - 0.3 * below.T @ error, b - 0.3 * error.sum(0)))
        error = error @ w.T * (1 - below**2)
    layers = stepped[::-1]

figure, (left, right) = plt.subplots(1, 2, figsize=(12.8, 7.2), dpi=100)
grid = np.meshgrid(*[np.linspace(-2.5, 2.5, 100)] * 2)
left.scatter(*x.T, c=y, cmap="RdBu", edgecolors="white", zorder=3)
(line,) = right.plot([], [])
right.set(xlim=(0, 1000), ylim=(0, 1), xlabel="Iteration", ylabel="Log loss")
drawn = []


def update(frame):
    n = 1000 * frame // max(frames - 1, 1)
    while drawn:
        drawn.pop().remove()
    p = forward(states[n], np.stack(grid, -1).reshape(-1, 2))[1].reshape(100, 100)
    drawn.extend(
        [
            left.contourf(*grid, p, np.linspace(0, 1, 11), cmap="RdBu"),
            left.contour(*grid, p, [0.5], colors="black"),
        ]
    )
    line.set_data(range(n + 1), losses[: n + 1])
    left.set_title(f"Iteration {n}")


FuncAnimation(figure, update, frames).save(
    out, fps=25, writer="ffmpeg" if out.endswith("mp4") else "pillow"
)
