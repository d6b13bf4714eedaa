"""What `gdanim fit` prints."""

import json
from collections.abc import Sequence
from itertools import groupby

from gdanim.descent.run import Run
from gdanim.phrases import counted


def as_json(runs: Sequence[Run]) -> str:
    data, held_out = runs[0].objective.data, runs[0].objective.validation
    report = {
        "rows": data and len(data.y),
        "validation_rows": data and (len(held_out.y) if held_out else 0),
        "dropped_rows": data and data.dropped_rows,
        "runs": [run.summary() for run in runs],
    }
    return json.dumps(report, indent=2)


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
