"""A panel or a tab. It redraws only while it is in view, and its state can be saved."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from explorer.model.project.entries import EMBEDDING
from explorer.model.text.typed_words import words_in
from explorer.ui.state.jobs import Lane
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.forms.controls import Control, set_value, value_of
from explorer.ui.widgets.forms.word_box import WordBox
from explorer.ui.widgets.notice import Notice

if TYPE_CHECKING:
    _Widget = QWidget
else:  # it is mixed into a dock or a plain widget, and a class may have only one Qt base
    _Widget = object


class View(_Widget):
    _is_stale = True

    def _join(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.selection = workspace.selection
        self.notice = Notice()
        self.lane = Lane(self)
        self._kept: dict[str, Control] = {}

    @property
    def is_in_view(self) -> bool:
        return self.isVisible()

    def invalidate(self) -> None:
        """Redraw now, or if it is hidden, when it is next shown."""
        self._is_stale = not self.is_in_view
        if not self._is_stale:
            self.refresh()

    def refresh(self) -> None:
        """Show the workspace as it is now."""

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.catch_up()

    def catch_up(self) -> None:
        if self._is_stale:
            self.invalidate()

    def keep(self, **controls: Control) -> None:
        """Save these controls of a form, or of a panel's tabs, with the project, by these names."""
        self._kept |= controls

    def forget_unknown(self, content: str, *boxes: QLineEdit) -> None:
        """Empty a box when a corpus or a model comes into view that lacks one of its words.

        A `WordBox` holds a list or a sum of words, and any other box holds a sentence.
        """
        lane = Lane(self)

        def check() -> None:
            workspace = self.workspace
            item: Any = workspace.model_in_view if content == EMBEDDING else workspace.item(content)
            typed = {box: box.text() for box in boxes if box.text()}

            def lacks_a_word(box: QLineEdit) -> bool:
                split = words_in if isinstance(box, WordBox) else item.lexicon.tokenizer.tokenize
                return None in map(item.lexicon.find, split(typed[box]))

            def empty(lacking: list[QLineEdit]) -> None:
                for box in lacking:
                    if box.text() == typed[box]:
                        box.clear()
                        box.returnPressed.emit()

            lane.forget()
            if item and typed:
                lane.ask(lambda: list(filter(lacks_a_word, typed)), empty, self.notice.say)

        self.workspace.changed[content].connect(check)

    def get_state(self) -> dict[str, Any]:
        return {name: value_of(control) for name, control in self._kept.items()}

    def set_state(self, state: Mapping[str, Any]) -> None:
        for name in self._kept.keys() & state.keys():
            set_value(self._kept[name], state[name])
        self.invalidate()
