import shlex
import signal
import subprocess
from contextlib import suppress
from html import unescape
from pathlib import Path

import psutil
import pytest
from support import COMMAND, files_here, gif_frames, posix_only, wait_until

COURSE = """
[defaults]
size = "300x200"
frames = 4
iterations = 3
dataset = "data/marks.csv"

[figures.own]
theme = "own.mplstyle"
lr = [0.1, 0.2]
init = [0, 1]
view = ["fit", "loss"]
residuals = true
title = "<b>it's</b> $HOME"
output = ["figures/own.gif", "figures/own.png"]

[figures.bowl]
function = "ravine"
"""
BUILD = "build course/course.toml"


@pytest.fixture(autouse=True)
def _course():
    Path("course/data").mkdir(parents=True)
    Path("course/data/marks.csv").write_text("x,y\n1,2\n2,5\n4,6\n")
    Path("course/own.mplstyle").write_text("figure.facecolor: ivory")
    Path("course/course.toml").write_text(COURSE)


def append(path, text):
    Path(path).write_text(Path(path).read_text() + text)


def test_only_what_changed_is_rebuilt(cli, monkeypatch):
    def built(options=""):
        *paths, _ = cli(f"{BUILD} {options}").stdout.splitlines()
        return {Path(path).stem for path in paths}

    assert built() == {"own", "bowl"}
    assert {"course/figures/own.png", "course/outputs/bowl.gif"} <= set(files_here())
    assert cli(BUILD).stdout == "0 built, 2 up to date\n"
    for path, text, expected in [
        ("course/data/marks.csv", "5,9\n", {"own"}),
        ("course/own.mplstyle", "\naxes.grid: False", {"own"}),
        ("course/course.toml", 'lang = "de"\n', {"bowl"}),
        ("course/course.toml", "# a comment\n", set()),
        ("course/.gdanim-cache.json", "damage", {"own", "bowl"}),
    ]:
        append(path, text)
        assert built() == expected
    Path("course/figures/own.png").unlink()
    assert built() == {"own"}
    assert built("--force bowl") == {"bowl"}
    monkeypatch.setattr("gdanim.course.cache.__version__", "99")
    assert built("--jobs 1") == {"own", "bowl"}


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("iteratons = 5", "figure 'bad': unknown setting 'iteratons'. Did you mean 'iterations'?"),
        ("lr = -1", "figure 'bad': --lr: must be above 0"),
        ("facet = 'yes'", "must be true or false"),
        ("output = 'figures/../Figures/own.gif'", "figures 'own' and 'bad' both write"),
        ("output = '../escaped.gif'", "outside the folder"),
        ("output = '/escaped.gif'", "outside the folder"),
        ("dataset = 'figures/own.png'", "would overwrite the input"),
        ("function = 'x + open(x)'", "unknown function 'open'"),
        ("[figure.typo]", "Did you mean 'figures'"),
        ("lr = ", "not TOML"),
    ],
)
def test_the_whole_file_is_checked_before_any_drawing(cli, table, cause):
    append("course/course.toml", f"[figures.bad]\n{table}\n")
    before, result = files_here(), cli(BUILD)
    assert (result.exit_code, files_here()) == (1, before)
    assert cause in result.stderr


@posix_only
def test_a_link_leads_no_output_out_of_the_folder(cli, tmp_path):
    Path("course/figures").symlink_to(tmp_path)
    assert "outside the folder" in cli(BUILD).stderr


def test_one_failure_stops_no_other(cli):
    append("course/course.toml", "[figures.bad]\ny = 'nothing'\n")
    result = cli(f"{BUILD} --output-dir site")
    assert result.exit_code == 1
    assert result.stdout.endswith("2 built, 0 up to date, 1 failed: bad\n")
    assert "figure 'bad': unknown column 'nothing'" in result.stderr
    assert {"site/figures/own.gif", "site/outputs/bowl.gif"} <= set(files_here())


def test_the_index_shows_each_figure_with_a_command_that_makes_it(cli, monkeypatch):
    cli(f"{BUILD} --index")
    monkeypatch.chdir("course")
    page, built = (
        Path("index.html").read_text(encoding="utf-8"),
        Path("figures/own.gif").read_bytes(),
    )
    assert '<img src="figures/own.gif"' in page
    assert "<b>" not in page
    Path("figures/own.gif").unlink()
    cli(shlex.split(unescape(page.split("<pre>")[1].split("</pre>")[0]))[1:])
    assert Path("figures/own.gif").read_bytes() == built


def test_the_index_replaces_no_page_of_the_user_s(cli):
    Path("course/index.html").write_text("my site")
    assert "gdanim didn't write" in cli(f"{BUILD} --index").stderr


@posix_only
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL", "SIGKILL for all", "SIGKILL for a worker"])
def test_the_build_after_an_interruption_completes(cli, ending):
    append("course/course.toml", "frames = 2000\noutput = ['bowl.gif', 'bowl.mp4']\n")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, *BUILD.split()], **pipes) as process:
        wait_until(lambda: len(list(Path("course").glob(".bowl.*"))) == 2)
        parent = psutil.Process(process.pid)
        family = parent.children(recursive=True)
        drawing = [child for child in parent.children() if child.children()]
        for victim in {"all": [parent, *family], "worker": drawing}.get(
            ending.split()[-1], [parent]
        ):
            with suppress(psutil.NoSuchProcess):
                victim.send_signal(getattr(signal, ending.split()[0]))
        assert "Traceback" not in process.communicate()[1]
    assert (process.returncode == 0) == ending.endswith("worker")
    assert cli(BUILD).exit_code == 0
    assert len(gif_frames("course/bowl.gif")[0]) == 2000
    assert not [name for name in files_here() if "draft" in name]
