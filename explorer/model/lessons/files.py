"""Where lessons' TOML files are kept, and reading one."""

import tomllib
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import regex

from explorer.model.base.decoding import open_text
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _, language
from explorer.model.base.paths import RESOURCES, class_files, user_folder
from explorer.model.lessons.faults import faults_in
from explorer.model.lessons.languages import localised
from explorer.model.lessons.lesson import Lesson
from explorer.model.project.notes import LESSONS
from explorer.model.project.project import Project

LONGEST_FILE = 1_000_000  # characters

_DEEPEST = 20  # tables and lists within each other
_KEY = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
# tomllib takes memory that is quadratic in the parts of a key such as a.b.c.
_DEEP_KEY = regex.compile(
    rf"(?m)(?:^[ \t\[]*+|[{{,][ \t]*+)(?:{_KEY}[ \t]*+\.[ \t]*+){{{_DEEPEST}}}"
)


def lesson_folder() -> Path:
    return user_folder() / "Lessons"


def shipped_files() -> list[Path]:
    return sorted((RESOURCES / "lessons").glob("*.toml"))


def all_lessons(project: Project) -> Iterator[Lesson | WordscopeError]:
    """Yield the project's lessons, the class's, the user's and the shipped ones, or their faults.

    One in the project replaces a file of the same name.
    """
    texts = project.notes(LESSONS)
    of_the_class = (path for path in class_files() if path.suffix == ".toml")
    shipped = {path.name: path for path in shipped_files()}
    own = {path.name: path for path in (*of_the_class, *_own_files())}
    paths = own | {name: Path(name) for name in texts}
    for name in dict.fromkeys([*(n for n in (*texts, *own) if n not in shipped), *shipped]):
        try:
            yield read_lesson(paths.get(name) or shipped[name], texts.get(name))
        except WordscopeError as error:
            yield error


def own_lesson_texts() -> dict[str, str]:
    """Return the text of each readable lesson in the user's folder, to pack with a project."""
    found = {}
    for path in _own_files():
        with suppress(WordscopeError):  # the Lessons panel reports it
            found[path.name] = lesson_text(path)
    return found


def lesson_text(path: Path) -> str:
    with open_text(path) as opened:
        return opened.stream.read(LONGEST_FILE + 2).lstrip("\ufeff")


def read_lesson(path: Path, text: str | None = None) -> Lesson:
    """Return the lesson in a file, or in its text, in the interface's language."""
    return _read(path, lesson_text(path) if text is None else text, language())


@lru_cache(64)  # the list of lessons is read again at each change to one
def _read(path: Path, text: str, code: str) -> Lesson:
    try:
        if len(text) > LONGEST_FILE:
            raise ValueError(_("it has over {count:,} characters").format(count=LONGEST_FILE))
        values = _parsed(text)
        if len(str(localised(values.get("scene", {}), code))) * len(values["step"]) > LONGEST_FILE:
            fault = _("with its scene in every step, it has over {count:,} characters")
            raise ValueError(fault.format(count=LONGEST_FILE))
        lesson = Lesson.of(path.name, values, code)
        faults = [
            f"{key} ({_('Step {number}').format(number=at)})" for at, key in faults_in(lesson.steps)
        ]
    except RecursionError:
        faults = [_("its tables or lists are nested too deeply")]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        faults = [str(error)]
    if faults or not lesson.steps:
        message = _(
            "{path} is no lesson that can be played. Check: {fault}. "
            "The manual describes the format."
        )
        raise WordscopeError(message.format(path=path, fault=", ".join(faults) or "step"))
    return lesson


def _own_files() -> list[Path]:
    return sorted(lesson_folder().glob("*.toml"))


def _parsed(text: str) -> dict[str, Any]:
    """Parse TOML. Raise RecursionError now for nesting so deep that later code might."""
    if _DEEP_KEY.search(text):
        raise RecursionError
    values = tomllib.loads(text)
    level: list[Any] = [values]
    for _depth in range(_DEEPEST):
        tables = (node.values() if isinstance(node, dict) else node for node in level)
        level = [node for table in tables for node in table if isinstance(node, dict | list)]
    if level:
        raise RecursionError
    return values
