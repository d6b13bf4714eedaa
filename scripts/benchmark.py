"""Times whole processes, in one run, and prints Markdown tables of the ratios.

Usage: python scripts/benchmark.py [SECTION ...]     (on Linux or macOS, with gdanim installed)

Commands that are compared take turns, and each counts with its median time.
"""

import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from gdanim.course.file import read_course
from gdanim.export import FORMATS
from gdanim.views import VIEWS

SCRIPTS = Path(__file__).resolve().parent
GALLERY = SCRIPTS.parent / "outputs" / "gallery" / "course.toml"
PYTHON = shlex.quote(sys.executable)
GDANIM = f"{PYTHON} -m gdanim"
RIVAL = f"{PYTHON} {shlex.quote(str(SCRIPTS / 'funcanimation.py'))}"
MTCARS = f"{GDANIM} render --dataset mtcars"
SMALL = f"{MTCARS} --view fit --size 480x480 --frames 100 --fps 10 --pause 0"
LARGE = f"{MTCARS} --size 1920x1080 --frames 300 --fps 25 --pause 0"
DEFAULT_SIZE = "1440x482"

# Renders twice in one process, and keeps the second time: what a notebook's user waits.
IN_PYTHON = """
import sys, time, warnings, gdanim
from gdanim.cli.commands import render
from gdanim.cli.options import given
settings = given(render.make_context("render", sys.argv[1:]).params)
warnings.simplefilter("ignore")
for _ in range(2):
    start = time.perf_counter()
    gdanim.render(**settings)
print(time.perf_counter() - start)
"""

MAKE_DATA = """
import numpy as np, pandas as pd
random = np.random.default_rng(0)
for rows in (100_000, 1_000_000):
    x = random.normal(size=rows)
    pd.DataFrame({"x": x, "y": 2 * x + random.normal(size=rows)}).to_csv(f"{rows}.csv", index=False)
x = random.normal(size=(100_000, 2))
y = random.random(len(x)) < 1 / (1 + np.exp(x @ [2, -1]))
pd.DataFrame({"x": x[:, 0], "z": x[:, 1], "y": y}).to_csv("classes.csv", index=False)
x = random.normal(size=(5000, 50))
pd.DataFrame(x).add_prefix("v").assign(y=x @ random.normal(size=50)).to_csv("wide.csv", index=False)
"""


@dataclass
class Cost:
    seconds: float
    megabytes: float  # the peak of the largest process


def once(command):
    start = time.perf_counter()
    process = subprocess.Popen(
        shlex.split(command), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"This failed: {command}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(time.perf_counter() - start, usage.ru_maxrss * unit / 1e6)


def measure(*commands, rounds=5):
    costs = zip(*([once(command) for command in commands] for _ in range(rounds)), strict=True)
    return [
        Cost(statistics.median(cost.seconds for cost in own), max(cost.megabytes for cost in own))
        for own in costs
    ]


def in_python(options):
    command = [sys.executable, "-c", IN_PYTHON, *shlex.split(options)]
    return float(subprocess.check_output(command))


def table(*headings):
    print()
    row(*headings)
    row(*["---"] * len(headings))


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def seconds(cost):
    return f"{cost.seconds:.2f} s"


def times(cost, base):
    return f"{cost.seconds / base.seconds:.{1 if cost.seconds > 5 * base.seconds else 2}f}×"


def memory(cost):
    return f"{cost.megabytes:.0f} MB"


def size(name):
    return f"{Path(name).stat().st_size / 1000:,.0f} kB"


def has_gganimate():
    check = ["Rscript", "-e", "library(gganimate); library(gifski)"]
    return shutil.which("Rscript") and not subprocess.run(check, capture_output=True).returncode


def make_data():
    # In a process of its own: a child's peak memory starts from its parent's.
    if not Path("wide.csv").exists():
        subprocess.run([sys.executable, "-c", MAKE_DATA], check=True)


def rivals():
    table("Case", "Tool", "Time", "Over gdanim's", "Memory", "File")
    small = {
        "gdanim": f"{SMALL} -o gdanim.gif",
        "FuncAnimation": f"{RIVAL} FuncAnimation.gif fit 480x480 100 10",
    }
    if has_gganimate():
        small["gganimate"] = f"Rscript {shlex.quote(str(SCRIPTS / 'gganimate.R'))} gganimate.gif"
    cases = [("Small GIF", ".gif", small, 5)]
    for suffix in (".gif", ".mp4"):
        large = {
            "gdanim": f"{LARGE} -o gdanim{suffix}",
            "FuncAnimation": f"{RIVAL} FuncAnimation{suffix} fit,contour,loss 1920x1080 300 25",
        }
        cases.append((f"Large {suffix[1:].upper()}", suffix, large, 3))
    for case, suffix, commands, rounds in cases:
        costs = measure(*commands.values(), rounds=rounds)
        for tool, cost in zip(commands, costs, strict=True):
            row(case, tool, seconds(cost), times(cost, costs[0]), memory(cost), size(tool + suffix))


def floors():
    table("Case", "Time", "Memory", "Beside", "Time", "Memory", "Ratio")
    make_data()
    agg = f"{PYTHON} -c 'import matplotlib.figure, matplotlib.backends.backend_agg'"
    read = f"{PYTHON} -c 'import pandas, sys; pandas.read_csv(sys.argv[1])' 1000000.csv"
    million, large = f"{GDANIM} render --dataset 1000000.csv", f"{LARGE} -o a.gif"
    for case, command, beside, other, rounds in [
        ("Small GIF", SMALL, "importing matplotlib's Agg figure", agg, 21),
        ("Large GIF, 3,000 frames", f"{large} --frames 3000", "300 frames", large, 3),
        ("A million rows", million, "mtcars", MTCARS, 5),
        ("A million rows", million, "pandas reading them", read, 5),
        ("A million rows", million, "100,000 rows", f"{GDANIM} render --dataset 100000.csv", 5),
        ("A million iterations", f"{MTCARS} --iterations 1000000", "a thousand", MTCARS, 3),
    ]:
        cost, base = measure(command, other, rounds=rounds)
        row(
            case,
            seconds(cost),
            memory(cost),
            beside,
            seconds(base),
            memory(base),
            times(cost, base),
        )


def formats():
    table("Default figure as", "Time", "Over the GIF's", "File")
    commands = [f"{MTCARS} -o a{suffix}" for suffix in FORMATS]
    plain_pdf = f"{RIVAL} plain.pdf fit,contour,loss {DEFAULT_SIZE} 0 0"
    *costs, plain = measure(*commands, plain_pdf, rounds=7)
    for suffix, cost in zip(FORMATS, costs, strict=True):
        row(suffix, seconds(cost), times(cost, costs[0]), size(f"a{suffix}"))
    row(".pdf, plain matplotlib", seconds(plain), times(plain, costs[0]), size("plain.pdf"))


def render_commands(course):
    return {
        figure.name: figure.command().replace("gdanim", GDANIM, 1)
        for figure in read_course(course, None).figures
    }


def figures():
    table(f"Gallery figure, {DEFAULT_SIZE}, 200 frames", "Time", "Over mtcars'")
    commands = render_commands(GALLERY)
    alike = f" --size {DEFAULT_SIZE} --frames 200 --fps 25"
    costs = measure(*(command + alike for command in commands.values()))
    for name, cost in zip(commands, costs, strict=True):
        row(name, seconds(cost), times(cost, costs[0]))


def build():
    table("Thirty figures", "Time", "Beside", "Time", "Ratio")
    tables = GALLERY.read_text(encoding="utf-8").split("[figures.")
    again = [text.replace("]", "-2]", 1).replace(".gif", "-2.gif") for text in tables[1:]]
    Path("course.toml").write_text("[figures.".join([*tables, *again][:31]), encoding="utf-8")
    renders = render_commands(Path("course.toml")).values()
    each, built = measure(
        f"sh -ec {shlex.quote('; '.join(renders))}", f"{GDANIM} build course.toml --force", rounds=3
    )
    row(
        f"{len(renders)} render commands",
        seconds(each),
        "build",
        seconds(built),
        times(each, built),
    )
    idle, helped = measure(f"{GDANIM} build course.toml", f"{GDANIM} --help", rounds=15)
    row("build with nothing to do", seconds(idle), "--help", seconds(helped), times(idle, helped))


def sweep():
    table("View of `cars`: seconds as a command / in Python", *FORMATS)
    for view in VIEWS:
        cells = []
        for suffix in FORMATS:
            options = f"--dataset cars --view {view} -o a{suffix}"
            (cost,) = measure(f"{GDANIM} render {options}", rounds=3)
            cells.append(f"{cost.seconds:.2f} / {in_python(options):.2f}")
        row(view, *cells)


def heavy():
    table("Heavy input", "As a command", "In Python", "Memory")
    make_data()
    six = " ".join(f"--lr {rate}" for rate in (0.003, 0.01, 0.03, 0.1, 0.3, 0.9))
    formula = " + ".join(f"sin({k}*x - y/{k})/{k * k}" for k in range(1, 36)) + " + x^2 + y^2"
    noisy = "--batch-size 1 --lr 0.1 --iterations 100000 --at motion"
    logistic = "--dataset classes.csv --model logistic --lr 0.5"
    for case, options in {
        "4K GIF": "--dataset cars --size 3840x2160",
        "4K MP4": "--dataset cars --size 3840x2160 -o a.mp4",
        "3,000 frames": "--dataset cars --frames 3000",
        "3,000 frames of a tangled path": f"--dataset cars --frames 3000 {noisy}",
        "Six runs": f"--dataset cars {six}",
        "50 predictors": "--dataset wide.csv " + " ".join(f"-x v{k}" for k in range(50)),
        "100,000 rows in batches of 64": "--dataset 100000.csv --batch-size 64",
        "Logistic on 100,000 rows": logistic,
        "The same, two predictors, with contours": f"{logistic} -x x -x z --view fit,contour,loss",
        f"A formula of {len(formula)} characters": f"--function '{formula}'",
    }.items():
        (cost,) = measure(f"{GDANIM} render {options}", rounds=3)
        row(case, seconds(cost), f"{in_python(options):.2f} s", memory(cost))


SECTIONS = {
    section.__name__: section for section in (rivals, floors, formats, figures, build, sweep, heavy)
}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(SECTIONS):
        sys.exit(f"The sections are: {', '.join(SECTIONS)}")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        once(MTCARS)  # fills the caches of bytecode and fonts
        for name in sys.argv[1:] or SECTIONS:
            SECTIONS[name]()
