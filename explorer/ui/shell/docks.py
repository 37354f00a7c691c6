"""Where the panels stand, and how wide they are. All layouts share one arrangement."""

from collections.abc import Collection, Mapping

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QLayout, QMainWindow

from explorer.ui.panel import Panel
from explorer.ui.state.preferences import Preferences

LEFT = ("library", "training", "network_training", "what-if")
GUIDES = ("welcome", "lessons")
RIGHT = (*GUIDES, "vocabulary", "query", "step")  # above each other

# Raise it when panels are added or renamed, so that an arrangement without them is not restored.
_STATE_VERSION = 8
# Of the window's width
_SHARES = {**dict.fromkeys((*LEFT, *RIGHT), 0.225), "vocabulary": 0.27, "document-map": 0.48}
_OTHER_SHARE = 0.36
_TALLEST_GUIDE = 0.62  # of its column, above another panel
_SMALLEST = (800, 480)
_AREA = Qt.DockWidgetArea.LeftDockWidgetArea
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class Docks(QObject):
    """The side panels keep their widths, and the main one takes all that is left."""

    def __init__(
        self, window: QMainWindow, panels: Mapping[str, Panel], preferences: Preferences
    ) -> None:
        super().__init__(window)
        self._window = window
        self._panels = panels
        self._preferences = preferences
        self._main = ""
        self._shares = dict(_SHARES)
        window.setDockOptions(QMainWindow.DockOption.AllowNestedDocks)
        # While panels change places, those of two layouts would together widen the window.
        if layout := window.layout():
            layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        window.setMinimumSize(*_SMALLEST)
        self.arrange()
        window.restoreState(preferences.blob("docks"), _STATE_VERSION)
        for name, share in (entry.split("=") for entry in preferences.texts("widths")):
            self._shares[name] = float(share)
        window.installEventFilter(self)

    def arrange(self) -> None:
        """Put every panel in its usual place, hidden."""
        window = self._window
        self._shares = dict(_SHARES)
        middle = [name for name in self._panels if name not in (*LEFT, *RIGHT)]
        for panel in self._panels.values():
            panel.setFloating(False)
            window.removeDockWidget(panel)
        for name in (*LEFT, *middle, RIGHT[0]):
            window.addDockWidget(_AREA, self._panels[name], _ACROSS)
        for name in reversed(RIGHT[1:]):
            window.splitDockWidget(self._panels[RIGHT[0]], self._panels[name], _DOWN)
        for panel in self._panels.values():
            panel.hide()

    def remember(self) -> None:
        self._preferences.setValue("docks", self._window.saveState(_STATE_VERSION))
        widths = [f"{name}={share:.3f}" for name, share in self._shares.items()]
        self._preferences.setValue("widths", widths)

    def show_only(self, main: str, beside: Collection[str]) -> None:
        """Show these panels and hide the rest, except any that the person has torn off."""
        self._main = main
        wanted = {main, *beside}
        for name, panel in self._panels.items():
            if name not in wanted and not panel.isFloating():
                panel.hide()
        for name in wanted:
            self._panels[name].show()
        self.fit()

    def fit(self) -> None:
        window = self._window
        shown = self._docked()
        widths = {
            name: round(self._shares.get(name, _OTHER_SHARE) * window.width())
            for name in shown
            if name != self._main
        }
        right = [name for name in RIGHT if name in widths]
        for name in right[1:]:  # they share a column, which is as wide as any of them wants
            widths[right[0]] = max(widths[right[0]], widths.pop(name))
        for name, width in widths.items():
            widths[name] = max(width, shown[name].minimumSizeHint().width())
        if self._main in shown:
            widths[self._main] = max(window.width() - sum(widths.values()), 1)
        if widths:
            window.resizeDocks([shown[name] for name in widths], list(widths.values()), _ACROSS)
        self._activate()
        if len(right) > 1:
            guide, *others = (shown[name] for name in right)
            total = sum(shown[name].height() for name in right)
            room = total - sum(other.minimumSizeHint().height() for other in others)
            tallest = room if guide.must_be_whole else round(_TALLEST_GUIDE * total)
            height = min(guide.wanted_height(), tallest)
            window.resizeDocks([guide, others[-1]], [height, total - height], _DOWN)
            self._activate()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.fit()
        elif event.type() == QEvent.Type.MouseButtonRelease:  # a separator has been dragged
            for name, panel in self._docked().items():
                if name != self._main:
                    self._shares[name] = panel.width() / self._window.width()
        return False

    def _docked(self) -> dict[str, Panel]:
        panels = self._panels.items()
        return {
            name: panel for name, panel in panels if not (panel.isHidden() or panel.isFloating())
        }

    def _activate(self) -> None:
        if layout := self._window.layout():
            layout.activate()
