"""What the Lessons panel needs of the rest of the window."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from PySide6.QtGui import QImage

from explorer.model.base.errors import WordscopeError
from explorer.model.lessons.lesson import Step


class Stage(Protocol):
    def play(
        self,
        step: Mapping[str, Any],
        arrived: Callable[[WordscopeError | None], object] | None = None,
        waiting: Callable[[str], object] | None = None,
    ) -> None:
        """Set a scene, in place of any that is on its way.

        `waiting` hears the name of a training that it waits for, and `arrived` why it failed.
        """

    def answer(self, source: str) -> str:
        """Return what the model answers in this scene, or "" if it has no answer of that kind."""

    def answers_in_view(self) -> dict[str, str]:
        """Return the model's answers that the panels in front show, by their kinds."""

    def view_as_step(self) -> Step:
        """Return the keys of a step that shows what the window shows now."""

    def picture(self) -> QImage:
        """Return a picture of the panels in front, without the lesson and the Library."""
