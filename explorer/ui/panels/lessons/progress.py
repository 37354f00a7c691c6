"""How far this user has got. It is kept with their preferences, so no project passes it on."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from explorer.model.lessons.answers import StudentAnswer
from explorer.ui.state.preferences import Preferences


class LessonProgress:
    """By the names of the lessons' files. Several windows may share it."""

    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences
        self.steps: dict[str, int] = {}  # the latest lesson comes last
        self.answers: dict[str, dict[int, StudentAnswer]] = {}
        self.finished: set[str] = set()
        self.read_again()

    def read_again(self) -> None:
        """Take in what other windows have kept."""
        preferences = self._preferences
        preferences.sync()
        self.steps, self.answers = {}, {}
        self.finished = set(preferences.texts("lessons_finished"))
        with suppress(ValueError, TypeError, AttributeError):
            for name, (step, answers) in json.loads(preferences.text("lessons", "{}")).items():
                self.answers[name] = {
                    int(at): StudentAnswer(*map(str, e)) for at, e in answers.items()
                }
                self.steps[name] = max(int(step), 0)

    def reach(self, name: str, step: int) -> None:
        with self._changing():
            self.steps.pop(name, None)
            self.steps[name] = step

    def answer(self, name: str, step: int, answer: StudentAnswer) -> None:
        """Keep the answer, unless the question has had one: the first is the one that counts."""
        with self._changing():
            self.steps.setdefault(name, step)
            self.answers.setdefault(name, {}).setdefault(step, answer)

    def finish(self, name: str) -> None:
        with self._changing():
            self.finished.add(name)

    def forget(self, name: str) -> None:
        with self._changing():
            self.steps.pop(name, None)
            self.answers.pop(name, None)
            self.finished.discard(name)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        self.read_again()
        yield
        kept = {name: (step, self.answers.get(name, {})) for name, step in self.steps.items()}
        self._preferences.setValue("lessons", json.dumps(kept))
        self._preferences.setValue("lessons_finished", sorted(self.finished))
        self._preferences.sync()
