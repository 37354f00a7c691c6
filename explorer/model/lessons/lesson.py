"""A lesson: steps that say something, set the panels up, and may ask a question."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from explorer.model.catalogue import METHODS
from explorer.model.lessons.languages import localised
from explorer.model.lessons.questions import CHOICE, Question, without_markup
from explorer.model.lessons.views import VIEWS, settings_of
from explorer.model.networks.tasks.presets import PRESETS
from explorer.model.project.entries import Entry
from explorer.model.project.project import Project
from explorer.model.text.samples.bundled import ALL_SAMPLES

# What a step may do, in the order in which it is done, and what each key takes.
ACTIONS: dict[str, Any] = {
    "library": list,
    "corpus": str,
    "sample": tuple(ALL_SAMPLES),
    "demo": list,
    "pretrained": bool,
    "train": (*METHODS, *PRESETS),
    "view": dict,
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
SCENE_KEYS = (*ACTIONS, "settings")  # all that decides a step's picture

_ITEMS = ("library", "corpus", "sample", "demo", "pretrained")
_PLACE = ("step", "stage", "force")
# A key → those of earlier steps that no longer hold once it is given
_ENDS = {
    "library": (*_ITEMS, "train", "settings"),
    "corpus": ("sample", "train", "settings"),
    "sample": ("corpus", "train", "settings"),
    "demo": ("train", "settings", "pretrained"),
    "train": ("demo", "settings"),
    "show": ("view",),
    "read": _PLACE,
    "step": _PLACE,
    "layer": ("force",),
}
_OF_A_VIEW = ("set", "words", "pick")  # which each view keeps for itself
_LASTING = tuple(key for key in SCENE_KEYS if key not in _OF_A_VIEW)

Step = dict[str, Any]


@dataclass(frozen=True)
class Lesson:
    name: str  # of its file
    id: str  # which answers are kept and marked by
    title: str
    steps: list[Step]  # each with its "id", what to "say", any of ACTIONS, and perhaps an "ask"
    values: Mapping[str, Any]  # its whole file, in all its languages

    @classmethod
    def of(cls, name: str, values: Mapping[str, Any], code: str, converts: bool = True) -> "Lesson":
        """Return the lesson in one language. A step without an id has its number as one."""
        usual = localised(values.get("scene", {}), code, converts)
        own = (localised(step, code, converts) for step in values["step"])
        steps = [{"id": str(at)} | _with_scene(step, usual) for at, step in enumerate(own, 1)]
        title = str(localised(values["title"], code, converts))
        return cls(name, str(values.get("lesson_id", name)), title, steps, values)

    @cached_property
    def questions(self) -> dict[str, Question]:
        """Its questions, by the ids of their steps."""
        found = {}
        for at, step in enumerate(self.steps):
            if ask := step.get("ask"):
                choices = ask.get("choices", [])
                found[step["id"]] = Question(
                    id=step["id"],
                    number=at + 1,
                    text=without_markup(step["say"]),
                    kind=ask["answer"],
                    choices=choices,
                    key=choices[ask["key"] - 1] if ask["answer"] == CHOICE else "",
                    points=ask.get("points", 1),
                    as_written=self.values["step"][at],
                )
        return found

    def index_of(self, step_id: str) -> int | None:
        return next((at for at, step in enumerate(self.steps) if step["id"] == step_id), None)

    def entries(self, project: Project, at: int | None = None) -> list[Entry | None]:
        """Return what one step, or all, name of the Library, with None for each that it lacks."""
        steps = self.steps if at is None else [self.steps[at]]
        parts = (part for step in steps for part in (step, step.get("ask", {})))
        return [entry_named(project, name) for part in parts for name in part.get("library", ())]

    def scene(self, at: int, is_answered: bool = False) -> Step:
        """Return a step, merged with all that it inherits from the steps before it.

        It describes the whole scene, so nothing depends on what the user did in between.
        """
        parts = [part for step in self.steps[:at] for part in (step, step.get("ask", {}))]
        parts += [self.steps[at], *([self.steps[at]["ask"]] if is_answered else [])]
        scene: Step = {}
        views: dict[str, Step] = {}
        for part in parts:
            if not inherits(part):
                scene, views = {}, {}
            ended = {stale for key in part for stale in _ENDS.get(key, ())}
            changed = {key for key in part if part[key] != scene.get(key)}
            if changed.intersection(_ITEMS):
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
        is_narrowed = bool(self.steps[at].keys() & {"show", "point"}) and "view" not in scene
        has_a_focus = is_narrowed or "point" in parts[-1]
        facts = {"starts_training": "train" in parts[-1], "has_a_focus": has_a_focus}
        return scene | shown | own | facts


def inherits(step: Step) -> bool:
    """Return whether a step takes over what the earlier ones gave. A saved view is whole."""
    return bool(step.get("inherit", "view" not in step))


def entry_named(project: Project, name: str) -> Entry | None:
    """Return the entry that has this id, or else this name."""
    named = (entry for entry in project.entries if entry.name == name)
    return project.entry(name) or next(named, None)


def _with_scene(step: Step, scene: Step) -> Step:
    """Return the step merged with the scene, whose `set` goes to views with those settings."""
    if "show" not in step or not inherits(step):
        return step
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
