"""The buttons and the number that turn the pages of a long text or list."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from explorer.model.base.language import _
from explorer.ui.widgets.basics import button, label, number_box, row


class Pager(QWidget):
    def __init__(self, turned: Callable[[], object] = lambda: None) -> None:
        super().__init__()
        self.number = number_box(_("Page"), 1, 1, turned)
        self.total = label(role="muted")
        self.back = button("‹", partial(self.number.stepBy, -1), "stage")
        self.forward = button("›", partial(self.number.stepBy, 1), "stage")
        self.back.setAccessibleName(_("Previous page"))
        self.forward.setAccessibleName(_("Next page"))
        for control in (self.back, self.forward):  # or the other would move from under the pointer
            policy = control.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            control.setSizePolicy(policy)
        self.setLayout(row(self.back, self.number, self.total, self.forward))

    @property
    def page(self) -> int:
        """The page in view, from 0."""
        return self.number.value() - 1

    def show_page(self, page: int, count: int | None = None) -> None:
        """Show this page, from 0, of `count`, without calling `turned`."""
        with QSignalBlocker(self.number):
            self.number.setMaximum(max(count or self.number.maximum(), 1))
            self.number.setValue(page + 1)
        self.total.setText(f"/ {self.number.maximum():,}")
        self.back.setVisible(self.page > 0)
        self.forward.setVisible(self.number.value() < self.number.maximum())
