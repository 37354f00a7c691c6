"""Converting between the two Chinese scripts."""

from functools import cache
from typing import Any


@cache
def _converter(configuration: str) -> Any:
    import opencc

    # The extra tables give characters that few fonts can draw.
    return opencc.OpenCC(configuration, include_tofu_risk_dictionaries=False)


def simplified(text: str) -> str:
    """Fold to Simplified, character for character, so that offsets hold in both."""
    if text.isascii():
        return text
    # OpenCC takes a NUL for the end of its input.
    return "\0".join(map(_converter("t2s").convert, text.split("\0")))


def traditional(text: str) -> str:
    """Convert to Traditional, with the wording of Taiwan.

    It may change the length, so it is only for the program's own text.
    """
    return text if text.isascii() else str(_converter("s2twp").convert(text))
