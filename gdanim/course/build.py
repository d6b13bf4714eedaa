"""Builds the figures of a course that have changed."""

from dataclasses import dataclass, field
from pathlib import Path

from gdanim import progress
from gdanim.course.cache import CACHE_NAME, Cache
from gdanim.course.figure import Figure
from gdanim.course.file import read_course, refuse_mistakes
from gdanim.course.index import has_index, index_path, write_index
from gdanim.errors import notify
from gdanim.export.files import discard_drafts
from gdanim.interrupts import Interrupted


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
    data_dirs: tuple[Path, ...],
    index: bool,
) -> Summary:
    course = read_course(path, output_dir, data_dirs)
    chosen = course.chosen(names)
    cache_path = course.own_file(CACHE_NAME)
    cache = Cache(cache_path)
    stale = [figure for figure in chosen if force or not cache.is_fresh(figure)]
    # An index from before would otherwise show the new pictures over the old commands.
    page = index_path(course) if index or (stale and has_index(course)) else None
    summary = Summary(up_to_date=len(chosen) - len(stale))
    try:
        if stale:
            _draw(stale, jobs, cache, summary)
    except Interrupted:
        if page and summary.built:
            write_index(course, Cache(cache_path), page)
        raise
    finally:
        for file in [cache_path, *(file for figure in chosen for file in figure.request.outputs)]:
            discard_drafts(file)
    if page:
        write_index(course, Cache(cache_path), page)
        summary.written.append(page)
    return summary


def _draw(figures: list[Figure], jobs: int | None, cache: Cache, summary: Summary) -> None:
    from gdanim.course import tasks  # slow to load, and a build may have nothing to draw
    from gdanim.course.pool import Failure, Pool

    with Pool(jobs) as pool:
        checked = {figure.name: result for figure, result in pool.map(tasks.check, figures)}
        sound, mistakes = [], {}
        for figure in figures:
            match checked[figure.name]:
                case tasks.Mistake(message):
                    mistakes[figure.name] = message
                case Failure(message):
                    summary.failures[figure.name] = message
                case tasks.Job() as job:
                    sound.append(job)
        refuse_mistakes(mistakes)

        for done, (job, drawn) in enumerate(pool.map(tasks.draw, sound), 1):
            if isinstance(drawn, Failure):
                summary.failures[job.figure.name] = drawn.message
            else:
                cache.remember(job.figure, drawn.record)
                summary.built += 1
                summary.written += job.figure.request.outputs
                for notice in drawn.notices:
                    notify(f"{job.figure.name}: {notice}")
            progress.report("Building", done, len(sound))
