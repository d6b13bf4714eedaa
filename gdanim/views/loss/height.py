"""The vertical axis of the loss view: whether it is logarithmic, and where it ends."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gdanim.figure.artists.trail import Curve
from gdanim.figure.axes.axis import Axis
from gdanim.figure.panel import Panel

_LOG_SCALE_RATIO = 300  # of the highest loss to the lowest
_LOG_SCALE_RATIO_OF_ENDS = 15  # lower, since what matters is how two low curves part
_STALLED = 5
_USUAL_LOG_LOSS = 2.5  # about a blind guess's: a log loss that stays below it gets a linear axis
_DECADES = 20  # at most; rounding has taken over by then
_ROUNDING = 1e-15
_LEAST_TOP = 1e-280  # below it, the decades would underflow
_DECADES_PER_EM = 0.85  # of a short panel's cell
_WILD = 20  # times the height of the starts and ends: a peak past this is cut off


class Heights:
    """The values that the axis must show. `minimum` is that which all the curves head for."""

    def __init__(self, panel: Panel, curves: Sequence[Curve], minimum: float | None) -> None:
        self._panel, self._minimum = panel, minimum
        self._framed = [own.points[own.rows < panel.framed_rows(own.shown), 1] for own in curves]
        self._values = np.concatenate(self._framed)
        self.low, self.top = float(np.nanmin(self._values)), float(np.nanmax(self._values))
        self._may_rise = any(shown.has_diverged for shown in panel.peers)
        # A slider's runaways set no limits, but need room to be seen rising.
        self._may_rise |= any(own.name == "lr" for own in panel.context.settings.slider)

    def fall_far(self, *, holds_out: bool) -> bool:
        """Whether a loss needs a log scale."""
        panel, minimum, low, top = self._panel, self._minimum, self.low, self.top
        if min(low, minimum or 0) < 0:
            return False
        is_log_loss = panel.objective.loss_name == "log-loss"
        compares_models = len({own.run.objective.names for own in panel.peers}) > 1
        compares_ends = holds_out or is_log_loss or compares_models
        ratio = _LOG_SCALE_RATIO_OF_ENDS if compares_ends else _LOG_SCALE_RATIO
        # A run that stalls at many times the minimum would seem to lie on it.
        least = minimum if minimum and top > _STALLED * low > _STALLED**2 * minimum else low
        return top > max(ratio * least, _USUAL_LOG_LOSS * is_log_loss)

    def logarithmic(self, label: str, qualifier: str, rounding: float) -> Axis:
        """Below `rounding`, a steady fall would seem to plunge."""
        panel, low, top = self._panel, self.low, self.top if self.top > _LEAST_TOP else 1
        if low <= 0:  # it has reached the minimum, to rounding
            low = float(self._values[self._values > 0].min(initial=top * _ROUNDING))
        room = _DECADES_PER_EM * panel.cell.height / panel.style.em if panel.cell else _DECADES
        low = max(min(low, self._minimum or low), top / 10 ** min(max(room, 8), _DECADES))
        low = max(low, min(rounding, top / 10))
        margin = max(top / low, 10) ** 0.05
        ceiling = top * margin ** (5 if self._may_rise else 1)
        return Axis(low / margin, ceiling, label, qualifier, "log")

    def linear(self, label: str, qualifier: str) -> Axis:
        low, top = self.low if self._minimum is None else min(self.low, self._minimum), self.top
        # One wild step must not flatten the way from the starts to the ends.
        ends = max(own[[0, -1]].max() for own in self._framed)
        if top - low > _WILD * (ends - low) > 0:
            top = low + 2 * (ends - low)
        top += 0.5 * (top - low) * self._may_rise  # room to see a diverging run turn upwards
        axis = Axis.around([low, top], label, qualifier)
        return replace(axis, low=min(0, low - 0.04 * top)) if 0 <= low < top / 4 else axis
