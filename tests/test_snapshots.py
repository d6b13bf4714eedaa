"""The first, a middle and the last frame of each gallery figure, against small baselines.

Text is hidden and given fixed widths, so that a change of font rendering changes no baseline.
"""

from pathlib import Path

import numpy as np
import pytest
from matplotlib.text import Text
from PIL import Image
from support import GALLERY, differing_pixels, figure

from gdanim.views.lettering import Font, LiveText

BASELINES = Path(__file__).with_name("snapshots")
ALLOWED_PIXELS = 12


@pytest.fixture(autouse=True)
def _without_text(monkeypatch):
    monkeypatch.setattr(Font, "width", lambda self, text, size: 0.6 * size * len(text))
    for kind in (Text, LiveText):
        monkeypatch.setattr(kind, "draw", lambda self, renderer: None)


@pytest.mark.parametrize("name", GALLERY)
def test_gallery_figure(name, request):
    # Near the minimum RMSProp is chaotic, so the race's end depends on the machine's rounding.
    shortened = {"iterations": 250} if name == "race" else {}
    animation = figure(**GALLERY[name] | shortened | {"size": "720x280", "frames": 200})
    stops = animation._film.timeline.stops
    middle = min(len(stops) // 2, 14)

    def sheet(middle):
        return np.vstack([animation.frame(stops[index]) for index in (0, middle, -1)])

    path = BASELINES / f"{name}.png"
    if request.config.getoption("--update-snapshots"):
        Image.fromarray(sheet(middle)).quantize(128, Image.Quantize.MAXCOVERAGE).save(path)
    with Image.open(path) as image:
        baseline = np.asarray(image.convert("RGB"))
    assert differing_pixels(sheet(middle), baseline) <= ALLOWED_PIXELS
    assert differing_pixels(sheet(middle + 1), baseline) > ALLOWED_PIXELS
