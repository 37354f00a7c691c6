"""The vectors as a map."""

import numpy as np
from PySide6.QtWidgets import QWidget

from explorer.model.embedding.projection import Scope, WordMap, word_map
from explorer.model.embedding.queries import Answer
from explorer.model.translation import _
from explorer.ui.panel import Panel
from explorer.ui.widgets.basics import button, choice, column, label, row, tooltip
from explorer.ui.widgets.cloud_painting import Line, Scene
from explorer.ui.widgets.point_cloud import PointCloud
from explorer.ui.widgets.word_box import WordBox
from explorer.ui.workspace import Workspace


class MapPanel(Panel):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("map", _("Map"), workspace, parent)
        self.map: WordMap | None = None
        self._is_new_query = False
        self.search = WordBox(_("Find a word"), _("Find a word"), workspace.completions)
        scopes: dict[object, str] = {
            Scope.FREQUENT: _("Frequent words"),
            Scope.ALL: _("Whole vocabulary"),
            Scope.QUERY: _("Query and neighbours"),
        }
        self.scope = choice(_("Which words to project"), scopes, self.invalidate)
        self.cloud = PointCloud(_("Map"))
        self.caption = label(role="muted", wrap=True)
        self.caption.setToolTip(
            tooltip(
                _(
                    "Two directions cannot hold all that the vectors know, so words that look "
                    "close may not be. Neighbours are always found in the full space."
                )
            )
        )
        fit = button(
            _("Fit"), self.cloud.fit, tip=_("Show all points. Drag to pan, scroll to zoom.")
        )
        self.set_pages(
            column(
                row(self.search, self.scope, fit, grow=self.search),
                self.cloud,
                self.caption,
                grow=self.cloud,
            ),
            _("Train a model, and its words will appear here."),
        )
        self.search.entered.connect(self._search)
        self.cloud.picked.connect(lambda key: self.selection.pick_word(self.cloud.scene.name(key)))
        self.selection.picked.connect(self._note_new_query)
        self.selection.answered.connect(self.invalidate)

    def refresh(self) -> None:
        vectors, answer, previous = self.selection.vectors, self.selection.answer, self.map
        if vectors is None:
            self.lane.forget()
            self.map = None
            self.set_empty(True)
            return
        self.notice.say(self.selection.problem if self.search.text() else None)
        if self._is_new_query and answer:
            self._is_new_query = False
            self.search.clear()
            if answer.analogy:  # among hundreds of words, its shape would be a sliver
                self.scope.setCurrentIndex(self.scope.findData(Scope.QUERY))
        scope = self.scope.currentData()
        self.lane.ask(
            lambda: word_map(vectors, scope, answer, previous), self._show, self.notice.say
        )

    def _search(self, text: str) -> None:
        self.selection.pick_expression(text)

    def _note_new_query(self) -> None:
        self._is_new_query = True

    def _show(self, shown: WordMap) -> None:
        before, self.map = self.map, shown
        terms, old_terms = (each and each.answer and each.answer.terms for each in (shown, before))
        is_same_view = (
            before is not None
            and before.scope is shown.scope
            and before.vectors.lexicon is shown.vectors.lexicon
            and (shown.scope is not Scope.QUERY or terms == old_terms)
        )
        self.set_empty(False)
        self.cloud.show_scene(_scene(shown), refit=not is_same_view)
        if terms and terms != old_terms:
            self.cloud.reveal(shown.index(terms[0].word))
        caption = _("PCA of {shown:,} of {total:,} words, keeping {share:.0%} of their variance.")
        text = caption.format(
            shown=len(shown.rows), total=len(shown.vectors), share=shown.plane.explained
        )
        if shown.answer and shown.answer.analogy:
            text += " " + _("The ring is where the arithmetic lands.")
        self.caption.setText(text)


def _scene(shown: WordMap) -> Scene:
    name, answer = shown.vectors.words.__getitem__, shown.answer
    if answer is None:
        return Scene(shown.positions, shown.rows, name)
    lit = {shown.index(term.word): "highlight" for term in answer.terms}
    lit |= {shown.index(word): "accent" for word, _cosine in answer.ranking}
    return Scene(shown.positions, shown.rows, name, lit, *_parallelogram(shown, answer))


def _parallelogram(shown: WordMap, answer: Answer) -> tuple[np.ndarray, list[Line], list[int]]:
    """a → b, and the same step from c. The best answer is near its end, seldom on it."""
    if answer.analogy is None:
        return np.empty((0, 2)), [], []
    a, b, c = map(shown.index, answer.analogy)
    end = len(shown.rows)
    lines = [
        Line(a, b, "arrow"),
        Line(c, end, "arrow"),
        Line(a, c, "dashes"),
        Line(b, end, "dashes"),
    ]
    lines += [Line(end, shown.index(word), "dots") for word, _cosine in answer.ranking[:1]]
    return shown.plane.place(answer.target[None]), lines, [a, b, end, c]
