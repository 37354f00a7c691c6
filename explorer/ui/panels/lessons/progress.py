"""Who is at the computer, and their records of the lessons."""

from collections.abc import Callable
from dataclasses import replace

from explorer.model.lessons.lesson import Lesson
from explorer.model.lessons.record import EDITED, RENAMED, RESTARTED, Event, Record, Student, now
from explorer.model.lessons.record_store import (
    discard,
    records_in_preferences,
    store,
    stored_records,
)
from explorer.ui.state.jobs import Job, JobQueue
from explorer.ui.state.preferences import Preferences

_STARTED = now()


class Progress:
    """One student's records, by lesson. These last only while a teacher tries a lesson out."""

    def __init__(self) -> None:
        self.student = Student()
        self.records: dict[str, Record] = {}

    def of(self, lesson: Lesson) -> Record:
        return self.records.get(lesson.id) or Record(self.student, lesson.id)

    def add(self, lesson: Lesson, event: Event) -> None:
        self._keep(lesson, self.of(lesson).with_event(event))

    def see(self, lesson: Lesson, step: str) -> None:
        record = self.of(lesson)
        seen = tuple(dict.fromkeys([*record.seen, step]))
        self._keep(lesson, replace(record, step=step, seen=seen))

    def start_again(self, lesson: Lesson) -> None:
        """Let the questions be answered afresh. The earlier answers stay on record."""
        record = self.of(lesson)
        record = record.with_event(Event(RESTARTED)) if record.answered else record
        self._keep(lesson, replace(record, step="", seen=(), is_finished=False))

    def _keep(self, lesson: Lesson, record: Record) -> None:
        is_seen = {step["id"] for step in lesson.steps} <= set(record.seen)
        is_finished = record.is_finished or (is_seen and lesson.questions.keys() <= record.answered)
        self.records[lesson.id] = replace(
            record, student=self.student, title=lesson.title, is_finished=is_finished, time=now()
        )


class SavedProgress(Progress):
    """The records in the data folder. A login may be shared, so no start assumes who is there."""

    def __init__(
        self, preferences: Preferences, chores: JobQueue, warn: Callable[[object], object]
    ) -> None:
        super().__init__()
        self._preferences = preferences
        self._chores = chores
        self._warn = warn
        self.is_known = False  # whether the person has said who they are, or declined to
        self._edited: dict[str, Lesson] = {}  # by someone who has given no name yet
        self._load(Student())
        self._take_over_from_the_preferences()

    @property
    def last_student(self) -> Student:
        return Student(*map(self._preferences.text, ("student/name", "student/number")))

    def is_recent(self, lesson: Lesson) -> bool:
        """Return whether all of a lesson's answers were given since the program started."""
        return all(event.time >= _STARTED for event in self.of(lesson).events)

    def note_the_editor(self, lesson: Lesson) -> None:
        """Record that the keys were open to this student, or else to the next who gives a name."""
        if self.student.name:
            self.add(lesson, Event(EDITED))
        else:
            self._edited[lesson.id] = lesson

    def sign_in(self, student: Student, bringing: Lesson | None = None) -> None:
        """Change to a student's records, with those so far of the lesson that they bring along."""
        brought = self.of(bringing) if bringing and student.key != self.student.key else None
        self._load(student)
        self.is_known = True
        if student.name:
            self._preferences.setValue("student/name", student.name)
            self._preferences.setValue("student/number", student.number)
        if bringing and brought:
            if brought.student.name:
                brought = brought.with_event(Event(RENAMED, given=str(brought.student)))
            self._keep(bringing, brought.after(self.of(bringing)), moved=brought)
        while student.name and self._edited:
            self.note_the_editor(self._edited.popitem()[1])

    def sign_out(self) -> None:
        self._load(Student())
        self.is_known = False

    def _load(self, student: Student) -> None:
        self._chores.finish()
        self.student = student
        self.records = stored_records(student, self._warn)

    def _keep(self, lesson: Lesson, record: Record, moved: Record | None = None) -> None:
        super()._keep(lesson, record)
        kept = self.records[lesson.id]

        def work() -> None:
            store(kept)
            if moved and not moved.student.name:  # a named student's may be claimed in error
                discard(moved)

        self._chores.submit(Job(work, failed=self._warn))

    def _take_over_from_the_preferences(self) -> None:
        preferences = self._preferences
        keys = ("lessons", "lessons_finished")
        earlier = records_in_preferences(preferences.text(keys[0]), preferences.texts(keys[1]))
        for record in earlier:
            self.records[record.lesson] = self.records.get(record.lesson, record).after(record)
        records = [self.records[old.lesson] for old in earlier]

        def work() -> None:
            for record in records:
                store(record)

        def forget(_none: None) -> None:
            for key in keys:
                preferences.remove(key)

        if records:
            self._chores.submit(Job(work, forget, self._warn))
