"""A student's answers, and how they compare with the model's."""

import math
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import regex

from explorer.model.base.language import _
from explorer.model.base.scripts import simplified
from explorer.model.lessons.lesson import Lesson

_NUMBER = regex.compile(r"-?\d*\.?\d+")


class Answer(NamedTuple):
    given: str
    found: str  # by the model, when it was asked

    @property
    def is_right(self) -> bool:
        """A number may be rounded to two significant digits."""
        given, found = map(_plain, self)
        if _NUMBER.fullmatch(given) and _NUMBER.fullmatch(found):
            value = float(found)
            last = 10 ** (math.floor(math.log10(abs(value))) - 1) if value else 0.01
            is_count = found.isdecimal()
            return abs(float(given) - value) <= (0 if is_count else last / 2 + 1e-9)
        return given == found


def _plain(text: str) -> str:
    """As typed in any script, case or width."""
    text = simplified(unicodedata.normalize("NFKC", text)).casefold().replace("−", "-")
    text = regex.sub(r"(?<=\d)。(?=\d)", ".", text)
    return regex.sub(r"[\s,␣]", "", text).rstrip("。.!?") or text


def answer_rows(
    lessons: Sequence[Lesson], answers: Mapping[str, Mapping[int, Answer]]
) -> Iterator[list[object]]:
    """Every question of the lessons that have been begun."""
    yield [_("Lesson"), _("Step"), _("Question"), _("Your answer"), _("The model's"), _("Agrees")]
    for lesson in (each for each in lessons if each.name in answers):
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
