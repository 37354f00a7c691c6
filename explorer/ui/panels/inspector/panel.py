"""The text, the controls for stepping through it, and the views of each step."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QLineEdit, QSlider, QWidget

from explorer.model.analyses.trace.tokens import TokensAnalysis
from explorer.model.base.language import N_, _
from explorer.model.networks.analysis.cursor import TraceCursor
from explorer.model.networks.trace import Trace
from explorer.model.project.entries import NETWORK
from explorer.model.results.result import Result
from explorer.ui.panel import AnalysisPanel, tabbed
from explorer.ui.panels.inspector.attention import AttentionTab, BeamTab, CodersTab, ContextTab
from explorer.ui.panels.inspector.base import TraceTab
from explorer.ui.panels.inspector.cell import CellTab, HeatMapsTab, WhatIfTab
from explorer.ui.panels.inspector.passages import PassagesTab
from explorer.ui.panels.inspector.reach import CompareNetworksTab, ReachTab
from explorer.ui.panels.inspector.results import ResultsTab
from explorer.ui.panels.inspector.transformer.heads import HeadsTab
from explorer.ui.panels.inspector.transformer.overview import OverviewTab
from explorer.ui.panels.inspector.transformer.uses import UsesTab
from explorer.ui.panels.inspector.why import AttributionTab
from explorer.ui.state.waiting import Debounce
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    button,
    choice,
    column,
    label,
    narrow,
    number_box,
    row,
    scrolled,
    set_options,
    step_button,
)
from explorer.ui.widgets.forms.controls import set_value, value_of
from explorer.ui.widgets.legend import Legend
from explorer.ui.widgets.text.token_strip import TokenStrip

_PLAY_MILLISECONDS = 700
_STACKS = {"encoder": N_("Encoder"), "backward": N_("Encoder, backwards"), "decoder": N_("Decoder")}


class InspectorPanel(AnalysisPanel[TokensAnalysis]):
    is_instant = True

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(TokensAnalysis(), _("Inspector"), workspace, parent)
        inspection = self.inspection = workspace.inspection
        self._suited: list[bool] = []
        self._wanted_tab: str | None = None
        self.network = narrow(choice(_("Network"), {}, self._open_network), 19)
        self.text = QLineEdit(placeholderText=_("Type any text"), maxLength=1_000_000)
        self.text.setAccessibleName(_("The text to read"))
        self.example = button(_("Example"), inspection.read_an_example)
        self.legend = Legend()
        self.strip = TokenStrip(_("Tokens, coloured by the chosen unit"), self.legend)
        self._strip_area = scrolled(self.strip)
        self.display(tokens=self.strip)
        self._playing = QTimer(self, interval=_PLAY_MILLISECONDS)
        self.back = step_button(
            "◀", _("Previous step"), partial(inspection.advance, -1), "Alt+Left"
        )
        self.forward = step_button("▶", _("Next step"), partial(inspection.advance, 1), "Alt+Right")
        self.play = button(_("Play"), self._toggle_play)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName(_("Step"))
        self.stack = choice(
            _("Part of the network"), {}, lambda: inspection.go(stack=self.stack.currentData())
        )
        self.layer = choice(_("Layer"), {}, lambda: inspection.go(layer=self.layer.currentIndex()))
        self.head = choice(_("Head"), {}, lambda: inspection.go(head=self.head.currentIndex()))
        self.unit = number_box(_("Unit"), 0, 0, lambda: inspection.go(unit=self.unit.value()))
        self.overview = OverviewTab(workspace)
        self.coders = CodersTab(workspace)
        self.heads = HeadsTab(workspace)
        self.uses = UsesTab(workspace, self.wants.emit)
        self.cell = CellTab(workspace)
        self.heat_maps = HeatMapsTab(workspace)
        self.attention = AttentionTab(workspace)
        self.context = ContextTab(workspace)
        self.beam = BeamTab(workspace)
        self.reach = ReachTab(workspace)
        self.why = AttributionTab(workspace)
        self.passages = PassagesTab(workspace)
        self.what_if = WhatIfTab(workspace)
        self.compare = CompareNetworksTab(workspace)
        self.results = ResultsTab(workspace, self.export_button_for)
        self._tabs: list[TraceTab[Any]] = [
            *(self.overview, self.coders, self.heads, self.attention, self.context, self.beam),
            *(self.cell, self.heat_maps, self.passages, self.reach, self.why, self.what_if),
            *(self.compare, self.results, self.uses),
        ]
        self.tabs = tabbed(*self._tabs)
        self.tabs.setCurrentWidget(self.cell)
        stepping = (self.back, self.forward, self.play, self.slider)
        place = (self.stack, self.layer, self.head, label(_("Unit"), "muted"), self.unit)
        self.set_pages(
            column(
                row(self.network, self.text, self.example, grow=self.text),
                row(self._strip_area, self.legend, grow=self._strip_area),
                row(*stepping, *place, grow=self.slider),
                self.tabs,
                grow=self.tabs,
            ),
            _("Train a network, take a ready one, or drop a pretrained model's folder here."),
            button(_("Add the Demo Models"), partial(self.wants.emit, "demos"), "primary"),
        )
        typing = Debounce(self, lambda: inspection.read(self.text.text()), 250)
        self.text.textEdited.connect(lambda: typing.start())
        self.text.returnPressed.connect(self.strip.setFocus)
        self.strip.picked.connect(lambda at: inspection.go(step=at))
        self.strip.spanned.connect(self._match_span)
        self.results.opened.connect(partial(self.tabs.setCurrentWidget, self.why))
        self.heads.opened.connect(partial(self.tabs.setCurrentWidget, self.attention))
        self.slider.valueChanged.connect(lambda at: inspection.go(step=at))
        self._playing.timeout.connect(
            lambda: None if inspection.advance(1) else self._toggle_play()
        )
        QShortcut(
            QKeySequence("Space"),
            self.strip,
            self._toggle_play,
            context=Qt.ShortcutContext.WidgetShortcut,
        )
        inspection.traced.connect(lambda: None if typing.isActive() else self._show_text())
        workspace.network_changed.connect(partial(self.set_state, {}))
        workspace.library_changed.connect(self._list_networks)

    def get_state(self) -> dict[str, Any]:
        """Return just the tab, since the tokens have no settings."""
        return {"tab": self._wanted_tab or value_of(self.tabs)}

    def set_state(self, state: Mapping[str, Any]) -> None:
        """Open the saved tab, once the network's trace has shown which tabs it has."""
        self._wanted_tab = state.get("tab") if self.workspace.network else None
        self.invalidate()

    def refresh(self) -> None:
        self.set_empty(self.workspace.network is None)
        super().refresh()

    def show_result(self, result: Result | None) -> None:
        super().show_result(result)
        if result and (cursor := self.inspection.cursor):
            self._show_tabs(cursor.trace)
            set_value(self.tabs, self._wanted_tab)
            self._wanted_tab = None
            self._show_position(cursor)
            self._fit_strip()
        elif self.inspection.problem:
            self.notice.say(self.inspection.problem)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_strip()

    def _fit_strip(self) -> None:
        """Give the tokens room for up to two lines, and scroll to the current one."""
        if self.result:
            lines = self.strip.heightForWidth(self.width() - self.legend.sizeHint().width() - 40)
            self._strip_area.setFixedHeight(min(lines, 2 * self.strip.sizeHint().height()) + 2)
            self.strip.mark(self.strip.current)

    def _show_position(self, cursor: TraceCursor) -> None:
        trace, track = cursor.trace, cursor.track
        set_options(self.stack, {stack: _(_STACKS[stack]) for stack in trace.tracks}, cursor.stack)
        layers = {at: _("Layer {number}").format(number=at + 1) for at in range(len(track.layers))}
        set_options(self.layer, layers, cursor.layer)
        set_options(self.head, dict(enumerate(trace.heads(cursor.stack))), cursor.head)
        for box in (self.stack, self.layer, self.head):
            box.setVisible(box.count() > 1)
        for control, size, value in (
            (self.slider, len(track.tokens), cursor.step),
            (self.unit, track.units, cursor.unit),
        ):
            with QSignalBlocker(control):
                control.setMaximum(size - 1)
                control.setValue(value)

    def _show_text(self) -> None:
        if self.text.text() != self.inspection.text:
            self.text.setText(self.inspection.text)
            self.text.home(False)

    def _show_tabs(self, trace: Trace) -> None:
        """Show the tabs that suit the network, and open the first of them if it is new."""
        before = self._suited or [False] * len(self._tabs)
        self._suited = [tab.suits(trace.network) for tab in self._tabs]
        if self._suited == before:
            return
        current = self.tabs.currentIndex()
        for at, suits in enumerate(self._suited):
            self.tabs.setTabVisible(at, suits)
        first = self._suited.index(True)
        stays = self._suited[current] and (before[first] or self.tabs.widget(first) is self.cell)
        self.tabs.setCurrentIndex(current if stays else first)

    def _list_networks(self) -> None:
        shown = self.workspace.entry(NETWORK)
        entries = self.workspace.project.listed(NETWORK)
        set_options(self.network, {entry.id: entry.name for entry in entries}, shown and shown.id)

    def _open_network(self) -> None:
        if entry := self.workspace.project.entry(self.network.currentData()):
            self.workspace.open_entry(entry)

    def _match_span(self, first: int, last: int) -> None:
        if self.tabs.isTabVisible(self.tabs.indexOf(self.passages)):
            self.passages.match(slice(first, last + 1))
            self.tabs.setCurrentWidget(self.passages)

    def _toggle_play(self) -> None:
        if self._playing.isActive():
            self._playing.stop()
        else:
            self._playing.start()
            if not self.inspection.advance(1):
                self.inspection.go(stack="encoder", step=0)
        self.play.setText(_("Pause") if self._playing.isActive() else _("Play"))
