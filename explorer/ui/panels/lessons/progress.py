"""The user's progress in lessons. It is kept in the preferences, so no project passes it on."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from explorer.model.lessons.answers import StudentAnswer
from explorer.ui.state.preferences import Preferences


class LessonProgress:
    """The steps reached and answers given, by lesson file. Several windows may share them."""

    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences
        self.steps: dict[str, int] = {}  # the latest lesson comes last
        self.answers: dict[str, dict[int, StudentAnswer]] = {}
        self.finished: set[str] = set()
        self.read_again()

    def read_again(self) -> None:
        """Reload the progress, which other windows may have changed."""
        preferences = self._preferences
        preferences.sync()
        self.steps, self.answers = {}, {}
        self.finished = set(preferences.texts("lessons_finished"))
        with suppress(ValueError, TypeError, AttributeError):
            for name, (step, answers) in json.loads(preferences.text("lessons", "{}")).items():
                self.answers[name] = {
                    int(at): StudentAnswer(*map(str, given)) for at, given in answers.items()
                }
                self.steps[name] = max(int(step), 0)

    def reach(self, name: str, step: int) -> None:
        with self._changing():
            self.steps.pop(name, None)
            self.steps[name] = step

    def answer(self, name: str, step: int, answer: StudentAnswer) -> None:
        """Record an answer, unless the question already has one: only the first counts."""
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
