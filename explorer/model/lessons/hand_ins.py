"""Reading the files that a class has handed in, and naming each that does not simply count."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import reading
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work
from explorer.model.lessons.lesson import Lesson
from explorer.model.lessons.record import Event, Record, read_record

MOST_FILES = 5_000

_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx")


@dataclass(frozen=True)
class HandIns:
    lesson: Lesson  # the teacher's own, whose keys and points hold
    records: list[Record]  # one for each student, by number
    files: list[list[str]]  # those of each student
    replaced: list[list[Event]]  # each student's open answers that a later file has changed
    problems: list[tuple[str, str]]  # a file's name, and what is the matter with it


def read_hand_ins(paths: Sequence[Path], lessons: Sequence[Lesson]) -> Work[HandIns]:
    """Return the answers in these files and folders, to the lesson that most of them are for.

    Of several lessons with the same id, the first is taken.
    """
    found = dict(islice((pair for path in paths for pair in _files_in(path)), MOST_FILES + 1))
    if len(found) > MOST_FILES:
        message = _("{path} has over {count:,} files. Put the answers into a folder of their own.")
        raise WordscopeError(message.format(path=paths[0], count=MOST_FILES))
    records: list[tuple[str, Record]] = []
    problems = []
    for at, (path, name) in enumerate(sorted(found.items())):
        yield Progress(_("Reading {name}").format(name=name), at / len(found))
        try:
            records.append((name, read_record(path)))
        except WordscopeError as error:
            problems.append((name, f"{_('Not counted.')} {error}"))
    if not records:
        message = _("No handed-in answers can be read in {path}.").format(path=paths[0])
        raise WordscopeError(" ".join([message, *(f"{n}: {why}" for n, why in problems[:3])]))
    lesson = _lesson_of([record for _name, record in records], lessons)
    for name, record in records:
        if record.lesson != lesson.id:
            message = _("Not counted. It is {student}'s answers to another lesson, “{title}”.")
            problems.append((name, message.format(student=record.student, title=record.title)))
    return _by_student(lesson, [pair for pair in records if pair[1].lesson == lesson.id], problems)


def _files_in(path: Path) -> Iterator[tuple[Path, str]]:
    """Yield each file with its name. Course websites give each student a folder within."""
    with reading(path):
        if not path.is_dir():
            yield path, path.name
        for inner in path.rglob("*"):
            parts = inner.relative_to(path).parts
            is_clutter = any(p.startswith((".", "~$")) or p.lower() in _CLUTTER for p in parts)
            if inner.is_file() and not is_clutter:
                yield inner, "/".join(parts)


def _lesson_of(records: Sequence[Record], lessons: Sequence[Lesson]) -> Lesson:
    ((commonest, _count),) = Counter(record.lesson for record in records).most_common(1)
    if lesson := next((lesson for lesson in lessons if lesson.id == commonest), None):
        return lesson
    title = next(record.title for record in records if record.lesson == commonest)
    message = _(
        "These are answers to “{title}”, which is not among the lessons here. "
        "Open the project that has it, or the packed file that you handed out."
    )
    raise WordscopeError(message.format(title=title))


def _by_student(
    lesson: Lesson, named: list[tuple[str, Record]], problems: list[tuple[str, str]]
) -> HandIns:
    """Join each student's files, so that a fresh start on another computer hides nothing."""
    records: dict[tuple[str, str], Record] = {}
    files: dict[tuple[str, str], list[str]] = {}
    events: dict[tuple[str, str], dict[Event, None]] = {}
    for name, record in sorted(named, key=lambda pair: (_began(pair[1]), pair[1].time)):
        key = record.student.key
        namesakes = [other for other in records if other[0] == key[0] != "" and other != key]
        if key in records:
            message = _(
                "It is a second file from {student}, after {file}. Their first answer to a "
                "checked question counts, and their latest to an open one."
            )
            problems.append((name, message.format(student=record.student, file=files[key][0])))
        elif namesakes:
            message = _("It has the same number as {file}, but another name. Both are listed.")
            problems.append((name, message.format(file=files[namesakes[0]][0])))
        records[key] = record.after(records.get(key, record))
        files.setdefault(key, []).append(name)
        events.setdefault(key, {}).update(dict.fromkeys(record.events))
    order = sorted(records, key=lambda key: (len(key[0]), key))
    kept = {key: set(record.events) for key, record in records.items()}
    return HandIns(
        lesson,
        records=[records[key] for key in order],
        files=[files[key] for key in order],
        replaced=[[event for event in events[key] if event not in kept[key]] for key in order],
        problems=sorted(problems),
    )


def _began(record: Record) -> str:
    return record.events[0].time if record.events else record.time
