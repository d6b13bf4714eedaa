"""A result beside the exact solution, as a table for a terminal or a notebook."""

import html
from collections.abc import Mapping
from typing import Any

from gdanim.arrays import Floats
from gdanim.problems.objective import Objective

Summary = Mapping[str, Any]


def named(objective: Objective, point: Floats | None) -> dict[str, float] | None:
    names = (objective.model or objective).names
    return None if point is None else dict(zip(names, point.tolist(), strict=True))


def at_point(objective: Objective, point: Floats) -> dict[str, Any]:
    return {
        "loss": float(objective.loss(point)),
        "parameters": named(objective, objective.all_parameters(point)),
        "original_units": named(objective, objective.original_units(point)),
    }


def as_text(summary: Summary) -> str:
    rows = _rows(summary)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()
        for name, *cells in rows
    ]
    return "\n".join([_heading(summary), "", *lines])


def as_html(summary: Summary) -> str:
    def row(cells: list[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    header, *rows = _rows(summary)
    return (
        # These classes keep MathJax from reading two dollar signs as a formula.
        '<table class="tex2jax_ignore mathjax_ignore">'
        f"<caption>{html.escape(_heading(summary))}</caption><thead>{row(header, 'th')}</thead>"
        f"<tbody>{''.join(row(cells, 'td') for cells in rows)}</tbody></table>"
    )


def _heading(summary: Summary) -> str:
    return f"{summary['label']}: {summary['message']}"


def _rows(summary: Summary) -> list[list[str]]:
    results = {"descent": summary} | ({"exact": summary["optimum"]} if summary["optimum"] else {})
    columns = {
        title: [*result["parameters"].values(), result["loss"]] for title, result in results.items()
    }
    if summary["original_units"] not in (None, summary["parameters"]):
        columns |= {
            f"{title}, original units": [*result["original_units"].values(), None]
            for title, result in results.items()
        }
    return [["", *columns]] + [
        [name, *("" if value is None else f"{value:.7g}" for value in values)]
        for name, *values in zip([*summary["parameters"], "loss"], *columns.values(), strict=True)
    ]
