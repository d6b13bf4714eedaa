"""The built-in optimizers, by the names that settings give them."""

from gdanim.descent.optimizers.adaptive import Adadelta, AdaGrad, Adam, RMSProp
from gdanim.descent.optimizers.base import Optimizer
from gdanim.descent.optimizers.momentum import GradientDescent, Momentum, Nesterov
from gdanim.descent.optimizers.second_order import BFGS, Newton

__all__ = ["OPTIMIZERS", "Optimizer"]

_KINDS: tuple[type[Optimizer], ...] = (
    GradientDescent,
    Momentum,
    Nesterov,
    AdaGrad,
    RMSProp,
    Adam,
    Adadelta,
    Newton,
    BFGS,
)
OPTIMIZERS = {kind.name: kind for kind in _KINDS}
