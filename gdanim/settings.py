"""Declares a setting once, for the command line, Python and course files alike.

A layer lists its settings as the fields of a `Settings` dataclass. A check takes a value as text
or as a Python object, and returns it in its one normal form.
"""

import math
import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import islice
from numbers import Real
from pathlib import Path, PurePath
from typing import Any, Self

import numpy as np

from gdanim import limits
from gdanim.errors import GdanimError, InapplicableError, unknown
from gdanim.phrases import listed, plain, quoted
from gdanim.spelling import option

Check = Callable[[Any], Any]

DEFAULT = "default"  # holds a run's place among repeated values, as None does in Python

_OTHER_NAMES = {  # as other libraries call them
    **dict.fromkeys(["learning_rate", "alpha", "rate", "step_size"], "lr"),
    **dict.fromkeys(["max_iter", "n_iter", "steps"], "iterations"),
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

    @property
    def has_default(self) -> bool:
        """Whether the default is a value worth showing, and not the absence of one."""
        return self.metavar is not None and self.default not in (None, (), "")

    def values(self, given: Any) -> list[Any]:
        """Each of the values that were given for a setting which may be repeated."""
        items = items_of(given)
        is_one = not items or (self.is_list and all(isinstance(item, Real) for item in items))
        return [items] if is_one else items

    for_data: bool = False  # in a course, a figure of a function doesn't inherit it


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
    help = f"{help}: {', '.join(known)}." + f" By default {by_default}." * bool(by_default)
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


def items_of(value: Any) -> list[Any]:
    """The items of a list, an array or the like; anything else is one item."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    is_one = (
        isinstance(value, str | bytes | Mapping) or callable(value) or hasattr(value, "columns")
    )
    if is_one or not isinstance(value, Iterable):
        return [value]
    items = list(islice(value, limits.LIST_ITEMS + 1))
    if len(items) > limits.LIST_ITEMS:
        raise GdanimError(f"a list is past the limit of {limits.LIST_ITEMS:,} values")
    return items


def described(value: object) -> str:
    """A wrong value as messages name it: itself where it is simple, or else its type."""
    if isinstance(value, str | PurePath):
        return quoted(value)
    if isinstance(value, bool | float | None) or (isinstance(value, int) and abs(value) < 1e18):
        return str(value)
    if isinstance(value, list) and not value:
        return "an empty list"
    kind = "array" if hasattr(value, "__array_interface__") else type(value).__name__
    return f"{'an' if kind[0] in 'aeiouAEIOU' else 'a'} {kind}"


def refuse_unknown(given: Iterable[str], *groups: type[Settings]) -> None:
    known = declared_in(*groups)
    for name in given:
        if name not in known:
            raise unknown("setting", name, known, _OTHER_NAMES.get(name))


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


def one_of(kind: str, known: Collection[str]) -> Check:
    def check(value: Any) -> str:
        if not isinstance(value, str | Real):
            raise GdanimError(f"must be one of {listed(known)}, not {described(value)}")
        name = str(value).strip().lower()
        if name not in known:
            raise unknown(kind, value, known)
        return name

    return check


def finite(value: Any) -> float:
    try:
        is_number = not isinstance(value, bool | np.bool_) and not getattr(value, "ndim", 0)
        result = float(value) if is_number else math.nan
    except (TypeError, ValueError, OverflowError):
        result = math.nan
    if not math.isfinite(result):
        mend = " (write a decimal point, or repeat the option for several numbers)" * (
            isinstance(value, str) and "," in value
        )
        raise GdanimError(f"{described(value)} is not a finite number{mend}")
    return result


def _number(wanted: str, accepts: Callable[[float], bool], kind: type = float) -> Check:
    def check(value: Any) -> Any:
        if not accepts(result := finite(value)):
            raise GdanimError(f"must be {wanted}, not {value}")
        return kind(result)

    return check


def between(low: float, high: float) -> Check:
    return _number(f"from {low:g} to {high:g}", lambda value: low <= value <= high)


def whole(low: int, high: int) -> Check:
    return _number(
        f"a whole number from {low:,} to {high:,}",
        lambda value: value.is_integer() and low <= value <= high,
        int,
    )


positive = _number("above 0", lambda value: value > 0)
fraction = _number("at least 0 and below 1", lambda value: 0 <= value < 1)


def switch(value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise GdanimError(f"must be true or false, not {described(value)}")
    return bool(value)


def text(value: Any) -> str:
    if not isinstance(value, str | Real):
        raise GdanimError(f"must be text, not {described(value)}")
    if len(str(value)) > limits.LABEL_LENGTH:
        raise GdanimError(f"is longer than the limit of {limits.LABEL_LENGTH} characters")
    return plain(value)


def file_path(value: Any) -> Path:
    name = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(name, str) or not name or "\0" in name:
        raise GdanimError(f"{described(value)} is not a file name")
    return Path(name)


def name_or_file(known: Collection[str]) -> Check:
    def check(value: Any) -> str | Path:
        is_known = isinstance(value, str) and value.lower() in known
        return value.lower() if is_known else file_path(value)

    return check


def several(check: Check) -> Check:
    """Takes "a,b", ["a", "b"] and a lone value alike."""

    def check_each(value: Any) -> tuple[Any, ...]:
        parts = [
            part
            for item in items_of(value)
            for part in (item.split(",") if isinstance(item, str) else [item])
        ]
        if not parts:
            raise GdanimError("the list is empty")
        return tuple(map(check, parts))

    return check_each


def word_or(words: Collection[str], check: Check) -> Check:
    def check_either(value: Any) -> Any:
        if isinstance(value, str) and value.strip().lower() in words:
            return value.strip().lower()
        try:
            return check(value)
        except GdanimError as error:
            raise GdanimError(f"{error}. It also takes: {', '.join(words)}.") from None

    return check_either
