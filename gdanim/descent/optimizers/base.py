"""What every optimizer declares and does."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import Field, field, fields, is_dataclass
from typing import Any, ClassVar, Protocol

from gdanim.arrays import Floats
from gdanim.checks import Check
from gdanim.descent.step import Step


class Differentiable(Protocol):
    """The objective as one step sees it: on that step's batch."""

    def gradient(self, point: Floats) -> Floats: ...

    def hessian(self, point: Floats) -> Floats: ...


def hyperparameter(default: float, symbol: str, check: Check, meaning: str) -> Any:
    """A field of an optimizer. A built-in one's becomes a setting, with this check and help."""
    return field(default=default, metadata={"symbol": symbol, "check": check, "meaning": meaning})


class Optimizer(ABC):
    """An update rule. Its dataclass fields are hyperparameters, and its state is its last step.

    `rule` is its formula, as assignments that are made in order. Braces hold `parameters`, `rate`,
    `gradient`, a hyperparameter, or a key of the step's `parts`.
    """

    name: ClassVar[str]  # as a setting spells it; by default the class's name
    title: ClassVar[str]  # as a figure prints it; by default `name`
    summary: ClassVar[str] = ""
    rule: ClassVar[tuple[str, ...]] = ("{parameters} ← {parameters} − {rate}·{d}",)

    usual_rate: ClassVar[float | str | None] = None  # where it isn't up to the objective
    is_second_order: ClassVar[bool] = False  # its steps hold a Hessian, or an estimate of one
    uses_hessian: ClassVar[bool] = False  # the objective's own

    def __init_subclass__(cls) -> None:
        cls.name = vars(cls).get("name", cls.__name__)
        cls.title = vars(cls).get("title", cls.name)

    @abstractmethod
    def step(self, objective: Differentiable, point: Floats, rate: float, previous: Step) -> Step:
        """The step from this point. Before the first, `previous` is all zeros and has no parts."""

    @classmethod
    def declared(cls) -> "tuple[Field[Any], ...]":
        return fields(cls) if is_dataclass(cls) else ()

    @property
    def hyperparameters(self) -> dict[str, Any]:
        return {entry.name: getattr(self, entry.name) for entry in self.declared()}

    @classmethod
    def symbols(cls) -> dict[str, str]:
        """How a figure writes each hyperparameter."""
        return {own.name: own.metadata.get("symbol", own.name) for own in cls.declared()}

    def stability(self) -> float | None:
        """On a quadratic, it diverges once α·λmax passes this. None where there's no such limit."""
        return None

    def gain(self, step: Step) -> float | Floats:
        """The direction over the gradient, were the gradient to stay as it is."""
        return 1.0

    def downhill(self) -> "Optimizer | None":
        """This rule with every direction leading down, as a line search needs, if it can be."""
        return self

    def for_lasso(self, strengths: Floats) -> "Optimizer | None":
        """This rule where each step ends with a proximal one, scaled by `gain`, if that works."""
        return None

    @classmethod
    def tuned(cls, flattest: float, steepest: float) -> Mapping[str, float] | None:
        """Its fastest hyperparameters for a quadratic with these curvatures.

        None unless its fastest rate is then `stability() / (flattest + steepest)`.
        """
        return None
