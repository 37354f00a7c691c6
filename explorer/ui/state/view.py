"""A panel or a tab: it redraws only while in view, and can be set back to an earlier question."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QSpinBox, QTabWidget, QWidget

from explorer.model.project.entries import EMBEDDING
from explorer.model.text.typed_words import words_in
from explorer.ui.state.jobs import Lane
from explorer.ui.state.waiting import Waiter, is_idle
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.forms.controls import Control, set_value, value_of
from explorer.ui.widgets.forms.word_box import WordBox
from explorer.ui.widgets.notice import Notice


class View(QWidget if TYPE_CHECKING else object):  # type: ignore[misc]
    _is_stale = True

    def _join(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.selection = workspace.selection
        self.notice = Notice()
        self.lane = Lane(self)
        self._kept: dict[str, Control] = {}
        self._awaited: dict[str, Any] = {}  # for controls whose options a worker has yet to find
        self._waiter = Waiter(self, self._has_its_options, self._set_the_awaited)

    @property
    def is_in_view(self) -> bool:
        return self.isVisible()

    @property
    def is_returning(self) -> bool:
        return self._waiter.is_waiting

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
        if self._awaited:
            self._waiter.start()

    def keep(self, **controls: Control) -> None:
        """These make up its question. Projects store the names, so they must not change.

        A control comes after any that decides its options.
        """
        self._kept |= controls
        for name, control in controls.items():
            if isinstance(control, QComboBox):
                control.activated.connect(lambda _at, name=name: self._awaited.pop(name, None))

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
        return {name: value_of(control) for name, control in self._kept.items()} | self._awaited

    def set_state(self, question: Mapping[str, Any]) -> None:
        self._awaited = {}
        for name, control in self._kept.items():
            if name in question:
                set_value(control, question[name])
                may_change = self.is_in_view or value_of(control) != question[name]
                if may_change and isinstance(control, QComboBox | QSpinBox | QTabWidget):
                    self._awaited[name] = question[name]
        self.invalidate()
        self.catch_up()

    def reset(self, initial: Mapping[str, Any], keeping: Collection[str] = ()) -> None:
        """Return to this state. A list that was then empty goes to its first option."""
        for name, control in self._kept.items():
            if isinstance(control, QComboBox) and initial[name] is None and name not in keeping:
                control.setCurrentIndex(min(0, control.count() - 1))
        self.set_state({name: value for name, value in initial.items() if value is not None})

    def _has_its_options(self) -> bool:
        """Return whether its panel has done all the work that could change what is on offer."""
        panel = self
        while (parent := panel.parentWidget()) and not parent.isWindow():
            panel = parent
        is_still = is_idle(panel, ignoring=panel.findChildren(Waiter))
        return not (self._awaited and self.is_in_view) or (is_still and self.workspace.is_settled)

    def _set_the_awaited(self) -> None:
        """Set one control, and the next after the work that this one causes."""
        if self._awaited and self.is_in_view:
            name = next(iter(self._awaited))
            set_value(self._kept[name], self._awaited.pop(name))
            self.catch_up()
