"""What `gdanim fit` prints."""

import json
from collections.abc import Sequence
from itertools import groupby

from gdanim.descent.run import Run
from gdanim.phrases import counted


def as_json(runs: Sequence[Run]) -> str:
    first, *others = counts = [_row_counts(run) for run in runs]
    is_shared = all(own == first for own in others)  # unless validation shares are compared
    summaries = [
        run.summary() | ({} if is_shared else own) for run, own in zip(runs, counts, strict=True)
    ]
    return json.dumps(first | {"runs": summaries}, indent=2)


def as_text(runs: Sequence[Run]) -> str:
    blocks = [block for about, own in groupby(runs, _about) for block in (about, *map(repr, own))]
    return "\n\n".join(filter(None, blocks))


def _about(run: Run) -> str:
    data, held_out = run.objective.data, run.objective.validation
    if data is None:
        return ""
    predictors = ", ".join(variable.name for variable in data.predictors)
    others = f", and {len(held_out.y):,} held out" if held_out else ""
    return f"{data.response} on {predictors}: {counted(len(data.y), 'row')}{others}"


def _row_counts(run: Run) -> dict[str, int | None]:
    data, held_out = run.objective.data, run.objective.validation
    if data is None:
        return dict.fromkeys(["rows", "validation_rows", "dropped_rows"])
    return {
        "rows": len(data.y),
        "validation_rows": len(held_out.y) if held_out else 0,
        "dropped_rows": data.dropped_rows,
    }
