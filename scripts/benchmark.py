"""Times whole processes, and prints the two tables of docs/performance.md.

Usage: python scripts/benchmark.py [rivals] [growth]     (on Linux or macOS, with gdanim installed)
"""

import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

import imageio_ffmpeg
import numpy as np

import gdanim
from gdanim.course.command import command as command_of
from gdanim.course.file import read_course
from gdanim.export import FORMATS

SCRIPTS = Path(__file__).resolve().parent
GALLERY = SCRIPTS.parent / "outputs" / "gallery" / "course.toml"
PYTHON = shlex.quote(sys.executable)
RENDER = f"{PYTHON} -m gdanim render"
DEFAULT = f"{RENDER} --dataset mtcars"
ROUNDS = 5
ENOUGH_SECONDS = 4  # a command that has taken so long in all isn't run again


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # the peak of the largest process
    kilobytes: float  # of the file

    def cells(self, base):
        ratio = self.seconds / base.seconds
        return (
            f"{self.seconds:.2f} s",
            f"{ratio:.{0 if ratio >= 10 else 1}f}×",
            f"{self.megabytes:,.0f} MB",
            f"{self.kilobytes:,.0f} kB",
        )


def once(command):
    words = shlex.split(command)
    start = time.perf_counter()
    process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"This failed: {command}")
    output = next(word for word in words if word.endswith(tuple(FORMATS)))
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(seconds, peak / 1e6, Path(output).stat().st_size / 1e3)


def measure(*commands, rounds=ROUNDS):
    """The commands take turns, and each counts with its median."""
    costs = [[] for _ in commands]
    for _ in range(rounds):
        for command, own in zip(commands, costs, strict=True):
            if sum(cost.seconds for cost in own) < ENOUGH_SECONDS:
                own.append(once(command))
    return [
        Cost(statistics.median(cost.seconds for cost in own), own[0].megabytes, own[0].kilobytes)
        for own in costs
    ]


def apart(function, *arguments):
    """In a process of its own, since a child's peak memory starts from its parent's."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def table(*headings):
    print()
    row(*headings)
    row(*["---"] * len(headings))


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def rival(name):
    program = "Rscript" if name.endswith(".R") else PYTHON
    return f"{program} {shlex.quote(str(SCRIPTS / 'rivals' / name))}"


def has_gganimate():
    check = ["Rscript", "-e", "library(gganimate); library(gifski)"]
    return shutil.which("Rscript") and not subprocess.run(check, capture_output=True).returncode


def decibels(video, size, frames):
    """The peak signal-to-noise ratio of the default figure's brightness in a video of it."""
    animation = gdanim.animate(gdanim.fit("mtcars"), size=size, frames=frames)
    decoding = ["-vf", "framestep=7,scale=flags=accurate_rnd+full_chroma_int"]
    _, *decoded = imageio_ffmpeg.read_frames(video, output_params=decoding)
    errors = [
        np.frombuffer(frame, np.uint8).reshape(-1, 3).astype(np.float32)
        - animation.frame(7 * number).reshape(-1, 3)
        for number, frame in enumerate(decoded)
    ]
    luma = np.array([0.2126, 0.7152, 0.0722]) * 219 / 255  # as the video holds it
    return 10 * np.log10(255**2 / np.mean([np.square(error @ luma).mean() for error in errors]))


def rivals():
    table("Case", "Tool", "Time", "Over gdanim's", "Memory", "File")
    plain, network, orbit = map(rival, ("funcanimation.py", "network.py", "orbit.py"))
    small = f"{DEFAULT} --view fit --size 480x480 --frames 100 --fps 10"
    large = f"{DEFAULT} --size 1920x1080 --frames 300"
    surface = f"{RENDER} --function himmelblau --view surface --set surface.orbit=90"
    surface += " --init 0,0 --lr 0.002 --iterations 200 --size 1280x720"
    moons = f"{RENDER} --dataset moons --hidden 8,8 --iterations 1000 --view fit,loss"
    moons += " --size 1280x720"
    for case, suffix, own, other in [
        ("Small GIF", "gif", small, f"{plain} b.gif fit 480x480 100 10"),
        ("Large GIF", "gif", large, f"{plain} b.gif all 1920x1080 300 25"),
        ("Large MP4", "mp4", large, f"{plain} b.mp4 all 1920x1080 300 25"),
        ("Turning surface, MP4", "mp4", surface, f"{orbit} 200 b.mp4"),
        ("Network, MP4", "mp4", moons, f"{network} 200 b.mp4"),
        ("Network, GIF", "gif", moons, f"{network} 200 b.gif"),
    ]:
        commands = {"gdanim": f"{own} --pause 0 -o a.{suffix}", "FuncAnimation": other}
        if own is small and has_gganimate():
            commands["gganimate"] = f"{rival('gganimate.R')} c.gif"
        costs = measure(*commands.values())
        for tool, cost in zip(commands, costs, strict=True):
            *cells, size = cost.cells(costs[0])
            if (case, tool) == ("Large MP4", "gdanim"):
                size += f", {apart(decibels, 'a.mp4', '1920x1080', 300):.1f} dB"
            row(case, tool, *cells, size)


def make_data():
    random = np.random.default_rng(0)
    for rows, columns in [(10_000, 2), (100_000, 2), (10_000, 20), (2000, 200)]:
        x = random.normal(size=(rows, columns))
        y = random.logistic(size=rows) < x @ random.normal(size=columns) / columns**0.5
        header = ",".join([*(f"v{column}" for column in range(columns)), "y"])
        np.savetxt(f"{rows}x{columns}.csv", np.c_[x, y], "%.4f", ",", header=header, comments="")


def logistic(rows, columns):
    predictors = " ".join(f"-x v{column}" for column in range(columns))
    return f"{RENDER} --dataset {rows}x{columns}.csv {predictors} -y y --model logistic"


def growth():
    table("Case", "Beside", "Time", "Ratio", "Memory", "File")
    apart(make_data)
    long = f"{RENDER} --dataset cars --frames 3000"
    noisy = "--batch-size 1 --lr 0.1 --iterations 100000 --at motion"
    epoch = "--batch-size 1 --epochs 1 --view loss -o a.gif"
    ravine = f"{RENDER} --function ravine --optimizer momentum -o a.html"
    call = "import sys, gdanim; gdanim.render('mtcars', output=sys.argv[1])"
    network = "--hidden 16 -o a.gif"
    groups = [
        {
            "the default figure": f"{DEFAULT} -o a.gif",
            "From Python": f"{PYTHON} -c {shlex.quote(call)} a.gif",
            **{f"As {own[1:].upper()}": f"{DEFAULT} -o a{own}" for own in FORMATS if own != ".gif"},
        },
        {
            "200 frames": f"{RENDER} --dataset cars -o a.gif",
            "3,000 frames": f"{long} -o a.gif",
        },
        {
            "a plain path": f"{long} -o a.gif",
            "3,000 frames of a tangled path": f"{long} {noisy} -o a.gif",
        },
        {
            "the default MP4": f"{DEFAULT} -o a.mp4",
            "`--pause 600 --fps 120`": f"{DEFAULT} --pause 600 --fps 120 -o a.mp4",
        },
        {
            "10,000 rows": f"{logistic(10_000, 2)} {epoch}",
            "A logistic epoch at batch size 1, on 100,000 rows": f"{logistic(100_000, 2)} {epoch}",
        },
        {
            "10,000 rows": f"{logistic(10_000, 2)} {network}",
            "A network of 16 units on 100,000 rows": f"{logistic(100_000, 2)} {network}",
        },
        *(
            {
                "the loss view": f"{logistic(rows, columns)} --view loss -o a.gif",
                f"Logistic contours on {rows:,} rows × {columns} predictors": (
                    f"{logistic(rows, columns)} --view contour -o a.gif"
                ),
            }
            for rows, columns in [(10_000, 20), (2000, 200)]
        ),
        {
            "the page without": ravine,
            "A slider of 25 stops": f"{ravine} --slider lr=0.001..0.1",
            "Sliders of 20 × 10 stops": (
                f"{ravine} --slider lr=0.001..0.1:20 --slider momentum=0..0.9:10"
            ),
        },
    ]
    for commands in groups:
        beside, *cases = commands
        base, *costs = measure(*commands.values(), rounds=3)
        for case, cost in zip(cases, costs, strict=True):
            row(case, beside, *cost.cells(base))

    stem = shlex.quote(str(Path("a").absolute()))
    commands = gallery(stem)  # the first is the default figure
    with chdir(GALLERY.parent):
        costs = measure(*commands.values(), rounds=3)
    for case, cost in zip(commands, costs, strict=True):
        row(case, "the default figure", *cost.cells(costs[0]))


def gallery(stem):
    """Each figure at the default size and length, and in its first format."""
    commands = {}
    for figure in read_course(GALLERY, None, ()).figures:
        words = shlex.split(command_of(figure))[2:]
        for name in ("--size", "--frames", "--fps", "--output", "-o"):
            while name in words:
                del words[words.index(name) : words.index(name) + 2]
        output = stem + figure.request.outputs[0].suffix
        commands[f"Gallery: {figure.name}"] = f"{RENDER} {shlex.join(words)} -o {output}"
    return commands


TABLES = {"rivals": rivals, "growth": growth}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(TABLES):
        sys.exit(f"The tables are: {', '.join(TABLES)}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        once(f"{DEFAULT} -o a.mp4 -o a.gif")  # fills the caches of bytecode and fonts
        for name in sys.argv[1:] or TABLES:
            TABLES[name]()
