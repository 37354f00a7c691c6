"""The conditions that divide a corpus into periods or groups."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.embedding.analysis.periods import MOST_PERIODS
from explorer.model.text.columns import divided
from explorer.ui.state.jobs import Lane
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import STRETCH, button, column, row
from explorer.ui.widgets.forms.condition_box import ConditionBox
from explorer.ui.widgets.forms.fold import Fold


class PeriodsForm(QWidget):
    changed = Signal()  # the conditions were entered, or suggested anew

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._dividing = Lane(self)
        self.problem: WordscopeError | None = None  # why no conditions could be suggested
        self.boxes = [
            ConditionBox(_("Period {number}").format(number=at + 1), "", workspace.offers)
            for at in range(MOST_PERIODS)
        ]
        grid = QGridLayout()
        for at, box in enumerate(self.boxes):
            grid.addWidget(box, *divmod(at, 3))
        self.fold = Fold(_("Edit the periods"), grid)
        self.is_typed = False
        self._asked = ("", 0)  # the column, and the number of periods
        self.again_button = button(_("Replace my conditions with equal periods"), self._replace)
        self.again_button.hide()
        self.setLayout(column(self.fold, row(self.again_button, STRETCH)))
        for box in self.boxes:
            box.textEdited.connect(self._on_typed)
            box.entered.connect(self._on_typed)
            box.entered.connect(self.changed)

    @property
    def conditions(self) -> list[str]:
        return [text for box in self.boxes if (text := box.text().strip())]

    def suggest(self, by: str, count: int) -> None:
        """Divide a column into `count` equal periods. If that fails, Train reports why.

        Conditions that were typed stay, and a button offers to replace them.
        """
        self._asked = by, count
        if self.is_typed and self.conditions:
            self.fill(count, self.conditions)
            self.fold.unfold()
            self.again_button.show()
            return
        self.fill(count, [])
        if (corpus := self._workspace.corpus) and by:
            work = partial(divided, corpus, by, count)
            self._dividing.ask(work, self._on_divided, partial(self._on_divided, []))

    def fill(self, count: int, conditions: Sequence[str]) -> None:
        self._dividing.forget()
        self.problem = None
        if list(conditions) != self.conditions or not conditions:
            self.is_typed = False
            self.again_button.hide()
        for at, box in enumerate(self.boxes):
            box.setText(conditions[at] if at < len(conditions) else "")
            box.home(False)
            box.setVisible(at < max(count, len(conditions)))

    def _on_divided(self, conditions: list[str], problem: WordscopeError | None = None) -> None:
        self.fill(self._asked[1], conditions)
        self.problem = problem
        self.changed.emit()

    def _on_typed(self) -> None:
        self._dividing.forget()
        self.is_typed = True

    def _replace(self) -> None:
        self.is_typed = False
        self.suggest(*self._asked)
