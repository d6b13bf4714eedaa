"""Building a course: what is drawn, and what is remembered as up to date."""

import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from support import COMMAND, files_here, posix_only, wait_until

from gdanim import progress
from gdanim.course import tasks
from gdanim.course.cache import Cache
from gdanim.course.file import read_course
from gdanim.course.pool import Failure, Pool

COURSE = """
[defaults]
size = "400x240"
frames = 4
iterations = 3
dataset = "data/marks.csv"
view = "loss"

[figures.own]
theme = "own.mplstyle"
output = ["figures/own.gif", "figures/own.png"]

[figures.bowl]
function = "ravine"
"""
BUILD = "build course/course.toml --jobs 1"
CACHE = Path("course/.gdanim-cache.json")
DATA = Path("course/data/marks.csv")


@pytest.fixture(autouse=True)
def _course():
    DATA.parent.mkdir(parents=True)
    DATA.write_text("x,y\n1,2\n2,5\n4,6\n")
    Path("course/own.mplstyle").write_text("figure.facecolor: ivory")
    Path("course/course.toml").write_text(COURSE)


def append(path, text):
    Path(path).write_text(Path(path).read_text() + text)


def figures():
    return read_course(Path("course/course.toml"), None, []).figures


def stale():
    return {figure.name for figure in figures() if not Cache(CACHE).is_fresh(figure)}


def draw_here(figure):
    """What a worker does, without the wait for one to start."""
    drawn = tasks.draw(tasks.check(figure))
    Cache(CACHE).remember(figure, drawn.record)
    return drawn.notices


def test_only_what_changed_is_rebuilt(cli, monkeypatch):
    assert cli(BUILD).stdout.endswith("2 built, 0 up to date\n")
    assert {"course/figures/own.png", "course/outputs/bowl.gif"} <= set(files_here())
    assert cli(BUILD).stdout == "0 built, 2 up to date\n"
    for name, addition, expected in [
        ("data/marks.csv", b"5,9\n", {"own"}),
        ("own.mplstyle", b"\naxes.grid: False", {"own"}),
        ("figures/own.png", b"damage", {"own"}),
        ("course.toml", b'lang = "de"\n', {"bowl"}),
        ("course.toml", b"# a comment\n", set()),
        (CACHE.name, b"damage", {"own", "bowl"}),
    ]:
        path = Path("course", name)
        before = path.read_bytes()
        path.write_bytes(before + addition)
        assert stale() == expected
        path.write_bytes(before)
    assert cli(f"{BUILD} --force bowl").stdout.endswith("bowl.gif\n1 built, 0 up to date\n")
    assert stale() == set()
    monkeypatch.setattr("gdanim.course.cache.__version__", "99")
    assert stale() == {"own", "bowl"}


@pytest.mark.parametrize("entry", ['["a", "b"]', "5", '[1, {"inputs": 2}]', "null"])
def test_a_cache_of_another_shape_only_means_a_rebuild(entry):
    CACHE.write_text(f'{{"figures/own.gif": {entry}}}')
    assert stale() == {"own", "bowl"}


def test_a_file_edited_during_the_drawing_is_not_up_to_date():
    before = DATA.read_text()
    with progress.reporting_to(lambda *_: append(DATA, "5,9\n")):
        assert any("changed while" in notice for notice in draw_here(figures()[0]))
    assert "own" in stale()
    DATA.write_text(before)
    assert "own" in stale()


def test_a_file_edited_before_the_worker_reads_it_counts_as_edited():
    figure, cache, before = figures()[0], Cache(CACHE), DATA.read_text()
    assert not cache.is_fresh(figure)
    append(DATA, "5,9\n")
    cache.remember(figure, tasks.draw(tasks.check(figure)).record)
    assert "own" not in stale()
    DATA.write_text(before)
    assert "own" in stale()


@pytest.mark.parametrize(
    ("name", "text"),
    [("own.mplstyle", "\nfont.family: No Such Font"), ("course.toml", 'title = "\\U00013000"')],
)
def test_a_figure_that_lacked_a_font_is_shown_but_drawn_again(name, text):
    append(f"course/{name}", text)
    figure = figures()[name == "course.toml"]
    if not any("font" in notice for notice in draw_here(figure)):
        pytest.skip("this machine has a font with hieroglyphs")
    assert figure.name in stale()
    assert Cache(CACHE).record(figure)


def test_builds_at_the_same_time_keep_each_other_s_records():
    (own, bowl), earlier = figures(), Cache(CACHE)
    draw_here(own)
    earlier.remember(bowl, tasks.draw(tasks.check(bowl)).record)
    assert stale() == set()


def test_nothing_is_drawn_if_a_setting_does_not_suit_its_problem(cli):
    mistakes = {
        "start": "init = [1, 2, 3]",
        "rate": "function = 'rosenbrock'\nlr = 'optimal'",
        "column": "dataset = 'cars'\ny = 'nothing'",
        "view": "function = 'double-well'\nview = 'contour'",
    }
    for name, table in mistakes.items():
        append("course/course.toml", f"[figures.{name}]\n{table}\n")
    before, result = files_here(), cli(BUILD)
    assert (result.exit_code, files_here()) == (1, before)
    assert [name for name in mistakes if f"figure '{name}'" not in result.stderr] == []


def test_a_mistake_in_a_data_file_fails_only_its_figures(cli):
    append("course/course.toml", "[figures.bad]\ny = 'nothing'\n")
    result = cli(f"{BUILD} --output-dir site")
    assert result.exit_code == 1
    assert result.stdout.endswith("2 built, 0 up to date, 1 failed: bad\n")
    assert "figure 'bad': unknown column 'nothing'" in result.stderr
    assert {"site/figures/own.gif", "site/outputs/bowl.gif"} <= set(files_here())


@posix_only
def test_hard_links_keep_what_they_had():
    before = DATA.read_text()
    CACHE.hardlink_to(DATA)
    Path("course/outputs").mkdir()
    Path("course/outputs/bowl.gif").hardlink_to("course/course.toml")
    draw_here(figures()[1])
    assert (DATA.read_text(), Path("course/course.toml").read_text()) == (before, COURSE)


def test_no_more_workers_than_windows_allows():
    with Pool(128) as pool:
        assert pool.jobs == 61


@pytest.mark.system
def test_a_worker_s_death_fails_only_the_item_that_caused_it():
    fatal = "__import__('os')._exit(1)"
    with Pool(1) as pool:
        results = dict(pool.map(eval, [fatal, "1 + 1", "1 / 0"]))
    assert "died" in results.pop(fatal).message
    assert results == {"1 + 1": 2, "1 / 0": Failure("ZeroDivisionError: division by zero")}


def drafts():
    return list(Path("course").glob(".bowl.*.gdanim-draft"))


@posix_only
@pytest.mark.system
@pytest.mark.parametrize(
    ("name", "whole_group"),
    [("SIGINT", True), ("SIGHUP", True), ("SIGKILL", False), ("SIGKILL", True)],
)
def test_an_interrupted_build_leaves_no_draft_or_the_next_clears_it(cli, name, whole_group):
    append("course/course.toml", "output = ['bowl.gif', 'bowl.mp4']\n")
    short = Path("course/course.toml").read_text()
    append("course/course.toml", "frames = 20000")
    arguments = [*COMMAND, *BUILD.split(), "bowl"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, process_group=0) as first:
        wait_until(lambda: len(drafts()) == 2)
        family = psutil.Process(first.pid).children(recursive=True)
        (os.killpg if whole_group else os.kill)(first.pid, getattr(signal, name))
        stderr = first.communicate()[1]
    for process in family:
        with suppress(psutil.NoSuchProcess):
            wait_until(lambda process=process: process.status() == psutil.STATUS_ZOMBIE)
    if name != "SIGKILL":
        assert stderr.strip() == "Interrupted. No file was left half written."
    if (name, whole_group) == ("SIGKILL", True):
        Path("course/course.toml").write_text(short)
        assert cli(f"{BUILD} bowl").exit_code == 0
    assert drafts() == []
