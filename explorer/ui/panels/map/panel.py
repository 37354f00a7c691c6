"""Words or documents as a map."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work, uninterruptible
from explorer.model.maps.colouring import Colouring
from explorer.model.maps.manifold import TITLES
from explorer.model.maps.nearest import neighbours_kept
from explorer.model.maps.projection import MapSettings, Scope, WordMap
from explorer.model.maps.regions import FEWEST_WORDS
from explorer.model.maps.scene import FIRST_TURN, Scene
from explorer.model.project.entries import EMBEDDING
from explorer.model.results.table import Column
from explorer.ui.panel import Panel
from explorer.ui.panels.map import scenes
from explorer.ui.panels.map.caption import caption_of
from explorer.ui.panels.map.controls import MapControls, method_for
from explorer.ui.panels.map.documents import DocumentPane
from explorer.ui.panels.map.members import Members, cluster_columns, member_columns, region_names
from explorer.ui.panels.map.picking import Picking
from explorer.ui.panels.map.replay import ReplayBar
from explorer.ui.panels.map.subject import Subject, words_in_view
from explorer.ui.panels.map.word_lists import WordLists
from explorer.ui.state.jobs import Lane
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import Offstage, boxed, button, column, label, row, toggle, tooltip
from explorer.ui.widgets.charts.point_cloud import PointCloud
from explorer.ui.widgets.notice import CancelledError


class MapPanel(Panel):
    """The subject is projected, and then painted. Each of those has a worker."""

    drawn = Signal()  # a finished map

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("map", _("Map"), workspace, parent)
        self.subject: Subject | None = None
        self.map: WordMap | None = None
        self.kept: float | None = None  # the share of true neighbours
        self._asked: object = None
        self._finished = MapSettings()  # of the last map that was, which Cancel returns to
        self._drawn: tuple[Any, object, object] = (None, None, None)  # words, projection and query
        self._colours: tuple[object, Colouring | None] = (None, None)
        self._renamed: dict[str, str] = {}
        self._viewpoint: tuple[list[float], float] | None = None  # of a saved view, to go to
        self._is_new_query = False
        self._is_forming = False  # the map is a stage on the way to the one that was asked for
        self._painting = Lane(self)
        self._measuring = Lane(self)
        self.controls = MapControls(workspace, self)
        self.cloud = PointCloud(_("Map"))
        self.members = Members(workspace)
        self.documents = DocumentPane(workspace)
        self.picking = Picking(self, self.cloud, self.members, self.documents)
        self.search = self.picking.search
        self.word_lists = WordLists(self)
        self.replay = ReplayBar()
        self._build()
        self._connect()

    def _build(self) -> None:
        controls = self.controls
        self.caption = label(role="muted", wrap=True)
        tip = _(
            "Two directions cannot hold all that the vectors know, so words that look "
            "close may not be. Neighbours are always found in the full space."
        )
        self.caption.setToolTip(tooltip(tip))
        self.replay_button = toggle(_("Replay"), self.invalidate)
        tip = _("Show all points. Drag to pan, scroll to zoom.")
        tools = (
            self.picking.lasso,
            self.word_lists.button,
            button(_("Fit"), self.cloud.fit, tip=tip),
        )
        self._stage = label(role="muted")
        self._bar = QProgressBar(textVisible=False)
        self.cancel_button = button(_("Cancel"), self._cancel, "chip")
        self._progress = boxed(row(self._stage, self._bar, self.cancel_button, grow=self._bar))
        self.documents_button = button(
            _("Map the documents"), partial(self.show_texts, Scope.DOCUMENTS)
        )
        first = row(self.search, self.documents.options)
        top = row(first, controls.scope, controls.method, controls.colour, grow=first)
        options = Offstage(row(controls.options, *tools, grow=controls.options))
        second = row(options, controls.in_space, self.replay_button, grow=options)
        beside = row(self.cloud, self.members, self.documents)
        for at, share in enumerate((5, 3, 4)):
            beside.setStretch(at, share)
        below = (
            self.replay,
            self.documents.uses,
            self.documents.found,
            self._progress,
            self.caption,
        )
        self.set_pages(
            column(top, second, beside, *below, grow=beside),
            _("Train a model, or drop a file of vectors here, and its words will appear."),
            self.documents_button,
        )
        self._progress.hide()

    def _connect(self) -> None:
        workspace = self.workspace
        controls = self.controls
        self.word_lists.isolated.connect(controls.isolate)
        self.replay.moved.connect(self._show_moment)
        self.replay.began.connect(self.cloud.fit)
        self.replay.failed.connect(self._refuse_the_replay)
        workspace.library_changed.connect(self._show_new_names)
        workspace.model_changed.connect(self._on_model_changed)
        workspace.network_changed.connect(self.invalidate)
        workspace.used.connect(self._return_to_words)
        workspace.brought.connect(self._return_to_words)
        self.selection.picked.connect(lambda: setattr(self, "_is_new_query", True))
        for signal in (
            self.selection.answered,
            self.selection.grouped,
            self.documents.changed,
            controls.changed,
        ):
            signal.connect(self.invalidate)
        self.forget_unknown(EMBEDDING, *controls.axes)
        for box in (controls.method, controls.scope, controls.colour):
            box.activated.connect(self._note_use)

    def refresh(self) -> None:
        workspace = self.workspace
        controls = self.controls
        if self._is_new_query and words_in_view(workspace):
            self._follow_the_query()
        controls.offer()
        settings = controls.settings()
        is_of_documents = settings.scope.is_of_documents
        self.documents_button.setVisible(workspace.corpus is not None)
        self.word_lists.button.setEnabled(not is_of_documents)
        self.search.setVisible(settings.scope is not Scope.OCCURRENCES)
        self.documents.options.setVisible(settings.scope is Scope.OCCURRENCES)
        if is_of_documents:
            subject = self.documents.subject(settings.scope)
            is_gone = self.documents.is_empty
        else:
            self.documents.forget_points()
            subject = words_in_view(workspace)
            is_gone = workspace.model_in_view is None
        if subject is None:
            if is_gone:
                self._stop_projecting(None)
                self.set_empty(not is_of_documents)
                if settings.scope is Scope.OCCURRENCES and not self.documents.word.text():
                    self.caption.setText(
                        _("Above, type a word of the corpus that has several meanings.")
                    )
            return
        self.subject = self.picking.subject = subject
        if workspace.trainings.watched and settings.method in TITLES and not is_of_documents:
            settings = MapSettings()
        is_slow = settings.method in TITLES and settings.scope is not Scope.QUERY
        question = (subject.points, settings, None if is_slow else subject.answer)
        if question == self._asked:
            self._paint()
            return
        self._asked = question

        def progressed(progress: Progress) -> None:
            self._show_progress(progress if settings.method in TITLES else None)
            if isinstance(progress, scenes.Forming) and progress.so_far:
                self._show(progress.so_far, False)

        work = partial(scenes.project, subject, settings, self.map, workspace.project)
        self.lane.ask(work, self._show, self._stop_projecting, progressed)
        if self.map and self.map.vectors is subject.points.vectors:
            self._show_caption(self.kept)

    def _follow_the_query(self) -> None:
        answer = self.selection.answer
        if self.selection.problem:
            self.notice.say(self.selection.problem if self.search.text() else None)
            return
        if self.selection.terms != (answer.terms if answer else []):  # it is on its way
            return
        self._is_new_query = False
        self.controls.follow_the_query(bool(answer and answer.analogy and not self._viewpoint))
        if answer:
            self.search.clear()
            self.notice.dismiss()

    def _on_model_changed(self) -> None:
        """UMAP is slow, so it starts only when it is asked for."""
        model = self.workspace.model_in_view
        self.notice.caution(" ".join(model.notes) if model else None)
        controls = self.controls
        method = controls.method.currentData()
        words = model.lexicon.rows if model else {}
        controls.forget_words_not_in(words)
        if controls.shown.is_of_documents:
            is_unfit = self.workspace.trainings.watched is not None
        else:
            is_unfit = method == "umap" or (method == "tsne" and len(words) < FEWEST_WORDS)
        if is_unfit:
            controls.choose_automatically()

    def _return_to_words(self, content: str) -> None:
        scope = self.controls.shown
        if content == EMBEDDING and scope.is_of_documents and scope is not Scope.DOCUMENT_VECTORS:
            self.controls.choose_automatically()

    def _note_use(self) -> None:
        if not self.controls.shown.is_of_documents:
            self.workspace.used.emit(EMBEDDING)

    def show_texts(self, scope: Scope) -> None:
        if corpus := self.workspace.corpus:
            self.controls.choose(method_for(scope, corpus.documents), scope)

    def _cancel(self) -> None:
        self.controls.go_back_to(self._finished)

    def _stop_projecting(self, error: WordscopeError | None) -> None:
        if isinstance(error, CancelledError):
            self._asked = None
            self._cancel()
            return
        for lane in (self.lane, self._painting, self._measuring):
            lane.forget()
        self.map = self._asked = None
        self.picking.scene = Scene.empty()
        self._show_progress(None)
        self.replay.stop()
        self.cloud.show_scene(self.picking.scene, refit=True)
        self.members.hide()
        self.documents.hide()
        self.caption.clear()
        if error:
            self.set_empty(False)
            self.notice.say(error)

    def _show_progress(self, progress: Progress | None) -> None:
        self._progress.setVisible(progress is not None)
        if progress:
            self.set_empty(False)
            self._stage.setText(progress.stage)
            self._bar.setMaximum(0 if progress.fraction is None else 100)
            self._bar.setValue(round(100 * (progress.fraction or 0)))

    def _show(self, shown: WordMap, is_final: bool = True) -> None:
        if self.map is None and self.notice.property("role") == "error":
            self.notice.dismiss()
        self._is_forming = not is_final
        if shown is not self.map:
            self.map = shown
            self.controls.name_plane(shown.is_of_analogy)
            self.kept = None
            self._measuring.forget()
            if is_final and not self.workspace.trainings.watched:
                work = partial(neighbours_kept, shown.vectors, shown.rows, shown.positions)
                self._measuring.ask(work, self._show_caption, self.notice.say)
        if is_final:
            self._finished = shown.settings
            self._show_progress(None)
        self._paint()

    def _paint(self) -> None:
        shown, subject = self.map, self.subject
        if shown is None or subject is None or shown.vectors is not subject.points.vectors:
            return
        is_forming = self._is_forming
        colour = self.controls.colour.currentData()
        colour = "" if colour == "cluster" and is_forming else colour  # each frame would wait
        clusters = self.controls.clusters.value()
        axes = [box.text().strip() for box in self.controls.axes]
        asked = (colour, clusters, colour == "similarity" and subject.answer)
        wanted = (shown.vectors, id(shown.rows), *asked)
        known = self._colours
        before = self._drawn[0]
        renamed = self._renamed = region_names(self.workspace, subject.entry)

        def work() -> Work[tuple[Scene, list[Column]]]:
            colours = known[1]
            if known[0] != wanted:
                colouring = partial(scenes.colour_points, subject, shown, colour, clusters)
                colours = yield from uninterruptible(colouring, _("Colouring"))
            scene = scenes.scene_of(shown, subject.answer, subject.group, colours, renamed)
            scene = scenes.with_subject(scene, subject, scenes.former_rows(shown, before))
            columns = member_columns(scene, subject, axes)
            if colour == "cluster" and not columns:
                columns = cluster_columns(scene)
            return scene.readied(), columns

        def show(painted: tuple[Scene, list[Column]]) -> None:
            scene, columns = painted
            self.picking.scene = scene
            if not (is_forming or self.lane.current):
                self._show_progress(None)
            self._colours = (wanted, scene.colouring)
            self.set_empty(False)
            self.members.show_columns(scene, columns, subject.entry)
            is_reading = bool(subject.documents and subject.answer)
            self.members.setVisible(bool(columns) and not is_reading)
            self.documents.setVisible(is_reading)
            self._draw(subject, shown, is_forming)
            self._show_caption(self.kept)

        def failed(error: WordscopeError) -> None:
            self._show_progress(None)
            self.notice.say(error)

        self._painting.ask(work, show, failed, self._show_progress)

    def _draw(self, subject: Subject, shown: WordMap, is_forming: bool) -> None:
        scene = self.picking.scene
        answer = subject.answer
        terms = answer and (answer.terms, bool(answer.rule.among))
        projection = (shown.settings, shown.settings.scope is Scope.QUERY and terms)
        *before, old_terms = self._drawn
        is_other = before != [shown.vectors.lexicon, projection]
        self._drawn = (shown.vectors.lexicon, projection, old_terms if is_forming else terms)
        timeline = subject.points.timeline
        self._offer_the_replay(timeline is not None)
        if timeline and self.replay_button.isChecked() and not is_forming:
            if is_other:
                self.cloud.fit()
            self.replay.follow(subject, timeline, shown, scene)
            return
        self.replay.stop()
        self.cloud.show_scene(scene, refit=is_other)
        if is_forming:
            return
        self.drawn.emit()
        if self._viewpoint and not self.lane.current and shown.settings == self.controls.settings():
            centre, scale = self._viewpoint
            self._viewpoint = None
            if len(centre) == scene.dims:
                self.cloud.look_at(np.array(centre), scale)
        elif terms != old_terms and scene.lit and answer and answer.rule.among:
            self.cloud.fit()  # they may lie anywhere
        elif terms != old_terms and scene.lit:
            self.cloud.reveal(next(iter(scene.lit)))

    def _offer_the_replay(self, has_timeline: bool) -> None:
        offer = _("Watch the words find their places, as they did in training.")
        refusal = _("Train skip-gram, CBOW or GloVe, and its words' training can be replayed.")
        self.replay_button.setToolTip(tooltip(offer if has_timeline else refusal))
        self.replay_button.setEnabled(has_timeline)
        with QSignalBlocker(self.replay_button):
            self.replay_button.setChecked(has_timeline and self.replay_button.isChecked())

    def _show_moment(self, scene: Scene) -> None:
        self.cloud.show_scene(scene, refit=False, glides=False)
        self._show_caption(self.kept)

    def _refuse_the_replay(self, error: WordscopeError) -> None:
        self.replay_button.setChecked(False)
        self.notice.say(error)

    def _show_caption(self, kept: float | None) -> None:
        self.kept = kept
        subject = self.subject
        if self.map and subject:
            asked = self.controls.method.currentData()
            self.cloud.source = subject.name
            self.cloud.detail = self.replay.caption or caption_of(subject, self.map, kept, asked)
            said = " · ".join(filter(None, (subject.name, self.cloud.detail)))
            is_of_uses = self.map.settings.scope is Scope.OCCURRENCES
            self.caption.tell(said, _("Click one to read it.") * is_of_uses)

    def _show_new_names(self) -> None:
        if self.subject and region_names(self.workspace, self.subject.entry) != self._renamed:
            self.invalidate()

    def get_state(self) -> dict[str, Any]:
        question = self.controls.values() | {"turn": self.cloud.turn}
        if self.replay_button.isChecked():
            question["replay"] = self.replay.share
        if viewpoint := self._viewpoint or self.cloud.viewpoint:
            question["viewpoint"] = viewpoint
        return question | (
            self.documents.get_state() if self.controls.shown.is_of_documents else {}
        )

    def set_state(self, question: Mapping[str, Any]) -> None:
        self._viewpoint = question.get("viewpoint")
        self._is_new_query = False
        self.replay.stop()
        self.replay.paused_at = question.get("replay")
        self.replay_button.setChecked(self.replay.paused_at is not None)
        self.documents.set_state(question)
        self.controls.restore(question)
        self.cloud.turn_to(*question.get("turn", FIRST_TURN))
        self.cloud.fit()
