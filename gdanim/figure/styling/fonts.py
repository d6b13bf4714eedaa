"""Finds installed fonts for the characters that the figure's own font lacks."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from matplotlib.font_manager import (
    FontEntry,
    FontProperties,
    findfont,
    findSystemFonts,
    fontManager,
    get_font,
)
from matplotlib.ft2font import FT2Font

from gdanim.errors import MissingFontWarning, notify
from gdanim.phrases import quoted

BUNDLED = "DejaVu Sans"


def families_for(text: str, preferred: Sequence[str]) -> tuple[list[str], bool]:
    """The fonts to try in turn, and whether those that were asked for can draw all of `text`.

    They go by their own names, since "serif" is another font under another theme.
    """
    families = []
    missing = {character for character in text if character.isprintable()}
    for family in dict.fromkeys([*preferred, BUNDLED]):
        if font := _find(family) or (_learn_new_fonts() and _find(family)):
            families.append(font.family_name)
            missing = _lacking(font, missing)
        else:
            notify(f"the theme's font {quoted(family)} isn't installed", MissingFontWarning)
    if not missing:
        return families, True
    for entry in _installed():
        with suppress(OSError, RuntimeError):  # uninstalled since matplotlib listed it
            if (still_missing := _lacking(FT2Font(entry.fname), missing)) != missing:
                families.append(entry.name)
                missing = still_missing
        if not missing:
            return families, False
    notify(
        f"no installed font has {quoted(''.join(sorted(missing)))}, so boxes stand in. "
        "Install one that does, such as Noto Sans",
        MissingFontWarning,
    )
    return families, False


def _find(family: str) -> FT2Font | None:
    try:
        return get_font(findfont(FontProperties(family=[family]), fallback_to_default=False))
    except ValueError:
        return None


def _installed() -> Iterator[FontEntry]:
    _learn_new_fonts()
    # matplotlib's Last Resort font claims every character, and draws a box for each.
    fonts = (font for font in fontManager.ttflist if not font.name.startswith("Last Resort"))
    return iter(sorted(fonts, key=lambda font: (font.weight not in (400, "normal"), font.name)))


def _learn_new_fonts() -> bool:
    """matplotlib lists the fonts once, and keeps that list on disk for good."""
    new = set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}
    for path in sorted(new):
        with suppress(OSError, RuntimeError, NotImplementedError):  # such as a bitmap font
            fontManager.addfont(path)
    return bool(new)


def _lacking(font: FT2Font, characters: set[str]) -> set[str]:
    return {character for character in characters if not font.get_char_index(ord(character))}
