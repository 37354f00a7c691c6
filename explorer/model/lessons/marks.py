"""A class's marks, as tables: students by questions, the questions, and every answer."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import numpy as np

from explorer.model.base.language import _
from explorer.model.lessons.hand_ins import HandIns
from explorer.model.lessons.questions import OPEN, Question, normalised
from explorer.model.lessons.record import (
    EDITED,
    RENAMED,
    RESTARTED,
    REVEALED,
    Event,
    Record,
    digest,
)
from explorer.model.results.table import Column, Table

SCORES = "scores"  # a topic of the teacher's project's notes, which no pack takes along

_COMMONEST = 3


class Mark(NamedTuple):
    answer: Event | None  # the one that counts
    points: float | None  # None if there is no answer, or it is still to be scored

    @property
    def is_revealed(self) -> bool:
        return self.answer is not None and self.answer.kind == REVEALED

    @property
    def awaits_a_score(self) -> bool:
        return self.answer is not None and self.points is None

    def __str__(self) -> str:
        if self.points is None:
            return _("to score") if self.answer else "—"
        return _("0, revealed") if self.is_revealed else f"{self.points:g}"


def score_key(record: Record, answer: Event) -> str:
    """Return the name of an open answer's score. An answer that has changed needs a new one."""
    return digest(record.lesson, record.student.key, answer.step, answer.given, answer.picture)[:24]


@dataclass(frozen=True)
class Marks:
    hand_ins: HandIns
    scores: Mapping[str, float]  # by `score_key`
    keys: Mapping[tuple[int, str], str]  # a student's row and an open question → its `score_key`
    checked: Mapping[tuple[int, str], Mark]  # likewise, for the other questions

    @classmethod
    def of(cls, hand_ins: HandIns, scores: Mapping[str, float]) -> "Marks":
        keys, checked = {}, {}
        for row, record in enumerate(hand_ins.records):
            for step, question in hand_ins.lesson.questions.items():
                if question.kind == OPEN:
                    if (answer := record.written(step)) and answer.given.strip():
                        keys[row, step] = score_key(record, answer)
                elif first := next(iter(record.attempts(step)), None):
                    is_right = question.is_right(first.given, first.found)
                    checked[row, step] = Mark(first, question.points * is_right)
        return cls(hand_ins, scores, keys, checked)

    @property
    def questions(self) -> list[Question]:
        return list(self.hand_ins.lesson.questions.values())

    def mark(self, row: int, question: Question) -> Mark:
        if key := self.keys.get((row, question.id)):
            score = self.scores.get(key)
            points = None if score is None else min(score, question.points)
            return Mark(self.hand_ins.records[row].written(question.id), points)
        return self.checked.get((row, question.id), Mark(None, None))

    @property
    def unscored(self) -> int:
        """How many open answers are still to be scored."""
        return sum(key not in self.scores for key in self.keys.values())

    def by_student(self) -> Table:
        records = self.hand_ins.records
        rows = [[self.mark(row, q) for q in self.questions] for row in range(len(records))]
        most = sum(question.points for question in self.questions)
        columns = [
            Column(_("Student number"), [record.student.number for record in records]),
            Column(_("Student"), [record.student.name for record in records]),
            _numbers(
                _("Total, of {points:g}").format(points=most),
                [sum(mark.points or 0 for mark in marks) for marks in rows],
            ),
        ]
        for question, marks in zip(self.questions, zip(*rows, strict=True), strict=True):
            exported = [str(mark) if mark.awaits_a_score else mark.points for mark in marks]
            ranks = np.array([-1 if mark.points is None else mark.points for mark in marks])
            title = f"{_step(question)} ({question.points:g})"
            columns.append(Column(title, marks, str, exported=exported, ranks=ranks))
        files = [", ".join(names) for names in self.hand_ins.files]
        notes = [_("; ").join(self._notes(row)) for row in range(len(records))]
        columns += [Column(_("Remarks"), notes), Column(_("File"), files, is_hidden=True)]
        return Table(_("Marks"), columns)

    def by_question(self) -> Table:
        questions = self.questions
        students = range(len(self.hand_ins.records))
        rows = [[self.mark(row, question) for row in students] for question in questions]
        pairs = list(zip(questions, rows, strict=True))
        columns = [
            _numbers(_("Step"), [question.number for question in questions]),
            Column(_("Question"), [question.text for question in questions]),
            Column(_("Right answer"), [_right_answer(*pair) for pair in pairs]),
            Column(_("Commonest wrong answers"), [_commonest_wrong(*pair) for pair in pairs]),
            _numbers(_("Mean points"), list(map(_mean, rows))),
            _numbers(_("Revealed"), [sum(mark.is_revealed for mark in row) for row in rows]),
            _numbers(_("Unanswered"), [sum(not mark.answer for mark in row) for row in rows]),
        ]
        return Table(_("Questions"), columns)

    def every_answer(self) -> Table:
        """Return a row for each attempt and open answer, with points on those that count."""
        rows = []
        for row, record in enumerate(self.hand_ins.records):
            for question in self.questions:
                mark = self.mark(row, question)
                events = [*record.attempts(question.id)]
                if question.kind == OPEN and mark.answer:
                    replaced = self.hand_ins.replaced[row]
                    events = [*(e for e in replaced if e.step == question.id), mark.answer]
                for attempt, event in enumerate(events, 1):
                    given = _("(revealed)") if event.kind == REVEALED else event.given
                    points = mark.points if event is mark.answer else None
                    said = (given, question.key or event.found, points, local_time(event.time))
                    rows.append((*record.student[::-1], question.number, attempt, *said))
        titles = (
            *(_("Student number"), _("Student"), _("Step"), _("Attempt"), _("Their answer")),
            *(_("Right answer"), _("Points scored"), _("Time")),
        )
        return _table(_("Every answer"), titles, rows)

    def problems(self) -> Table:
        return _table(_("Files to look at"), (_("File"), _("Remarks")), self.hand_ins.problems)

    def _notes(self, row: int) -> Iterator[str]:
        record = self.hand_ins.records[row]
        revealed = [q for q in self.questions if self.mark(row, q).is_revealed]
        repeated = [q for q in self.questions if len(record.attempts(q.id)) > 1]
        answers = ((q, self.mark(row, q).answer) for q in self.questions)
        outdated = [q for q, answer in answers if answer and q.is_outdated(answer.given)]
        for note, questions in (
            (_("revealed step {numbers}"), revealed),
            (_("tried step {numbers} again"), repeated),
            (_("had other choices in step {numbers}, and is marked by their key"), outdated),
        ):
            if questions:
                yield note.format(numbers=_(", ").join(str(q.number) for q in questions))
        for answer in self.hand_ins.replaced[row]:
            question = self.hand_ins.lesson.questions.get(answer.step)
            if question and (score := self.scores.get(score_key(record, answer))) is not None:
                note = _("changed step {number} after you gave it {points:g}")
                yield note.format(number=question.number, points=score)
        kinds = {event.kind: event for event in record.events}
        for kind, note in (
            (RESTARTED, _("started again")),
            (EDITED, _("opened the lesson in the editor")),
            (RENAMED, _("began as {student}")),
        ):
            if kind in kinds:
                yield note.format(student=kinds[kind].given)
        if (count := len(self.hand_ins.files[row])) > 1:
            yield _("handed in {count} files").format(count=count)
        number = record.student.key[0]
        for other in self.hand_ins.records[max(row - 1, 0) : row + 2]:  # they are in that order
            if number and other is not record and other.student.key[0] == number:
                yield _("has the same number as {name}").format(name=other.student.name)


def local_time(time: str) -> str:
    with suppress(ValueError, OverflowError, OSError):
        return f"{datetime.fromisoformat(time).astimezone():%Y-%m-%d %H:%M}"
    return ""


def _step(question: Question) -> str:
    return _("Step {number}").format(number=question.number)


def _numbers(title: str, values: Sequence[float | None]) -> Column:
    ranks = np.array([-1 if value is None else value for value in values])
    return Column(title, values, lambda value: "" if value is None else f"{value:g}", ranks=ranks)


def _table(title: str, titles: Sequence[str], rows: Sequence[Sequence[object]]) -> Table:
    return Table(title, [Column(name, [row[at] for row in rows]) for at, name in enumerate(titles)])


def _mean(marks: Sequence[Mark]) -> float | None:
    """Return the class's mean points, once every answer has its score."""
    if any(mark.awaits_a_score for mark in marks):
        return None
    return round(sum(mark.points or 0 for mark in marks) / len(marks), 2)


def _right_answer(question: Question, marks: Sequence[Mark]) -> str:
    """Return the key, or what the students' models found. Models that they trained may differ."""
    found = Counter(mark.answer.found for mark in marks if mark.answer and mark.answer.found)
    return question.key or " / ".join(answer for answer, _count in found.most_common(_COMMONEST))


def _commonest_wrong(question: Question, marks: Sequence[Mark]) -> str:
    """Return the wrong answers with their counts. Typed ones that differ only in form are one."""
    alike: dict[str, list[str]] = {}
    for answer in (mark.answer for mark in marks if question.kind != OPEN):
        if answer and answer.given and not question.is_right(answer.given, answer.found):
            given = question.in_own_words(answer.given)
            alike.setdefault(given if question.choices else normalised(given), []).append(given)
    commonest = sorted(alike.values(), key=len, reverse=True)[:_COMMONEST]
    return _("; ").join(f"{answers[0]} ×{len(answers)}" for answers in commonest)
