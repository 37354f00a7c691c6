"""Which panels are shown: one main panel, and beside it only those that have something to say."""

from collections.abc import Collection, Mapping
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMainWindow

from explorer.ui.panel import Panel
from explorer.ui.shell.docks import GUIDES, LEFT, Docks
from explorer.ui.shell.presets import PRESETS, LayoutPreset
from explorer.ui.shell.tab_row import TabRow
from explorer.ui.state.preferences import Preferences
from explorer.ui.state.workspace import Workspace

_EVERYWHERE = ("library", *GUIDES)
_OFFSTAGE = ("library", "training", "network_training", "welcome")  # in a presentation
# Views that the side panel adds nothing to
_ALONE = (
    *("axis", "evaluate", "weighting", "fit", "frequency"),
    *("way-back", "network-update", "learning"),
)


class Layouts(QObject):
    switched = Signal(str)
    changed = Signal()  # other panels, or another view, may be in front

    def __init__(
        self,
        window: QMainWindow,
        panels: Mapping[str, Panel],
        workspace: Workspace,
        preferences: Preferences,
    ) -> None:
        super().__init__(window)
        self._panels = panels
        self._preferences = preferences
        self.docks = Docks(window, panels, preferences)
        self.tab_row = TabRow()
        self.current = next(iter(PRESETS))
        self._mains = {name: next(iter(preset.mains)) for name, preset in PRESETS.items()}
        self._opened = set(preferences.texts("opened")) & {"library", "lessons"}
        self._closed = set(preferences.texts("closed"))  # side panels that the person has shut
        self._spoken_of: Collection[str] | None = None  # the side panels of a lesson's step
        self._is_presenting = False
        self._shown: object = None
        for name, panel in panels.items():
            panel.closed.connect(partial(self.close, name))
            panel.topLevelChanged.connect(self._lay_out)
            panel.subject_shown.connect(self._update)
            if panel.pages:
                panel.pages.currentChanged.connect(self._update)
        self.tab_row.chosen.connect(self.show)
        workspace.library_changed.connect(self._update)
        workspace.model_changed.connect(self._update)

    @property
    def preset(self) -> LayoutPreset:
        return PRESETS[self.current]

    @property
    def main(self) -> Panel:
        return self._panels[self._mains[self.current]]

    @property
    def in_front(self) -> list[str]:
        return [name for name, panel in self._panels.items() if not panel.isHidden()]

    @property
    def is_focused(self) -> bool:
        """Whether the window shows only what a lesson's step speaks of."""
        return self._spoken_of is not None

    def switch(self, name: str) -> None:
        self._enter(name)
        self._spoken_of = None
        self._update()

    def show(self, view: str) -> None:
        """Bring a view forward, which is a panel or one of a panel's pages."""
        name = next(name for name, panel in self._panels.items() if view in (name, *panel.views))
        if pages := self._panels[name].pages:
            pages.open(view)
        self.reveal(name)

    def reveal(self, panel: str) -> None:
        """Bring a panel into view, in the layout that it belongs to."""
        is_torn_off = self._panels[panel].isFloating() and self._panels[panel].isVisible()
        if panel not in (*_EVERYWHERE, *self.preset.panels) and not is_torn_off:
            self._enter(next(name for name, preset in PRESETS.items() if panel in preset.panels))
        self.add(panel)

    def add(self, panel: str) -> None:
        """Bring a panel into view in this layout."""
        preset = self.preset
        if panel in preset.mains:
            self._mains[self.current] = panel
        elif panel in preset.mains.values():
            self._closed.discard(panel)
            self._opened.discard("concordance")
            if self._spoken_of is not None:
                self._spoken_of = {*self._spoken_of, panel}
        else:
            rivals = next((names for names in (LEFT, GUIDES) if panel in names), ())
            self._opened = self._opened.difference(rivals) | {panel}
        if panel in ("step", "what-if"):
            self._mains["sequences"] = "inspector"
        self._update()

    def close(self, panel: str) -> None:
        if panel in self._opened:
            self._opened.remove(panel)
        elif panel in self.preset.mains.values():
            self._closed.add(panel)
        if panel == "lessons":
            self._spoken_of = None
        self._panels[panel].hide()
        self._panels[panel].setFloating(False)
        self._lay_out()

    def toggle(self, panel: str) -> None:
        if self._panels[panel].isHidden():
            self.reveal(panel)
        else:
            self.close(panel)

    def tidy(self) -> None:
        """Close what was opened on demand, but for the Library and the lessons."""
        self._opened &= {"library", "lessons"}
        self._update()

    def focus(self, side_panels: Collection[str] | None) -> None:
        """Show just the main view, the lesson and these side panels. None shows the usual ones."""
        self._spoken_of = side_panels
        if side_panels is not None:
            self._opened &= {"lessons", *side_panels}
        self._update()

    def present(self, is_on: bool) -> None:
        self._is_presenting = is_on
        self._update()

    def reset(self) -> None:
        self._opened &= {"lessons"}
        self._closed.clear()
        self.docks.arrange()
        self._lay_out()

    def remember(self) -> None:
        self.docks.remember()
        self._preferences.setValue("layout", self.current)
        self._preferences.setValue("opened", sorted(self._opened))
        self._preferences.setValue("closed", sorted(self._closed))

    def _enter(self, name: str) -> None:
        if name != self.current:
            self._opened -= {"welcome", "concordance"}
            self.current = name
        self.switched.emit(name)

    def _beside(self) -> set[str]:
        preset, main = self.preset, self.main
        beside = self._opened & {*_EVERYWHERE, *preset.on_demand}
        side = preset.mains[main.objectName()]
        if self._spoken_of is None:
            is_wanted = side not in self._closed and main.view not in _ALONE
            is_wanted &= not main.is_about_the_text
        else:
            is_wanted = side in self._spoken_of
        if side and is_wanted and "concordance" not in beside:
            beside.add(side)
        if main.objectName() != "inspector" or main.view == "learning":
            beside.discard("what-if")
        if main.view == "generation":  # which has a text of its own, that these do not follow
            beside -= {"step", "what-if"}
        beside -= set(_OFFSTAGE if self._is_presenting else ())
        return {name for name in beside if self._panels[name].has_something_to_say}

    def _lay_out(self) -> None:
        self._shown = None
        self._update()

    def _update(self) -> None:
        main, beside = self.main, self._beside()
        offered = [view for name in self.preset.mains for view in self._panels[name].offered]
        self.tab_row.show_tabs(self.preset.tabs, offered, main.view, main.windowTitle())
        shown = (main, main.is_about_the_text, beside, self.is_focused, self._is_presenting)
        if shown != self._shown or main.isHidden():
            self._shown = shown
            had_focus = self.tab_row.bar.hasFocus()
            for panel in self._panels.values():
                if panel.titleBarWidget() is self.tab_row and (
                    panel is not main or self.is_focused
                ):
                    panel.show_title(is_shown=True)
            for name in beside:
                is_bare = self._is_presenting or (self.is_focused and name != "lessons")
                self._panels[name].show_title(not is_bare or name in self._opened - {"lessons"})
            if self.is_focused:
                main.show_title(is_shown=False)
            elif main.titleBarWidget() is not self.tab_row:
                main.setTitleBarWidget(self.tab_row)
                self.tab_row.show()
            self.docks.show_only(main.objectName(), beside)
            if had_focus:
                self.tab_row.bar.setFocus()
        self.changed.emit()
