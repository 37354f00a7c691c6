"""All that one student has done in one lesson. Handing in is writing it to a file."""

import dataclasses
import hashlib
import json
import unicodedata
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import reading, replacing
from explorer.model.base.language import _
from explorer.model.project.files.shapes import require_shape

FORMAT_VERSION = 1
LARGEST_FILE = 100 << 20  # bytes
LONGEST_OPEN_ANSWER = 10_000  # characters

# The kinds of event
ANSWERED = "answered"
REVEALED = "revealed"
WROTE = "wrote"  # an open answer, of which only the latest is kept
RESTARTED = "restarted"
EDITED = "edited"  # the lesson was opened in the editor, which shows its keys
RENAMED = "renamed"  # the answers so far were given under the name in `given`

_CONTENT = "wordscope answers"
_EVENT = dict.fromkeys(("kind", "step", "given", "found", "picture", "time"), str)
_SHAPE = {
    **dict.fromkeys(("lesson", "title", "step", "time"), str),
    "student": (str, str),
    "seen": [str],
    "is_finished": bool,
    "events": [_EVENT],
}


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


class Student(NamedTuple):
    name: str = ""  # empty for someone who has given none
    number: str = ""

    @property
    def key(self) -> tuple[str, str]:
        """The number and the name, in a form in which case, width and spacing do not matter."""
        number, name = (
            "".join(unicodedata.normalize("NFKC", text).casefold().split())
            for text in (self.number, self.name)
        )
        return number, name

    def __str__(self) -> str:
        return f"{self.name} {self.number}".strip()


@dataclass(frozen=True)
class Event:
    kind: str
    step: str = ""  # the id of the question's step
    given: str = ""
    found: str = ""  # the model's answer, or the teacher's key, at that time
    picture: str = field(default="", repr=False)  # of the student's view: a PNG, in base 64
    time: str = field(default_factory=now)  # empty if it is not known


@dataclass(frozen=True)
class Record:
    student: Student
    lesson: str  # its id
    title: str = ""
    step: str = ""  # the id of the step that was last shown
    seen: tuple[str, ...] = ()
    is_finished: bool = False
    events: tuple[Event, ...] = ()  # in order
    time: str = ""  # of its last change

    def attempts(self, step: str) -> list[Event]:
        """Return every answer to a checked question, or reveal of it. The first one counts."""
        kinds = (ANSWERED, REVEALED)
        return [event for event in self.events if event.step == step and event.kind in kinds]

    def standing_attempt(self, step: str) -> Event | None:
        """Return the attempt at a question since the lesson was last started again, if any."""
        for event in reversed(self.events):
            if event.kind == RESTARTED:
                break
            if event.step == step and event.kind in (ANSWERED, REVEALED):
                return event
        return None

    def written(self, step: str) -> Event | None:
        """Return the latest answer to an open question."""
        answers = (e for e in reversed(self.events) if e.step == step and e.kind == WROTE)
        return max(answers, key=lambda event: event.time, default=None)

    @property
    def answered(self) -> set[str]:
        """The ids of the questions that have an answer, or were revealed."""
        return {e.step for e in self.events if e.step and (e.kind != WROTE or e.given.strip())}

    def with_event(self, event: Event) -> "Record":
        kept = (
            e for e in self.events if not (e.kind == event.kind == WROTE and e.step == event.step)
        )
        return replace(self, events=(*kept, event))

    def after(self, earlier: "Record") -> "Record":
        """Return this record, with the events of another before those that only it has."""
        both = replace(self, events=tuple(dict.fromkeys([*earlier.events, *self.events])))
        kept = (e for e in both.events if e.kind != WROTE or e is both.written(e.step))
        return replace(both, events=tuple(kept))


def write_record(record: Record, path: Path) -> None:
    values = dataclasses.asdict(record)
    whole = {"content": _CONTENT, "format": FORMAT_VERSION, "sha256": digest(values), **values}
    # A lone surrogate, which a paste can bring, becomes its JSON escape.
    content = json.dumps(whole, indent=1, ensure_ascii=False).encode(errors="backslashreplace")
    with replacing(path) as file:
        file.write(content)


def read_record(path: Path) -> Record:
    """Return the record in a file. An error says what is wrong, without the file's name."""
    with reading(path), path.open("rb") as file:
        start = file.read(200)
        if start and _CONTENT.encode() not in start.replace(b"\0", b""):
            raise WordscopeError(_("It is not a file of answers that Wordscope wrote."))
        content = start + file.read(LARGEST_FILE)
    if len(content) > LARGEST_FILE:
        raise WordscopeError(_("It has over {count} MB.").format(count=LARGEST_FILE >> 20))
    try:
        return _record_in(json.loads(content))
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise WordscopeError(_("It is damaged, or was changed after it was written.")) from error


def _record_in(values: dict[str, Any]) -> Record:
    if values.pop("format") > FORMAT_VERSION:
        raise WordscopeError(_("It was written by a newer Wordscope."))
    del values["content"]
    if values.pop("sha256") != digest(values):
        raise ValueError("the checksum differs")
    require_shape(values, _SHAPE)
    events = tuple(Event(**event) for event in values["events"])
    student = Student(*values["student"])
    return replace(Record(**values), student=student, seen=tuple(values["seen"]), events=events)
