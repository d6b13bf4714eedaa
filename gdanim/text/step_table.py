"""One step as text: each line of the rule in symbols, and below each symbol its numbers."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from gdanim.arrays import Floats
from gdanim.descent.optimizers.rule import names_in
from gdanim.descent.run import Run
from gdanim.descent.worked import INVERSE_TIMES, rule, symbols, worked
from gdanim.phrases import lowered, raised
from gdanim.text.quantities import Quantities
from gdanim.text.rounding import Rounded
from gdanim.text.step_numbers import Row, rounded_rows

_TERMS = re.compile(r"(?:\{[^}]*\}|[^\s·])+|·")
_NAME = re.compile(r"(\^?)\{([^}]*)\}")
_ABSOLUTE = re.compile(r"abs\((\{\w+\})\)")
_INDEX = re.compile("[₀-₉]+$")
_RAISED = {"t": "ᵗ", "k": "ᵏ", "n": "ⁿ"}
_OTHER_LETTERS = {"β": "ρ", "y": "γ"}  # as other textbooks write Adam and BFGS
_EXACT_DIGITS = 6


@dataclass(frozen=True)
class Column:
    """A term of the formula. Only the cells of "number" and "result" change from step to step."""

    kind: Literal["fixed", "equals", "number", "result", "open", "close"]
    head: str  # of an opening bracket, for all up to the closing one
    cells: tuple[str, ...] = ()  # a lone one stands for every row


@dataclass(frozen=True)
class Block:
    """A line of the rule. Without columns, it is only stated."""

    formula: str
    columns: tuple[Column, ...] = ()

    @property
    def rows(self) -> int:
        return max((len(column.cells) for column in self.columns), default=0)


def step_symbols(run: Run, quantities: Quantities) -> dict[str, str]:
    """In the course's notation. The rule's own letters make way for the course's."""
    loss, rate = quantities.loss_symbol, quantities.words.notation.rate
    own = quantities.words.notation.renamed(symbols(run, quantities.vector, rate, loss))
    taken = {*quantities.symbols, quantities.vector, rate, loss}
    for name, symbol in own.items():
        if taken & {symbol, _INDEX.sub("", symbol)} and name not in ("parameters", "rate", "lr"):
            other = _OTHER_LETTERS.get(symbol[0])
            is_free = other and other not in (*taken, *own.values())
            own[name] = f"{other}{symbol[1:]}" if is_free else f"{symbol}′"
    if len(quantities.symbols) == 1:
        own["gradient"] = f"{loss}\N{HAIR SPACE}′({quantities.vector})"
        if run.optimizer and run.optimizer.uses_hessian and run.lr is not None:  # else modified
            own["H"] = f"{loss}\N{HAIR SPACE}″({quantities.vector})"
    return own


class StepTable:
    """For the `chosen` parameters. `spans` is how far each parameter moves in the whole run."""

    def __init__(
        self, run: Run, quantities: Quantities, chosen: Sequence[int], spans: Floats
    ) -> None:
        self._run, self._quantities, self._chosen, self._spans = run, quantities, chosen, spans
        self._symbols, self._rule = step_symbols(run, quantities), rule(run)
        self._numerals = quantities.words.numerals
        assert run.stepper
        settings = run.stepper.optimizer.hyperparameters | {"decay": run.stepper.decay}
        settings |= {"lr": run.lr} if run.stepper.decay else {"rate": run.lr}
        self._constants = {
            name: number
            for name, value in settings.items()
            if isinstance(value, int | float)
            and (number := Rounded.of(value, _EXACT_DIGITS)).is_exact
        }

    def stated(self) -> list[Block]:
        """The rule, with no numbers."""
        return [
            Block(f"{self._symbols[result]} ← {self._in_symbols(expression)}")
            for result, expression in self._rule
        ]

    def blocks(self, number: int) -> list[Block]:
        """One for each line of the rule, for the step from this iteration."""
        lines = worked(self._run, number)
        tables = rounded_rows(lines, self._chosen, self._spans, self._constants)
        found = {
            (line.result, line.expression): rows for line, rows in zip(lines, tables, strict=True)
        }
        return [
            replace(block, columns=self._columns(*sides, found[sides]) if found.get(sides) else ())
            for sides, block in zip(self._rule, self.stated(), strict=True)
        ]

    def _columns(self, result: str, expression: str, rows: Sequence[Row]) -> tuple[Column, ...]:
        symbol, count = self._symbols[result], len(rows)
        results = Column("result", "", tuple(row.result.text(self._numerals) for row in rows))
        arrow, equals = Column("fixed", "←", ("←",) * count), Column("equals", "", ("=",) * count)
        match = INVERSE_TIMES.fullmatch(expression)
        if not (match and rows[0].matrix):
            label = Column("fixed", symbol, tuple(self._label(result, row.index) for row in rows))
            return label, arrow, *self._terms(expression, rows), equals, results
        entries = [
            Column("number", "", tuple(row.matrix[at].text(self._numerals) for row in rows))
            for at in range(count)
        ]
        vector = [replace(own, head="") for own in self._terms(match[2].strip("()"), rows)]
        return (
            Column("fixed", symbol, (symbol,)),
            replace(arrow, cells=("←",)),
            *_bracketed(self._in_symbols(f"{{{match[1]}}}⁻¹"), entries, "⁻¹"),
            Column("fixed", "·", ("·",)),
            *_bracketed(self._in_symbols(match[2]), vector),
            replace(equals, cells=("=",)),
            *_bracketed("", [results]),
        )

    def _label(self, result: str, index: int | None) -> str:
        """Such as β₁, or v₁ for the velocity of that."""
        own = self._quantities.symbols
        if index is None:
            return self._symbols[result]
        if result == "parameters":
            return own[index]
        marks = [_INDEX.search(symbol) for symbol in own]
        mark = match[0] if all(marks) and (match := marks[index]) else lowered(index + 1)
        return self._symbols[result] + mark * (len(own) > 1)

    def _terms(self, expression: str, rows: Sequence[Row]) -> list[Column]:
        terms = _TERMS.findall(expression)
        return [
            Column(
                "fixed" if set(names_in(term)) <= self._constants.keys() else "number",
                self._in_symbols(term),
                tuple(self._in_numbers(term, before, row.terms) for row in rows),
            )
            for term, before in zip(terms, ["(", *terms], strict=False)
        ]

    def _in_symbols(self, text: str) -> str:
        def symbol(match: re.Match[str]) -> str:
            own = self._symbols[match[2]]
            return _RAISED.get(own, f"^{own}") if match[1] else own

        return _NAME.sub(symbol, self._punctuated(text))

    def _in_numbers(self, term: str, previous: str, numbers: Mapping[str, Rounded]) -> str:
        term = self._punctuated(term)

        def number(match: re.Match[str]) -> str:
            text = numbers[match[2]].text(self._numerals)
            if match[1]:
                return raised(int(text)) if text.isdecimal() else f"^({text})"
            before = (previous + term[: match.start()])[-1]
            is_raised = term[match.end() :].startswith(("²", "³", "^", "⁻"))
            if text.startswith("−"):
                return text if before in "(|" and not is_raised else f"({text})"
            is_split = (is_raised and "⁻" in text) or (
                "×" in text and (is_raised or before in "√/")
            )
            return f"({text})" if is_split else text

        return _NAME.sub(number, term)

    def _punctuated(self, text: str) -> str:
        return self._numerals.punctuated(_ABSOLUTE.sub(r"|\1|", text))


def _bracketed(head: str, columns: Sequence[Column], power: str = "") -> list[Column]:
    return [Column("open", head), *columns, Column("close", "", (power,) * bool(power))]
