"""Words or documents as a map."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from explorer.model.analyses.inputs import ANSWER, LIBRARY, Inputs, NothingToAnalyseError
from explorer.model.analyses.map.choices import method_for
from explorer.model.analyses.map.map import MapAnalysis
from explorer.model.analyses.map.picture import Picture
from explorer.model.analyses.map.subject import Subject, document_subject, word_subject
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.maps.projection import Scope, WordMap
from explorer.model.maps.scene import Scene
from explorer.model.project.entries import EMBEDDING, NETWORK
from explorer.ui.panel import AnalysisPanel
from explorer.ui.panels.map.controls import MapControls
from explorer.ui.panels.map.documents import DocumentFinder, DocumentPane
from explorer.ui.panels.map.members import Members
from explorer.ui.panels.map.picking import Picking
from explorer.ui.panels.map.replay import ReplayBar
from explorer.ui.panels.map.stages import MapStages, StageBar
from explorer.ui.panels.map.word_lists import WordLists
from explorer.ui.state.waiting import is_idle
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import boxed, button, column, label, row, toggle, tooltip
from explorer.ui.widgets.charts.point_cloud import PointCloud
from explorer.ui.widgets.notice import CancelledError


class MapPanel(AnalysisPanel[MapAnalysis]):
    """The map. Its stages run separately, so that a click never restarts a slow layout.

    The cloud holds the viewpoint. `settings` holds one only until a saved view is restored.
    """

    drawn = Signal()  # a finished map

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(MapAnalysis(automatic=True), _("Map"), workspace, parent)
        self.resolved = self.settings  # with what is automatic decided
        self._picture: Picture | None = None
        self._drawn: tuple[Any, object, object] = (None, None, None)  # words, projection and query
        self._is_new_query = False
        self._network = ""  # the id of the last one in view
        self.progress = StageBar(self._cancel)
        self.cancel_button = self.progress.cancel_button
        self.finder = DocumentFinder(self, self.progress.show_progress)
        self.stages = MapStages(self, self.progress)
        self.controls = MapControls(self)
        self.cloud = PointCloud(_("Map"))
        self.members = Members(workspace)
        self.documents = DocumentPane()
        self.picking = Picking(self, self.cloud, self.members, self.documents)
        self.search = self.picking.search
        self.word_lists = WordLists(self)
        self.replay = ReplayBar()
        self._build()
        self.replay_button.hide()
        self._connect()
        self._offer()

    def _build(self) -> None:
        controls = self.controls
        self.caption = label(role="muted", wrap=True)
        tip = _(
            "Two directions cannot hold all that the vectors know, so words that look "
            "close may not be. Neighbours are always found in the full space."
        )
        self.caption.setToolTip(tooltip(tip))
        tip = _("Watch the words find their places, as they did in training.")
        self.replay_button = toggle(_("Replay"), self._toggle_replay, tip)
        tip = _("Show all points. Drag to pan, scroll to zoom.")
        fit = button(_("Fit"), self.cloud.fit, tip=tip)
        self.documents_button = button(
            _("Map the documents"), partial(self.wants.emit, "layout_documents")
        )
        self.train_button = button(
            _("Train word vectors"), partial(self.wants.emit, "train_vectors"), "primary"
        )
        tip = _("The projection's settings, the lasso, lists of words, and 3D.")
        self.more = toggle(_("More"), self._show_options, tip)
        first = row(self.search, controls.of_occurrences)
        choices = (controls.scope, controls.method, controls.colour)
        top = row(first, *choices, fit, self.replay_button, self.more, grow=first)
        tools = (self.picking.lasso, self.word_lists.button, controls.in_space)
        second = self._options = boxed(row(controls.options, *tools, grow=controls.options))
        beside = row(self.cloud, self.members, self.documents)
        for at, share in enumerate((5, 3, 4)):
            beside.setStretch(at, share)
        below = (self.replay, self.finder.notice, self.progress, self.caption)
        self.set_body(
            column(top, second, beside, *below, grow=beside),
            _("Train a model, or drop a file of vectors here, and its words will appear."),
            self.train_button,
            self.documents_button,
        )
        table = self.members.table
        self.display(map=self.cloud, members=table, clusters=table, nearest=self.documents.nearest)

    def _connect(self) -> None:
        workspace = self.workspace
        controls = self.controls
        self.word_lists.isolated.connect(
            lambda words: self._use(self.settings.isolating(words, self._at_hand))
        )
        self.replay.moved.connect(self._move_replay)
        self.finder.found.connect(self.invalidate)
        self.stages.painted.connect(self._show_picture)
        self.stages.measured.connect(self._update_result)
        self.stages.failed.connect(self._on_error)
        workspace.used.connect(self._return_to_words)
        workspace.brought.connect(self._return_to_words)
        self.selection.picked.connect(lambda: setattr(self, "_is_new_query", True))
        self.forget_unknown(EMBEDDING, *controls.axes)
        for box in (controls.method, controls.scope, controls.colour):
            box.activated.connect(self._note_use)

    @property
    def map(self) -> WordMap | None:
        """The map's layout, which may still be forming."""
        return self.stages.shown

    @property
    def subject(self) -> Subject | None:
        """The words, documents or occurrences that the points stand for."""
        return self.picking.subject

    def show_texts(self, scope: Scope) -> None:
        """Map the documents or the occurrences, by the projection that suits them."""
        if corpus := self.workspace.corpus:
            self._use(self.settings.showing(scope, method_for(scope, corpus.documents)))

    def edit(self, **values: Any) -> None:
        method, scope = values.pop("method", None), values.pop("scope", None)
        settings = self.settings.edited(**values)
        settings = settings.with_scope(Scope(scope), self._at_hand) if scope else settings
        self._use(settings.with_method(method, self._at_hand) if method else settings)

    def use_settings(self, settings: MapAnalysis) -> None:
        """Show a map afresh, from the viewpoint and at the moment that its settings give."""
        self._is_new_query = False
        self.replay.stop()
        self.replay.plays_at_once = False
        self.stages.paint_again()
        self.cloud.turn_to(*settings.turn)
        self.cloud.fit()
        self._use(settings)

    def get_state(self) -> dict[str, Any]:
        return self._as_seen(self.settings.resolved(self._at_hand)).to_json()

    def refresh(self) -> None:
        if self._is_new_query and self.workspace.model_in_view and self.inputs():
            self._follow_the_query()
        self._offer()
        settings, inputs = self.resolved, self._at_hand
        for offer in (self.train_button, self.documents_button):
            offer.setVisible(self.workspace.corpus is not None)
        self.word_lists.button.setVisible(not settings.is_of_documents)
        self.search.setVisible(settings.scope != Scope.OCCURRENCES)
        try:
            subject = self._find_subject(inputs)
        except NothingToAnalyseError as lack:
            self.finder.forget()
            self._on_error(None)
            self.set_empty(not settings.is_of_documents)
            self.caption.setText(str(lack) if settings.is_of_documents else "")
            return
        if settings.viewpoint:  # a saved viewpoint is applied when a final picture is drawn
            self.stages.paint_again()
        if subject:
            self.picking.subject = subject
            self.stages.ask(subject, settings.layout(inputs), settings.painting())
            self._update_result()

    @property
    def _at_hand(self) -> Inputs:
        """The current inputs, even if the selection has yet to catch up with the vectors."""
        inputs = self.workspace.inputs(())
        assert inputs is not None
        return inputs

    @property
    def _chosen(self) -> dict[str, Any]:
        names = ("scope", "method", "colour", "components", "layer")
        return {name: getattr(self.resolved, name) for name in names}

    def _as_seen(self, settings: MapAnalysis) -> MapAnalysis:
        """Return the settings with the rotation, viewpoint and replay moment now on screen."""
        now = self.settings
        if now.viewpoint is None and (seen := self.cloud.viewpoint):
            now = replace(now, viewpoint=(seen.centre, seen.scale), viewport=seen.size)
        sight = {name: getattr(now, name) for name in ("viewpoint", "viewport", "replay")}
        return replace(settings, turn=self.cloud.turn, **sight)

    def _use(self, settings: MapAnalysis) -> None:
        self.settings = settings
        if not self.is_in_view:
            self._offer()
        self.invalidate()

    def _offer(self) -> None:
        inputs = self._at_hand
        self.resolved = self.settings.resolved(inputs)
        self.settings = replace(self.settings, automatic=self.resolved.automatic)
        self.controls.offer(self.resolved, inputs)
        self._displayed |= {"scope": None, "colour": None, "layer": 0}  # they have new choices
        self._write_controls()
        self._show_options()

    def _show_options(self) -> None:
        """Show the second row of controls when it is asked for, or the map depends on it."""
        settings = self.resolved
        is_needed = settings.method == "axes" or settings.colour == "cluster" or settings.dims == 3
        self._options.setVisible(is_needed or self.more.isChecked())
        self.more.setVisible(not is_needed)
        if self._options.isHidden():
            self.picking.lasso.setChecked(False)

    def _find_subject(self, inputs: Inputs) -> Subject | None:
        """Return the points, or None while they are on their way."""
        if not self.resolved.is_of_documents:
            self.finder.forget()
            return word_subject(inputs) if self.inputs() or EMBEDDING not in inputs.items else None
        if placed := self.finder.get(self.resolved.request(inputs), inputs):
            return document_subject(inputs, placed)
        if self.finder.placed is None:  # but while only a layer is on its way, the old points stay
            self._on_error(None)
            self.set_empty(False)
        return None

    def _follow_the_query(self) -> None:
        answer = self.selection.answer
        if self.selection.problem:
            self.notice.say(self.selection.problem if self.search.text() else None)
        elif self.selection.terms == (answer.terms if answer else []):  # else the answer is pending
            self._is_new_query = False
            self.settings = self.settings.after_query(answer, self._at_hand)
            if answer:
                self.search.clear()
                self.notice.dismiss()

    def _watch_inputs(self) -> None:
        """Follow the inputs without clearing the points, so they can glide to new places."""
        workspace = self.workspace
        workspace.model_changed.connect(self._on_model_changed)
        workspace.corpus_changed.connect(self._on_corpus_changed)
        workspace.network_changed.connect(self._on_network_changed)
        for signal in workspace.signals_for((ANSWER, LIBRARY)):
            signal.connect(self.invalidate)

    def _on_model_changed(self) -> None:
        model = self.workspace.model_in_view
        self.notice.caution(" ".join(model.notes) if model else None)
        self._use(self.settings.for_new_vectors(self._at_hand))

    def _on_corpus_changed(self) -> None:
        self.finder.forget()
        self.documents.show_document(None)
        self.edit(document="", documents=())

    def _on_network_changed(self) -> None:
        """Clear the word for a new network, which reads it only once it is entered again."""
        entry = self.workspace.entry(NETWORK)
        if entry and entry.id != self._network:
            self._network = entry.id
            self.settings = replace(self.settings, word="", layer=None)
        self.invalidate()

    def _return_to_words(self, content: str) -> None:
        is_by_text = self.resolved.is_of_documents and self.resolved.scope != Scope.DOCUMENT_VECTORS
        if content == EMBEDDING and is_by_text:
            self.edit(automatic=True)

    def _note_use(self) -> None:
        if not self.resolved.is_of_documents:
            self.workspace.used.emit(EMBEDDING)

    def _cancel(self) -> None:
        if self.finder.lane.current:
            self.finder.lane.cancel()
        else:
            self._use(self.resolved.after_cancelling(self.stages.finished))

    def _on_error(self, error: WordscopeError | None) -> None:
        if isinstance(error, CancelledError):
            self._cancel()
            return
        self.stages.forget()
        self.result = self._picture = None
        self.picking.scene = Scene.empty()
        self.replay.stop()
        self.cloud.show_part(None)
        self.members.show_picture(None)
        self.documents.show_document(None)
        self.caption.clear()
        if error:
            self.set_empty(False)
            self.notice.say(error)

    def _show_picture(self, picture: Picture, is_forming: bool) -> None:
        if self._picture is None and self.notice.property("role") == "error":
            self.notice.dismiss()
        self._picture = picture
        self.picking.scene = picture.scene
        self.set_empty(False)
        self.controls.name_plane(is_of_analogy=picture.shown.is_of_analogy)
        self.members.show_picture(picture)
        self.documents.show_document(picture.document)
        if picture.problem:
            self.notice.say(picture.problem)
        self._offer_the_replay(picture)
        self._draw(picture, is_forming=is_forming)
        self._update_result()

    def _draw(self, picture: Picture, *, is_forming: bool) -> None:
        scene, shown, answer = picture.scene, picture.shown, picture.subject.answer
        terms = answer and (answer.terms, bool(answer.rule.among))
        projection = (shown.settings, shown.settings.scope is Scope.QUERY and terms)
        *before, old_terms = self._drawn
        is_other = before != [shown.vectors.lexicon, projection]
        self._drawn = (shown.vectors.lexicon, projection, old_terms if is_forming else terms)
        if picture.playback and (share := self.settings.replay) is not None:
            refit = is_other or not self.replay.is_open
            self.cloud.show_scene(picture.playback.at(share).scene, refit=refit, glides=False)
            self.replay.open(picture.playback, share)
            old_terms = terms  # a replay flies to no answer
        else:
            self.replay.stop()
            self.cloud.show_scene(scene, refit=is_other)
        if is_forming:
            return
        self.drawn.emit()
        if self.settings.viewpoint and self.stages.is_as_asked(shown) and is_idle(self.selection):
            centre, scale = self.settings.viewpoint
            self.settings = replace(self.settings, viewpoint=None)
            if len(centre) == scene.dims:
                self.cloud.look_at(np.array(centre), scale)
        elif terms != old_terms and scene.lit and answer and answer.rule.among:
            self.cloud.fit()  # the answers may lie anywhere on the map
        elif terms != old_terms and scene.lit:
            self.cloud.reveal(next(iter(scene.lit)))

    def _update_result(self) -> None:
        picture, subject = self._picture, self.subject
        if not (picture and subject and picture.shown.vectors is subject.points.vectors):
            return
        result = self.result = self._as_seen(self.resolved).result_of(picture, self.stages.kept)
        self.cloud.source = result.source
        self.cloud.detail = result["map"].detail
        self.caption.show_part(result["caption"])
        if result.frame and self.replay.is_open:
            self.cloud.show_scene(result.frame.scene, refit=False, glides=False)
            self.replay.show_frame(result.frame)

    def _offer_the_replay(self, picture: Picture) -> None:
        has_timeline = picture.subject.points.timeline is not None
        if picture.problem or not has_timeline:
            self.settings = replace(self.settings, replay=None)
        self.replay_button.setVisible(has_timeline)
        with QSignalBlocker(self.replay_button):
            self.replay_button.setChecked(self.settings.replay is not None)

    def _toggle_replay(self) -> None:
        is_on = self.replay.plays_at_once = self.replay_button.isChecked()
        self.replay.stop()
        self.stages.paint_again()
        self.edit(replay=0.0 if is_on else None)

    def _move_replay(self, share: float) -> None:
        self.settings = replace(self.settings, replay=share)
        self._update_result()
