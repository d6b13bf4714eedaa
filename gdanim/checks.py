"""Checks of a setting's value. Each takes it as text or as a Python object, and gives its one
normal form.
"""

import math
import os
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import islice
from numbers import Real
from pathlib import Path, PurePath
from typing import Any

import numpy as np

from gdanim import limits
from gdanim.errors import GdanimError, unknown
from gdanim.phrases import listed, plain, quoted

type Check = Callable[[Any], Any]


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


def one_of(kind: str, known: Collection[str]) -> Callable[[Any], str]:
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
        message = f"{described(value)} is not a finite number"
        if isinstance(value, str) and "," in value:
            message += " (write a decimal point, or repeat the option for several numbers)"
        raise GdanimError(message)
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
