"""Cutting a formula's text into numbers, names and signs."""

import re
import unicodedata
from dataclasses import dataclass

from gdanim.errors import GdanimError
from gdanim.phrases import quoted

_LETTER = "[A-Za-zΑ-ΡΣ-Ωα-ορ-ω]"  # all but π, which is never part of a longer name
NAME = rf"π|{_LETTER}+(?:_?[0-9]+|_\{{[0-9]+\}}|[₀-₉]+|(?:_{_LETTER}+)+(?:[0-9]+|[₀-₉]*))?"
_TOKEN = re.compile(
    r"(?P<space>\s*)(?:"
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|[¼-¾⅐-⅞])"
    rf"|(?P<name>{NAME})|(?P<superscript>⁻?[⁰¹²³⁴-⁹]+)|(?P<sign>[-+*/^(),|√{{}}])|(?P<stray>\S))"
)
_SIGNS = str.maketrans("−–·⋅∙×∗÷∕∣", "--*****//|")
_INSTEAD = {
    "[": "Brackets are round, and a subscript is written x_1",
    "\\": "Write it without LaTeX, as in sqrt(x)/2 + theta^2",
    ".": "A number is written 0.5, and a function sin(x)",
    "ˣ": "A power is written e^x",
    "_": "A subscript is written x_1",
}


@dataclass(frozen=True)
class Token:
    kind: str  # "number", "name", "function", "superscript", "end", or the sign itself
    text: str
    is_spaced: bool = False  # from the token before it

    def __str__(self) -> str:
        return " " * self.is_spaced + self.text


def normalized(text: str) -> str:
    """The text with one form for each sign and letter: 𝑥, as copied from a PDF, is x."""
    plain = (
        unicodedata.normalize("NFKC", character)
        if unicodedata.category(character) in ("Ll", "Lu")
        else character
        for character in text.translate(_SIGNS).replace("**", "^")
    )
    return "".join(plain).strip()


def tokenize(text: str) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(text):
        kind = str(match.lastgroup)
        found = match[kind]
        if kind == "stray":
            instead = f". {_INSTEAD[found]}" if found in _INSTEAD else ""
            raise GdanimError(f"a formula can't contain {quoted(found)} there{instead}")
        if kind == "sign":
            kind = {"{": "(", "}": ")", "√": "function"}.get(found, found)
        tokens.append(Token(kind, found, bool(match["space"])))
    return tokens


def two_ways(typed: str, *ways: str) -> GdanimError:
    return GdanimError(f"{quoted(typed)} could be read two ways. Write {' or '.join(ways)}")


def lowered(superscript: Token) -> list[Token]:
    """What a superscript says, as ordinary tokens."""
    return tokenize(normalized(unicodedata.normalize("NFKC", superscript.text)))
