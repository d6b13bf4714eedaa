"""The settings that say how to descend."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any

from gdanim import limits
from gdanim.descent.optimizers import OPTIMIZERS, Adam, Momentum, Optimizer, RMSProp
from gdanim.errors import GdanimError
from gdanim.problems.objective import DEFAULT_RATE
from gdanim.settings import (
    Settings,
    between,
    choice,
    finite,
    fraction,
    positive,
    setting,
    several,
    whole,
    word_or,
)
from gdanim.spelling import option

# Each is worked out from the fastest rate and the rate at which divergence begins. Staying between
# those two makes `oscillating` overshoot on any bowl, however round or long.
NAMED_RATES: dict[str, Callable[[float, float], float]] = {
    "slow": lambda optimal, limit: optimal / 50,
    "optimal": lambda optimal, limit: optimal,
    "oscillating": lambda optimal, limit: optimal + 0.8 * (limit - optimal),
    "diverging": lambda optimal, limit: 1.05 * limit,
}


def hyperparameters(optimizer: str) -> list[str]:
    return [field.name for field in fields(OPTIMIZERS[optimizer])]


@dataclass(frozen=True)
class Method(Settings):
    lr: float | str | None = setting(
        None,
        word_or(NAMED_RATES, positive),
        "RATE",
        f"The learning rate: a number, or {', '.join(NAMED_RATES)}. "
        f"By default {DEFAULT_RATE}, or a stable rate where that would diverge.",
        compares=True,
    )
    iterations: int = setting(1000, whole(1, limits.ITERATIONS), "N", "At most this many updates.")
    tol: float | None = setting(None, positive, "T", "Stop once no parameter moves by this much.")
    init: tuple[float, ...] | str | None = setting(
        None,
        word_or(["zeros"], several(finite)),
        "B0,B1,...|zeros",
        "The start, intercept first. By default uniform on [0, 1), or a function's own.",
        compares=True,
        is_list=True,
    )
    seed: int = setting(0, whole(0, 2**32), "N", "Seeds the start and the mini-batches.")
    optimizer: str = choice("gd", "optimizer", OPTIMIZERS, "The update rule", compares=True)
    momentum: float | None = setting(
        None, fraction, "M", f"For momentum and nesterov; by default {Momentum.momentum}."
    )
    rho: float | None = setting(None, fraction, "R", f"For rmsprop; by default {RMSProp.rho}.")
    beta1: float | None = setting(None, fraction, "B", f"For adam; by default {Adam.beta1}.")
    beta2: float | None = setting(None, fraction, "B", f"For adam; by default {Adam.beta2}.")
    eps: float | None = setting(None, positive, "E", "For adagrad, rmsprop and adam.")
    batch_size: int | str = setting(
        "full",
        word_or(["full"], whole(1, 10**9)),
        "N|full",
        "Rows in each step, reshuffled every epoch.",
        for_data=True,
        compares=True,
    )
    decay: float = setting(0, between(0, 1e6), "D", "After t steps the rate is RATE / (1 + D t).")
    at: tuple[int, ...] | str | None = setting(
        None,
        word_or(["motion"], several(whole(0, limits.ITERATIONS))),
        "1,2,5,...|motion",
        "The iterations to record; motion spaces them by distance travelled.",
    )

    def __post_init__(self) -> None:
        if isinstance(self.at, tuple) and len(self.at) > limits.RECORDED:
            raise GdanimError(f"--at is past the limit of {limits.RECORDED:,} iterations")
        if isinstance(self.at, tuple) and max(self.at) > self.iterations:
            raise GdanimError(f"--at {max(self.at)} is past the last iteration, {self.iterations}")
        is_plain = self.optimizer == "gd" and self.batch_size == "full" and not self.decay
        if self.lr in NAMED_RATES and not is_plain:
            raise GdanimError(
                f"--lr {self.lr} can only be promised for plain full-batch gradient descent "
                "at a constant rate. Give a number"
            )

    def unused(self) -> dict[str, str]:
        owners: dict[str, list[str]] = {}
        for optimizer in OPTIMIZERS:
            for name in hyperparameters(optimizer):
                owners.setdefault(name, []).append(optimizer)
        return {
            name: option("optimizer", " or ".join(own))
            for name, own in owners.items()
            if self.optimizer not in own
        }

    def rule(self) -> Optimizer:
        chosen: dict[str, Any] = {
            name: getattr(self, name) for name in hyperparameters(self.optimizer)
        }
        return OPTIMIZERS[self.optimizer](
            **{name: value for name, value in chosen.items() if value is not None}
        )
