"""Which names in a formula are functions, constants and variables, and the variables' order."""

import math
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise

from gdanim.errors import GdanimError, unknown
from gdanim.phrases import listed, lowered, quoted
from gdanim.problems.formula.expression import FUNCTIONS
from gdanim.problems.formula.tokens import Token, two_ways

CONSTANTS = {"π": math.pi, "e": math.e}

_GREEK = {
    unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda"): letter
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
_NUMBERED = re.compile(r"(.+?)_?\{?([0-9₀-₉]*)\}?")


def symbol_of(name: str) -> str:
    """A name as it is typeset, which also tells that theta_1 and θ1 are one variable."""
    stem, index = _split_index(name)
    if letter := _GREEK.get(stem.lower()):
        stem = letter.upper() if stem.istitle() and letter != "π" else letter
    return stem + index


def is_word(symbol: str) -> bool:
    return len(_split_index(symbol)[0]) > 1


def _split_index(name: str) -> tuple[str, str]:
    match = _NUMBERED.fullmatch(name)
    assert match
    return match[1], lowered(match[2])


def resolve(tokens: list[Token], declared: Sequence[str]) -> tuple[list[Token], dict[str, str]]:
    """The tokens with each name as its symbol; and the variables in order, as symbol: name."""
    given = _declarations(declared)
    if given:
        tokens = [piece for token in tokens for piece in _separated(token, given)]
    tokens = [_as_function(token) for token in tokens]
    followers = [after.kind for _, after in pairwise([*tokens, Token("end", "")])]
    plain = {t.text for t, after in zip(tokens, followers, strict=True) if after != "("}
    used: dict[str, str] = {}
    for place, (token, after) in enumerate(zip(tokens, followers, strict=True)):
        if token.kind == "name":
            if after == "(":
                _check_factor(token.text, {*given, *map(symbol_of, plain)})
            symbol = _declared(token.text, given) if given else _undeclared(token.text)
            if symbol not in CONSTANTS:
                used.setdefault(symbol, token.text)
            tokens[place] = replace(token, text=symbol)
    if given:
        return tokens, _in_given_order(used, given)
    if {symbol.lower() for symbol in used} <= {"x", "y"}:
        tokens = [replace(token, text=token.text.lower()) for token in tokens]
        return tokens, {symbol: symbol for symbol in sorted(map(str.lower, used))}
    if len({symbol.lower() for symbol in used}) < len(used):
        raise GdanimError(
            f"some of {listed(used.values())} differ only in case. Spell each one way, "
            f"or list them all on the left: f({listed(used.values())}) = …"
        )
    return tokens, {symbol: used[symbol] for symbol in sorted(used, key=_natural_order)}


def _natural_order(symbol: str) -> tuple[str, int, str]:
    stem, index = _split_index(symbol)
    return stem.lower(), len(index), index


def _declarations(names: Sequence[str]) -> dict[str, str]:
    given: dict[str, str] = {}
    for name in names:
        _check_variable(name)
        if symbol_of(name) in given:
            raise GdanimError(f"the left side names {name} twice")
        given[symbol_of(name)] = name
    return given


def _check_variable(name: str) -> None:
    if re.fullmatch("[eE][0-9]+", name):  # 2e1 is twenty
        raise GdanimError(f"{name} could be part of a number. Write {name[0]}_{name[1:]}")
    stem = _split_index(symbol_of(name))[0]
    if symbol_of(name) in CONSTANTS or stem == "π":
        raise GdanimError(f"{stem} is a constant, so {quoted(name)} can't be a variable")
    if stem.lower() in FUNCTIONS:
        raise GdanimError(f"{stem} is a function: put what it applies to in brackets, {stem}(…)")


def _as_function(token: Token) -> Token:
    name = token.text.lower().replace("arctan", "atan")
    return replace(token, kind="function", text=name) if name in FUNCTIONS else token


def _check_factor(name: str, variables: Collection[str]) -> None:
    """x(x + 1) is a product, but g(x + 1) is more likely a function that isn't known."""
    symbol = symbol_of(name)
    if symbol in variables or symbol.lower() in ("x", "y", *CONSTANTS):
        return
    if not is_word(symbol):
        raise GdanimError(f"unknown function {quoted(name)}. For a product, write {name}*(…)")
    pieces = _likely_pieces(name)
    if len(pieces) == 2 and pieces[0] in "xyz" and pieces[1].lower() in FUNCTIONS:
        raise two_ways(name, f"{'*'.join(pieces)}(…)")
    raise unknown("function", name, FUNCTIONS)


def _undeclared(name: str) -> str:
    symbol = "e" if name == "E" else symbol_of(name)
    if symbol in CONSTANTS:
        return symbol
    _check_variable(name)
    stem = _split_index(symbol)[0].partition("_")[0]
    pieces = _likely_pieces(stem)
    # "slope" is a word. These are not: xy, sinx, cost, abcd, secx.
    reads_as_word = re.fullmatch(r"(?i)[a-w](?=.*[aeiou])[a-z]{2,}[a-w]", stem) and (
        sum(len(piece) == 1 for piece in pieces) > 2
    )
    if len(pieces) == 1 or reads_as_word:
        return symbol
    raise two_ways(
        name,
        f"{_spelt_out(_likely_pieces(name))}, "
        "or list the variables on a left side, as in f(x, y) = … for two, "
        f"or f({name}) = … for one",
    )


def _likely_pieces(name: str) -> list[str]:
    words = "|".join(sorted([*FUNCTIONS, *_GREEK], key=len, reverse=True))
    return re.findall(rf"(?i)(?:{words}|.)[0-9₀-₉]*(?:_.*)?", name)


def _spelt_out(pieces: Sequence[str]) -> str:
    text = pieces[-1]
    for piece in reversed(pieces[:-1]):
        text = f"{piece}({text})" if piece.lower() in FUNCTIONS else f"{piece}*{text}"
    return text


def _match(name: str, given: Collection[str]) -> str | None:
    """The constant, given variable, or component of one (the w₁ of w) that the name stands for."""
    symbol = symbol_of(name)
    if symbol in (*given, *CONSTANTS) or _split_index(symbol)[0] in given:
        return symbol
    alike = [known for known in (*given, *CONSTANTS) if known.lower() == symbol.lower()]
    return alike[0] if len(alike) == 1 else None


def _declared(name: str, given: Collection[str]) -> str:
    if symbol := _match(name, given):
        return symbol
    raise GdanimError(
        f"{quoted(name)} is not on the left side, which names {listed(given)}. "
        "Add it there, or give it a number"
    )


def _separated(token: Token, given: Collection[str]) -> Iterator[Token]:
    """The names that were run together in a token, if the left side allows just one reading."""

    def is_known(name: str) -> bool:
        return name.lower() in FUNCTIONS or _match(name, given) is not None

    @cache
    def readings(text: str) -> list[tuple[str, ...]]:
        if is_known(text):
            return [(text,)]
        cuts = [cut for cut in range(1, min(len(text), 20)) if text[cut].isalpha()]
        return [
            (text[:cut], *rest)
            for cut in cuts
            if is_known(text[:cut])
            for rest in readings(text[cut:])
        ][:2]

    found = readings(token.text) if token.kind == "name" and len(token.text) < 50 else []
    if len(found) > 1 or any(p.lower() in FUNCTIONS for pieces in found for p in pieces[:-1]):
        raise two_ways(token.text, *map(_spelt_out, found))
    first, *rest = found[0] if found else [token.text]
    yield replace(token, text=first)
    yield from (Token("name", piece) for piece in rest)


def _in_given_order(used: dict[str, str], given: dict[str, str]) -> dict[str, str]:
    variables: dict[str, str] = {}
    for symbol, name in given.items():
        components = [own for own in used if own not in given and _split_index(own)[0] == symbol]
        if components and symbol in used:
            raise GdanimError(
                f"the formula has both {name} and {used[components[0]]}. List each on the left, "
                "or write * for a product and ^ for a power"
            )
        ordered = sorted(components, key=_natural_order)
        variables |= {own: used[own] for own in ordered} or {symbol: name}
    return variables
