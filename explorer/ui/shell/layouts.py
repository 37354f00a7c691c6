"""The preset arrangements of panels. Each remembers how the user left it."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QDockWidget, QMainWindow

from explorer.model.base.language import N_
from explorer.model.project.entries import CORPUS, EMBEDDING, EXPERIMENT, NETWORK
from explorer.ui.state.preferences import Preferences

# Raise it when panels are added or renamed, so that arrangements without them are not restored.
_STATE_VERSION = 3
_EVERYWHERE = "lessons"  # it stays along the bottom, open or shut, in every layout


@dataclass(frozen=True)
class Preset:
    title: str
    content: str  # the kind of item that it is about
    columns: tuple[tuple[int, Mapping[str, int]], ...]  # share of the width; panel → of the height


_LIBRARY = {"library": 1}
_TRAINING = {"library": 25, "training": 75}
PRESETS = {
    "text": Preset(
        N_("Text"), CORPUS, ((17, _LIBRARY), (53, {"corpus": 1}), (30, {"vocabulary": 1}))
    ),
    "counts": Preset(
        N_("Counts"), CORPUS, ((15, _LIBRARY), (58, {"counts": 1}), (27, {"concordance": 1}))
    ),
    "embeddings": Preset(
        N_("Embeddings"), EMBEDDING, ((27, _TRAINING), (50, {"map": 1}), (23, {"query": 1}))
    ),
    "inside": Preset(N_("Inside"), EMBEDDING, ((27, _TRAINING), (73, {"inside": 1}))),
    "study": Preset(
        N_("Study"), EMBEDDING, ((16, _LIBRARY), (61, {"study": 1}), (23, {"concordance": 1}))
    ),
    "sequences": Preset(
        N_("Sequences"),
        NETWORK,
        ((24, {"library": 22, "network_training": 78}), (53, {"inspector": 1}), (23, {"step": 1})),
    ),
    "experiments": Preset(
        N_("Experiments"), EXPERIMENT, ((17, _LIBRARY), (83, {"experiments": 1}))
    ),
}


class Layouts(QObject):
    switched = Signal(str)

    def __init__(
        self, window: QMainWindow, panels: Mapping[str, QDockWidget], preferences: Preferences
    ) -> None:
        super().__init__(window)
        self._window = window
        self._panels = panels
        self._preferences = preferences
        self.current: str | None = None

    def switch(self, name: str) -> None:
        if name != self.current:
            self.remember()
            self.current = name
            state = self._preferences.blob(f"layouts/{name}")
            strip = self._panels[_EVERYWHERE]
            is_open = strip.isVisible() if self._window.isVisible() else None
            if not self._window.restoreState(state, _STATE_VERSION):
                self._arrange(PRESETS[name])
            if is_open is not None:
                if is_open:
                    self.add(_EVERYWHERE)
                else:
                    strip.hide()
        self.switched.emit(name)

    def reveal(self, panel: str) -> None:
        """Bring a panel into view, in the layout that it belongs to."""
        if not self._panels[panel].isVisible():
            homes = [name for name, preset in PRESETS.items() if panel in _names(preset)]
            self.switch(self.current if self.current in homes and self.current else homes[0])
        self.add(panel)

    def add(self, panel: str) -> None:
        """Bring a panel into view beside those that are there."""
        self._panels[panel].show()
        self._panels[panel].raise_()

    def reset(self) -> None:
        self._preferences.remove("layouts")
        if self.current:
            self._arrange(PRESETS[self.current])

    def remember(self) -> None:
        if self.current:
            state = self._window.saveState(_STATE_VERSION)
            self._preferences.setValue(f"layouts/{self.current}", state)
            self._preferences.setValue("layout", self.current)

    def _arrange(self, preset: Preset) -> None:
        window = self._window
        panels = self._panels
        left = Qt.DockWidgetArea.LeftDockWidgetArea
        bottom = Qt.DockWidgetArea.BottomDockWidgetArea
        across = Qt.Orientation.Horizontal
        down = Qt.Orientation.Vertical
        for panel in panels.values():
            panel.setFloating(False)
            window.removeDockWidget(panel)
        stacks = [[panels[name] for name in heights] for _width, heights in preset.columns]
        for stack in stacks:
            window.addDockWidget(left, stack[0], across)
        for stack in stacks:
            for upper, lower in pairwise(stack):
                window.splitDockWidget(upper, lower, down)
        for name, panel in panels.items():
            if name in _names(preset):
                panel.show()
            else:  # it needs a place, for when it is asked for from the menu
                window.addDockWidget(bottom if name == _EVERYWHERE else left, panel, across)
                panel.hide()
        widths = [width * window.width() // 100 for width, _heights in preset.columns]
        window.resizeDocks([stack[0] for stack in stacks], widths, across)
        for stack, (_width, heights) in zip(stacks, preset.columns, strict=True):
            if len(stack) > 1:
                window.resizeDocks(
                    stack, [each * window.height() // 100 for each in heights.values()], down
                )


def _names(preset: Preset) -> list[str]:
    return [name for _width, heights in preset.columns for name in heights]
