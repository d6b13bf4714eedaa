"""Reads a player back: from its file, or from a browser."""

import base64
import json
import re
import zlib
from pathlib import Path

import imageio.v3 as iio
import numpy as np
from PIL import Image, ImageFilter
from support import ROOT, differing_pixels, lacking

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "device_scale_factor": 3}
PROJECTOR = {"viewport": {"width": 1920, "height": 1080}}
ONE_TO_ONE = {"viewport": {"width": 1280, "height": 1100}}  # for a figure of SIZE
SIZE = "1280x720"


def content_of(path):
    packed = re.search('data-content="(.*?)"', Path(path).read_text(encoding="utf-8"))[1]
    return json.loads(zlib.decompress(base64.b64decode(packed)))


def header_of(scene, frame=-1):
    return " ".join(readout["texts"][frame] for readout in scene["readouts"])


def decoded(address):
    return iio.imread(base64.b64decode(address.split(",")[1]))[..., :3]


def picture(page):
    return decoded(page.locator("canvas").evaluate("canvas => canvas.toDataURL()"))


def difference(shown, frame):
    """Pixels of the browser's panels that Python's frame lacks, give or take their antialiasing."""
    blurred = [
        np.asarray(Image.fromarray(own).filter(ImageFilter.GaussianBlur(1.5)))
        for own in (shown, frame[-len(shown) :])
    ]
    return differing_pixels(*blurred, by=68)


def deck(slide):
    """Writes a reveal.js deck with this between two other slides, and returns its name."""
    reveal = ROOT / "node_modules/reveal.js/dist"
    if not reveal.exists():
        lacking("reveal.js")
    Path("deck.html").write_text(
        '<!doctype html><meta charset="utf-8">'
        f'<link rel="stylesheet" href="{reveal.as_uri()}/reveal.css">'
        '<div class="reveal"><div class="slides">'
        f"<section>Before</section><section>{slide}</section><section>After</section></div></div>"
        f'<script src="{reveal.as_uri()}/reveal.js"></script>'
        '<script>Reveal.initialize({transition: "none"})</script>',
        encoding="utf-8",
    )
    return "deck.html"


def snippet(number):
    """One of the manual's pieces of HTML."""
    manual = (ROOT / "docs/web.md").read_text(encoding="utf-8")
    return re.findall("```html\n(.*?)```", manual, re.DOTALL)[number]
