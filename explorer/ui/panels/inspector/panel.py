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
from explorer.model.project.entries import NETWORK
from explorer.model.results.result import Result
from explorer.ui.panel import AnalysisPanel, Pages
from explorer.ui.panels.inspector.attention import AttentionTab, BeamTab, CodersTab, ContextTab
from explorer.ui.panels.inspector.backward import LossControls, NetworkUpdateTab, WayBackTab
from explorer.ui.panels.inspector.base import TraceTab
from explorer.ui.panels.inspector.cell import CellTab, HeatMapsTab
from explorer.ui.panels.inspector.generation import GenerationTab
from explorer.ui.panels.inspector.learning import LearningTab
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
    boxed,
    button,
    choice,
    column,
    label,
    number_box,
    row,
    scrolled,
    set_options,
    step_button,
    toggle,
)
from explorer.ui.widgets.legend import Legend
from explorer.ui.widgets.text.token_strip import TokenStrip

_PLAY_MILLISECONDS = 700
_STACKS = {"encoder": N_("Encoder"), "backward": N_("Encoder, backwards"), "decoder": N_("Decoder")}


class InspectorPanel(AnalysisPanel[TokensAnalysis]):
    is_instant = True
    pages: Pages

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(TokensAnalysis(), _("Inspector"), workspace, parent)
        inspection = self.inspection = workspace.inspection
        self._picture = ""  # the name of the view that draws the last network
        self._live = workspace.trainings.live
        self._left: str | None = None  # the view that a watched training took the place of
        self._met: set[str] = set()  # the ids of the networks that have been in view
        self.text = QLineEdit(placeholderText=_("Type any text"), maxLength=1_000_000)
        self.text.setAccessibleName(_("The text to read"))
        self.example = button(_("Example"), inspection.read_an_example)
        self.ask_button = button(_("Ask a question"), self._ask_a_question, "primary")
        self.what_if = toggle(_("What if") + "…")
        self.what_if.clicked.connect(lambda: self.wants.emit("what_if"))
        self.undo_button = button(_("Undo the change"), lambda: inspection.change(()), "primary")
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
        tip = _("Show how the gradient of the loss flows back, from the last token to the first.")
        self.backward = toggle(_("Backward"), tip=tip)
        self.backward.clicked.connect(inspection.turn_around)
        self.loss = LossControls(inspection, self.notice)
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
        self.uses = UsesTab(workspace, self.wants.emit, self.text.text)
        self.cell = CellTab(workspace)
        self.heat_maps = HeatMapsTab(workspace)
        self.attention = AttentionTab(workspace)
        self.context = ContextTab(workspace)
        self.beam = BeamTab(workspace)
        self.reach = ReachTab(workspace)
        self.way_back = WayBackTab(workspace)
        self.update_tab = NetworkUpdateTab(workspace)
        self.why = AttributionTab(workspace)
        self.passages = PassagesTab(workspace)
        self.compare = CompareNetworksTab(workspace)
        self.results = ResultsTab(workspace, self.export_button_for, self.text.text)
        self.learning = LearningTab(workspace)
        self.generation = GenerationTab(workspace)
        self._tabs: list[TraceTab[Any]] = [
            *(self.overview, self.coders, self.cell, self.attention, self.heads, self.context),
            *(self.heat_maps, self.passages, self.reach, self.compare),
            *(self.way_back, self.update_tab),
            *(self.results, self.uses, self.learning, self.why, self.beam, self.generation),
        ]
        self.pages = Pages(*self._tabs)
        self.pages.setCurrentWidget(self.cell)
        unit = (label(_("Unit"), "muted"), self.unit)
        self._place = boxed(row(self.stack, self.layer, self.head, *unit))
        asking = row(
            self.text,
            self.ask_button,
            self.example,
            self.loss,
            self._place,
            self.undo_button,
            self.what_if,
        )
        asking.setStretch(0, 1)
        self._asking = boxed(asking)
        self.text.setMinimumWidth(8 * self.fontMetrics().height())
        stepping = (
            self.back,
            self.forward,
            self.play,
            self.backward,
            self._strip_area,
            self.legend,
        )
        self._stepping = boxed(column(row(*stepping, grow=self._strip_area), self.slider))
        self.set_body(
            column(self._asking, self._stepping, self.pages, grow=self.pages),
            _("Train a network, take a ready one, or drop a pretrained model's folder here."),
            button(_("Add the Demo Models"), partial(self.wants.emit, "demos"), "primary"),
            button(_("Train a network"), partial(self.wants.emit, "training")),
        )
        self.undo_button.hide()
        self.loss.hide()
        typing = Debounce(self, lambda: inspection.read(self.text.text()), 250)
        self.text.textEdited.connect(lambda: typing.start())
        self.text.returnPressed.connect(self.strip.setFocus)
        self.strip.picked.connect(lambda at: inspection.go(step=at))
        self.strip.spanned.connect(self._match_span)
        self.way_back.gain.valueChanged.connect(self.update_tab.gain.setValue)  # they share a copy
        self.update_tab.gain.valueChanged.connect(self.way_back.gain.setValue)
        self.heads.opened.connect(partial(self.pages.setCurrentWidget, self.attention))
        self.slider.valueChanged.connect(lambda at: inspection.go(step=at))
        self._playing.timeout.connect(lambda: None if self._play_on() else self._toggle_play())
        space = QShortcut(QKeySequence("Space"), self.strip, self._toggle_play)
        space.setContext(Qt.ShortcutContext.WidgetShortcut)  # or no button could be pressed by key
        inspection.traced.connect(lambda: None if typing.isActive() else self._show_text())
        workspace.network_changed.connect(self._on_network_changed)
        self._live.changed.connect(self._on_watching_changed)
        self.pages.currentChanged.connect(self.invalidate)

    @property
    def offered(self) -> list[str]:
        if self._live.request:
            return [self.learning.objectName()]
        network = self.workspace.network
        return [tab.objectName() for tab in self._tabs if network and tab.suits(network)]

    @property
    def is_stepping(self) -> bool:
        """Whether the view is about one step, and not about the network's results."""
        others = (self.results, self.uses, self.learning, self.why, self.generation)
        return self.pages.currentWidget() not in others

    @property
    def _is_of_a_loss(self) -> bool:
        return self.pages.currentWidget() in (self.way_back, self.update_tab)

    def get_state(self) -> dict[str, Any]:
        """Return just the view, since the tokens have no settings."""
        return {"tab": self.view}

    def set_state(self, state: Mapping[str, Any]) -> None:
        if state.get("tab") in self.offered:
            self.pages.open(state["tab"])

    def refresh(self) -> None:
        self.set_empty(not (self.workspace.network or self._live.request))
        self._asking.setVisible(self.pages.currentWidget() is not self.generation)  # it has its own
        network = self.workspace.network
        self.ask_button.setVisible(
            bool(network and network.is_chat_model and not self._live.request)
        )
        self._place.setVisible(self.is_stepping)
        self._stepping.setVisible(self.is_stepping and not self._is_of_a_loss)  # its axis has them
        self.what_if.setVisible(self.pages.currentWidget() is not self.learning)
        if self._live.request:  # the text is traced only to check it
            self.undo_button.hide()
            self.loss.hide()
            self.notice.say(self.inspection.problem if self._live.network else None)
        else:
            super().refresh()

    def show_result(self, result: Result | None) -> None:
        super().show_result(result)
        cursor = self.inspection.cursor
        self.undo_button.setVisible(bool(cursor and cursor.trace.changes))
        if result and cursor:
            self._show_position(cursor)
            self._show_direction(cursor)
            self._fit_strip()
        elif self.inspection.problem:
            self.notice.say(self.inspection.problem)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_strip()

    def _fit_strip(self) -> None:
        """Give the tokens up to two lines. A longer text scrolls, and gets a slider."""
        if self.result:
            beside = (self.back, self.forward, self.play, self.backward, self.legend)
            room = self.width() - sum(widget.sizeHint().width() for widget in beside) - 60
            lines, most = self.strip.heightForWidth(room), 2 * self.strip.sizeHint().height()
            self._strip_area.setFixedHeight(min(lines, most) + 2)
            self.slider.setVisible(lines > most)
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

    def _show_direction(self, cursor: TraceCursor) -> None:
        """Offer the backward pass where it is drawn, and the choice of a loss where that counts."""
        page = self.pages.currentWidget()
        self.backward.setVisible(cursor.backward or page is self.cell)
        self.backward.setChecked(cursor.backward)
        self.loss.setVisible(self._is_of_a_loss or (cursor.backward and self.is_stepping))
        if not self.loss.isHidden():
            self.loss.show_cursor(cursor)
        self.example.setVisible(self.loss.isHidden())

    def _play_on(self) -> bool:
        cursor = self.inspection.cursor
        return self.inspection.advance(-1 if cursor and cursor.backward else 1)

    def _show_text(self) -> None:
        if self.text.text() != self.inspection.text:
            self.text.setText(self.inspection.text)
            self.text.home(False)

    def _on_watching_changed(self) -> None:
        """Give a watched training the panel, and afterwards go back to the view that it had."""
        if self._live.request:
            self._left = self._left or self.view
            self.pages.setCurrentWidget(self.learning)
        else:
            self.pages.open(self._left)
            self._left = None
        self.invalidate()

    def _on_network_changed(self) -> None:
        """Open one's own network on its results, and a new kind of network on its picture."""
        entry, offered = self.workspace.entry(NETWORK), self.offered
        if not offered:
            return
        is_own = entry and entry.id not in self.workspace.project.notes("demos").values()
        is_own = is_own and not self.workspace.pretrained
        if entry and is_own and entry.id not in self._met and self.results.objectName() in offered:
            self.pages.setCurrentWidget(self.results)
        elif entry and entry.id not in self._met and self.workspace.item(NETWORK).timeline:
            self.pages.setCurrentWidget(self.learning)  # a demo that was shipped to be replayed
        elif self.view not in offered or offered[0] != self._picture:
            self.pages.open(offered[0])
        self._picture = offered[0]
        self._met |= {entry.id} if entry else set()

    def _ask_a_question(self) -> None:
        """Open the chat model's answer, to the text in the box if the person typed that."""
        if self.text.isModified():
            self.text.setModified(False)
            self.generation.edit(question=self.text.text())
        self.pages.setCurrentWidget(self.generation)
        self.generation.question.setFocus()
        self.generation.question.selectAll()

    def _match_span(self, first: int, last: int) -> None:
        if self.passages.objectName() in self.offered:
            self.passages.match(slice(first, last + 1))
            self.pages.setCurrentWidget(self.passages)

    def _toggle_play(self) -> None:
        if self._playing.isActive():
            self._playing.stop()
        else:
            self._playing.start()
            if not self._play_on():
                self._rewind()
        self.play.setText(_("Pause") if self._playing.isActive() else _("Play"))

    def _rewind(self) -> None:
        if self.backward.isChecked():
            self.inspection.turn_around(is_backward=True)
        else:
            self.inspection.go(stack="encoder", step=0)
