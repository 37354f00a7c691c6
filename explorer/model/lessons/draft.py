"""A lesson that is being edited. Each change gives a new draft, and touches nothing else."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import tomli_w

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import LANGUAGES, _, language
from explorer.model.lessons.files import read_lesson
from explorer.model.lessons.languages import by_language, is_by_language, localised, reworded
from explorer.model.lessons.lesson import SCENE_KEYS, Lesson, Step
from explorer.model.lessons.questions import CHOICE, OPEN

MOST_STEPS = 200

_PICTURE = (*SCENE_KEYS, "inherit", "point")


@dataclass(frozen=True)
class Wording:
    """All of a step that a teacher types, in the interface's language."""

    say: str = ""
    answer: str = ""  # the question's `answer`, or "" if the step asks nothing
    choices: Sequence[str] = ()  # each in its old row, so that one left empty is removed
    key: int | None = None  # the row of the right choice, from 0
    explanation: str = ""
    points: float = 1
    hides_view: bool | None = False  # until it is answered; None if the step is no saved view
    has_other_languages: bool = False


@dataclass(frozen=True)
class Draft:
    name: str  # of its file
    values: Mapping[str, Any]

    @classmethod
    def new(cls) -> "Draft":
        key = _new_id()
        return cls(f"lesson-{key}.toml", {"title": _("My lesson"), "lesson_id": key, "step": []})

    @classmethod
    def of(cls, lesson: Lesson) -> "Draft":
        """Return the lesson with its ids written out, so that answers follow steps that move."""
        pairs = zip(lesson.steps, lesson.values["step"], strict=True)
        steps = [{"id": step["id"], **written} for step, written in pairs]
        _require_few(steps)
        return cls(lesson.name, {**lesson.values, "lesson_id": lesson.id, "step": steps})

    @classmethod
    def copy_of(cls, lesson: Lesson) -> "Draft":
        """Return another lesson with the same steps, which has answers of its own."""
        new = cls.new()
        old = lesson.values["title"]
        title = {code: f"{old[code]} (2)" for code in old} if is_by_language(old) else f"{old} (2)"
        own = {"title": title, "lesson_id": new.values["lesson_id"]}
        return cls(new.name, {**cls.of(lesson).values, **own})

    @property
    def steps(self) -> list[Step]:
        return list(self.values["step"])

    @cached_property
    def text(self) -> str:
        return tomli_w.dumps(self.values)

    @cached_property
    def lesson(self) -> Lesson:
        """The lesson that its text is read as. A fault raises `WordscopeError`."""
        if not self.steps:
            return Lesson.of(self.name, self.values, language())
        return read_lesson(Path(self.name), self.text)

    def wording(self, at: int) -> Wording:
        step = self.lesson.steps[at]
        ask = step.get("ask", {})
        return Wording(
            say=step["say"],
            answer=ask.get("answer", ""),
            choices=ask.get("choices", ()),
            key=ask["key"] - 1 if "key" in ask else None,
            explanation=ask.get("say", ""),
            points=ask.get("points", 1),
            hides_view=_hides_view(step),
            has_other_languages=is_by_language(self.steps[at]["say"]),
        )

    def with_title(self, title: str) -> "Draft":
        return replace(self, values={**self.values, "title": reworded(self.values["title"], title)})

    def with_new_step(self, at: int, view: Step, wording: Wording) -> "Draft":
        steps = self.steps
        steps.insert(at, _worded({"id": _new_id(), "say": "", **view}, wording))
        _require_few(steps)
        return self._with_steps(steps)

    def with_wording(self, at: int, wording: Wording) -> "Draft":
        steps = self.steps
        steps[at] = _worded(steps[at], wording)
        return self._with_steps(steps, changed=at)

    def with_view(self, at: int, view: Step) -> "Draft":
        """Return the draft with this view as all that a step shows, before and after its answer."""
        steps = self.steps
        step = _without(steps[at], _PICTURE)
        if "ask" in step:
            step["ask"] = _without(_in_one_table(step["ask"]), _PICTURE)
        (step["ask"] if _hides_view(steps[at]) else step).update(view)
        steps[at] = step
        return self._with_steps(steps, changed=at)

    def without_step(self, at: int) -> "Draft":
        steps = self.steps
        del steps[at]
        return self._with_steps(steps)

    def with_step_moved(self, at: int, to: int) -> "Draft":
        steps = self.steps
        steps.insert(to, steps.pop(at))
        return self._with_steps(steps)

    def _with_steps(self, steps: list[Step], changed: int | None = None) -> "Draft":
        """Return the draft with these steps, of which all but the changed one look as before.

        A step that would now inherit something else gets its whole scene written out.
        """
        before = self._versions
        draft = replace(self, values={**self.values, "step": steps})
        for at, step in enumerate(list(steps)):
            old = before["en"].index_of(step["id"])
            only_talks = not step.keys() & {*SCENE_KEYS, "ask"} or _hides_view(step)
            if old is None or at == changed or only_talks:
                continue
            scenes = _scenes(before, old)
            if scenes != _scenes(draft._versions, at):
                steps = [*steps[:at], _written_out(step, scenes), *steps[at + 1 :]]
                draft = replace(self, values={**self.values, "step": steps})
        return draft

    @cached_property
    def _versions(self) -> dict[str, Lesson]:
        return {code: Lesson.of(self.name, self.values, code, converts=False) for code in LANGUAGES}


def _new_id() -> str:
    return uuid.uuid4().hex[:10]


def _require_few(steps: Sequence[Step]) -> None:
    if len(steps) > MOST_STEPS:
        message = _("A lesson of over {count} steps cannot be edited here. Split it in two.")
        raise WordscopeError(message.format(count=MOST_STEPS))


def _scenes(versions: Mapping[str, Lesson], at: int) -> dict[str, Step]:
    scenes = {code: lesson.scene(at) for code, lesson in versions.items()}
    kept = (*SCENE_KEYS, "point")
    return {code: {k: v for k, v in scene.items() if k in kept} for code, scene in scenes.items()}


def _written_out(step: Step, scenes: Mapping[str, Step]) -> Step:
    keys = dict.fromkeys(key for scene in scenes.values() for key in scene)
    whole = {
        key: by_language({code: scene[key] for code, scene in scenes.items() if key in scene})
        for key in keys
    }
    return _without(step, _PICTURE) | {"inherit": False} | whole


def _without(step: Step, keys: Sequence[str]) -> Step:
    return {key: value for key, value in step.items() if key not in keys}


def _hides_view(step: Step) -> bool | None:
    is_before, is_after = "view" in step, "view" in step.get("ask", {})
    return is_after if is_before != is_after else None


def _in_one_table(ask: Step) -> Step:
    """Return a question that has a table for each language as one, whose values are by language."""
    if not is_by_language(ask):
        return dict(ask)
    keys = dict.fromkeys(key for version in ask.values() for key in version)
    own = {key: {code: ask[code][key] for code in ask if key in ask[code]} for key in keys}
    return {
        key: value if len(value) > 1 else next(iter(value.values())) for key, value in own.items()
    }


def _worded(old: Step, wording: Wording) -> Step:
    if not wording.say.strip():
        raise WordscopeError(_("Type the words that the student is to read."))
    step = _without(old, ["ask"]) | {"say": reworded(old["say"], wording.say)}
    ask = _in_one_table(old.get("ask", {}))
    if _hides_view(old) is not None:
        is_hidden = wording.hides_view and wording.answer not in ("", OPEN)
        source, target = (step, ask) if is_hidden else (ask, step)
        target |= {key: source.pop(key) for key in _PICTURE if key in source and key != "inherit"}
        step.pop("inherit", None)
    if not wording.answer:
        return step
    asked: Step = {"answer": wording.answer, "points": wording.points}
    if wording.answer != OPEN:
        asked |= _choices(ask.get("choices", []), wording)
        if explanation := reworded(ask.get("say", ""), wording.explanation):
            asked["say"] = explanation
        asked |= {key: ask[key] for key in _PICTURE if key in ask}
    return step | {"ask": asked}


def _choices(old: Any, wording: Wording) -> Step:
    """Return the choices and the key. A row is added to, or removed from, every language."""
    typed = [" ".join(choice.split()) for choice in wording.choices]
    rows = [row for row, choice in enumerate(typed) if choice]
    choices = [typed[row] for row in rows]
    if not choices and wording.answer != CHOICE:
        return {}
    if len(set(choices)) < max(len(choices), 2):
        raise WordscopeError(_("Give at least two choices, no two of them alike."))
    if wording.answer == CHOICE and wording.key not in rows:
        raise WordscopeError(_("Mark the choice that is right."))
    if is_by_language(old) and localised(old, language()) != choices:
        old = {
            code: [others[row] if row < len(others) else typed[row] for row in rows]
            for code, others in old.items()
        }
    key = {"key": rows.index(wording.key or 0) + 1} if wording.answer == CHOICE else {}
    return {"choices": reworded(old, choices)} | key
