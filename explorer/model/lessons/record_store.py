"""Where students' records are kept. That is the data folder, so no project passes them on."""

import json
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import writing
from explorer.model.base.language import _
from explorer.model.base.paths import user_folder
from explorer.model.lessons.record import (
    ANSWERED,
    REVEALED,
    Event,
    Record,
    Student,
    digest,
    read_record,
    write_record,
)
from explorer.model.project.recognise import ANSWERS_SUFFIX


def stored_records(student: Student, warn: Callable[[str], object]) -> dict[str, Record]:
    """Return a student's records, by lesson. `warn` hears of any that cannot be read."""
    records = {}
    for path in _folder_of(student).glob(f"*{ANSWERS_SUFFIX}"):
        try:
            record = read_record(path)
            records[record.lesson] = record
        except WordscopeError as error:
            message = _("Your earlier answers in {path} cannot be read. {problem}")
            warn(message.format(path=path, problem=error))
    return records


def store(record: Record) -> None:
    """Save a record, with any events that another window has saved meanwhile."""
    path = _path_of(record)
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists():
            try:
                record = record.after(read_record(path))
            except WordscopeError:
                path.replace(path.with_suffix(".damaged"))
    write_record(record, path)


def discard(record: Record) -> None:
    path = _path_of(record)
    with writing(path):
        path.unlink(missing_ok=True)


def records_in_preferences(progress: str, finished: Collection[str]) -> list[Record]:
    """Return the records that releases up to 0.2.0 kept in the preferences, by steps' indices."""
    records = {name: Record(Student(), name, is_finished=True) for name in finished}
    with suppress(ValueError, TypeError, AttributeError):
        for order, (name, (step, answers)) in enumerate(json.loads(progress or "{}").items()):
            events = tuple(
                Event(
                    ANSWERED if given else REVEALED,
                    str(int(at) + 1),
                    str(given),
                    str(found),
                    time="",
                )
                for at, (given, found) in answers.items()
            )
            records[name] = Record(
                Student(),
                name,
                step=str(int(step) + 1),
                seen=tuple(map(str, range(1, min(int(step), 1000) + 2))),
                is_finished=name in finished,
                events=events,
                time=f"{order:08}",  # they were listed in order of use, and come before any date
            )
    return list(records.values())


def _folder_of(student: Student) -> Path:
    return user_folder() / "Answers" / digest(student.key)[:16]


def _path_of(record: Record) -> Path:
    return _folder_of(record.student) / f"{digest(record.lesson)[:16]}{ANSWERS_SUFFIX}"
