"""Finds installed fonts for the characters that the figure's own font lacks."""

from collections.abc import Sequence

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.ft2font import FT2Font

from gdanim.errors import MissingFontWarning, notify
from gdanim.phrases import quoted

BUNDLED = "DejaVu Sans"


def families_for(text: str, preferred: Sequence[str]) -> list[str]:
    """The font families to try in turn, so that all of `text` can be drawn."""
    families = []
    missing = {character for character in text if character.isprintable()}
    for family in dict.fromkeys([*preferred, BUNDLED]):
        try:
            path = findfont(FontProperties(family=[family]), fallback_to_default=False)
        except ValueError:
            notify(f"the theme's font {quoted(family)} isn't installed", MissingFontWarning)
        else:
            families.append(family)
            missing = _lacking(get_font(path), missing)
    if not missing:
        return families
    # matplotlib's Last Resort font claims every character, and draws a box for each.
    installed = [font for font in fontManager.ttflist if not font.name.startswith("Last Resort")]
    for font in sorted(installed, key=lambda font: (font.weight not in (400, "normal"), font.name)):
        try:
            still_missing = _lacking(FT2Font(font.fname), missing)
        except (OSError, RuntimeError):  # uninstalled since matplotlib listed it
            continue
        if still_missing != missing:
            families.append(font.name)
            missing = still_missing
        if not missing:
            return families
    notify(
        f"no font that matplotlib knows has {quoted(''.join(sorted(missing)))}, so boxes stand in. "
        "Install one that does, such as Noto Sans",
        MissingFontWarning,
    )
    return families


def _lacking(font: FT2Font, characters: set[str]) -> set[str]:
    return {character for character in characters if not font.get_char_index(ord(character))}
