"""How far this user has got. It is kept with their preferences, so no project passes it on."""

import json
from contextlib import suppress

from explorer.model.lessons.answers import Answer
from explorer.ui.state.preferences import Preferences


class Progress:
    """By the names of the lessons' files."""

    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences
        self.steps: dict[str, int] = {}  # the latest lesson comes last
        self.answers: dict[str, dict[int, Answer]] = {}
        self.finished = set(preferences.texts("lessons_finished"))
        with suppress(ValueError, TypeError, AttributeError):
            for name, (step, answers) in json.loads(preferences.text("lessons", "{}")).items():
                self.answers[name] = {int(at): Answer(*map(str, e)) for at, e in answers.items()}
                self.steps[name] = max(int(step), 0)

    def reach(self, name: str, step: int) -> None:
        self.steps.pop(name, None)
        self.steps[name] = step
        self.answers.setdefault(name, {})
        self._keep()

    def answer(self, name: str, step: int, answer: Answer) -> None:
        self.answers[name][step] = answer
        self._keep()

    def finish(self, name: str) -> None:
        self.finished.add(name)
        self._keep()

    def forget(self, name: str) -> None:
        self.steps.pop(name, None)
        self.answers.pop(name, None)
        self.finished.discard(name)
        self._keep()

    def _keep(self) -> None:
        kept = {name: (step, self.answers[name]) for name, step in self.steps.items()}
        self._preferences.setValue("lessons", json.dumps(kept))
        self._preferences.setValue("lessons_finished", sorted(self.finished))
