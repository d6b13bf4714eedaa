"""The numbers of one worked step, each with the digits that make its line come out right."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.optimizers.rule import names_in
from gdanim.descent.optimizers.second_order import Curvatures
from gdanim.descent.worked import INVERSE_TIMES, Line
from gdanim.errors import GdanimError
from gdanim.problems.formula.calculus import Evaluator
from gdanim.problems.formula.expression import OPERATIONS
from gdanim.problems.formula.grammar import build
from gdanim.problems.formula.tokens import Token, normalized, tokenize
from gdanim.text.numerals import magnitude
from gdanim.text.rounding import DIGITS, Calculation, Rounded, settle

_MATRIX_SPARE = 5  # digits: inverting an ill-conditioned matrix uses them up
_MOST_TO_SHOW_CHANGE = 2
_NOISE = 1e-13
_CHECKED_ROWS = 4
_OF_WHOLE_VECTORS = re.compile(r"[‖∥ᵀΣ∑⟨]|\|\||\b(norm|sum|mean|dot)\(")
_TINY = 1e-3  # below this, zeros or a power of ten take the room of a digit

type Compute = Callable[[Sequence[float]], float]


@dataclass(frozen=True)
class Row:
    """A line of the rule for one parameter."""

    index: int | None  # of the parameter; None where the line is the same for all
    terms: dict[str, Rounded]
    result: Rounded
    matrix: Sequence[Rounded] = ()  # its row of a matrix that is inverted


def rounded_rows(
    lines: Sequence[Line], chosen: Sequence[int], spans: Floats, constants: Mapping[str, Rounded]
) -> list[list[Row]]:
    """The rows of each line. `spans` is how far each parameter moves in the whole run."""
    numbers = _Numbers(lines, spans, constants)
    tables = [numbers.rows(line, chosen) for line in lines]
    pairs = zip(lines, tables, strict=True)
    settle([own for line, rows in pairs for own in _calculations(line, rows)])
    return tables


def _is_by_element(line: Line) -> bool:
    """Whether each parameter's row can be worked out from that row alone."""
    values = [line.value, *line.values.values()]
    if not all(np.asarray(value).dtype.kind in "biuf" for value in values):
        return False
    shapes = {np.shape(value) for value in values}
    if np.ndim(line.value) > 1 or not shapes <= {(), np.shape(line.value)}:
        return False
    compute = _compiled(line.expression)
    if compute is None:
        return np.size(line.value) == 1 or not _OF_WHOLE_VECTORS.search(line.expression)
    # A user's rule may mean a norm by |g|, or not be what their code does.
    rows = np.column_stack(np.broadcast_arrays(*map(np.atleast_1d, values)))[:_CHECKED_ROWS]
    with np.errstate(all="ignore"):
        return not any(abs(compute(row[1:]) - row[0]) > 1e-6 * np.abs(row).max() for row in rows)


def _inverts_matrix(line: Line) -> bool:
    match = INVERSE_TIMES.fullmatch(line.expression)
    return bool(match and np.shape(line.values[match[1]]) == 2 * np.shape(line.value) != ())


class _Numbers:
    """A quantity is one Rounded wherever it occurs, so that it is always printed alike."""

    def __init__(
        self, lines: Sequence[Line], spans: Floats, constants: Mapping[str, Rounded]
    ) -> None:
        self._known: dict[tuple[str, tuple[int, ...]], Rounded] = {
            (name, ()): own for name, own in constants.items()
        }
        self._spans = spans
        self._digits = DIGITS - (len(lines) > 2)  # a long rule has less room
        moves = [line for line in lines if line.result == "parameters"]
        self._old = moves[0].values.get("parameters") if moves else None
        self._new = moves[-1].value if moves else None

    def rows(self, line: Line, chosen: Sequence[int]) -> list[Row]:
        has_matrix = _inverts_matrix(line) and len(chosen) == len(line.value)
        if np.ndim(line.value) > 1 or not (has_matrix or _is_by_element(line)):
            return []
        rows = []
        for index in chosen if np.ndim(line.value) else chosen[:1]:
            terms, matrix = {}, []
            for name, value in line.values.items():
                if np.ndim(value) == 2:
                    places = [tuple(sorted((index, other))) for other in chosen]
                    matrix = [self._term(name, value, at, _MATRIX_SPARE) for at in places]
                else:
                    spare = _MATRIX_SPARE if has_matrix else 2
                    terms[name] = self._term(name, value, (index,) * np.ndim(value), spare)
            at = (index,) * np.ndim(line.value)
            self._known.pop((line.result, at), None)
            result = self._term(line.result, line.value, at)
            rows.append(Row(index if at else None, terms, result, matrix))
        return rows

    def _term(self, name: str, values: Floats, at: tuple[int, ...], spare: int = 2) -> Rounded:
        value = float(np.asarray(values)[at])
        if len(at) == 1 and self._is_at_zero(*at) and abs(value) < _NOISE * np.abs(values).max():
            value = 0.0
        known = self._known.get((name, at))
        if known is None or known.value != value:
            digits = self._parameter_digits(*at) if name == "parameters" else self._digits
            if abs(value) < _TINY and digits <= DIGITS:
                digits, spare = DIGITS - 1, 1
            known = self._known[name, at] = Rounded.of(value, digits, spare + DIGITS - self._digits)
        return known

    def _is_at_zero(self, index: int) -> bool:
        """Whether all that is left of this parameter is rounding."""
        if self._old is None or self._new is None:
            return False
        return bool(max(abs(self._old[index]), abs(self._new[index])) < _NOISE * self._spans[index])

    def _parameter_digits(self, index: int) -> int:
        """Enough to follow the run and, where a few more will do that, to see this step."""
        if self._old is None or self._new is None:
            return DIGITS
        old, new = self._old[index], self._new[index]
        first = magnitude(max(abs(old), abs(new)))
        span = self._spans[index]
        digits = DIGITS + (max(first - magnitude(span) - 1, 0) if span else 0)
        to_see = first - magnitude(new - old) + 2 if new != old else 0
        return max(digits, to_see) if to_see <= digits + _MOST_TO_SHOW_CHANGE else digits


def _calculations(line: Line, rows: Sequence[Row]) -> list[Calculation]:
    match = INVERSE_TIMES.fullmatch(line.expression) if rows and rows[0].matrix else None
    compute = _compiled(match[2] if match else line.expression)
    if compute is None:
        return []
    if not match:
        return [Calculation(list(row.terms.values()), compute, row.result) for row in rows]
    if Curvatures.of(line.values[match[1]]).is_singular:  # rounding would make it regular
        return []
    terms = [term for row in rows for term in (*row.matrix, *row.terms.values())]
    return [
        Calculation(terms, partial(_solved, compute, len(rows), index), row.result)
        for index, row in enumerate(rows)
    ]


def _solved(side: Compute, count: int, index: int, terms: Sequence[float]) -> float:
    rows = np.reshape(terms, (count, -1))
    vector = np.array([side(row[count:]) for row in rows])
    return float(Curvatures.of(rows[:, :count]).solve(vector)[index])


@lru_cache(64)
def _compiled(expression: str) -> Compute | None:
    """A function of the names in it, in their order. None unless it is plain arithmetic."""
    names = {name: f"x{at}" for at, name in enumerate(dict.fromkeys(names_in(expression)))}
    try:
        tokens = [
            Token("function", token.text) if token.text.isalpha() else token
            for token in tokenize(normalized(expression.format(**names)))
        ]
        if any(own.kind in ("name", "function") and not _is_known(own, names) for own in tokens):
            return None
        evaluator = Evaluator([build(tokens)], list(names.values()))
    except GdanimError:
        return None
    return lambda terms: float(evaluator(np.array(terms, dtype=float))[0])


def _is_known(token: Token, names: dict[str, str]) -> bool:
    return token.text in (*OPERATIONS, *names.values(), "√")
