"""What the numbers of a worked step don't say by themselves."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from gdanim.descent.line_search import Backtracking, Ray
from gdanim.descent.optimizers.second_order import BFGS, Curvatures
from gdanim.descent.run import Run
from gdanim.descent.step import Step
from gdanim.problems.linear import Linear
from gdanim.text.quantities import Quantities

_MOST_RATES = 5
_ERROR_SUMS = {
    "mse": "(2/n)·Σ (ŷ − y)",
    "half-mse": "(1/n)·Σ (ŷ − y)",
    "sse": "2·Σ (ŷ − y)",
    "log-loss": "(1/n)·Σ (p − y)",
}


def step_notes(
    run: Run, number: int, quantities: Quantities, symbols: Mapping[str, str]
) -> Iterator[str]:
    words, step, data = quantities.words, run.step(number), run.objective.data
    assert run.stepper
    if (batch := run.batch(number)) is not None and data:
        counts = (words.numerals.fixed(len(rows), 0) for rows in (batch, data.y))
        yield words("on_batch", symbols["gradient"], *counts)
    if run.stepper.line_search:
        yield _search(run.stepper.line_search.name, step, quantities)
    if isinstance(search := run.stepper.line_search, Backtracking) and step.rate:
        yield from _armijo(search, run.stepper.ray(run.path[number], step), quantities)
    if run.stepper.is_proximal:
        pull = symbols.get("q", symbols["threshold"])
        yield words("lasso_threshold", pull, symbols["gradient"])
    if isinstance(run.optimizer, BFGS):
        names = symbols["s"], symbols["y"], symbols["gradient"]
        yield words("secant", *names) if "s" in step.parts else words("estimate_kept", symbols["B"])
    elif step.hessian is not None and "H" in symbols:
        true = run.objective.hessian(run.path[number], batch)
        curvatures = Curvatures.of(step.hessian)
        if not np.allclose(true, step.hessian, rtol=1e-6, atol=1e-9 * np.abs(true).max()):
            yield words("made_upward", symbols["H"])
        elif curvatures.is_singular:
            yield words("singular", symbols["H"])
        elif curvatures.values[0] < 0:
            yield words("not_upward")


def gradient_formula(run: Run, quantities: Quantities) -> str:
    """For a line, whose gradient a student can work out from the points."""
    objective, model = run.objective, run.objective.model
    is_line = isinstance(model, Linear) and len(model.terms) == len(model.names) == 2
    if not (model and is_line) or objective.penalties.get("ridge") or run.steps_per_epoch > 1:
        return ""
    factors = ["x" if model.names.index(name) else "1" for name in objective.names]
    vector = factors[0] if len(factors) == 1 else f"({quantities.words.numerals.joined(factors)})"
    return f"{_ERROR_SUMS[objective.loss_name]}·{vector}"


def _search(name: str, step: Step, quantities: Quantities) -> str:
    words, loss = quantities.words, quantities.loss_symbol
    rate, numerals = words.notation.rate, words.numerals
    if not step.rate:
        return words("none_accepted", rate, loss)
    if name == "exact":
        return words("rate_exact", rate, loss)
    if not step.trials:
        return words("none_refused", rate)
    rates = [numerals.short(trial) for trial in step.trials]
    if len(rates) > _MOST_RATES:
        rates[2:-1] = ["…"]
    return words("rates_refused", rate, numerals.joined(rates))


def _armijo(search: Backtracking, ray: Ray, quantities: Quantities) -> Iterator[str]:
    """The test's two sides, for the last rate that failed it and for the one that passed."""
    words, loss, numerals = quantities.words, quantities.loss_symbol, quantities.words.numerals
    yield words("armijo", loss, numerals.with_unit(numerals.short(100 * search.armijo), "%"))
    for rate in (*ray.step.trials[-1:], ray.step.rate):
        end = ray.end(rate)
        fall, promise = ray.fall(end), ray.promise(end)
        if np.isfinite(fall):
            sides = -fall, -search.armijo * promise
            digits = next((n for n in range(3, 17) if len({f"{x:.{n}g}" for x in sides}) > 1), 3)
            change, bound = (numerals.short(side, digits) for side in sides)
            sign = "≤" if rate == ray.step.rate else ">"
            trial = f"{words.notation.rate} = {numerals.short(rate)}"
            yield f"{trial}: Δ{loss} = {change} {sign} {bound}"


def scope_notes(quantities: Quantities, chosen: Sequence[int]) -> Iterator[str]:
    """The units that the numbers are in, and which parameters are left out."""
    words, model, count = quantities.words, quantities.objective.model, len(quantities.symbols)
    if model and model.scaling != "none":
        yield words("in_whitened" if model.scaling == "whiten" else "in_standardized")
    if len(chosen) < count:
        some = words("some_parameters", len(chosen), words.numerals.fixed(count, 0))
        labels = [quantities.parameter_label(index) for index in chosen]
        yield f"{some}: {words.numerals.joined(labels)}"
