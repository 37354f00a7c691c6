"""gettext for every string that a user sees.

The Chinese catalogue is in Simplified script. Traditional is converted from it, with the terms
that a conversion gets wrong listed beside it.
"""

import gettext
import os
from functools import cache, lru_cache

import regex

from explorer.model.base.paths import RESOURCES
from explorer.model.base.scripts import traditional

LANGUAGES = {"en": "English", "zh-Hans": "简体中文", "zh-Hant": "繁體中文"}
CATALOGUE = RESOURCES / "translations" / "zh.po"


class _Chinese(gettext.NullTranslations):
    """The Chinese catalogue, read from the .po file itself so that edits need no compiling."""

    def gettext(self, message: str) -> str:
        found = _messages().get(message, message)
        return in_traditional(found) if _language == "zh-Hant" else found

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        return self.gettext(msgid1 if n == 1 else msgid2)


def language_of(locale: str) -> str:
    """Return the language code for a locale name such as zh_TW.UTF-8 or zh-Hans-CN."""
    if not locale.lower().startswith("zh"):
        return "en"
    return "zh-Hant" if regex.search(r"(?i)^zh.(?:hant|tw|hk|mo)", locale) else "zh-Hans"


def language() -> str:
    return _language


def set_language(code: str) -> None:
    global _language, _catalogue
    _language = code
    _catalogue = gettext.NullTranslations() if code == "en" else _Chinese()


def _(message: str) -> str:
    return _catalogue.gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue.ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a string that is defined at import and translated where it is shown."""
    return message


@lru_cache(4096)
def in_traditional(text: str) -> str:
    terms, pattern = _terms()
    pieces = pattern.split(text)
    return "".join(
        terms[piece] if at % 2 else traditional(piece) for at, piece in enumerate(pieces)
    )


@cache
def _messages() -> dict[str, str]:
    import polib

    return {entry.msgid: entry.msgstr for entry in polib.pofile(str(CATALOGUE)) if entry.msgstr}


@cache
def _terms() -> tuple[dict[str, str], regex.Pattern[str]]:
    lines = CATALOGUE.with_name("traditional-terms.txt").read_text("utf-8").splitlines()
    terms = dict(line.split() for line in lines if line[:1] not in "#")
    return terms, regex.compile(r"(\L<terms>)", terms=list(terms))


_language = "en"
_catalogue = gettext.NullTranslations()
set_language(
    language_of(os.getenv("LC_ALL") or os.getenv("LC_MESSAGES") or os.getenv("LANG") or "")
)
