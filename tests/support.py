"""What several test files need."""

import os
import shutil
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

import gdanim
from gdanim.figure.settings import FigureSettings
from gdanim.settings import declared_in
from gdanim.views.settings import ViewSettings

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "gdanim"]
SMALL = {"size": "480x200", "frames": 40}

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and permissions")

_course = tomllib.loads((ROOT / "outputs/gallery/course.toml").read_text(encoding="utf-8"))
GALLERY = _course["figures"]
for _settings in GALLERY.values():
    if _settings.get("dataset", "").endswith(".csv"):
        _settings["dataset"] = ROOT / "outputs/gallery" / _settings["dataset"]


def figure(**settings):
    """The Animation for render's settings."""
    settings.pop("output", None)
    figure = {
        name: settings.pop(name)
        for name in declared_in(ViewSettings, FigureSettings)
        if name in settings
    }
    return gdanim.animate(gdanim.compare(**settings), **figure)


def panels(animation):
    return animation._movie.section.panels


def lacking(what):
    """A user's machine may lack a tool; CI may not."""
    if os.environ.get("CI"):
        pytest.fail(f"CI must have {what}")
    pytest.skip(f"{what} is not installed")


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or lacking(names[0])


def run_command(arguments, **options):
    return subprocess.run(
        [*COMMAND, *arguments.split()], capture_output=True, text=True, timeout=120, **options
    )


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


def files_here():
    return sorted(path.as_posix() for path in Path().rglob("*") if path.is_file())


def gif_frames(path):
    """Each frame as RGB, and each frame's milliseconds."""
    with Image.open(path) as gif:
        pairs = [
            (np.asarray(frame.convert("RGB")), frame.info["duration"])
            for frame in ImageSequence.Iterator(gif)
        ]
    return [frame for frame, _ in pairs], [duration for _, duration in pairs]


def differing_pixels(one, other, by=48):
    return int((np.abs(one.astype(int) - other).max(axis=-1) > by).sum())
