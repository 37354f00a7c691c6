"""The vectors as a map."""

import dataclasses
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtWidgets import QApplication, QMenu, QProgressBar, QWidget

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress
from explorer.model.maps.colouring import Colouring
from explorer.model.maps.manifold import TITLES
from explorer.model.maps.nearest import neighbours_kept
from explorer.model.maps.projection import MOST_WORDS, Converging, Scope, WordMap, rows_in_scope
from explorer.model.project.entries import EMBEDDING
from explorer.model.text.search.browsing import words_matching
from explorer.model.text.word_lists import parse_word_list, read_list
from explorer.ui.panel import Panel
from explorer.ui.panels.map.controls import MapControls
from explorer.ui.panels.map.members import Members, member_columns, region_names
from explorer.ui.panels.map.saved import add_saved, save_under_a_name
from explorer.ui.panels.map.scenes import colour_words, project_words, scene_of
from explorer.ui.state.jobs import Lane
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    Offstage,
    boxed,
    button,
    column,
    label,
    menu_button,
    row,
    tooltip,
)
from explorer.ui.widgets.charts.point_cloud import PointCloud
from explorer.ui.widgets.charts.scene import Scene
from explorer.ui.widgets.forms.dialogs import ask_for_files
from explorer.ui.widgets.forms.word_box import WordBox
from explorer.ui.widgets.table import Column


class MapPanel(Panel):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("map", _("Map"), workspace, parent)
        self.map: WordMap | None = None
        self.kept: float | None = None  # the share of true neighbours
        self._asked: object = None
        self._drawn: tuple[object, object] = (None, None)  # what is projected, and the query
        self._colours: tuple[object, Colouring | None] = (None, None)
        self._viewpoint: tuple[list[float], float] | None = None  # of a saved view, to go to
        self._is_new_query = False
        self._painting = Lane(self)
        self._measuring = Lane(self)
        self._searching = Lane(self)
        controls = self.controls = MapControls(workspace.completions, self)
        self.search = WordBox(_("Find a word"), _("A word, or /pattern/"), workspace.completions)
        self.cloud = PointCloud(_("Map"))
        self.caption = label(role="muted", wrap=True)
        tip = _(
            "Two directions cannot hold all that the vectors know, so words that look "
            "close may not be. Neighbours are always found in the full space."
        )
        self.caption.setToolTip(tooltip(tip))
        self.lasso = button(
            _("Lasso"), self._toggle_lasso, tip=_("Draw around words. Shift and drag does too.")
        )
        self.lasso.setCheckable(True)
        self.words_button = menu_button(_("Words"), self._fill_words_menu)
        fit = button(
            _("Fit"), self.cloud.fit, tip=_("Show all points. Drag to pan, scroll to zoom.")
        )
        self._stage = label(role="muted")
        self._bar = QProgressBar(textVisible=False)
        self.cancel_button = button(_("Cancel"), lambda: controls.restore({}), "chip")
        self._progress = boxed(row(self._stage, self._bar, self.cancel_button, grow=self._bar))
        options = row(*controls.options.values())
        self.members = Members(workspace)
        self._renamed: dict[str, str] = {}
        beside = row(self.cloud, self.members)
        beside.setStretch(0, 5)
        beside.setStretch(1, 3)
        self.set_pages(
            column(
                row(
                    self.search, controls.method, controls.scope, controls.colour, grow=self.search
                ),
                Offstage(row(options, self.lasso, self.words_button, fit, grow=options)),
                beside,
                self._progress,
                self.caption,
                grow=beside,
            ),
            _("Train a model, or drop a file of vectors here, and its words will appear."),
        )
        self._progress.hide()
        self.search.entered.connect(self._search)
        self.cloud.picked.connect(lambda key: self.selection.pick_word(self.cloud.scene.name(key)))
        self.cloud.lassoed.connect(self._take_lasso)
        self.cloud.region_picked.connect(self._take_region)
        workspace.library_changed.connect(self._show_new_names)
        self.selection.picked.connect(lambda: setattr(self, "_is_new_query", True))
        for signal in (
            self.selection.answered,
            self.selection.grouped,
            controls.changed,
            controls.recoloured,
        ):
            signal.connect(self.invalidate)
        workspace.model_changed.connect(self._meet_the_model)
        self.forget_unknown(EMBEDDING, *controls.axes)
        for box in (controls.method, controls.scope, controls.colour):
            box.activated.connect(lambda: workspace.used.emit(EMBEDDING))

    def refresh(self) -> None:
        workspace = self.workspace
        controls = self.controls
        answer = self.selection.answer
        model = workspace.model_in_view
        previous = self.map
        if model is None or self.selection.vectors is not model.vectors:
            if model is None:
                self._stop_projecting(None)
                self.set_empty(True)
            return
        if self.search.text() and self.selection.problem:
            self.notice.say(self.selection.problem)
        if self._is_new_query and answer:
            self._is_new_query = False
            self.search.clear()
            self.notice.dismiss()
            if answer.analogy and controls.method.currentData() == "pca" and not self._viewpoint:
                # Among hundreds of words, its shape would be a sliver.
                controls.set_scope(Scope.QUERY)
        controls.offer(model)
        settings = controls.settings()
        home = (workspace.project, workspace.entry(EMBEDDING))
        if workspace.trainings.watched and settings.method in TITLES:
            settings = dataclasses.replace(settings, method="pca", scope=Scope.FREQUENT)
        is_slow = settings.method in TITLES and settings.scope is not Scope.QUERY
        question = (model, settings, None if is_slow else answer)
        if question == self._asked:
            self._paint()
            return
        self._asked = question
        rows = None
        if settings.method in TITLES:  # of which only so many converge, and the rest are placed
            rows = rows_in_scope(model.vectors, settings, answer)[:MOST_WORDS]

        def progressed(progress: Progress) -> None:
            self._show_progress(progress if rows is not None else None)
            if (
                isinstance(progress, Converging)
                and rows is not None
                and progress.positions is not None
            ):
                places = progress.positions.astype(float)
                self._show(WordMap(model.vectors, settings, rows, places), False)

        work = partial(project_words, model, settings, answer, previous, home)
        self.lane.ask(work, self._show, self._stop_projecting, progressed)

    def _meet_the_model(self) -> None:
        """A slow projection starts only when it is asked for."""
        model = self.workspace.model_in_view
        self.notice.caution(" ".join(model.notes) if model else None)
        controls = self.controls
        words = model.lexicon.rows if model else {}
        lacks_some = not all(word in words for word in controls.isolated)
        if controls.method.currentData() in TITLES or lacks_some:
            controls.restore({})

    def _stop_projecting(self, error: WordscopeError | None) -> None:
        for lane in (self.lane, self._painting, self._measuring):
            lane.forget()
        self.map = self._asked = None
        self._show_progress(None)
        self.cloud.show_scene(Scene(np.empty((0, 2)), np.empty(0, int), str), refit=True)
        self.members.hide()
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
        if shown is not self.map:
            self.map = shown
            self.controls.name_plane(shown.is_of_analogy)
            self.kept = None
            self._measuring.forget()
            if is_final and not self.workspace.trainings.watched:
                work = partial(neighbours_kept, shown.vectors, shown.rows, shown.positions)
                self._measuring.ask(work, self._show_caption, self.notice.say)
        if is_final:
            self._show_progress(None)
        self._paint()

    def _paint(self) -> None:
        shown = self.map
        model = self.workspace.model_in_view
        if shown is None or model is None or shown.vectors is not self.selection.vectors:
            return
        answer = self.selection.answer
        group = self.selection.group
        colour = self.controls.colour.currentData()
        wanted = (shown.vectors, id(shown.rows), colour, colour == "similarity" and answer)
        known = self._colours

        renamed = self._renamed = region_names(self.workspace)

        def work() -> tuple[Scene, list[Column]]:
            colours = known[1] if known[0] == wanted else colour_words(model, shown, colour, answer)
            scene = scene_of(shown, answer, group, colours, renamed)
            return scene, member_columns(scene)

        def show(painted: tuple[Scene, list[Column]]) -> None:
            scene, members = painted
            terms = answer and answer.terms
            (before, old_terms) = self._drawn
            projected = (
                shown.vectors.lexicon,
                shown.settings,
                shown.settings.scope is Scope.QUERY and terms,
            )
            self._colours = (wanted, scene.colouring)
            self._drawn = (projected, terms)
            self.set_empty(False)
            self.members.show_selection(scene, members)
            self.cloud.show_scene(scene, refit=projected != before)
            if (
                self._viewpoint
                and not self.lane.current
                and shown.settings == self.controls.settings()
            ):
                self.cloud.look_at(np.array(self._viewpoint[0]), self._viewpoint[1])
                self._viewpoint = None
            elif terms and terms != old_terms and (at := shown.index(terms[0].word)) is not None:
                self.cloud.reveal(at)
            self._show_caption(self.kept)

        self._painting.ask(work, show, self.notice.say)

    def _show_caption(self, kept: float | None) -> None:
        self.kept = kept
        shown = self.map
        group = self.selection.group
        if shown is None:
            return
        watched = self.workspace.trainings.watched
        named = watched.request if watched else self.workspace.entry(EMBEDDING)
        count = _("{shown:,} of {total:,} words.")
        parts = [count.format(shown=len(shown.rows), total=len(shown.vectors))]
        if kept is not None:
            parts.append(
                _("The map keeps {share:.0%} of their ten nearest neighbours.").format(share=kept)
            )
        if group:
            parts.append(_("Selected: {count:,}.").format(count=len(group)))
        if len(self.cloud.scene.corners):
            parts.append(_("The ring is where the arithmetic lands."))
        self.cloud.detail = " ".join(parts)
        self.caption.setText(f"{named.name} · {self.cloud.detail}" if named else self.cloud.detail)

    def _search(self, text: str) -> None:
        vectors = self.selection.vectors
        text = text.strip()
        if not (vectors and len(text) > 2 and text[0] == text[-1] == "/"):
            self.selection.pick_expression(text)
            return
        self._searching.ask(
            lambda: words_matching(vectors.words, text[1:-1]), self._select, self.notice.say
        )

    def _select(self, words: list[str]) -> None:
        self.notice.caution(None if words else _("No word matches."))
        self.selection.pick_group(words)

    def _toggle_lasso(self) -> None:
        self.cloud.is_lassoing = self.lasso.isChecked()

    def _take_lasso(self, keys: np.ndarray) -> None:
        self._searching.ask(
            partial(list, map(self.cloud.scene.name, keys)),
            self.selection.pick_group,
            self.notice.say,
        )

    def _take_region(self, scale: int, region: int) -> None:
        scene = self.cloud.scene
        if scene.regions:
            keys = scene.keys[scene.regions.of_points(scale) == region]
            self.members.expect(scene.regions.scales[scale].names[region], keys)
            self._take_lasso(keys)
            if self.cloud.viewpoint:  # or its members' table might cover it
                self.cloud.look_at(scene.regions.scales[scale].centres[region], self.cloud.scale)

    def _show_new_names(self) -> None:
        if region_names(self.workspace) != self._renamed:
            self.invalidate()

    def _fill_words_menu(self, menu: QMenu) -> None:
        group = self.selection.group
        workspace = self.workspace
        for text, action in (
            (_("Isolate the Selection"), partial(self.controls.isolate, group)),
            (_("Clear the Selection"), partial(self.selection.pick_group, [])),
            (
                _("Save the Selection as a List…"),
                partial(save_under_a_name, self, workspace, group),
            ),
        ):
            menu.addAction(text, action).setEnabled(bool(group))
        choose = partial(
            ask_for_files, self, _("Open a word list"), Path.home(), self.open_word_lists
        )
        menu.addAction(_("Open a Word List…"), choose)
        menu.addAction(_("Paste a Word List"), self.paste_word_list)
        add_saved(menu, workspace, self._select)

    def open_word_lists(self, paths: list[Path]) -> None:
        self._select_listed(lambda: [line for path in paths for line in read_list(path)])

    def paste_word_list(self) -> None:
        self._select_listed(QApplication.clipboard().text().splitlines)

    def _select_listed(self, lines: Callable[[], list[str]]) -> None:
        if (vectors := self.selection.vectors) is None:
            return

        def work() -> dict[str, int | None]:
            words = parse_word_list(lines())
            return {word: vectors.lexicon.find(word) for word in words}

        def show(found: dict[str, int | None]) -> None:
            self._select([vectors.words[at] for at in found.values() if at is not None])
            if missing := [word for word, at in found.items() if at is None]:
                message = _("Not among these vectors: {count:,} ({names}).")
                self.notice.caution(
                    message.format(count=len(missing), names=", ".join(missing[:8]))
                )

        self._searching.ask(work, show, self.notice.say)

    def question(self) -> dict[str, Any]:
        question = dataclasses.asdict(self.controls.settings())
        question["colour"] = self.controls.colour.currentData()
        if viewpoint := self._viewpoint or self.cloud.viewpoint:
            question["viewpoint"] = viewpoint
        return question

    def return_to(self, question: Mapping[str, Any]) -> None:
        self._viewpoint = question.get("viewpoint")
        self._is_new_query = False
        self.controls.offer(self.workspace.model_in_view)
        self.controls.restore(question)
        self.cloud.fit()
