"""PDF: one vector page for each recorded iteration."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib.backends.backend_pdf import PdfPages
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, NameObject

from gdanim import progress
from gdanim.scene.film import Film
from gdanim.timeline import Moment

_CONTENTS = NameObject("/Contents")


@contextmanager
def write(path: Path, film: Film) -> Iterator[None]:
    """matplotlib draws the background once, then only what moves. A page's contents may be a list
    of streams, so every page then names that one background before its own.
    """
    layers, picture = io.BytesIO(), film.picture
    words = {"Title": film.look.title, "Subject": film.alt_text, "Keywords": film.made_with}
    with PdfPages(layers, metadata=words | {"CreationDate": None}) as pages:
        pages.savefig(picture.figure)
        with picture.without_background():
            for number, iteration in enumerate(film.recorded, 1):
                with picture.posed([Moment.at(iteration)]) as figure:
                    pages.savefig(figure)
                progress.report("Drawing pages", number, len(film.recorded))

    document = PdfWriter(clone_from=layers)
    background, *foregrounds = document.pages
    drawing = background.get_contents()
    assert drawing is not None
    drawing.isolate_graphics_state()
    background.replace_contents(drawing.flate_encode())
    for page in foregrounds:
        page[_CONTENTS] = ArrayObject([background.raw_get(_CONTENTS), page.raw_get(_CONTENTS)])
    document.remove_page(0)
    document.write(path)
    yield
