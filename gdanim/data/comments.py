"""The lines of a text file that start with #, the last of which may name the columns."""

import re
from collections.abc import Sequence
from itertools import islice
from statistics import mode

from gdanim.data import cells
from gdanim.data.files import lines_of
from gdanim.data.header import SAMPLE_ROWS, Header, Rows, row_naming
from gdanim.data.separator import WHITESPACE, records
from gdanim.phrases import plain

_STARTS_WITH_SIGN = re.compile(rb"^ *#.*", re.MULTILINE)
_AFTER_DATA = re.compile(rb'[ \t]#[ \t][^"\n]*$', re.MULTILINE)
_WORD = re.compile(r"\w")
_NUMBER_SIGN = re.compile(r"# of |#[,;|]")  # "# of rooms" is a name


def is_uncommented(line: str) -> bool:
    return not line.lstrip(" ").startswith(("# ", "##", "#\n"))


def remove(content: bytes, separator: str) -> tuple[bytes, dict[int, str]]:
    """The content with its comment lines blank, and those above the table by their row."""
    if b"#" not in content:
        return content, {}
    lines = lines_of(content)
    others = (line for line in lines if line.strip() and not line.lstrip(" ").startswith("#"))
    rows = [row for row, _ in records(islice(others, SAMPLE_ROWS), separator) if row]
    # In a column of labels, #12 and #ff0000 are labels too.
    has_labels = len(rows) < 2 or cells.main_kind(row[0] for row in rows) == "text"

    def is_comment(line: str) -> bool:
        first, *rest = next(records([line], separator))[0]
        if cells.is_missing(first):
            return False
        return not (has_labels and is_uncommented(line + "\n") and any(map(cells.is_value, rest)))

    above = {}
    for number, raw in enumerate(lines_of(content), 1):
        if line := raw.strip():
            if not line.startswith("#") or not is_comment(line):
                break
            above[number] = line
    content = _STARTS_WITH_SIGN.sub(
        lambda own: b"" if is_comment(own[0].decode()) else own[0], content
    )
    return _AFTER_DATA.sub(b"", content) if separator == WHITESPACE else content, above


def header_among(
    comments: dict[int, str],
    rows: Rows,
    separator: str,
    given: int | str | None,
    wanted: Sequence[str],
) -> Header | None:
    """The comment that names the columns: the one given or asked for, or else the last."""
    names = {row: _names(line, separator) for row, line in comments.items() if _WORD.search(line)}
    if isinstance(given, int) and given in names:
        return Header(names[given], given + 1)
    first = next(iter(rows.values()))
    if given is not None or not names or not any(map(cells.is_value, first)):
        return None
    if wanted and row_naming(rows, wanted):
        return None
    width = mode(map(len, rows.values()))
    as_wide = {row: own for row, own in reversed(names.items()) if len(own) == width}
    if wanted and (row := row_naming(as_wide, wanted)):
        return Header(as_wide[row], min(rows))
    last = as_wide.get(max(names))
    return Header(last, min(rows)) if last and not any(map(cells.is_value, last)) else None


def _names(line: str, separator: str) -> list[str]:
    is_name = separator != WHITESPACE and _NUMBER_SIGN.match(line)
    text = line if is_name else line.lstrip("# \t")
    return [plain(name) for row, _ in records([text], separator) for name in row]
