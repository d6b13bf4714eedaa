"""A page that shows every figure of a course with its command."""

import os
from html import escape
from pathlib import Path
from urllib.parse import quote

from gdanim.course.file import Course, Figure, inside
from gdanim.errors import GdanimError
from gdanim.export.files import real, write_text
from gdanim.phrases import quoted

_GENERATOR = '<meta name="generator" content="gdanim build">'
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
img, video { max-width: 100% }
iframe { width: 100%; aspect-ratio: 2; border: 0 }
pre { background: #f4f4f4; padding: .7rem; white-space: pre-wrap; overflow-wrap: anywhere }
"""
_IMAGE = '<img src="{url}" alt="{name}">'
_FRAME = '<iframe src="{url}" title="{name}" loading="lazy"></iframe>'
_EMBEDS = {
    ".gif": _IMAGE,
    ".png": _IMAGE,
    ".svg": _IMAGE,
    ".mp4": '<video src="{url}" aria-label="{name}" controls loop muted></video>',
}


def index_path(course: Course) -> Path:
    path = inside(course.folder, Path("index.html"))
    for figure in course.figures:
        if real(path) in map(real, figure.request.outputs):
            raise GdanimError(f"figure {quoted(figure.name)} and --index both write {path}")
    # A course's folder may well hold its web site.
    if path.is_file() and _GENERATOR.encode() not in path.read_bytes():
        raise GdanimError(f"--index would overwrite {path}, which gdanim didn't write")
    return path


def write_index(course: Course, path: Path) -> None:
    title = escape(course.path.stem)
    sections = "".join(_section(figure, course.folder) for figure in course.figures)
    write_text(
        path,
        f'<!doctype html>\n<meta charset="utf-8">\n{_GENERATOR}\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title>\n<style>{_STYLE}</style>\n<h1>{title}</h1>\n{sections}",
    )


def _section(figure: Figure, folder: Path) -> str:
    name = escape(figure.name)
    built = [output for output in figure.request.outputs if output.is_file()]
    urls = {output: quote(Path(os.path.relpath(output, folder)).as_posix()) for output in built}
    links = " · ".join(f'<a href="{url}">{escape(output.name)}</a>' for output, url in urls.items())
    embed = "<p>Not built.</p>"
    if built:
        shown = max(built, key=lambda output: output.suffix.lower() in _EMBEDS)
        embed = _EMBEDS.get(shown.suffix.lower(), _FRAME).format(url=urls[shown], name=name)
    return f"<h2>{name}</h2>\n{embed}\n<pre>{escape(figure.command())}</pre>\n<p>{links}</p>\n"
