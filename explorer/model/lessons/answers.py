"""A student's answers, and how they compare with the model's."""

import math
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import regex

from explorer.model.base.language import _
from explorer.model.base.numerals import read_either_way
from explorer.model.base.scripts import simplified
from explorer.model.lessons.lesson import Lesson


class StudentAnswer(NamedTuple):
    given: str
    found: str  # by the model, when it was asked

    @property
    def is_right(self) -> bool:
        """Whether the answers agree. A number may be a fraction, or have 2 significant digits."""
        given, found = map(_value, self)
        if given is None or found is None:
            return _plain(self.given) == _plain(self.found)
        is_count = _plain(self.found).isdecimal()
        last = 10 ** (math.floor(math.log10(abs(found))) - 1) if found else 0.01
        return abs(given - found) <= (0 if is_count else last / 2 + 1e-9)


def _value(text: str) -> float | None:
    """Return the number that is written as 0.2, 0,2, 1/5, 20% or 2e-1."""
    text = regex.sub(r"(?<=\d)。(?=\d)", ".", unicodedata.normalize("NFKC", text))
    top, slash, bottom = text.strip().rstrip("。.").replace("⁄", "/").partition("/")
    above, below = read_either_way(top), read_either_way(bottom) if slash else 1
    if above is None or not below:
        return None
    return above / below / (100 if top.endswith("%") else 1)


def _plain(text: str) -> str:
    """Return the text normalised, so that script, case, width and spacing do not matter."""
    text = simplified(unicodedata.normalize("NFKC", text)).casefold().replace("−", "-")
    return regex.sub(r"[\s,␣]", "", text).rstrip("。.!?") or text


def answer_rows(
    lessons: Sequence[Lesson], answers: Mapping[str, Mapping[int, StudentAnswer]]
) -> Iterator[list[object]]:
    """Yield the titles, and then a row for every question of the lessons that were begun."""
    yield [_("Lesson"), _("Step"), _("Question"), _("Your answer"), _("The model's"), _("Agrees")]
    for lesson in (lesson for lesson in lessons if lesson.name in answers):
        for at, step in enumerate(lesson.steps):
            if "ask" in step:
                answer = answers[lesson.name].get(at)
                result: list[object] = [""] * 3
                if answer:
                    result = [
                        answer.given or _("(asked to see it)"),
                        answer.found,
                        +answer.is_right,
                    ]
                question = regex.sub(r"\*\*|`", "", step["say"]).strip()
                yield [lesson.title, at + 1, question, *result]
