"""Declares a setting once, for the command line, Python and course files alike.

A layer lists its settings as the fields of a `Settings` dataclass, each with one of the `checks`.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from numbers import Real
from pathlib import Path
from typing import Any, Self

from gdanim.checks import Check, items_of, one_of
from gdanim.errors import GdanimError, InapplicableError, unknown
from gdanim.spelling import option

DEFAULT = "default"  # holds a run's place among repeated values, as None does in Python

OTHER_NAMES = {  # as other libraries call them
    **dict.fromkeys(["learning_rate", "alpha", "rate", "step_size"], "lr"),
    **dict.fromkeys(
        ["iters", "max_iter", "max_iters", "n_iter", "num_iters", "steps"], "iterations"
    ),
    **dict.fromkeys(["x0", "start"], "init"),
    "random_state": "seed",
    "hidden_layer_sizes": "hidden",
    "l1": "lasso",
    "l2": "ridge",
}


@dataclass(frozen=True)
class Setting:
    default: Any
    check: Check
    metavar: str | None  # None for a switch
    help: str
    repeats: bool = False  # the command line takes it more than once
    compares: bool = False  # each repeat is another run
    is_list: bool = False  # one value is a list of numbers, so several are a list of those
    for_data: bool = False  # in a course, a figure of a function doesn't inherit it

    @property
    def has_default(self) -> bool:
        """Whether the default is a value worth showing, and not the absence of one."""
        return self.metavar is not None and self.default not in (None, (), "")

    def values(self, given: Any) -> list[Any]:
        """Each of the values that were given for a setting which may be repeated."""
        items = items_of(given)
        is_one = not items or (self.is_list and all(isinstance(item, Real) for item in items))
        return [items] if is_one else items


def setting(default: Any, check: Check, metavar: str | None, help: str, **how: bool) -> Any:
    return field(
        default=default, metadata={"setting": Setting(default, check, metavar, help, **how)}
    )


def choice(
    default: str | None,
    kind: str,
    known: Collection[str],
    help: str,
    by_default: str = "",
    **how: bool,
) -> Any:
    """A setting whose values are the keys of a registry. `by_default` says what None means."""
    help = f"{help}: {', '.join(known)}."
    if by_default:
        help += f" By default {by_default}."
    return setting(default, one_of(kind, known), "NAME", help, **how)


@dataclass(frozen=True)
class Settings:
    @classmethod
    def declared(cls) -> dict[str, Setting]:
        return {entry.name: entry.metadata["setting"] for entry in fields(cls)}

    @classmethod
    def pick(cls, given: Mapping[str, Any]) -> Self:
        """Check and take those of the given settings that this class declares."""
        return cls(**cls._checked(given))

    def updated(self, given: Mapping[str, Any]) -> Self:
        """A copy with those of the given settings that this class declares."""
        return replace(self, **self._checked(given))

    @classmethod
    def _checked(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        values = {}
        for name, declared in cls.declared().items():
            if name not in given:
                continue
            value = given[name]
            try:
                values[name] = declared.default if value is None else declared.check(value)
            except GdanimError as error:
                raise GdanimError(f"{option(name)}: {error}") from None
        return values

    def unused(self) -> dict[str, str]:
        """The settings that can have no effect beside the others, each with what it needs."""
        return {}

    def changed(self) -> dict[str, Any]:
        """The settings that differ from their defaults."""
        return {
            name: value
            for name, declared in self.declared().items()
            if (value := getattr(self, name)) is not None
            and (declared.default is None or value != declared.default)
        }

    def shareable(self) -> dict[str, Any]:
        """`changed`, fit for a file's metadata: no folders and no data."""
        return {
            name: value.name if isinstance(value, Path) else value
            for name, value in self.changed().items()
            if isinstance(value, Path | str | int | float | tuple)
        }


def declared_in(*groups: type[Settings]) -> dict[str, Setting]:
    return {name: own for group in groups for name, own in group.declared().items()}


def refuse_unknown(given: Iterable[str], *groups: type[Settings]) -> None:
    known = declared_in(*groups)
    for name in given:
        if name not in known:
            raise unknown("setting", name, known, OTHER_NAMES.get(name))


def refuse_unused(given: Sequence[Mapping[str, Any]], unused: Sequence[Mapping[str, str]]) -> None:
    """Every value must count in at least one run. Both arguments have an entry for each run."""
    runs = list(zip(given, unused, strict=True))
    for own, needs in runs:
        for name in needs:
            if own.get(name) is None:
                continue
            used = [other.get(name) for other, ignored in runs if name not in ignored]
            if not used:
                raise InapplicableError(f"{option(name)} needs {needs[name]}", name)
            # `--optimizer gd --optimizer momentum --momentum 0 --momentum 0.9` says what is meant.
            if own[name] not in used and own[name] != 0:
                raise GdanimError(
                    f"{option(name, own[name])} pairs with a run that can't use it: it needs "
                    f"{needs[name]}. For that run, give {option(name, DEFAULT)}"
                )
