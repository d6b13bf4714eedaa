"""Building an expression from tokens. Whatever could be read two ways is refused."""

import math
import unicodedata
from functools import partial, reduce

from gdanim import limits
from gdanim.errors import GdanimError
from gdanim.phrases import quoted
from gdanim.problems.formula.expression import Expression, apply, number
from gdanim.problems.formula.names import CONSTANTS, is_word
from gdanim.problems.formula.tokens import Token, lowered, two_ways

_POWERS = ("^", "superscript")
_OPERAND_STARTS = ("number", "name", "function", "(")


def build(tokens: list[Token]) -> Expression:
    return _Parser(tokens).whole()


class _Parser:
    """Recursive descent, with a method for each level of precedence, the loosest first."""

    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = [*tokens, Token("end", "")]
        self._place = 0
        self._nesting = 0
        self._closer = "end"  # of the innermost brackets or bars
        self._bars_could_nest = False

    def whole(self) -> Expression:
        expression = self._sum()
        self._expect("end")
        return expression

    def _sum(self) -> Expression:
        start, total = self._place, self._product()
        while self._next.kind in ("+", "-"):
            total = self._apply(start, self._take().kind, total, self._product())
        return total

    def _product(self) -> Expression:
        start = last = self._place
        product = self._signed()
        while self._next.kind in ("*", "/") or self._is_at_factor():
            if self._is_at_factor():
                self._check_unwritten_product(start, last)
            sign = "*" if self._is_at_factor() else self._take().kind
            last = self._place
            product = self._apply(start, sign, product, self._signed())
        return product

    def _signed(self) -> Expression:
        self._nesting += 1
        _check_depth(self._nesting)
        start = self._place
        if self._next.kind not in ("+", "-"):
            result = self._power()
        elif self._take().kind == "+":
            result = self._signed()
        else:
            result = self._apply(start, "negative", self._signed())
        self._nesting -= 1
        return result

    def _power(self) -> Expression:
        start, base = self._place, self._operand()
        if self._next.kind not in _POWERS:
            return base
        caret = self._place
        if self._next.kind == "superscript":
            exponent = build(lowered(self._take()))
            if self._next.kind in _POWERS:
                raise GdanimError("a power of a power needs brackets: (x²)^3, or x^(2^3)")
        else:
            self._take()
            exponent = self._signed()
            # A space ends the exponent of x^2 y and e^x sin(x), but perhaps not that of e^2 x.
            is_ended = self._next.is_spaced and (
                self._next.kind == "function"
                or (base.constant is None and exponent.constant is not None)
            )
            if self._is_at_factor() and not is_ended and self._tokens[self._place - 1].kind != ")":
                left, upper = self._text(start, caret), self._text(caret + 1)
                factor = self._next_factor()
                ways = f"{left}^{upper}*{factor}", f"{left}^({upper}*{factor})"
                raise two_ways(self._text(start), *ways)
        return self._apply(start, "^", base, exponent)

    def _operand(self) -> Expression:
        start = self._place
        if self._next.kind not in (*_OPERAND_STARTS, "|"):
            raise self._unexpected("a number, a variable or a bracket")
        token = self._take()
        if token.kind == "number":
            value = unicodedata.numeric(token.text) if len(token.text) == 1 else float(token.text)
            return self._checked(start, number(value, token.text.lower()))
        if token.kind == "name":
            is_constant = token.text in CONSTANTS
            return (
                number(CONSTANTS[token.text], token.text) if is_constant else Expression(token.text)
            )
        if token.kind == "function":
            return self._call(start, "sqrt" if token.text == "√" else token.text)
        if token.kind == "(":
            return self._enclosed(")")[0]
        (inside,) = self._enclosed("|")
        self._bars_could_nest |= self._next.kind in ("number", "name", "(") or (
            self._next.kind == "function" and not self._next.is_spaced
        )
        return self._apply(start, "abs", inside)

    def _call(self, start: int, name: str) -> Expression:
        power = self._power_of_function(name)
        if name in ("min", "max"):
            self._expect("(")
            arguments = self._enclosed(")", takes_several=True)
            if len(arguments) < 2:
                raise GdanimError(f"{name} takes two or more values, as in {name}(0, x)")
            result = reduce(partial(self._apply, start, name), arguments)
        elif self._next.kind in ("(", "|"):
            result = self._apply(start, name, self._operand())
        else:
            result = self._apply(start, name, self._bare_argument(start, name))
        return self._apply(start, "^", result, power) if power else result

    def _power_of_function(self, name: str) -> Expression | None:
        """The 2 of sin²(x). Other powers are refused, since sin⁻¹ may be the inverse."""
        if self._next.kind not in _POWERS:
            return None
        token = self._take()
        first, *rest = lowered(token) if token.kind == "superscript" else [self._next]
        if rest or not first.text.isdecimal():
            raise GdanimError(f"write a power of {name} after its brackets, as in {name}(x)^2")
        if token.kind == "^":
            self._take()
        return build([first])

    def _bare_argument(self, start: int, name: str) -> Expression:
        """The x of sin x, where nothing after it could belong to the argument too."""
        if self._next.kind not in ("number", "name"):
            raise GdanimError(f"put what {name} applies to in brackets, as in {name}(x)")
        first, argument = self._place, self._operand()
        going_on = _POWERS if self._tokens[start].text == "√" else (*_POWERS, "*", "/")
        if self._next.kind in going_on or (self._is_at_factor() and self._next.kind != "function"):
            head, after = self._text(first), self._place
            if self._next.kind in ("^", "*", "/"):
                self._take()
            if self._next.kind == "superscript":
                self._take()
            else:
                self._signed()
            tail = self._text(after)
            ways = f"{name}({self._text(first)})", f"{name}({head}){tail}"
            raise two_ways(self._text(start), *ways)
        return argument

    def _enclosed(self, closer: str, *, takes_several: bool = False) -> list[Expression]:
        outer, self._closer = self._closer, closer
        inside = [self._sum()]
        while takes_several and self._next.kind == ",":
            self._take()
            inside.append(self._sum())
        self._expect(closer)
        self._closer = outer
        return inside

    def _is_at_factor(self) -> bool:
        """Whether another operand follows, with no sign before it."""
        opens_bars = self._next.kind == "|" and self._closer != "|"
        return self._next.kind in _OPERAND_STARTS or opens_bars

    def _check_unwritten_product(self, start: int, last: int) -> None:
        before, after = self._tokens[self._place - 1], self._next
        if after.kind == "|" and self._bars_could_nest:  # |2|x| - 1|
            raise GdanimError("the bars could be paired in two ways. Write abs(…) for each pair")
        left = self._text(last)
        has_word = any(token.kind == "name" and is_word(token.text) for token in (before, after))
        if last > start and self._tokens[last - 1].kind == "/":
            over, factor = self._text(start, last - 1), self._next_factor()
            ways = f"({over}/{left})*{factor}", f"{over}/({left}*{factor})"
            raise two_ways(self._text(start), *ways)
        if after.kind == "number" or (has_word and before.kind != "number"):  # x 2, x squared
            factor = self._next_factor()
            if before.kind == "number":
                raise GdanimError(f"a sign is missing between the numbers of {self._text(last)}")
            if after.kind == "number" and before.kind != "superscript":
                raise two_ways(self._text(last), f"{left}*{factor}", f"{left}^{factor}")
            raise GdanimError(f"if {quoted(self._text(last))} is a product, write {left}*{factor}")

    def _next_factor(self) -> str:
        start = self._place
        self._power()
        return self._text(start)

    @property
    def _next(self) -> Token:
        return self._tokens[self._place]

    def _take(self) -> Token:
        self._place += 1
        return self._tokens[self._place - 1]

    def _expect(self, kind: str) -> None:
        if self._next.kind != kind:
            raise self._unexpected("a sign" if kind == "end" else quoted(kind))
        self._take()

    def _unexpected(self, wanted: str) -> GdanimError:
        found = "the end" if self._next.kind == "end" else quoted(self._next.text)
        where = f"after {quoted(self._text(max(self._place - 8, 0)))}" if self._place else "first"
        hint = ". Write abs(…) for bars inside bars" if self._closer == "|" else ""
        if self._next.kind == "," and self._tokens[self._place - 1].kind == "number":
            hint = ". Decimals take a point: 0.5"
        return GdanimError(
            f"cannot read the formula: {wanted} must come {where}, not {found}{hint}"
        )

    def _text(self, start: int, end: int | None = None) -> str:
        return "".join(map(str, self._tokens[start : self._place if end is None else end])).strip()

    def _apply(self, start: int, name: str, *operands: Expression) -> Expression:
        return self._checked(start, apply(name, *operands))

    def _checked(self, start: int, expression: Expression) -> Expression:
        _check_depth(expression.depth)
        if expression.constant is not None and not math.isfinite(expression.constant):
            raise GdanimError(
                f"{quoted(self._text(start))} in the formula is too large or undefined"
            )
        return expression


def _check_depth(depth: int) -> None:
    if depth > limits.FORMULA_DEPTH:
        raise GdanimError(
            f"the formula is deeper than the limit of {limits.FORMULA_DEPTH} operations"
        )
