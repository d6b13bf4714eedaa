"""Reads the lines of an optimizer's printed formula."""

from string import Formatter


def sides(line: str) -> tuple[str, str]:
    """The name that the line assigns to, and its expression."""
    result, expression = line.split("←")
    return result.strip(" {}"), expression.strip()


def names_in(text: str) -> list[str]:
    return [name for _, name, _, _ in Formatter().parse(text) if name is not None]
