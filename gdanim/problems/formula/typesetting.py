"""An expression in Unicode, as a book would print it. The text reads back as the same function."""

import re

from gdanim.phrases import raised
from gdanim.problems.formula.expression import FUNCTIONS, Expression

_SUM, _PRODUCT, _NEGATIVE, _POWER, _OPERAND = range(5)
_PRECEDENCE = {
    "+": _SUM,
    "-": _SUM,
    "*": _PRODUCT,
    "/": _PRODUCT,
    "negative": _NEGATIVE,
    "^": _POWER,
}
_DECIMAL = re.compile("[0-9.]+|[¼-¾⅐-⅞]")
_LETTER = re.compile("π|[A-Za-zΑ-ω](?![A-Za-zΑ-ω_])")  # and not the start of a word
_CLOSED_NAME = re.compile(r"(?<!\^)(π|(?<![A-Za-zΑ-ω_])[A-Za-zΑ-ω][₀-₉]+|[⁰¹²³⁴-⁹])$")


def typeset(expression: Expression) -> str:
    name, operands = expression.name, expression.operands
    if not operands:
        return name.replace("-", "−")
    if name in FUNCTIONS:
        return _call(name, expression)
    if name == "negative":
        return "−" + _bracketed(operands[0], _POWER)
    left, right = operands
    if name == "^":
        return _power(left, right)
    if name == "*":
        return _product(left, right)
    if name == "/":
        return f"{_bracketed(left, _PRODUCT)}/{_bracketed(right, _POWER)}"
    return (
        f"{typeset(left)} {name.replace('-', '−')} {_bracketed(right, _PRODUCT, follows_sign=True)}"
    )


def _bracketed(expression: Expression, least: int, *, follows_sign: bool = False) -> str:
    """The text, in brackets if it binds less tightly than `least`."""
    text = typeset(expression)
    precedence = _PRECEDENCE.get(expression.name, _OPERAND)
    return f"({text})" if precedence < least or (follows_sign and text[0] == "−") else text


def _call(name: str, call: Expression) -> str:
    arguments = list(call.operands)
    while len(arguments) > 1 and arguments[0].name == name:  # max(max(a, b), c)
        arguments[:1] = arguments[0].operands
    inside = ", ".join(map(typeset, arguments))
    if name == "abs" and "|" not in inside:
        return f"|{inside}|"
    return f"{'√' if name == 'sqrt' else name}({inside})"


def _power(base: Expression, exponent: Expression) -> str:
    lower, upper = _bracketed(base, _OPERAND), typeset(exponent)
    if not base.operands and base.constant is not None and not re.fullmatch(r"[0-9.]+|[eπ]", lower):
        lower = f"({lower})"  # 1e3² and ½² would mislead
    if re.fullmatch("−?[0-9]+", upper):
        return lower + raised(upper)
    if lower == "e":  # as exp(x + y) is written
        return f"exp({upper})"
    return f"{lower}^({upper})" if exponent.operands else f"{lower}^{upper}"


def _product(left: Expression, right: Expression) -> str:
    first = f"({typeset(left)})" if left.name == "/" else _bracketed(left, _PRODUCT)
    second = _bracketed(right, _POWER)
    last = left  # the factor that the first text ends with
    while last.name in ("*", "negative"):
        last = last.operands[-1]
    is_letter_next = bool(_LETTER.match(second))
    if _DECIMAL.fullmatch(last.name):
        is_joined = is_letter_next or second[0] in "(|√"
    elif _PRECEDENCE.get(last.name, _OPERAND) <= _PRODUCT:
        is_joined = is_letter_next or second[0] == "("
    else:
        is_joined = is_letter_next and bool(_CLOSED_NAME.search(first))
    return first + ("" if is_joined else "·") + second
