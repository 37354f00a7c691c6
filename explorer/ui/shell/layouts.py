"""The preset arrangements of panels. Each remembers how the user left it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QLayout, QMainWindow, QTabBar, QTabWidget

from explorer.model.base.language import N_
from explorer.model.project.entries import CORPUS, EMBEDDING, NETWORK
from explorer.ui.panel import Panel
from explorer.ui.state.preferences import Preferences

# Raise it when panels are added or renamed, so that arrangements without them are not restored.
_STATE_VERSION = 5
_EVERYWHERE = "lessons"  # it stays along the bottom, open or shut, in every layout
_ON_DEMAND_SHARE = 26  # of the width, for a panel that is not part of the layout
_SMALLEST = (800, 480)
_LEFT = Qt.DockWidgetArea.LeftDockWidgetArea
_ACROSS = Qt.Orientation.Horizontal


@dataclass(frozen=True)
class LayoutPreset:
    title: str
    content: str  # the kind of item that it is about
    columns: Mapping[tuple[str, ...], int]  # panels that are tabs of each other → their width

    @property
    def panels(self) -> list[str]:
        return [name for tabs in self.columns for name in tabs]


PRESETS = {
    "text": LayoutPreset(
        N_("Text"), CORPUS, {("library",): 19, ("corpus", "concordance"): 54, ("vocabulary",): 27}
    ),
    "counts": LayoutPreset(N_("Counts"), CORPUS, {("library", "concordance"): 27, ("counts",): 73}),
    "embeddings": LayoutPreset(
        N_("Word vectors"),
        EMBEDDING,
        {("library", "training"): 20, ("map", "study", "inside"): 58, ("query", "concordance"): 22},
    ),
    "sequences": LayoutPreset(
        N_("Networks"),
        NETWORK,
        {("library", "network_training"): 20, ("inspector", "experiments"): 58, ("step",): 22},
    ),
}


class Layouts(QObject):
    switched = Signal(str)

    def __init__(
        self, window: QMainWindow, panels: Mapping[str, Panel], preferences: Preferences
    ) -> None:
        super().__init__(window)
        self._window = window
        self._panels = panels
        self._preferences = preferences
        self.current = ""
        self._put_away: frozenset[str] = frozenset()
        options = QMainWindow.DockOption
        window.setDockOptions(
            options.AllowNestedDocks | options.AllowTabbedDocks | options.GroupedDragging
        )
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        # While panels change places, those of two layouts would together widen the window.
        if layout := window.layout():
            layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        window.setMinimumSize(*_SMALLEST)
        for panel in panels.values():
            panel.visibilityChanged.connect(self._show_titles, Qt.ConnectionType.QueuedConnection)
            panel.toggleViewAction().triggered.connect(partial(self._make_room, panel))

    @property
    def in_front(self) -> list[str]:
        return [name for name, panel in self._panels.items() if panel.is_in_view]

    def main_first(self, panels: Iterable[str]) -> list[str]:
        """Return the panels sorted by their width in the preset layout, widest first."""
        shares = {
            name: share for tabs, share in PRESETS[self.current].columns.items() for name in tabs
        }
        return sorted(panels, key=lambda name: -shares.get(name, _ON_DEMAND_SHARE))

    def switch(self, name: str) -> None:
        if name != self.current:
            self.remember()
            self.current = name
            self._lay_out()
        self.switched.emit(name)

    def reveal(self, panel: str) -> None:
        """Bring a panel into view, in the layout that it belongs to."""
        if self._panels[panel].isHidden():
            homes = [name for name, preset in PRESETS.items() if panel in preset.panels]
            self.switch(self.current if self.current in homes or not homes else homes[0])
        self.add(panel)

    def add(self, name: str) -> None:
        """Bring a panel into view beside those that are there."""
        panel = self._panels[name]
        is_extra = panel.isHidden() and name not in (_EVERYWHERE, *PRESETS[self.current].panels)
        library = self._panels["library"]
        widths = [library.width(), _ON_DEMAND_SHARE * self._window.width() // 100]
        panel.show()
        panel.raise_()
        self._settle()
        if is_extra and not panel.isFloating():
            self._window.resizeDocks([library, panel], widths, _ACROSS)
            self._make_room(panel)

    def put_away(self, panels: frozenset[str]) -> None:
        """Hide these panels in every layout. No arrangement is saved while any are hidden."""
        in_front = [name for name in self.in_front if name not in panels]
        self.remember()
        self._put_away = panels
        self._lay_out()
        for name in in_front:
            self.add(name)

    def reset(self) -> None:
        self._preferences.remove("layouts")
        self._lay_out()

    def remember(self) -> None:
        if self.current and not self._put_away:
            state = self._window.saveState(_STATE_VERSION)
            self._preferences.setValue(f"layouts/{self.current}", state)
            self._preferences.setValue("layout", self.current)

    def _make_room(self, panel: Panel, is_open: bool = True) -> None:
        """Make a panel a tab of the widest one, where side by side they would overlap."""
        window = self._window
        if not is_open or panel.isFloating() or panel.objectName() == _EVERYWHERE:
            return
        self._settle()
        in_front = (self._panels[name] for name in self.in_front if name != _EVERYWHERE)
        others = [other for other in in_front if other is not panel and not other.isFloating()]
        if others and window.minimumSizeHint().width() > window.width():
            window.tabifyDockWidget(max(others, key=Panel.width), panel)
            panel.raise_()
            self._settle()

    def _lay_out(self) -> None:
        window = self._window
        state = self._preferences.blob(f"layouts/{self.current}")
        strip = self._panels[_EVERYWHERE]
        is_open = strip.isVisible() if window.isVisible() else None
        # Qt would leave the old tab bars showing. It restores those that it uses.
        for bar in self._tab_bars():
            bar.hide()
            bar.move(0, -2 * bar.height())
        if self._put_away or not window.restoreState(state, _STATE_VERSION):
            self._arrange(PRESETS[self.current])
        if is_open is not None:
            strip.setVisible(is_open)
        self._settle()

    def _arrange(self, preset: LayoutPreset) -> None:
        window = self._window
        for panel in self._panels.values():
            panel.setFloating(False)
            window.removeDockWidget(panel)
        columns = [[self._panels[name] for name in tabs] for tabs in preset.columns]
        for first, *_others in columns:
            window.addDockWidget(_LEFT, first, _ACROSS)
        for name, panel in self._panels.items():
            if name not in preset.panels:  # it needs a place, for when it is asked for
                area = Qt.DockWidgetArea.BottomDockWidgetArea if name == _EVERYWHERE else _LEFT
                window.addDockWidget(area, panel, _ACROSS)
                panel.hide()
        for first, *others in columns:
            for panel in others:
                window.tabifyDockWidget(first, panel)
            for panel in (first, *others):
                panel.setVisible(panel.objectName() not in self._put_away)
            first.raise_()
        self._settle()
        shares = dict(zip((tabs[0] for tabs in columns), preset.columns.values(), strict=True))
        shown = [panel for panel in shares if not panel.isHidden()]
        unit = window.width() / sum(shares[panel] for panel in shown)
        window.resizeDocks(shown, [round(unit * shares[panel]) for panel in shown], _ACROSS)

    def _settle(self) -> None:
        """Make Qt place the panels now, since only then do they know if they are in front."""
        self._show_titles()
        if layout := self._window.layout():
            layout.activate()
        for bar in self._tab_bars():
            if bar.y() >= 0 and bar.count() > 1:
                bar.show()  # Qt may place a new tab bar without showing it

    def _tab_bars(self) -> list[QTabBar]:
        only_own = Qt.FindChildOption.FindDirectChildrenOnly
        return self._window.findChildren(QTabBar, options=only_own)

    def _show_titles(self) -> None:
        for panel in self._panels.values():
            if panel.isHidden():  # changing its title bar would only slow the change of layout
                continue
            is_a_tab = any(
                not other.isHidden() for other in self._window.tabifiedDockWidgets(panel)
            )
            panel.show_title(not (is_a_tab or self._put_away))  # a presentation needs the room
