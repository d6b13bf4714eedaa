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
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(map(_escaped, row) for row in rows)
    text = file.getvalue()
    # Without a byte-order mark, Excel garbles accents. Without accents, programs needn't see one.
    write_text(path, text if text.isascii() else "\ufeff" + text)


def _escaped(cell: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
