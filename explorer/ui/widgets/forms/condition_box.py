"""The one editor for conditions: a line to type them in, and the values that exist to pick from."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QToolButton,
)

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.text.columns import Offer, column_title
from explorer.model.text.readers.conditions import Condition, parse_conditions, written
from explorer.ui.widgets.basics import STRETCH, boxed, button, choice, column, label, row, tooltip

Offers = Callable[[], Mapping[str, Offer]]

_BUTTON = 22


class ConditionBox(QLineEdit):
    entered = Signal()

    def __init__(self, name: str, hint: str, offers: Offers = dict) -> None:
        super().__init__(placeholderText=hint)
        self.offers = offers
        self.setAccessibleName(name)
        self.setToolTip(tooltip(_("Conditions such as: year < 1900; party = Whig | Federalist")))
        self.setTextMargins(0, 0, _BUTTON - 6, 0)
        self.pick_button = QToolButton(self)
        self.pick_button.setText("▾")
        self.pick_button.setProperty("role", "disclosure")
        self.pick_button.setCursor(Qt.CursorShape.ArrowCursor)
        self.pick_button.setAccessibleName(_("Choose from the values"))
        self.pick_button.setToolTip(_("Choose from the values"))
        self.pick_button.clicked.connect(self._pick)
        self.editingFinished.connect(self.entered)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.pick_button.setGeometry(self.width() - _BUTTON - 2, 1, _BUTTON, self.height() - 2)

    def _pick(self) -> None:
        if offers := self.offers():
            ValuePicker(self, offers).open()


class ValuePicker(QDialog):
    """A dialog for picking values. It changes only the conditions on the columns it edits."""

    def __init__(self, box: ConditionBox, offers: Mapping[str, Offer]) -> None:
        super().__init__(box)
        self._box = box
        self._offers = offers
        self._conditions: list[Condition] = []
        with suppress(WordscopeError):  # whoever uses the line reports it
            self._conditions = parse_conditions(box.text(), list(offers), "")
        titles = {name: column_title(name) for name in offers}
        self.column = choice(_("Column"), titles, self._show_column)
        self.values = QListWidget()
        self.values.setAccessibleName(_("Values"))
        self.low, self.high = self._ends = (QComboBox(editable=True), QComboBox(editable=True))
        for end, name in zip(self._ends, (_("From"), _("To")), strict=True):
            end.setAccessibleName(name)
            end.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            end.setMinimumWidth(110)
            end.activated.connect(self._take_range)
            end.editTextChanged.connect(self._take_range)
        ends = (label(_("From"), "muted"), self.low, label(_("To"), "muted"), self.high)
        self._range = boxed(column(row(*ends, STRETCH), STRETCH))
        self.result_text = label(role="muted", wrap=True)
        self.use_button = button(_("Use"), self.accept, "primary")
        clear = button(_("Clear"), self._clear)
        buttons = row(clear, STRETCH, self.use_button, button(_("Cancel"), self.reject))
        layout = column(self.column, self.values, self._range, self.result_text, buttons)
        layout.setContentsMargins(12, 12, 12, 12)
        self.setLayout(layout)
        self.setWindowTitle(box.accessibleName())
        self.resize(380, 360)
        self.use_button.setDefault(True)
        self.values.itemChanged.connect(self._take_values)
        self.accepted.connect(self._use)
        self.finished.connect(self.deleteLater)
        self._is_filling = False
        first = self._conditions[0].column if self._conditions else None
        self.column.setCurrentIndex(max(self.column.findData(first), 0))
        self._show_column()

    def _show_column(self) -> None:
        name = self.column.currentData()
        offer = self._offers[name]
        own = [condition for condition in self._conditions if condition.column == name]
        chosen = offer.meeting(own)
        is_ordered = offer.column.is_ordered
        self._is_filling = True
        self.values.clear()
        self.values.setVisible(not is_ordered)
        self._range.setVisible(is_ordered)
        if is_ordered:
            for end, at in zip(self._ends, (0, -1), strict=True):
                end.clear()
                end.addItems(offer.values)
                end.setCurrentIndex(offer.values.index((chosen or offer.values)[at]))
        else:
            ticked = set(chosen if own else ())
            for value in offer.values:
                state = Qt.CheckState.Checked if value in ticked else Qt.CheckState.Unchecked
                QListWidgetItem(value, self.values).setCheckState(state)
        self._is_filling = False
        self.result_text.setText(written(self._conditions))

    def _take_values(self) -> None:
        items = map(self.values.item, range(self.values.count()))
        ticked = tuple(item.text() for item in items if item.checkState() == Qt.CheckState.Checked)
        self._replace({"=": ticked} if ticked else {})

    def _take_range(self) -> None:
        ends = zip((">=", "<="), (end.currentText().strip() for end in self._ends), strict=True)
        self._replace({sign: (value,) for sign, value in ends if value})

    def _replace(self, wanted: Mapping[str, tuple[str, ...]]) -> None:
        if not self._is_filling:
            name = self.column.currentData()
            self._conditions = [kept for kept in self._conditions if kept.column != name]
            self._conditions += [Condition(name, *test) for test in wanted.items()]
            self.result_text.setText(written(self._conditions))

    def _clear(self) -> None:
        self._conditions = []
        self._show_column()

    def _use(self) -> None:
        self._box.setText(written(self._conditions))
        self._box.entered.emit()
