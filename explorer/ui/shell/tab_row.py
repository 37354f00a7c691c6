"""A layout's one row of tabs. It is the main panel's title bar, so it also drags the panel."""

from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Signal
from PySide6.QtWidgets import QPushButton, QTabBar, QWidget

from explorer.model.base.language import _
from explorer.ui.shell.presets import TabPreset
from explorer.ui.widgets.basics import STRETCH, button, row


class TabRow(QWidget):
    chosen = Signal(str)  # the name of a view

    def __init__(self) -> None:
        super().__init__()
        self.bar = QTabBar(drawBase=False, expanding=False)
        self.bar.setObjectName("tabs")
        self.bar.setAccessibleName(_("Tabs"))
        self.switches: dict[str, QPushButton] = {}  # to the current tab's other views
        self._firsts: list[str] = []  # the view that each tab opens
        self._row = row(self.bar, STRETCH)
        self.setLayout(self._row)
        self.bar.currentChanged.connect(self._open)
        self.bar.tabBarClicked.connect(self._open)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def step(self, by: int) -> None:
        self._open((self.bar.currentIndex() + by) % self.bar.count())

    def show_tabs(
        self, tabs: Sequence[TabPreset], offered: Collection[str], current: str, title: str
    ) -> None:
        """Show the tabs that have a view on offer. A view outside them is called `title`."""
        views = [
            [view for view in tab.all_views if view in offered or view == current] for tab in tabs
        ]
        shown = [(tab, names) for tab, names in zip(tabs, views, strict=True) if names]
        if not any(current in names for _tab, names in shown):
            shown = [(TabPreset(title, (current,)), [current])]
        at = next(at for at, (_tab, names) in enumerate(shown) if current in names)
        self._firsts = [names[0] for _tab, names in shown]
        titles = [
            _(tab.title if names[0] in tab.views else tab.others[names[0]]) for tab, names in shown
        ]
        with QSignalBlocker(self.bar):
            if titles != list(map(self.bar.tabText, range(self.bar.count()))):
                while self.bar.count():
                    self.bar.removeTab(0)
                for text in titles:
                    self.bar.addTab(text)
            self.bar.setCurrentIndex(at)
        tab, names = shown[at]
        others = (view for view in names[1:] if view in tab.others)
        self._show_switches({view: _(tab.others[view]) for view in others}, current)

    def _show_switches(self, titles: dict[str, str], current: str) -> None:
        for view, title in titles.items():
            if view not in self.switches:
                self.switches[view] = button(title, partial(self._flip, view), "stage")
                self.switches[view].setCheckable(True)
            self._row.addWidget(self.switches[view])  # which moves it to the end, and so into order
        for view, switch in self.switches.items():
            switch.setVisible(view in titles)
            switch.setChecked(view == current)

    def _flip(self, view: str) -> None:
        is_on = self.switches[view].isChecked()
        self.chosen.emit(view if is_on else self._firsts[self.bar.currentIndex()])

    def _open(self, at: int) -> None:
        if at >= 0:
            self.chosen.emit(self._firsts[at])
