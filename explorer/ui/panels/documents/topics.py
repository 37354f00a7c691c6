"""The Topics tab. Its result becomes the corpus's column of topics."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QMenu

from explorer.model.analyses.documents.topics import TopicAnalysis, TopicResult
from explorer.model.base.language import _
from explorer.model.base.progress import Progress
from explorer.model.results.result import Result
from explorer.ui.panel import AnalysisTab
from explorer.ui.panels.documents.listing import DocumentList
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import STRETCH, button, column, label, menu_button, row
from explorer.ui.widgets.forms.dialogs import ask_for_text
from explorer.ui.widgets.table import TableView


class TopicsTab(AnalysisTab[TopicAnalysis]):
    answered = Signal()
    restored = Signal()  # the settings have come from a saved view or a lesson
    result: TopicResult | None

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(TopicAnalysis(), workspace)
        self.count = self.number_box_for("topics")
        self.seed = self.number_box_for("seed")
        self.rename_button = button(_("Rename…"), self._ask_for_a_name)
        self.merge_button = menu_button(_("Merge With"), self._list_the_others)
        self.table = TableView(_("Topics"))
        self.words = label(role="muted", wrap=True)
        self.documents = DocumentList(self.selection)
        numbers = (label(_("Topics")), self.count, label(_("Seed")), self.seed)
        top = row(*numbers, STRETCH, self.rename_button, self.merge_button)
        body = column(self.table, self.words, self.documents)
        body.setStretch(0, 1)
        body.setStretch(2, 1)
        self.set_content(top, body, grow=body)
        self.display(topics=self.table, words=self.words, documents=self.documents)
        self.table.picked.connect(self._pick)
        self.table.doubleClicked.connect(self._ask_for_a_name)
        self._lights_the_topic = False
        self._before: TopicResult | None = None  # whose names the next topics inherit
        workspace.corpus_changed.connect(lambda: setattr(self, "_before", None))

    @property
    def is_in_view(self) -> bool:
        """The other tabs and the map use its column, so it keeps up whenever its panel is shown."""
        pages = self.parentWidget()
        return bool(pages and pages.isVisible())

    def _watch_inputs(self) -> None:
        self.workspace.corpus_changed.connect(self._on_inputs_changed)
        self.workspace.columns_changed.connect(self._on_columns_changed)

    def _on_columns_changed(self) -> None:
        """A label changes no topic, so the list of documents can wait until it is seen."""
        self._is_stale = True
        if self.isVisible():
            self.invalidate()

    def get_state(self) -> dict[str, Any]:
        """Return the settings. With no corpus there are none, as each corpus has its own."""
        return super().get_state() if self.workspace.corpus else {}

    def set_state(self, state: Mapping[str, Any]) -> None:
        self._lights_the_topic = False
        self._before = None
        super().set_state(state)
        self.restored.emit()

    def show_progress(self, progress: Progress) -> None:
        if not self.result:
            self.words.setText(progress.stage + "…")

    def show_result(self, result: Result | None) -> None:
        scrolled = self.table.verticalScrollBar().value()
        super().show_result(result)
        self.table.verticalScrollBar().setValue(scrolled)
        for control in (self.rename_button, self.merge_button):
            control.setVisible(result is not None)
        if not isinstance(result, TopicResult):
            return
        self.table.show_row(result["topics"].marked)
        self.workspace.set_column(**result.column)
        self.answered.emit()
        before, self._before = self._before, result
        if before and before.found is not result.found:
            self._carry_over(before, result)
        if self._lights_the_topic:
            self.selection.pick_documents(self.documents.documents, result["documents"].title)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._lights_the_topic = False

    def edit(self, **values: Any) -> None:
        if values and "topic" not in values and self._lights_the_topic:
            self._lights_the_topic = False
            self.selection.pick_documents([], "")
        super().edit(**values)

    @property
    def _own(self) -> tuple[str, ...]:
        """The names with which the chosen topic's parts were found."""
        return self.result.own_names[self.result["topics"].marked] if self.result else ()

    def _carry_over(self, before: TopicResult, after: TopicResult) -> None:
        settings, lost = self.settings.carried_over(before, after)
        if settings != self.settings:
            self.use_settings(settings)
        if lost:
            message = _("Not among these topics, but kept for the earlier settings: {names}.")
            self.workspace.announced.emit(message.format(names=", ".join(lost)))

    def _pick(self, at: int) -> None:
        if self.result:
            self._lights_the_topic = True
            self.edit(topic=self.result.own_names[at][0])

    def _ask_for_a_name(self) -> None:
        if self.result:
            at = self.table.currentIndex().row()
            own, name = self.result.own_names[at], self.table.columns[0].values[at]
            ask_for_text(self, _("Name"), name, partial(self._rename, own))

    def _rename(self, own: tuple[str, ...], name: str) -> None:
        self.use_settings(self.settings.renaming(own, name))

    def _list_the_others(self, menu: QMenu) -> None:
        if not self.result:
            return
        own, settings = self._own, self.settings.edited(topic=self._own[0])
        if len(own) > 1:
            menu.addAction(_("Split Again"), partial(self.use_settings, settings.splitting(own)))
            menu.addSeparator()
        for name, other in zip(self.table.columns[0].values, self.result.own_names, strict=True):
            if other != own:
                merge = partial(self.use_settings, settings.merging(own, other))
                menu.addAction(name.replace("&", "&&"), merge)
