"""A page that shows every figure of a course with its command."""

from html import escape
from pathlib import Path
from statistics import mode
from urllib.parse import quote

from gdanim.course.cache import Cache, Record
from gdanim.course.command import command
from gdanim.course.figure import Figure
from gdanim.course.file import Course
from gdanim.course.words import WORDS, Words
from gdanim.errors import GdanimError, explaining
from gdanim.export.files import discard_drafts, write_text
from gdanim.spelling import option

_NAME = "index.html"
_GENERATOR = '<meta name="generator" content="gdanim build">'
_BEST_FIRST = (".html", ".mp4", ".gif", ".svg", ".png", ".pdf")
_MOST_WITHOUT_CONTENTS = 3


def index_path(course: Course) -> Path:
    path = course.own_file(_NAME)
    # A course's folder may well hold its web site.
    if path.exists() and not _holds(path, _GENERATOR):
        raise GdanimError(f"{option('index')} would overwrite {path}, which gdanim didn't write")
    return path


def has_index(course: Course) -> bool:
    path = course.folders.output / _NAME
    return not path.is_symlink() and _holds(path, _signature(course))


def needs_poster(figure: Figure) -> bool:
    """Whether the page shows the last frame: for a movie at rest, or for a PDF's last page."""
    suffix = _shown(figure).suffix.lower()
    return suffix in (".gif", ".mp4") or (suffix == ".pdf" and "still" not in figure.entries)


def write_index(course: Course, cache: Cache, path: Path) -> None:
    language = mode(figure.request.figure.lang for figure in course.figures)
    language = str(course.defaults.get("lang", language)).strip().lower()
    words, title = WORDS[language], escape(course.path.stem)
    sections = [_section(figure, cache.record(figure), words) for figure in course.figures]
    lines = [
        "<!doctype html>",
        f'<html lang="{language}">',
        '<meta charset="utf-8">',
        _signature(course),
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        '<link rel="icon" href="data:,">',  # or the browser asks the server for one
        f"<title>{title}</title>",
        f"<style>\n{_asset('index.css')}</style>",
        f"<script>\n{_asset('index.js')}</script>",
        f"<header><h1>{title}</h1>{_contents(course, words)}</header>",
        "<main>",
        *sections,
        "</main>",
        "</html>\n",
    ]
    discard_drafts(path)
    write_text(path, "\n".join(lines))


def _contents(course: Course, words: Words) -> str:
    if len(course.figures) <= _MOST_WITHOUT_CONTENTS:
        return ""
    items = [
        f'<li><a href="#{quote(figure.name)}">{escape(figure.name)}</a>'
        for figure in course.figures
    ]
    return f'<nav aria-label="{words.contents}"><ol>{"".join(items)}</ol></nav>'


def _section(figure: Figure, record: Record | None, words: Words) -> str:
    labels = f'data-copied="{words.copied}" aria-live="polite"'
    buttons = [f'<button class="copy" {labels} hidden>{words.copy}</button>']
    if record:
        picture = _picture(figure, record)
        if _shown(figure).suffix.lower() == ".gif":
            labels = f'data-play="{words.play}" data-pause="{words.pause}"'
            buttons.insert(0, f'<button class="pause" {labels} hidden>{words.pause}</button>')
        buttons += [_download(figure, output, words) for output in figure.request.outputs]
        figure = figure.without(record.left_out)
    else:
        picture = f'<p class="not-built">{words.not_built}</p>'
    return (
        f'<section id="{quote(figure.name)}">\n<h2>{escape(figure.name)}</h2>\n{picture}\n'
        f"<pre>{escape(command(figure))}</pre>\n"
        f'<p class="buttons">{" ".join(buttons)}</p>\n</section>'
    )


def _picture(figure: Figure, record: Record) -> str:
    shown = _shown(figure)
    url, alt = _url(figure, shown), escape(record.alt_text)
    poster = f"data:image/webp;base64,{quote(record.poster, safe='+/=')}"
    language = f'lang="{figure.request.figure.lang}"'
    common = f'{language} width="{record.width}" height="{record.height}"'
    image = f'<img src="{url}" alt="{alt}" {common} loading="lazy">'
    match shown.suffix.lower():
        case ".gif":
            at_rest = f'<source media="(prefers-reduced-motion: reduce)" srcset="{poster}">'
            return f"<picture>{at_rest}{image}</picture>"
        case ".png" | ".svg":
            return image
        case ".mp4":
            return (
                f'<video src="{url}" aria-label="{alt}" {common} poster="{poster}" '
                'preload="none" controls loop muted playsinline></video>'
            )
        case ".pdf" if record.poster:
            return f'<a href="{url}"><img src="{poster}" alt="{alt}" {common}></a>'
    return f'<iframe src="{url}" title="{alt}" {language} loading="lazy" allowfullscreen></iframe>'


def _download(figure: Figure, output: Path, words: Words) -> str:
    label = words.download.format(output.suffix[1:].upper())
    return f'<a href="{_url(figure, output)}" title="{escape(output.name)}" download>{label}</a>'


def _shown(figure: Figure) -> Path:
    return min(figure.request.outputs, key=lambda path: _BEST_FIRST.index(path.suffix.lower()))


def _url(figure: Figure, output: Path) -> str:
    return quote(figure.folders.relative(output))


def _signature(course: Course) -> str:
    name = quote(course.path.name, errors="surrogateescape")
    return f'{_GENERATOR}\n<meta name="gdanim-course" content="{name}">'


def _holds(path: Path, text: str) -> bool:
    with explaining("read", path):
        return path.is_file() and text.encode() in path.read_bytes()


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
