"""The settings that say how to descend."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import Field, dataclass
from typing import Any

from gdanim import limits
from gdanim.checks import between, finite, one_of, positive, several, whole, word_or
from gdanim.descent.line_search import Backtracking, Exact, LineSearch
from gdanim.descent.optimizers import OPTIMIZERS, Optimizer
from gdanim.errors import GdanimError, InapplicableError
from gdanim.problems.objective import DEFAULT_RATE, USUAL_ITERATIONS
from gdanim.settings import Settings, setting
from gdanim.spelling import either, option

LENGTHS = ("iterations", "epochs")  # a run takes one or the other

# Each is worked out from the fastest rate and the rate at which divergence begins. Staying between
# those two makes `oscillating` overshoot on any bowl, however round or long.
NAMED_RATES: dict[str, Callable[[float, float], float]] = {
    "slow": lambda optimal, limit: optimal / 50,
    "optimal": lambda optimal, limit: optimal,
    "oscillating": lambda optimal, limit: optimal + 0.8 * (limit - optimal),
    "diverging": lambda optimal, limit: 1.05 * limit,
}
LINE_SEARCHES = (Exact.name, Backtracking.name)


def _owners() -> "dict[str, dict[str, Field[Any]]]":
    """For each hyperparameter, the optimizers that have it, with their declarations of it."""
    owners: dict[str, dict[str, Field[Any]]] = {}
    for name, kind in OPTIMIZERS.items():
        for entry in kind.declared():
            owners.setdefault(entry.name, {})[name] = entry
    return owners


def _with_hyperparameters[Class: type](cls: Class) -> Class:
    """Gives the class a setting for each hyperparameter that an optimizer declares."""
    for name, owners in _owners().items():
        declared = next(iter(owners.values())).metadata
        defaults = ", ".join(f"{entry.default:g} for {owner}" for owner, entry in owners.items())
        help = f"{declared['meaning']}: by default {defaults}."
        cls.__annotations__[name] = float | None
        setattr(cls, name, setting(None, declared["check"], name[0].upper(), help, compares=True))
    return cls


def _optimizer(value: Any) -> str | Optimizer:
    if isinstance(value, Optimizer):
        return value
    if not isinstance(value, str):
        raise GdanimError("must be a name, or an instance of a subclass of gdanim.Optimizer")
    return one_of("optimizer", OPTIMIZERS)(value)


@dataclass(frozen=True)
@_with_hyperparameters
class Method(Settings):
    """What is left as None follows from the problem."""

    lr: float | str | None = setting(
        None,
        word_or([*NAMED_RATES, *LINE_SEARCHES], positive),
        "RATE",
        f"The learning rate: a number; {', '.join(NAMED_RATES)}; or a line search, "
        f"{' or '.join(LINE_SEARCHES)}. By default {DEFAULT_RATE}, where that arrives.",
        compares=True,
    )
    iterations: int | None = setting(
        None,
        whole(1, limits.ITERATIONS),
        "N",
        f"At most this many updates. By default {USUAL_ITERATIONS}, or more where that is too few.",
        compares=True,
    )
    epochs: int | None = setting(
        None,
        whole(1, limits.ITERATIONS),
        "N",
        "Passes over the data, in place of --iterations.",
        compares=True,
        for_data=True,
    )
    tol: float | None = setting(
        None, positive, "T", "Stop once no parameter moves by this much.", compares=True
    )
    init: tuple[float, ...] | str | None = setting(
        None,
        word_or(["zeros"], several(finite)),
        "B0,B1,...|zeros",
        "The start, intercept first. By default drawn from the seed, or a function's own.",
        compares=True,
        is_list=True,
    )
    seed: int = setting(
        0, whole(0, 2**32), "N", "Seeds the start, the batches and the split.", compares=True
    )
    optimizer: str | Optimizer | None = setting(
        None,
        _optimizer,
        "NAME",
        f"The update rule: {', '.join(OPTIMIZERS)}. By default gd, or adam for a network.",
        compares=True,
    )
    batch_size: int | str | None = setting(
        None,
        word_or(["full"], whole(1, 10**9)),
        "N|full",
        "Rows in each step, reshuffled every epoch. By default full, except for a large network.",
        compares=True,
        for_data=True,
    )
    decay: float = setting(
        0, between(0, 1e6), "D", "After t steps the rate is RATE / (1 + D t).", compares=True
    )
    at: tuple[int, ...] | str | None = setting(
        None,
        word_or(["motion"], several(whole(0, limits.ITERATIONS))),
        "1,2,5,...|motion",
        "The iterations to record; motion spaces them by distance travelled.",
    )
    armijo: float | None = setting(
        None,
        between(1e-12, 0.99),
        "C",
        "Backtracking takes a rate at which the loss falls by this share of what the slope "
        f"promises: by default {Backtracking.armijo}.",
        compares=True,
    )
    shrink: float | None = setting(
        None,
        between(0.001, 0.99),
        "S",
        f"Backtracking multiplies a refused rate by this: by default {Backtracking.shrink}.",
        compares=True,
    )

    def __post_init__(self) -> None:
        if isinstance(self.at, tuple) and len(self.at) > limits.RECORDED:
            raise GdanimError(f"{option('at')} is past the limit of {limits.RECORDED:,} iterations")
        if self.iterations and self.epochs:
            raise InapplicableError(
                f"give {option('iterations')} or {option('epochs')}, not both",
                "iterations",
                "epochs",
            )

    def unused(self) -> dict[str, str]:
        needs = {
            name: either("optimizer", owners)
            for name, owners in _owners().items()
            if self.optimizer not in list(owners)
        }
        search = self.line_search(self.rule())
        if not isinstance(search, Backtracking):
            needs |= dict.fromkeys(["armijo", "shrink"], option("lr", Backtracking.name))
        if search:
            needs["decay"] = f"a number for {option('lr')}: a line search finds each rate afresh"
        return needs

    def rule(self, defaults: Mapping[str, float] | None = None) -> Optimizer:
        """The optimizer, with the given defaults for hyperparameters that weren't set."""
        if isinstance(self.optimizer, Optimizer):
            return self.optimizer
        kind = OPTIMIZERS[self.optimizer or "gd"]
        return kind(**{**(defaults or {}), **self._given(entry.name for entry in kind.declared())})

    def line_search(self, optimizer: Optimizer) -> LineSearch | None:
        match self.lr or optimizer.usual_rate:
            case Exact.name:
                return Exact()
            case Backtracking.name:
                return Backtracking(**self._given(["armijo", "shrink"]))
        return None

    def _given(self, names: Iterable[str]) -> dict[str, float]:
        return {name: value for name in names if (value := getattr(self, name)) is not None}
