"""The recorded iterations as CSV."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from gdanim.descent.report import history_rows
from gdanim.descent.run import Run
from gdanim.export.files import write_text

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_history(path: Path, runs: Sequence[Run]) -> None:
    rows = history_rows([run.history_columns() for run in runs])
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    write_text(path, text.getvalue())


def _inert(cell: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
