"""Lessons: TOML files whose steps say something, and set the panels up."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from explorer.model.base.decoding import open_text
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import LANGUAGES, _, in_traditional, language
from explorer.model.base.paths import RESOURCES, user_folder
from explorer.model.catalogue import METHODS
from explorer.model.networks.tasks.presets import PRESETS
from explorer.model.project.demos import DEMOS
from explorer.model.text.samples.bundled import ALL_SAMPLES

VIEWS = (
    *("corpus", "concordance", "one-hot", "tfidf", "cooccurrence", "ratios", "slices", "map"),
    *("update", "fit", "frequency", "word-list", "why", "compare-vectors", "evaluate"),
    *("cell", "heat-maps", "passages", "reach", "what-if", "compare-networks", "results"),
    *("attention", "context", "beam", "experiments", "axis", "attribution"),
    *("model", "heads", "uses"),
)
# What a step may do, in the order in which it is done, and what each key takes.
ACTIONS: dict[str, Any] = {
    "corpus": str,
    "sample": tuple(ALL_SAMPLES),
    "demo": list,
    "show": VIEWS,
    "train": (*METHODS, *PRESETS),
    "experiment": ("memory", "bottleneck"),
    "window": int,
    "words": list,
    "compete": bool,
    "query": str,
    "read": str,
    "step": int,
    "stage": int,
    "force": dict,
}


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: list[dict[str, Any]]  # each with what to "say", and any of ACTIONS


def lesson_folder() -> Path:
    return user_folder() / "Lessons"


def lesson_files() -> list[Path]:
    return [
        path
        for folder in (RESOURCES / "lessons", lesson_folder())
        for path in sorted(folder.glob("*.toml"))
    ]


def read_lesson(path: Path) -> Lesson:
    try:
        with open_text(path) as opened:
            values = tomllib.loads(opened.stream.read().lstrip("\ufeff"))
        steps = [{key: _chosen(each) for key, each in step.items()} for step in values["step"]]
        lesson = Lesson(str(_chosen(values["title"])), steps)
        faults = [
            key for step in steps for key in {"say", *step} if not _is_valid(key, step.get(key))
        ]
    except (tomllib.TOMLDecodeError, KeyError, TypeError, AttributeError) as error:
        faults = [str(error)]
    if faults or not steps:
        message = _(
            "{path} is no lesson that can be played. Check: {fault}. "
            "The manual describes the format."
        )
        raise WordscopeError(message.format(path=path, fault=", ".join(faults) or "step"))
    return lesson


def _chosen(value: Any) -> Any:
    """Any value may be a table of languages, in which zh stands for both scripts."""
    if not (isinstance(value, Mapping) and value and set(value) <= {*LANGUAGES, "zh"}):
        return value
    if language() in value or language() == "en" or "zh" not in value:
        return value.get(language(), value.get("en", next(iter(value.values()))))
    chinese = value["zh"]
    if language() == "zh-Hans" or not isinstance(chinese, str | list):
        return chinese
    return (
        in_traditional(chinese) if isinstance(chinese, str) else list(map(in_traditional, chinese))
    )


def _is_valid(key: str, value: Any) -> bool:
    allowed = {"say": str, **ACTIONS}.get(key, ())
    if not (value in allowed if isinstance(allowed, tuple) else isinstance(value, allowed)):
        return False
    if key == "force":
        return all(isinstance(each, int | float) for each in value.values())
    if key in ("demo", "words"):
        return all(isinstance(each, str) and (key == "words" or each in DEMOS) for each in value)
    return True
