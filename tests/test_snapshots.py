"""An early frame and the last, for a gallery figure of each view, against small baselines.

Text is hidden and given fixed widths, so that a change of font rendering changes no baseline.
"""

from pathlib import Path

import numpy as np
import pytest
from matplotlib.text import Text
from PIL import Image
from support import GALLERY, differing_pixels, figure

from gdanim.figure.artists.live_text import LiveText
from gdanim.figure.styling.typeface import Typeface

BASELINES = Path(__file__).with_name("snapshots")
NAMES = [
    "mtcars",
    "one-parameter",
    "one-step",
    "bowl",
    "plane",
    "lasso",
    "boundary",
    "xor-units",
    "backtracking",
]
ALLOWED_PIXELS = 30


@pytest.fixture(autouse=True)
def _without_text(monkeypatch):
    monkeypatch.setattr(Typeface, "width", lambda self, text, size: 0.55 * size * len(text))
    for kind in (Text, LiveText):
        monkeypatch.setattr(kind, "draw", lambda self, renderer: None)


@pytest.mark.parametrize("name", NAMES)
def test_gallery_figure(name, request):
    animation = figure(**GALLERY[name] | {"size": "640x360", "frames": 30})
    early, last = animation.frame(8), animation.frame(29)
    path = BASELINES / f"{name}.png"
    if request.config.getoption("--update-snapshots"):
        Image.fromarray(np.vstack([early, last])).quantize(128, Image.Quantize.MAXCOVERAGE).save(
            path
        )
    with Image.open(path) as image:
        baseline = np.asarray(image.convert("RGB"))
    assert differing_pixels(np.vstack([early, last]), baseline) <= ALLOWED_PIXELS
    assert differing_pixels(np.vstack([last, last]), baseline) > ALLOWED_PIXELS
