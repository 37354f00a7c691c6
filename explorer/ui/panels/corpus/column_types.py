"""Each column's type, a menu to correct or remove it, and the question of an unclear date."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from itertools import islice

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from explorer.model.base.language import N_, _
from explorer.model.text.columns import Offer, column_title
from explorer.model.text.values.typed_column import TYPES, TypedColumn
from explorer.ui.widgets.basics import (
    STRETCH,
    boxed,
    button,
    column,
    label,
    menu_button,
    row,
    scrolled,
    tooltip,
)

_MOST_SHOWN = 100  # the option Column types reaches the rest
_LONGEST_NAME = 24  # characters


class ColumnTypes(QWidget):
    chosen = Signal(str, object)  # a column, and its type or None for automatic
    removed = Signal(str)  # an added column
    explained = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.buttons: dict[str, QPushButton] = {}
        self._asked = ""
        self.question = label(role="caution", wrap=True)
        self.question.setMargin(7)
        self.answers = [
            button(_(TYPES[kind]), partial(self._answer, kind)) for kind in ("date-dmy", "date-mdy")
        ]
        self._asking = boxed(row(self.question, *self.answers, grow=self.question))
        self._row = row(label(_("Columns"), "muted"), STRETCH)
        self._strip = scrolled(boxed(self._row))
        self._strip.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._strip.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self._strip.horizontalScrollBar().rangeChanged.connect(self._fit)
        self.setLayout(column(self._asking, self._strip))
        self.hide()

    def show_columns(
        self, offers: Mapping[str, Offer], stated: Mapping[str, str], added: Collection[str] = ()
    ) -> None:
        """Show a button for each column. `stated` holds the types that the user has chosen."""
        for old in self.buttons.values():
            old.hide()
            old.deleteLater()
        self.buttons = {name: self._added_button(name, offers.get(name)) for name in added}
        self.buttons |= {
            name: self._button(offer, stated.get(name))
            for name, offer in islice(offers.items(), _MOST_SHOWN)
            if name not in added
        }
        for at, type_button in enumerate(self.buttons.values(), 1):
            self._row.insertWidget(at, type_button)
        self._ask(
            next((offer.column for offer in offers.values() if offer.column.needs_an_answer), None)
        )
        self._fit()
        self.setVisible(bool(self.buttons))

    def _button(self, offer: Offer, stated: str | None) -> QPushButton:
        name = offer.column.name

        def fill(menu: QMenu) -> None:
            menu.addAction(offer.summary.replace("&", "&&")).setEnabled(False)
            menu.addSeparator()
            for kind, title in [(None, N_("Automatic")), *TYPES.items()]:
                action = menu.addAction(_(title), partial(self.chosen.emit, name, kind))
                action.setCheckable(True)
                action.setChecked(kind == stated)

        return _column_button(name, _(TYPES[offer.column.type]), offer.summary, fill)

    def _added_button(self, name: str, offer: Offer | None) -> QPushButton:
        summary = offer.summary if offer else _("No document has a value.")

        def fill(menu: QMenu) -> None:
            menu.addAction(summary.replace("&", "&&")).setEnabled(False)
            menu.addSeparator()
            menu.addAction(_("Details"), partial(self.explained.emit, name))
            menu.addAction(_("Remove This Column…"), partial(self.removed.emit, name))

        return _column_button(name, _("added"), summary, fill)

    def _ask(self, unclear: TypedColumn | None) -> None:
        self._asking.setVisible(unclear is not None)
        if unclear is None:
            return
        self._asked = unclear.name
        cell = unclear.doubtful
        text = _("In the column “{column}”, which date is {cell}?")
        self.question.setText(text.format(column=unclear.name, cell=cell))
        titles = (_("Day first: {date}"), _("Month first: {date}"))
        ways = sorted((unclear, unclear.swapped), key=lambda reading: not reading.day_first)
        for answer, title, way in zip(self.answers, titles, ways, strict=True):
            answer.setText(title.format(date=way.values[cell].date()))

    def _answer(self, kind: str) -> None:
        self.chosen.emit(self._asked, kind)

    def _fit(self) -> None:
        bar = self._strip.horizontalScrollBar()
        height = self.answers[0].sizeHint().height() + 2
        if bar.maximum():
            height += bar.sizeHint().height()
        self._strip.setFixedHeight(height)


def _column_button(
    name: str, kind: str, summary: str, fill: Callable[[QMenu], None]
) -> QPushButton:
    title = column_title(name)
    short = title if len(title) <= _LONGEST_NAME else title[: _LONGEST_NAME - 1] + "…"
    text = _("{column}: {type}").format(column=short, type=kind)
    result = menu_button(text.replace("&", "&&"), fill)
    result.setToolTip(tooltip(f"{title}\n{summary}"))
    return result
