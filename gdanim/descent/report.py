"""A run's result: as plain values, as the rows of a history, and as a table to read."""

import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from gdanim.arrays import Floats
from gdanim.phrases import counted
from gdanim.problems.network import Network
from gdanim.problems.objective import Objective

type Summary = Mapping[str, Any]

_METRICS = {
    "training_loss": "loss without penalty",
    "validation_loss": "validation loss",
    "accuracy": "accuracy",
    "validation_accuracy": "validation accuracy",
}


def named(objective: Objective, parameters: Floats | None) -> dict[str, float] | None:
    names = (objective.model or objective).names
    return None if parameters is None else dict(zip(names, parameters.tolist(), strict=True))


def metrics_at(objective: Objective, points: Floats) -> dict[str, Any]:
    """Those that apply: a number each for one point, and a list each for several."""
    metrics = objective.metrics
    return {name: metrics[name](points).tolist() for name in _METRICS if name in metrics}


def at_point(objective: Objective, point: Floats) -> dict[str, Any]:
    return {
        "loss": float(objective.loss(point)),
        **metrics_at(objective, point),
        "parameters": named(objective, objective.all_parameters(point)),
        "original_units": named(objective, objective.original_units(point)),
    }


def history_columns(
    first: Mapping[str, list[Any]], objective: Objective, points: Floats
) -> dict[str, list[Any]]:
    """The first columns, then the parameters, and then the metrics."""
    values = objective.all_parameters(points).T.tolist()
    parameters = zip((objective.model or objective).names, values, strict=True)
    columns = dict(first)
    for name, column in [*parameters, *metrics_at(objective, points).items()]:
        while name in columns:  # a variable may be called loss, or a predictor accuracy
            name += "_"
        columns[name] = column
    return columns


def history_rows(histories: Sequence[Mapping[str, Sequence[Any]]]) -> list[list[Any]]:
    """A header and every run's rows. A cell is empty where its run has no such column."""
    widest_first = sorted(histories, key=len, reverse=True)
    names = list(dict.fromkeys(name for history in widest_first for name in history))
    return [names] + [
        [history[name][row] if name in history else None for name in names]
        for history in histories
        for row in range(len(history["run"]))
    ]


def headline(summary: Summary) -> str:
    """The label and the verdict, with what gdanim chose and the label doesn't say."""
    chosen = [
        summary["optimizer"] not in (None, "gd") and summary["optimizer"],
        summary["lr"] is not None and f"lr={summary['lr']:.6g}",
        summary["scale"] == "whiten" and "scale=whiten",
    ]
    unsaid = ", ".join(part for part in chosen if part and part not in summary["label"])
    return f"{summary['label']}{f' ({unsaid})' if unsaid else ''}: {summary['message']}"


@dataclass(frozen=True)
class Table:
    """The result beside the optimum, for a terminal or a notebook."""

    summary: Summary
    objective: Objective

    def as_text(self) -> str:
        rows = self._rows()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [
            "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()
            for name, *cells in rows
        ]
        parts = [headline(self.summary), "\n".join(lines), "\n".join(self._notes())]
        return "\n\n".join(filter(None, parts))

    def as_html(self) -> str:
        def row(cells: list[str], tag: str) -> str:
            return f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in cells)}</tr>"

        header, *rows = self._rows()
        caption = "<br>".join(map(html.escape, [headline(self.summary), *self._notes()]))
        return (
            # These classes keep MathJax from reading two dollar signs as a formula.
            '<table class="tex2jax_ignore mathjax_ignore">'
            f"<caption>{caption}</caption><thead>{row(header, 'th')}</thead>"
            f"<tbody>{''.join(row(cells, 'td') for cells in rows)}</tbody></table>"
        )

    def _rows(self) -> list[list[str]]:
        summary = self.summary
        results = {"descent": summary}
        if summary["optimum"]:
            title = "exact" if summary["optimum_is_global"] else "local minimum"
            results[title] = summary["optimum"]
        model = self.objective.model
        names = [] if isinstance(model, Network) else list(summary["parameters"])
        factor = self.objective.original_loss_factor
        # Each has a result, the key of its parameters, and what multiplies its losses.
        columns = {title: (result, "parameters", 1.0) for title, result in results.items()}
        is_scaled = summary["original_units"] not in (None, summary["parameters"])
        if is_scaled and (names or factor != 1):
            columns |= {
                f"{title}, original units": (result, "original_units", factor)
                for title, result in results.items()
            }
        rows = [["", *columns]]
        for name in names:
            title = name if name in self.objective.names else f"{name} (fixed)"
            rows.append([title, *(f"{own[key][name]:.7g}" for own, key, _ in columns.values())])
        for name, title in ({"loss": "loss"} | _METRICS).items():
            if name in summary:
                style = ".1%" if name.endswith("accuracy") else ".7g"
                cells = (f"{own[name] * factor:{style}}" for own, _, factor in columns.values())
                rows.append([title, *cells])
        return rows

    def _notes(self) -> list[str]:
        notes = []
        if isinstance(self.objective.model, Network):
            notes.append(
                f"The network has {counted(len(self.summary['parameters']), 'parameter')}."
            )
        if (best := self.summary.get("best_iteration")) is not None:
            notes.append(f"The validation loss was least at iteration {best:,}.")
        return notes
