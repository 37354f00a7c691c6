"""gettext for every string that a user sees."""

import gettext

from explorer.model.paths import RESOURCES

_catalogue = gettext.translation("wordscope", RESOURCES / "translations", fallback=True)


def _(message: str) -> str:
    return _catalogue.gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue.ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a string that is defined at import and translated where it is shown."""
    return message
