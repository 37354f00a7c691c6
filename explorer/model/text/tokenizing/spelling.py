"""One spelling for the many ways in which the same word is typed."""

import re
import unicodedata

import regex

_FULL_WIDTH = "".join(
    chr(code) for code in range(0xFF10, 0xFF5B) if unicodedata.category(chr(code))[0] in "LN"
)
# PDFs often give a character's radical, which looks the same, in its place.
_RADICALS = "".join(map(chr, range(0x2F00, 0x2FD6)))
_MORE_RADICALS = (
    "⺠⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻨⻩⻬⻮⻰⻳",
    "民西见角贝车长门青韦页风飞食马骨鬼鱼鸟麦黄齐齿龙龟",
)
# Chinese punctuation is left as it is, which NFKC as a whole would not do.
_REPLACEMENTS = {
    **{char: unicodedata.normalize("NFKC", char) for char in _FULL_WIDTH + _RADICALS + "ﬀﬁﬂﬃﬄ"},
    **dict(zip(*_MORE_RADICALS, strict=True)),
    **dict.fromkeys("\ufeff\u200b\u2060\xad", ""),  # invisible
}
_REPLACEABLE = re.compile(f"[{''.join(_REPLACEMENTS)}]")  # far quicker than regex for a long class
_CURLY_APOSTROPHE = regex.compile(r"’(?<=[^\W\p{Han}]’)(?=[^\W\p{Han}])")
_CHANGES_LENGTH = regex.compile(
    f"[İ{''.join(old for old, new in _REPLACEMENTS.items() if len(new) != 1)}]"
)
_WRAPPED_HAN = regex.compile(r"(?<=\p{Han})[ \t]*\n(?=\p{Han})")
# Elsewhere the full-width stop and comma are Chinese punctuation, as in 2019，2020.
_WIDE_MARK = re.compile(
    r"[＆＋＃．，](?:(?<=[＆＋＃])"
    r"|(?<=\d．)(?=\d)|(?<=[A-Za-zＡ-Ｚａ-ｚ]．)|(?<=\d\s．)(?=\s\d)"
    r"|(?<=[０-９]，)(?<![０-９]{4}，)(?=[０-９]{3}(?![０-９])))"
)


def narrow_marks(text: str) -> str:
    """Return the text with half-width marks in words and numbers such as Ｃ＋＋ and ８．８."""
    return _WIDE_MARK.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)


def normalise(text: str, keep_case: bool = False) -> str:
    if not text.isascii():
        text = _REPLACEABLE.sub(lambda match: _REPLACEMENTS[match[0]], text)
        text = unicodedata.normalize("NFC", text)
        if "’" in text:
            text = _CURLY_APOSTROPHE.sub("'", text)
        if text.find("\n", 0, -1) >= 0:  # Chinese is hard-wrapped in the middle of words
            text = _WRAPPED_HAN.sub("", text)
    return text if keep_case else text.lower()


def keeps_its_length(text: str) -> bool:
    """Return whether normalising gives one character for each visible one."""
    return text.isascii() or (
        unicodedata.is_normalized("NFC", text) and not _CHANGES_LENGTH.search(text)
    )


def is_punctuation(token: str) -> bool:
    return not any(map(str.isalnum, token))
