"""A figure's language and notation."""

from gdanim.text.languages import LANGUAGES, WORDS
from gdanim.text.markup import joined
from gdanim.text.notations import notation as find_notation
from gdanim.text.numerals import Numerals


class Words:
    """Call it with a key of `languages.WORDS`, and the values for that phrase's gaps."""

    def __init__(self, lang: str = "en", notation: str = "beta") -> None:
        self._language = LANGUAGES[lang]
        self.numerals = Numerals(self._language.decimal, self._language.thousands)
        self.notation = find_notation(notation)

    def __call__(self, key: str, *values: object, **named: object) -> str:
        return self._language.word(key).format(*values, **named)

    def __contains__(self, key: str) -> bool:
        return key in WORDS

    def qualified(self, name: str, *qualifiers: str) -> str:
        """Such as "MSE (standardized, log scale)". Empty qualifiers are left out."""
        said = ", ".join(filter(None, qualifiers))
        if name.endswith(f" ({said})"):  # as a user's label may
            return name
        return joined(name, f" ({said})") if said else name
