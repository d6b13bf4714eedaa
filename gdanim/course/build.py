"""Builds the figures of a course that have changed."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from gdanim import progress
from gdanim.course.cache import Cache
from gdanim.course.file import read_course
from gdanim.course.index import index_path, write_index
from gdanim.errors import notify


@dataclass
class Summary:
    up_to_date: int
    built: int = 0
    written: list[Path] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)


def build(
    path: Path,
    names: tuple[str, ...],
    *,
    force: bool,
    jobs: int | None,
    output_dir: Path | None,
    index: bool,
) -> Summary:
    course = read_course(path, output_dir)
    chosen = course.chosen(names)
    page = index_path(course) if index else None
    cache = Cache(course.folder)
    stale = [figure for figure in chosen if not cache.is_fresh(figure) or force]
    summary = Summary(up_to_date=len(chosen) - len(stale))
    if stale:
        from gdanim.course.pool import draw_all

        for done, (figure, outcome) in enumerate(draw_all(stale, jobs or os.cpu_count() or 1), 1):
            for notice in outcome.notices:
                notify(f"{figure.name}: {notice}")
            if outcome.error:
                summary.failures[figure.name] = outcome.error
            else:
                cache.remember(figure)
                summary.built += 1
                summary.written += figure.request.outputs
            progress.report("Building", done, len(stale))
    if page:
        write_index(course, page)
        summary.written.append(page)
    return summary
