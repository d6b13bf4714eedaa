"""What the header says of how the runs descend: their rules, rates and starts."""

from collections.abc import Callable

from gdanim.figure.panel import Context
from gdanim.figure.shown_run import ShownRun
from gdanim.figure.timeline import Moment
from gdanim.problems.linear import Linear
from gdanim.text.markup import separated
from gdanim.text.run_labels import describe, method

type Printer = Callable[[Moment], str]

FEW_RUNS = 3  # more are a race, whose list has no room for a default momentum


def lone_method(shown: ShownRun) -> Printer:
    """How a lone run descends, with the rate that this very step takes."""
    run, words = shown.run, shown.quantities.words
    settings = method(run)
    varies = run.iterations and (settings.get("decay") or run.lr is None) and run.optimizer
    if varies and not isinstance(settings.get("lr"), str):
        settings.pop("lr", None)
    fixed = [part for part in (shown.label, describe(words, run, settings)) if part]
    if not varies:
        line = separated(words.numerals.separator, fixed)
        if _rate_seems_unscaled(shown) or _has_converted_penalty(shown):
            line = _on_scaled_data(shown, line)
        return lambda _: line

    def with_rate(moment: Moment) -> str:
        rate = words.numerals.significant(run.trace.rates[shown.step(moment)], 3)
        return separated(words.numerals.separator, [*fixed, f"{words.notation.rate} = {rate}"])

    return with_rate


def shared_method(context: Context) -> str:
    first, *others = (method(shown.run) for shown in context.runs)
    shared = {
        name: value
        for name, value in first.items()
        if all(own.get(name) == value for own in others)
    }
    if len({shown.run.lr for shown in context.runs}) > 1:
        shared.pop("lr", None)  # a named rate comes to another number for each
    runs = (shown.run for shown in context.runs)
    line = describe(context.words, max(runs, key=lambda run: "decay" in method(run)), shared)
    if converted := next(filter(_has_converted_penalty, context.runs), None):
        return _on_scaled_data(converted, line or "λ")
    is_one_scale = len({own.quantities.parameter_scaling for own in context.runs}) == 1
    is_unclear = "lr" in shared and is_one_scale and _rate_seems_unscaled(context.runs[0])
    return _on_scaled_data(context.runs[0], line) if is_unclear else line


def shared_start(context: Context) -> str:
    """Of a race on a function. A start just off a ridge looks as if it were on it."""
    first, *others = (shown.run for shown in context.runs)
    is_shared = not first.objective.model and all(
        run.path[0].tolist() == first.path[0].tolist() for run in others
    )
    return describe(context.words, first, {"init": None}) if is_shared else ""


def unsaid_settings(context: Context) -> dict[ShownRun, str]:
    """A rule, rate or momentum that only some runs have might pass for the merit of another."""
    words, methods = context.words, {shown: method(shown.run) for shown in context.runs}
    rates_differ = len({shown.run.lr for shown in methods if shown.run.optimizer}) > 1
    rules_differ = len({own.get("optimizer") for own in methods.values()}) > 1
    last, unsaid = max(shown.end for shown in methods), {}
    for shown, own in methods.items():
        run = shown.run
        symbols = run.optimizer.symbols() if run.optimizer else {}
        settings = {"optimizer": None} if rules_differ and "optimizer" in own else {}
        settings |= {"lr": own["lr"]} if run.optimizer and rates_differ else {}
        settings |= {
            name: value
            for name, value in own.items()
            if name in symbols
            and (name in run.settings or len(methods) <= FEW_RUNS)
            and any(other.get(name) != value for other in methods.values())
        }
        if "label" in run.settings:
            settings = {name: value for name, value in settings.items() if name not in run.settings}
        said = (describe(words, run, {name: value}) for name, value in settings.items())
        if parts := [part for part in said if part not in shown.label]:
            # Never alone: beside the counter, a bare length would seem to contradict it.
            is_cut_short = run.status == "stopped" and run.verdict.asked == shown.end < last
            if is_cut_short and "iterations" not in run.settings:
                parts.append(describe(words, run, {"iterations": run.iterations}))
            unsaid[shown] = words.numerals.joined(parts)
    return unsaid


def _rate_seems_unscaled(shown: ShownRun) -> bool:
    """A network's inputs are scaled as a matter of course."""
    run = shown.run
    return bool(run.lr and shown.quantities.is_original and isinstance(run.objective.model, Linear))


def _has_converted_penalty(shown: ShownRun) -> bool:
    return bool(shown.run.objective.penalties) and shown.quantities.loss_factor != 1


def _on_scaled_data(shown: ShownRun, method: str) -> str:
    words, scaling = shown.quantities.words, shown.quantities.parameter_scaling
    return words.qualified(method, words("scaled_data", scaling) if scaling else "")
