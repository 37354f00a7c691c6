"""A lesson's questions, and whether an answer to one is right."""

import math
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import regex

from explorer.model.base.language import LANGUAGES, in_traditional
from explorer.model.base.numerals import read_either_way
from explorer.model.base.scripts import simplified
from explorer.model.lessons.languages import localised

# What a question's `answer` may be: something that the model gives, or one of the last two.
MODEL_ANSWERS = ("query", "prediction", "attention", "formula")
CHOICE = "choice"  # the teacher's own `key` among the `choices`
OPEN = "open"  # words, which the teacher scores
MOST_POINTS = 100


@dataclass(frozen=True)
class Question:
    id: str  # of its step
    number: int  # of its step, from 1
    text: str  # without markup
    kind: str
    choices: Sequence[str]
    key: str  # the right choice, if the teacher names it
    points: float
    as_written: Mapping[str, Any]  # its step, in all its languages

    def in_own_words(self, given: str) -> str:
        """Return an answer, or this language's version of a choice that was made in another."""
        if given in self.choices or not self.choices:
            return given
        for code in LANGUAGES:
            ask = localised(self.as_written, code, converts=False).get("ask", {})
            for own, other in zip(self.choices, ask.get("choices", ()), strict=False):
                if given in (other, in_traditional(str(other))):
                    return own
        return given

    def is_outdated(self, given: str) -> bool:
        """Return whether an answer is a choice that the teacher has since reworded or removed."""
        return self.kind == CHOICE and bool(given) and self.in_own_words(given) not in self.choices

    def is_right(self, given: str, found: str) -> bool:
        """Return whether an answer is the teacher's key, or else what was found at its time."""
        if self.is_outdated(given):
            return given == found
        if self.kind == CHOICE:
            return self.in_own_words(given) == self.key
        return bool(given) and agrees(given, found)


def agrees(given: str, found: str) -> bool:
    """Return whether two answers agree. A number may be a fraction, or rounded to two digits."""
    number, exact = _value(given), _value(found)
    if number is None or exact is None or not math.isfinite(exact):
        return normalised(given) == normalised(found)
    is_count = normalised(found).isdecimal()
    last = 10 ** (math.floor(math.log10(abs(exact))) - 1) if exact else 0.01
    return abs(number - exact) <= (0 if is_count else last / 2 + 1e-9)


def normalised(text: str) -> str:
    """Return the text in a form in which script, case, width and spacing do not matter."""
    text = simplified(unicodedata.normalize("NFKC", text)).casefold().replace("−", "-")
    return regex.sub(r"[\s,␣]", "", text).rstrip("。.!?") or text


def without_markup(text: str) -> str:
    return " ".join(regex.sub(r"\*\*|`", "", text).split())


def _value(text: str) -> float | None:
    """Return the number that is written as 0.2, 0,2, 1/5, 20% or 2e-1."""
    text = regex.sub(r"(?<=\d)。(?=\d)", ".", unicodedata.normalize("NFKC", text))
    top, slash, bottom = text.strip().rstrip("。.").replace("⁄", "/").partition("/")
    above, below = read_either_way(top), read_either_way(bottom) if slash else 1
    if above is None or not below:
        return None
    return above / below / (100 if top.endswith("%") else 1)
