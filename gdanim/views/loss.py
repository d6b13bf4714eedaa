"""The loss over the iterations."""

from collections.abc import Hashable

import numpy as np

from gdanim.descent.run import Run
from gdanim.views.axis import Axis
from gdanim.views.look import Look
from gdanim.views.panel import Panel

_LOG_SCALE_RATIO = 200
_DECADES = 6


class LossPanel(Panel):
    @classmethod
    def ground(cls, run: Run, look: Look) -> Hashable:
        return run.objective.loss_key

    def build(self) -> None:
        minima = [run.optimum["loss"] for run in self.peers if run.optimum]
        last = max(run.iterations for run in self.peers)
        note = f"╌╌ {self.say('minimum')}: {self._named(min(minima))}" if minima else ""
        self.plot(Axis.of_iterations(last, self.say), self._height(minima), note)
        if minima:
            level = self.y.place([min(minima)] * 2)
            self.mark([self.x.low, self.x.high], level, color=self.style.muted, lw=1.2, ls="--")
        for actor in self.actors:
            iterations = self.x.place(np.arange(len(actor.run.losses)))
            self.add_trail(actor, iterations, self.y.place(actor.run.losses))

    def _named(self, minimum: float) -> str:
        # What is left of a perfect fit is rounding.
        return self.say.numerals.short(minimum * (abs(minimum) > 1e-26 * self.objective.loss_scale))

    def _height(self, minima: list[float]) -> Axis:
        shown = [run.losses[self.framed_rows(run)] for run in self.peers]
        best, top = min(map(np.min, shown)), max(map(np.max, shown))
        low = min([best, *minima])
        if any(run.framed < len(run.path) for run in self.peers):
            top += 0.5 * (top - low)  # room to see a diverging run turn upwards
        label = self.subject.loss_label
        if low >= 0 and top > _LOG_SCALE_RATIO * best and top > 0:
            knee = 10 ** np.floor(np.log10(max(best, top / 10**_DECADES)))
            return Axis.around([low, top], self.say("logarithmic", label), knee=knee)
        return Axis.around([min(low, 0) if low < top / 2 else low, top], label)
