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
    "train": (*METHODS, *PRESETS),
    "show": VIEWS,
    "experiment": ("memory", "bottleneck"),
    "window": int,
    "set": dict,
    "compete": bool,
    "query": str,
    "read": str,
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
    "demo": ("train", "settings"),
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
        """Return a step with all that it takes over from those before it.

        That is the whole of its picture, so nothing depends on what the person did in between.
        """
        parts = [part for step in self.steps[:at] for part in (step, step.get("ask", {}))]
        parts += [self.steps[at], *([self.steps[at]["ask"]] if is_answered else [])]
        scene: Step = {}
        views: dict[str, Step] = {}
        for part in parts:
            ended = {each for key in part for each in _ENDS.get(key, ())}
            changed = {key for key in part if part[key] != scene.get(key)}
            if changed & {"corpus", "sample", "demo"}:
                ended |= {"query", "layer", "head", *_PLACE}
                views = {name: {"set": each.get("set", {})} for name, each in views.items()}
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
        shown = {key: each for key, each in views[scene.get("show", "map")].items() if each}
        return scene | shown | own | {"starts_training": "train" in parts[-1]}


def lesson_folder() -> Path:
    return user_folder() / "Lessons"


def lesson_files() -> list[Path]:
    built_in, own = (sorted(e.glob("*.toml")) for e in (RESOURCES / "lessons", lesson_folder()))
    return [*built_in, *(each for each in class_files() if each.suffix == ".toml"), *own]


def lesson_text(path: Path) -> str:
    with open_text(path) as opened:
        text = opened.stream.read(LONGEST_FILE + 1).lstrip("\ufeff")
    if len(text) > LONGEST_FILE:
        raise _refusal(path, _("it has over {count:,} characters").format(count=LONGEST_FILE))
    return text


def own_lesson_texts() -> dict[str, str]:
    """Those of the user's folder that can be read, to go into a packed project."""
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
        steps = [_with_scene(each, usual) if "show" in each else each for each in own]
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
    """The scene's `set` is for whichever views have those settings."""
    settings = scene.get("set")
    if isinstance(settings, dict) and isinstance(step["show"], str):
        own = settings_of(step["show"])
        known = {name for view in VIEWS for name in settings_of(view)}
        scene = scene | {"set": {n: e for n, e in settings.items() if n in own or n not in known}}
    return scene | step


def _parsed(text: str) -> dict[str, Any]:
    """Raise RecursionError now for what is so deep that anything else might later."""
    if _DEEP_KEY.search(text):
        raise RecursionError
    values = tomllib.loads(text)
    level: list[Any] = [values]
    for _depth in range(_DEEPEST):
        tables = (each.values() if isinstance(each, dict) else each for each in level)
        level = [each for table in tables for each in table if isinstance(each, dict | list)]
    if level:
        raise RecursionError
    return values


def _refusal(path: Path, fault: str) -> WordscopeError:
    message = _(
        "{path} is no lesson that can be played. Check: {fault}. The manual describes the format."
    )
    return WordscopeError(message.format(path=path, fault=fault))


def _in_this_language(table: Mapping[str, Any]) -> Step:
    chosen = {key: _chosen(each) for key, each in table.items()}
    return {key: _in_this_language(e) if isinstance(e, dict) else e for key, e in chosen.items()}


def _chosen(value: Any) -> Any:
    """Any value may be a table of languages, in which zh stands for both scripts."""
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
