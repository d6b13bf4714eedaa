"""What a figure calls an objective's parameters and loss, and the units that it shows them in."""

from functools import cached_property

from gdanim.arrays import Floats
from gdanim.data.scaling import Scaler
from gdanim.phrases import lowered
from gdanim.problems.linear import Linear
from gdanim.problems.model import Model
from gdanim.problems.objective import Objective
from gdanim.text.column_names import SHORT_NAME, brief_names, term_name
from gdanim.text.words import Words


class Quantities:
    """`is_original` puts the data, the model and the loss in the file's units. The parameters are
    always those that the descent moved.
    """

    def __init__(self, objective: Objective, words: Words, is_original: bool) -> None:
        self.objective, self.words, self.is_original = objective, words, is_original
        self._model = objective.model

    def scalers(self, model: Model) -> tuple[Scaler, Scaler]:
        """From the file's x and y to those that are shown."""
        if self.is_original:
            return model.x_scaler.identity(), model.y_scaler.identity()
        return model.x_scaler, model.y_scaler

    @property
    def x_scaling(self) -> str:
        return self._standardized(bool(self._model and self._model.scales_x))

    @property
    def y_scaling(self) -> str:
        """Of the response, and so of the loss."""
        return self._standardized(bool(self._model and self._model.scales_y))

    def _standardized(self, is_scaled: bool) -> str:
        return self.words("standardized") if is_scaled and not self.is_original else ""

    @cached_property
    def loss_factor(self) -> float:
        """What turns the descent's loss into the one that is shown."""
        return self.objective.original_loss_factor if self.is_original else 1.0

    def shown_loss(self, losses: Floats) -> Floats:
        return losses * self.loss_factor

    @property
    def loss_symbol(self) -> str:
        own = self.objective.symbol
        if self._model:
            return self.words.notation.loss or "L"
        return own if own != "f" else self.words.notation.loss or own

    @property
    def error_name(self) -> str:
        """Of the loss without any penalty."""
        if self._model:
            return self.words(self.objective.loss_name)
        return self.loss_symbol

    @property
    def loss_name(self) -> str:
        name = self.error_name
        return self.words("penalized", name) if self.objective.penalties else name

    @property
    def loss_label(self) -> str:
        """For an axis, or the left side of a formula."""
        if self._model or len(self.symbols) > 3:
            return self.loss_name
        return f"{self.loss_symbol}({', '.join(self.symbols)})"

    @property
    def subject(self) -> str:
        """A function's name or formula."""
        if self.objective.title:
            return self.words("named_function", self.objective.title)
        if not self.objective.formula:
            return ""
        return f"{self.loss_label} = {self.words.numerals.punctuated(self.objective.formula)}"

    @property
    def parameter_scaling(self) -> str:
        if not self._model or self._model.scaling == "none":
            return ""
        return self.words("whitened" if self._model.scaling == "whiten" else "standardized")

    @property
    def parameter_noun(self) -> str:
        if not self._model:
            return self.words("value")
        return self.words("coefficient" if isinstance(self._model, Linear) else "weight")

    @property
    def vector(self) -> str:
        """The symbol for all the parameters together."""
        notation = self.words.notation
        if len(self.symbols) == 1:
            return self.symbols[0]
        if not self._model and len({symbol[0] for symbol in self.symbols}) == 1:
            return self.symbols[0][0]
        if not self._model or (notation.intercept and len(self.symbols) == 2):
            return f"({', '.join(self.symbols)})"
        return notation.parameter

    @cached_property
    def symbols(self) -> list[str]:
        """Of each free parameter."""
        if not self._model:
            return list(self.objective.symbols)
        notation, count = self.words.notation, len(self._model.names)
        if isinstance(self._model, Linear) and len(self._model.terms) == count:
            return self._free(notation.symbols(count))
        return self._free([notation.parameter + lowered(index + 1) for index in range(count)])

    @cached_property
    def names(self) -> list[str]:
        """Of each free parameter, in words."""
        model = self._model
        if not model:
            return self.symbols
        if not isinstance(model, Linear):
            return list(self.objective.names)
        columns = brief_names(model.data.x_names)
        if len(columns) == 1 and model.degree > 1 and len(columns[0]) > SHORT_NAME:
            columns = ["x"]  # as in the equation, since only the powers tell its terms apart
        terms = [term_name(powers, columns) or self.words("intercept") for powers in model.terms]
        if len(terms) < len(model.names):
            labels = (model.data.classes or ())[-(len(model.names) // len(terms)) :]
            terms = [f"{label}: {term}" for label in labels for term in terms]
        return self._free(terms)

    def parameter_label(self, index: int) -> str:
        if not self._model:
            return self.symbols[index]
        if self._model.names[1:] == (self.objective.names[index],):
            return f"{self.words('slope')} {self.symbols[index]}"
        if not isinstance(self._model, Linear):
            return self.names[index]
        if self.objective.names[index] == "intercept":
            return f"{self.names[index]} {self.symbols[index]}"
        return f"{self.symbols[index]}: {self.names[index]}"

    def _free(self, of_all: list[str]) -> list[str]:
        assert self._model
        by_name = dict(zip(self._model.names, of_all, strict=True))
        return [by_name[name] for name in self.objective.names]
