"""Where a run stands, in one line: the model's equation, or a function's variables."""

from collections.abc import Callable, Sequence

import numpy as np

from gdanim.arrays import Floats
from gdanim.data.dataset import Dataset
from gdanim.data.logarithms import argument
from gdanim.data.scaling import Scaler
from gdanim.problems.linear import Linear
from gdanim.text.column_names import LONGEST_NAME, brief_names, term_name
from gdanim.text.numerals import magnitude
from gdanim.text.quantities import Quantities

_USUAL_TERMS, MOST_TERMS = 4, 7  # the second where the equation is asked for
_ROOMY_NAME = 16  # beside longer ones, a category's level stands without its column
_YES = ("1", "yes", "true")
_SMALLER = 1e-3
_USUAL_VARIABLES = 3
_TOLERANCE = 0.002  # of y's spread: what rounding one coefficient may move the curve by
_FAR_FROM_ZERO = {"line": 30, "curve": 4}  # in x's spreads; past this, terms would mostly cancel

type Printer = Callable[[Floats], str]


def equation(quantities: Quantities, usual: Floats, *, is_asked: bool = False) -> Printer | None:
    """Prints a point, if that fits in a line. `usual` holds points that the run passes."""
    model = quantities.objective.model
    most = MOST_TERMS if is_asked else _USUAL_TERMS if model else _USUAL_VARIABLES
    if model is None:
        return _variables(quantities, usual) if usual.shape[1] <= most else None
    if isinstance(model, Linear) and len(model.terms) == len(model.names) <= most:
        return _Polynomial(quantities, model, usual)
    return None


def _variables(quantities: Quantities, usual: Floats) -> Printer:
    numerals, size = quantities.words.numerals, float(np.abs(usual).max()) or 1
    span, own_sizes = float(np.ptp(usual, axis=0).max()) or size, np.abs(usual).max(axis=0)
    # They all get the same decimals, but for one that would lose its digits to the others' size.
    sizes = np.where((own_sizes > 0) & (own_sizes < _SMALLER * size), own_sizes, size).tolist()
    errors = [max(5e-4 * min(own, span, 1e3), 1e-15 * own) for own in sizes]
    return lambda point: numerals.joined(
        [
            f"{symbol} = {numerals.within(*number)}"
            for symbol, *number in zip(quantities.symbols, point, errors, sizes, strict=True)
        ]
    )


class _Polynomial:
    """In the fit panel's units, with enough digits to give the drawn curve."""

    def __init__(self, quantities: Quantities, model: Linear, usual: Floats) -> None:
        self._quantities, self._model, self._words = quantities, model, quantities.words
        x_scaler, self._y_scaler = quantities.scalers(model)
        x = x_scaler.apply(model.data.x)
        powers = np.array(model.terms)
        origins = _origins(x, "line" if powers.sum(axis=1).max() == 1 else "curve")
        if len(quantities.objective.names) < len(model.names):
            origins[:] = 0  # a parameter that is held must be seen as it was given
        self._x_scaler = Scaler(x_scaler.undo(origins), x_scaler.spread)

        spread = 2.0 if model.data.classes else float(self._y_scaler.apply(model.data.y).std())
        reach = (np.abs(x - origins).max(axis=0) ** powers).prod(axis=1)
        self._errors = _TOLERANCE * spread / reach
        coefficients = self._coefficients(usual)
        self._sizes = np.maximum(np.abs(coefficients).max(axis=0), spread / reach)
        columns = [self._column(index, origin) for index, origin in enumerate(origins)]
        self._factors = [term_name(own, columns) for own in model.terms]

        free = quantities.objective.names
        order = [
            index
            for index, name in enumerate(model.names)
            if name in free or coefficients[:, index].any()
        ]
        if self._words.notation.intercept:
            order = order[::-1] if len(columns) == 1 else sorted(order, key=lambda index: not index)
        self._order, self._chance = order, _chance(model.data)

    def _column(self, index: int, origin: float) -> str:
        names = brief_names(self._model.data.x_names)
        name = names[index] if len(names) > 1 else "x"
        dates = [own.columns for own in self._model.data.predictors if own.kind == "date"]
        if dates == [(index,)] and self._quantities.is_original:
            name = self._words("year")  # or the slope would pass for a day's
        levels = [level for own in self._model.data.predictors for level in own.levels[1:] or [""]]
        if levels[index] and max(map(len, self._model.data.x_names)) > _ROOMY_NAME:
            return f"[{_shortened(levels[index], levels)}]"
        inner = list(map(argument, names))
        name = name.replace(argument(name), _shortened(argument(name), inner), 1)
        if not origin:
            return name
        return (
            f"({name} {'−' if origin > 0 else '+'} {self._words.numerals.short(abs(origin), 15)})"
        )

    def _coefficients(self, points: Floats) -> Floats:
        parameters = self._quantities.objective.all_parameters(points)
        return self._model.coefficients(parameters, self._x_scaler, self._y_scaler)

    def __call__(self, point: Floats) -> str:
        values = self._coefficients(point)
        terms: list[str] = []
        for index in self._order:
            number = self._words.numerals.within(
                values[index], self._errors[index], self._sizes[index]
            )
            if terms:
                number = f"− {number[1:]}" if number.startswith("−") else f"+ {number}"
            terms.append(f"{number} {self._factors[index]}".strip())
        total = " ".join(terms)
        line = f"{self._chance} = σ({total})" if self._chance else f"ŷ = {total}"
        # Beside the columns' names, the numbers would pass for the file's units.
        is_named = len(self._model.data.x_names) > 1
        return self._words.qualified(line, self._quantities.x_scaling * is_named)


def _chance(data: Dataset) -> str:
    """Its class is named where no axis does that, unless it is the "yes" that anyone expects."""
    if not data.classes:
        return ""
    is_plain = len(data.predictors) == 1 or data.group or data.classes[1].lower() in _YES
    return "p" if is_plain else f"P({_shortened(data.classes[1], data.classes)})"


def _shortened(name: str, among: Sequence[str]) -> str:
    """Never so that it reads as another's does."""
    start = name[: LONGEST_NAME - 1]
    is_alike = sum(other.startswith(start) for other in among) > 1
    return name if len(name) <= LONGEST_NAME or is_alike else f"{start}…"


def _origins(x: Floats, shape: str) -> Floats:
    """For each column that lies far from zero, a round number in its middle."""
    means, spreads = x.mean(axis=0), x.std(axis=0)
    return np.array(
        [
            round(mean, -magnitude(3 * spread))
            if abs(mean) > _FAR_FROM_ZERO[shape] * spread
            else 0.0
            for mean, spread in zip(means.tolist(), spreads.tolist(), strict=True)
        ]
    )
