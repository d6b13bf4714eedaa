"""PDF: one vector page for each recorded iteration, or one for a strip."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib.backends.backend_pdf import PdfPages
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, NameObject

from gdanim import progress
from gdanim.rendering.movie import Movie

_CONTENTS = NameObject("/Contents")


@contextmanager
def write(path: Path, movie: Movie) -> Iterator[None]:
    """matplotlib draws the background once, then only what moves. A page's contents may be a list
    of streams, so every page then names that one background before its own.
    """
    layers, chart = io.BytesIO(), movie.chart
    with PdfPages(layers, metadata=_metadata(movie)) as pages:
        moments = movie.pages()
        with chart.showing(moments[-1:], moving=False) as figure:
            pages.savefig(figure)
        for number, moment in enumerate(moments, 1):
            with chart.showing([moment], fixed=False) as figure:
                pages.savefig(figure)
            progress.report("Drawing pages", number, len(moments))

    document = PdfWriter(clone_from=layers)
    background, *foregrounds = document.pages
    drawing = background.get_contents()
    assert drawing is not None
    drawing.isolate_graphics_state()
    background.replace_contents(drawing.flate_encode())
    for page in foregrounds:
        page[_CONTENTS] = ArrayObject([background.raw_get(_CONTENTS), page.raw_get(_CONTENTS)])
    document.remove_page(0)
    document.pdf_header = "%PDF-1.4"  # matplotlib's own, which has transparency
    document.write(path)
    yield


@contextmanager
def write_strip(path: Path, movie: Movie) -> Iterator[None]:
    with movie.still() as chart, PdfPages(path, metadata=_metadata(movie)) as pages:
        pages.savefig(chart.figure)
    yield


def _metadata(movie: Movie) -> dict[str, str | None]:
    words = {"Title": movie.settings.title, "Subject": movie.alt_text, "Keywords": movie.made_with}
    return words | {"CreationDate": None}
