"""When the world goes wrong, nothing is lost and the message is clear."""

import gc
import os
import signal
import subprocess
import sys
import tempfile
import threading
import weakref
from itertools import cycle
from pathlib import Path

import psutil
import pytest
from PIL import Image
from support import COMMAND, files_here, gif_frames, posix_only, run_command, wait_until

import gdanim
from gdanim.export import FORMATS
from gdanim.export.files import atomically, discard_drafts
from gdanim.interrupts import Interrupted, interruptible

pytestmark = [posix_only, pytest.mark.system]

QUICK = "render --dataset mtcars --size 480x200 --frames 40"
LONG = "render --dataset mtcars --size 1600x900 --frames 1500"


def start(arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*COMMAND, *arguments.split()], **pipes | options)


def earlier(name):
    Path(name).write_text("earlier")
    return name


def assert_untouched(name, stderr):
    assert files_here() == [name]
    assert Path(name).read_text() == "earlier"
    assert "Traceback" not in stderr


def drafts():
    """The drafts being written, as opposed to the empty one that tests the folder."""
    try:
        return [path for path in Path().glob(".*.gdanim-draft") if path.stat().st_size]
    except FileNotFoundError:
        return []


@pytest.mark.parametrize("name", [*(f"a{suffix}" for suffix in FORMATS), "a.csv"])
def test_a_full_disk(name):
    import resource

    def fill_at_one_kilobyte():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    gdanim.animate(gdanim.fit("mtcars"))  # matplotlib must have written its list of fonts
    command = "fit --dataset mtcars --history" if name == "a.csv" else f"{QUICK} -o"
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    result = run_command(
        f"{command} {earlier(name)}", preexec_fn=fill_at_one_kilobyte, env=environment
    )
    assert result.returncode == 1
    assert "File too large" in result.stderr or "File size limit" in result.stderr
    assert_untouched(name, result.stderr)


def test_an_encoder_that_dies_spoils_no_output():
    with start(f"{LONG} -o b.gif -o {earlier('a.mp4')}") as process:
        wait_until(lambda: len(drafts()) == 2)
        (encoder,) = psutil.Process(process.pid).children()
        encoder.kill()
        stderr = process.communicate()[1]
    assert process.returncode == 1
    assert "the video encoder failed: Killed" in stderr
    assert_untouched("a.mp4", stderr)


@pytest.mark.parametrize(
    ("suffix", "signal_name"), list(zip(FORMATS, cycle(["SIGINT", "SIGHUP", "SIGTERM"])))
)
def test_a_signal_while_writing(suffix, signal_name):
    number = getattr(signal, signal_name)
    # A still is written at once, so a long GIF keeps its draft waiting.
    name = earlier(f"a{suffix}")
    with start(f"{LONG} --iterations 3 -o {name} -o long.gif") as process:
        wait_until(lambda: any(name in path.name for path in drafts()))
        children = psutil.Process(process.pid).children()
        process.send_signal(number)
        stderr = process.communicate()[1]
    assert process.returncode == 128 + number
    assert "Interrupted" in stderr
    assert_untouched(name, stderr)
    assert not any(child.is_running() for child in children)


def test_a_missing_encoder(cli, monkeypatch):
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", "/no/such/ffmpeg")
    result = cli(f"{QUICK} -o b.gif -o {earlier('a.mp4')}")
    assert "an MP4 needs ffmpeg" in result.stderr
    assert_untouched("a.mp4", result.stderr)


def mistranslated():
    try:
        signal.raise_signal(signal.SIGTERM)
    except BaseException:
        raise ValueError("as matplotlib's renderer does") from None


def dropped():
    weakref.finalize(set(), signal.raise_signal, signal.SIGTERM)


def dropped_and_sent_again():
    dropped()
    signal.raise_signal(signal.SIGTERM)
    raise AssertionError("the work went on")


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("work", [mistranslated, dropped, dropped_and_sent_again])
def test_a_signal_counts_wherever_it_lands(work):
    with pytest.raises(Interrupted) as caught, interruptible(signal.SIGTERM):
        work()
    assert caught.value.status == 143
    assert not isinstance(caught.value.__context__, AssertionError)
    assert signal.getsignal(signal.SIGTERM) is signal.SIG_DFL


def test_a_second_signal_cuts_no_cleaning_short():
    cleaned = []

    def work():
        try:
            signal.raise_signal(signal.SIGTERM)
        finally:
            signal.raise_signal(signal.SIGTERM)
            cleaned.append(True)

    with pytest.raises(Interrupted), interruptible(signal.SIGTERM):
        work()
    assert cleaned


def test_nohup_is_respected():
    usual = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        with interruptible(signal.SIGHUP):
            assert signal.getsignal(signal.SIGHUP) is signal.SIG_IGN
    finally:
        signal.signal(signal.SIGHUP, usual)


def test_only_the_drafts_of_dead_processes_are_cleared_away():
    with atomically([Path("a.gif")]) as (draft,):
        draft.write_text("new")
        Path(".a.gif.0123.gdanim-draft").touch()
        discard_drafts(Path("a.gif"))
    discard_drafts(Path("a.gif"))
    assert (files_here(), Path("a.gif").read_text()) == (["a.gif"], "new")


@pytest.mark.parametrize(
    "command", [f"{QUICK} -o link.gif", "fit --dataset mtcars --history link.csv"]
)
def test_a_link_to_a_file_of_another_kind_is_not_followed(cli, command):
    Path(command.split()[-1]).symlink_to(earlier("lecture.tex"))
    assert "is a link to lecture.tex" in cli(command).stderr
    assert Path("lecture.tex").read_text() == "earlier"


def test_a_hard_link_keeps_what_it_had(cli):
    Path("a.csv").hardlink_to(earlier("lecture.tex"))
    assert cli("fit --dataset mtcars --history a.csv").exit_code == 0
    assert Path("lecture.tex").read_text() == "earlier"


def test_two_processes_write_one_path():
    with start(f"{QUICK} -o a.gif") as one, start(f"{QUICK.replace('40', '55')} -o a.gif") as other:
        assert one.wait() == other.wait() == 0
    assert files_here() == ["a.gif"]
    assert len(gif_frames("a.gif")[0]) in (40, 55)


def test_a_read_only_folder():
    # Root may write anywhere, so the program gives that up once it has loaded.
    script = "import difflib, os, gdanim.__main__, gdanim.cli, gdanim.rendering.movie;"
    script += "os.getuid() or os.setuid(65534); gdanim.__main__.run()"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o555)
        command = [sys.executable, "-c", script, *QUICK.split(), "-o", "a.gif"]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (
        1,
        "Error: cannot write a.gif: Permission denied\n",
    )


def test_replacing_a_file_keeps_its_permissions_and_its_links(mtcars):
    Path(earlier("a.png")).chmod(0o600)
    Path("link.png").symlink_to("a.png")
    gdanim.animate(mtcars, view="fit").save("link.png")
    assert Path("link.png").is_symlink()
    assert Path("a.png").stat().st_mode & 0o777 == 0o600
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("command", ["fit --dataset mtcars --history a.csv", f"{QUICK} -o a.gif"])
def test_a_closed_pipe(command):
    reader, writer = os.pipe()
    os.close(reader)
    with start(command, stdout=writer) as process:
        stderr = process.communicate()[1]
    os.close(writer)
    assert "Error" not in stderr
    assert files_here() == [command.split()[-1]]


def test_an_ascii_locale():
    Path("data.csv").write_text("Größe,β\n1,2\n2,5\n4,6\n", encoding="utf-8")
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    outputs = " ".join(f"-o ä{suffix}" for suffix in FORMATS)
    for command in (
        "list",
        "fit --dataset data.csv --history a.csv",
        f"render --dataset data.csv --size 480x200 --frames 40 --title Größe {outputs}",
    ):
        result = run_command(command, env=environment, errors="replace")
        assert result.returncode == 0, result.stderr
    assert "Größe" in Path("a.csv").read_text(encoding="utf-8")
    assert "<!-- Größe -->" in Path("ä.svg").read_text(encoding="utf-8")


def test_a_hostile_matplotlibrc():
    names = ["a.gif", "a.png", "a.svg", "a.pdf"]
    gdanim.render("mtcars", size="480x200", frames=40, output=names)
    expected = [Path(name).read_bytes() for name in names]
    rc = (
        "savefig.bbox: tight\ntext.usetex: True\nbackend: QtAgg\ninteractive: True\nfont.size: 40\n"
    )
    rc += "figure.autolayout: True\nsavefig.transparent: True\nsavefig.dpi: 17\npdf.fonttype: 3\n"
    rc += (
        "svg.fonttype: none\npath.simplify_threshold: 1\npath.sketch: 2, 9, 2\npdf.compression: 0\n"
    )
    Path("matplotlibrc").write_text(rc + "mathtext.fontset: cm\nlines.antialiased: False\n")
    assert run_command(f"{QUICK} -o {' -o '.join(names)}").returncode == 0
    assert [Path(name).read_bytes() for name in names] == expected
    with Image.open("a.png") as still:
        assert still.size == (480, 200)


def test_many_renders_leak_nothing():
    process = psutil.Process()

    def render(count):
        for number in range(count):
            suffix = list(FORMATS)[number % len(FORMATS)]
            gdanim.render(
                "cars",
                seed=number,
                iterations=1,
                frames=2,
                pause=0,
                view="fit",
                size="1600x1000",
                output="a" + suffix,
            )
        gc.collect()
        handles = (process.num_fds(), len(process.children()), threading.active_count())
        return process.memory_info().rss, handles

    memory_before, handles_before = render(6)
    memory, handles = render(18)
    assert handles == handles_before
    assert memory - memory_before < 40e6  # a leaked canvas would add over 100 MB
    assert len(files_here()) == len(FORMATS)
