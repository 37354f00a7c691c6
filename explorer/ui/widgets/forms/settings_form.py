"""A form built from a settings class."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QLayout, QWidget

from explorer.model.base.language import _
from explorer.model.base.settings import Settings
from explorer.ui.widgets.basics import STRETCH, boxed, column, row
from explorer.ui.widgets.forms.fold import Fold
from explorer.ui.widgets.forms.setting_fields import Choice, Field, field_for

S = TypeVar("S", bound=Settings)


class SettingsForm(QWidget, Generic[S]):
    changed = Signal()
    failed = Signal(str)

    def __init__(self, kind: type[S], columns: int) -> None:
        super().__init__()
        self._kind = kind
        self.fields = {
            name: field_for(option, getattr(kind, name)) for name, option in kind.options().items()
        }
        for field in self.fields.values():
            field.changed.connect(self.changed)
            field.failed.connect(self.failed)
        usual = [field for field in self.fields.values() if not field.option.advanced]
        switches = [field for field in usual if field.option.kind is bool]
        lists = [field for field in usual if field.option.kind is tuple]
        tabular = [field for field in usual if field.option.from_corpus]
        wide = [field for field in usual if field.option.is_condition]
        plain = [field for field in usual if field not in switches + lists + tabular + wide]
        self._tabular = boxed(_grid(tabular, len(tabular) or 1))
        layout = column(_grid(plain, columns), self._tabular, *wide)
        self._tabular.hide()
        if switches:
            layout.addLayout(row(*switches, STRETCH))
        if lists:
            layout.addLayout(_grid(lists, len(lists)))
        if advanced := [field for field in self.fields.values() if field.option.advanced]:
            layout.addWidget(Fold(_("More settings"), _grid(advanced, min(columns, 3))))
        self.setLayout(layout)
        self.changed.connect(self._hide_the_idle)
        self.set_value(kind())

    def offer_columns(self, columns: Sequence[str]) -> None:
        """Offer these column names. Settings for tables show only if there are columns."""
        tabular = [field for field in self.fields.values() if field.option.from_corpus]
        self._tabular.setVisible(bool(tabular) and bool(columns or any(f.value() for f in tabular)))
        for field in tabular:
            if isinstance(field, Choice) and field.option.free_text:
                field.suggest(columns)

    def put_labels_beside(self) -> None:
        """Make a form of a few fields one line high."""
        for field in self.fields.values():
            if isinstance(layout := field.layout(), QBoxLayout):
                layout.setDirection(QBoxLayout.Direction.LeftToRight)

    def value(self) -> S:
        """Return the settings, or raise a `WordscopeError` that names the field at fault."""
        return self._kind(**{name: field.value() for name, field in self.fields.items()})

    def set_value(self, settings: S) -> None:
        with QSignalBlocker(self):
            for name, field in self.fields.items():
                field.set_value(getattr(settings, name))
        self.changed.emit()

    def _hide_the_idle(self) -> None:
        for field in self.fields.values():
            if needed := field.option.only_with:
                field.setVisible(self.fields[needed[0]].value() == needed[1])


def _grid(fields: Sequence[Field], columns: int) -> QLayout:
    grid = QGridLayout()
    grid.setSpacing(6)
    index = -1
    before: object = None
    for field in fields:
        # Two that are never in force together share a place.
        needed = field.option.only_with
        index += not (needed and before and needed != before)
        before = needed
        grid.addWidget(field, *divmod(index, columns), Qt.AlignmentFlag.AlignTop)
        grid.setColumnStretch(index % columns, 1)
    return grid
