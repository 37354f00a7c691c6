"""Lessons: TOML files whose steps say something, and set the panels up."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import regex

from explorer.model.base.decoding import open_text
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import LANGUAGES, _, in_traditional, language
from explorer.model.base.paths import RESOURCES, class_files, user_folder
from explorer.model.catalogue import METHODS
from explorer.model.counts.settings import WindowSettings
from explorer.model.lessons.points import POINTS
from explorer.model.lessons.views import VIEWS, settings_of, unfit_settings
from explorer.model.networks.tasks.presets import PRESETS
from explorer.model.project.demos import DEMOS
from explorer.model.project.files.shapes import require_shape
from explorer.model.text.samples.bundled import ALL_SAMPLES

# What a step may do, in the order in which it is done, and what each key takes.
ACTIONS: dict[str, Any] = {
    "corpus": str,
    "sample": tuple(ALL_SAMPLES),
    "demo": list,
    "pretrained": bool,
    "train": (*METHODS, *PRESETS),
    "show": VIEWS,
    "experiment": ("memory", "bottleneck"),
    "window": int,
    "set": dict,
    "compete": bool,
    "query": str,
    "read": str,
    "backward": bool,
    "label": str,
    "words": list,
    "pick": list,
    **dict.fromkeys(("step", "layer", "head", "stage"), int),
    "force": dict,
}
ANSWERS = ("query", "prediction", "attention", "formula")
LONGEST_FILE = 1_000_000  # characters
TOPIC = "lessons"  # of a project's notes, with each file's text under its name

_DEEPEST = 20  # tables and lists within each other
_KEY = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
# tomllib takes memory that is quadratic in the parts of a key such as a.b.c.
_DEEP_KEY = regex.compile(
    rf"(?m)(?:^[ \t\[]*+|[{{,][ \t]*+)(?:{_KEY}[ \t]*+\.[ \t]*+){{{_DEEPEST}}}"
)
_TELLING: dict[str, Any] = {"say": str, "settings": dict, "point": POINTS}
_ASKING: dict[str, Any] = {"answer": ANSWERS, "choices": list}
_SHAPES = {
    **{key: [str] for key in ("demo", "words", "choices")},
    "pick": [int],
    "force": {str: int | float},
}
_PLACE = ("step", "stage", "force")
# A key → those of earlier steps that no longer hold once it is given
_ENDS = {
    "corpus": ("sample", "train", "settings"),
    "sample": ("corpus", "train", "settings"),
    "demo": ("train", "settings", "pretrained"),
    "train": ("demo", "settings"),
    "read": _PLACE,
    "step": _PLACE,
    "layer": ("force",),
}
_OF_A_VIEW = ("set", "words", "pick")  # which each view keeps for itself
_LASTING = ("settings", *(key for key in ACTIONS if key not in _OF_A_VIEW))

Step = dict[str, Any]


@dataclass(frozen=True)
class Lesson:
    name: str  # of its file
    title: str
    steps: list[Step]  # each with what to "say", any of ACTIONS, and perhaps something to "ask"

    def scene(self, at: int, is_answered: bool = False) -> Step:
        """Return a step, merged with all that it inherits from the steps before it.

        It describes the whole scene, so nothing depends on what the user did in between.
        """
        parts = [part for step in self.steps[:at] for part in (step, step.get("ask", {}))]
        parts += [self.steps[at], *([self.steps[at]["ask"]] if is_answered else [])]
        scene: Step = {}
        views: dict[str, Step] = {}
        for part in parts:
            ended = {stale for key in part for stale in _ENDS.get(key, ())}
            changed = {key for key in part if part[key] != scene.get(key)}
            if changed & {"corpus", "sample", "demo", "pretrained"}:
                ended |= {"query", "layer", "head", *_PLACE}
                views = {name: {"set": kept.get("set", {})} for name, kept in views.items()}
            ended |= {"stage"} if "show" in changed else set()
            scene = {key: value for key, value in scene.items() if key not in ended}
            scene |= {key: part[key] for key in _LASTING if key in part}
            view = views.setdefault(scene.get("show", "map"), {})
            if "words" in part or "source" in part.get("set", {}):  # which is another text
                view.pop("words", None)
                view.pop("pick", None)
            # The map's settings only make sense together.
            earlier = {} if scene.get("show", "map") == "map" else view.get("set", {})
            view |= {key: part[key] for key in _OF_A_VIEW if key in part}
            view |= {"set": earlier | part["set"]} if "set" in part else {}
        own = {key: value for key, value in parts[-1].items() if key not in ACTIONS}
        shown = {key: value for key, value in views[scene.get("show", "map")].items() if value}
        has_a_focus = bool(self.steps[at].keys() & {"show", "point"}) or "point" in parts[-1]
        facts = {"starts_training": "train" in parts[-1], "has_a_focus": has_a_focus}
        return scene | shown | own | facts


def lesson_folder() -> Path:
    return user_folder() / "Lessons"


def lesson_files() -> list[Path]:
    built_in, own = (
        sorted(folder.glob("*.toml")) for folder in (RESOURCES / "lessons", lesson_folder())
    )
    return [*built_in, *(path for path in class_files() if path.suffix == ".toml"), *own]


def lesson_text(path: Path) -> str:
    with open_text(path) as opened:
        text = opened.stream.read(LONGEST_FILE + 1).lstrip("\ufeff")
    if len(text) > LONGEST_FILE:
        raise _refusal(path, _("it has over {count:,} characters").format(count=LONGEST_FILE))
    return text


def own_lesson_texts() -> dict[str, str]:
    """Return the text of each readable lesson in the user's folder, to pack with a project."""
    found = {}
    for path in sorted(lesson_folder().glob("*.toml")):
        with suppress(WordscopeError):  # the Lessons panel reports it
            found[path.name] = lesson_text(path)
    return found


def read_lesson(path: Path, text: str | None = None) -> Lesson:
    try:
        values = _parsed(lesson_text(path) if text is None else text)
        usual = _in_this_language(values.get("scene", {}))
        if len(str(usual)) * len(values["step"]) > LONGEST_FILE:
            fault = _("with its scene in every step, it has over {count:,} characters")
            raise ValueError(fault.format(count=LONGEST_FILE))
        own = map(_in_this_language, values["step"])
        steps = [_with_scene(step, usual) if "show" in step else step for step in own]
        lesson = Lesson(path.name, str(_chosen(values["title"])), steps)
        faults = [
            f"{key} ({_('Step {number}').format(number=at)})" for at, key in _faults_in(steps)
        ]
    except RecursionError:
        faults = [_("its tables or lists are nested too deeply")]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        faults = [str(error)]
    if faults or not steps:
        raise _refusal(path, ", ".join(faults) or "step")
    return lesson


def _with_scene(step: Step, scene: Step) -> Step:
    """Return the step merged with the scene, whose `set` goes to views with those settings."""
    settings = scene.get("set")
    if isinstance(settings, dict) and isinstance(step["show"], str):
        own = settings_of(step["show"])
        known = {name for view in VIEWS for name in settings_of(view)}
        scene = scene | {
            "set": {
                name: value for name, value in settings.items() if name in own or name not in known
            }
        }
    return scene | step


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


def _refusal(path: Path, fault: str) -> WordscopeError:
    message = _(
        "{path} is no lesson that can be played. Check: {fault}. The manual describes the format."
    )
    return WordscopeError(message.format(path=path, fault=fault))


def _in_this_language(table: Mapping[str, Any]) -> Step:
    chosen = {key: _chosen(value) for key, value in table.items()}
    return {
        key: _in_this_language(value) if isinstance(value, dict) else value
        for key, value in chosen.items()
    }


def _chosen(value: Any) -> Any:
    """Return a value in the current language, if it is a table of them. zh is both scripts."""
    if not (isinstance(value, Mapping) and value and set(value) <= {*LANGUAGES, "zh"}):
        return value
    if language() in value or language() == "en" or "zh" not in value:
        return value.get(language(), value.get("en", next(iter(value.values()))))
    chinese = value["zh"]
    return chinese if language() == "zh-Hans" else _converted(chinese)


def _converted(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_converted, value))
    return in_traditional(value) if isinstance(value, str) else value


def _faults_in(steps: list[Step]) -> Iterator[tuple[int, str]]:
    """Yield the number of each step that has a fault, with the key at fault."""
    shown = "map"
    for at, step in enumerate(steps, 1):
        faults = _faults(step, {"ask": dict})
        for prefix, part in () if faults else (("", step), ("ask.", step.get("ask", {}))):
            shown = part.get("show", shown)
            faults += (f"{prefix}set.{key}" for key in unfit_settings(part.get("set", {}), shown))
        yield from ((at, key) for key in faults)


def _faults(step: Step, more: dict[str, Any]) -> list[str]:
    kinds = _TELLING | ACTIONS | more
    needed = {"say", "answer"} & kinds.keys()
    faults = [
        key for key in sorted({*needed, *step}) if not _is_valid(key, step, kinds.get(key, ()))
    ]
    if "ask" in step and "ask" not in faults:
        faults += [f"ask.{key}" for key in _faults(step["ask"], _ASKING)]
    return faults


def _is_valid(key: str, step: Step, allowed: Any) -> bool:
    value = step.get(key)
    if not (value in allowed if isinstance(allowed, tuple) else isinstance(value, allowed)):
        return False
    try:
        require_shape({key: value}, _SHAPES)
        if key == "settings":
            METHODS[step["train"]].settings_type(**step[key])
        elif key == "window":
            WindowSettings(window=step[key])
    except (WordscopeError, KeyError, TypeError, ValueError):
        return False
    return key != "demo" or set(step[key]) <= set(DEMOS)
