"""A choice of rate and length, and the round numbers that it is made from."""

import math
from dataclasses import dataclass

from gdanim.descent.stepper import Stepper
from gdanim.problems.objective import USUAL_ITERATIONS

SAFE_SHARE = 0.9  # of the rate at which divergence begins
LONGER = (3000, 10_000)  # iterations, where the usual number is too few


@dataclass(frozen=True)
class Choice:
    stepper: Stepper
    iterations: int = USUAL_ITERATIONS


def round_rate_above(rate: float) -> float:
    """The next of …, 0.01, 0.02, 0.05, 0.1, …"""
    return next(near for near in _round_rates_near(rate) if near > rate * (1 + 1e-9))


def round_rate_below(rate: float) -> float:
    return next(near for near in reversed(_round_rates_near(rate)) if near < rate * (1 - 1e-9))


def _round_rates_near(rate: float) -> list[float]:
    power = math.floor(math.log10(rate))
    return [float(f"{digit}e{power + more}") for more in (-1, 0, 1) for digit in (1, 2, 5)]


def two_digits(rate: float) -> float:
    return float(f"{rate:.2g}")
