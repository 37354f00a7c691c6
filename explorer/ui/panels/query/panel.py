"""Asking the vectors for neighbours and analogies."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from explorer.model.analyses.map.examples import Examples, examples_for, vectors_with
from explorer.model.analyses.map.query import (
    QueryAnalysis,
    QueryResult,
    can_retrain,
    replicas_of,
)
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.embedding.analysis.stability import REPLICAS
from explorer.model.embedding.expression import format_expression
from explorer.model.embedding.queries import Term, analogy_terms
from explorer.model.project.entries import CORPUS, EMBEDDING, Entry
from explorer.model.results.result import Result
from explorer.model.text.lexicon import MissingWordError
from explorer.model.text.search.inside import Uncounted, uncounted
from explorer.ui.panel import AnalysisPanel
from explorer.ui.state.jobs import Job, Lane
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    Chips,
    ElidedLabel,
    Offstage,
    boxed,
    button,
    column,
    label,
    row,
    tooltip,
)
from explorer.ui.widgets.forms.fold import Fold
from explorer.ui.widgets.forms.word_box import WordBox
from explorer.ui.widgets.table import TableView
from explorer.ui.widgets.text.more_hits import MoreHits

_SUGGESTIONS = 3


class QueryPanel(AnalysisPanel[QueryAnalysis]):
    """The Query panel. The shared selection holds the query, and this panel sets its rule."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(QueryAnalysis(), _("Query"), workspace, parent)
        self.box = WordBox(_("Query"), _("A word"), workspace.completions)
        self.box.setClearButtonEnabled(True)
        self.analogy_boxes = [WordBox(name, name, workspace.completions) for name in "ABC"]
        self._suggesting, self._asking = Lane(self), Lane(self)
        self._suggested_for: object = None
        self._examples = Examples()
        self.best = ElidedLabel("heading")
        analogy = QGridLayout()
        a, b, c = self.analogy_boxes
        cells = (
            a,
            label(_("is to"), "muted"),
            b,
            label(_("as"), "muted"),
            c,
            label(_("is to"), "muted"),
            self.best,
        )
        for index, cell in enumerate(cells):
            analogy.addWidget(cell, *divmod(index, 4))
        analogy.setColumnStretch(0, 1)
        analogy.setColumnStretch(2, 1)
        self.more_hits = MoreHits(self._quote_as_written)
        self._counting = Lane(self)
        self.suggestions = Chips()
        self.examples = Chips()
        self.heading = ElidedLabel("heading")
        self.results = TableView(_("Answers"))
        self.rule = self.choice_for("multiplies")
        self.rule.setToolTip(tooltip(_(self.settings.options()["multiplies"].help)))
        self.compete = self.switch_for("compete")
        self.among = self.switch_for("among")
        self.pieces = TableView(_("Pieces of the word"))
        self.pieces.limit_rows(4)
        self._searching = Lane(self)
        self._is_retraining = False
        tip = _(
            "Retrain {count} times on resampled documents. "
            "Each answer then shows how often it stays "
            "in the top ten, and the standard deviation of its score."
        )
        self.trust_button = button(
            _("Can I trust it?"), self._retrain, tip=tip.format(count=REPLICAS)
        )
        self.sentences_button = button(_("In the text"), self._quote)
        self.more = Fold(
            _("Analogy and options"), analogy, row(self.rule, self.compete, None), self.among
        )
        self.elsewhere = button(_("These vectors have it."), self._go_elsewhere, "chip")
        self.elsewhere.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._other: Entry | None = None  # vectors that have the words which these lack
        options = Offstage(self.more)
        buttons = Offstage(row(self.sentences_button, self.trust_button))
        offers = boxed(column(self.suggestions, self.examples, self.elsewhere))
        self.extras: list[QWidget] = [options, offers, buttons]  # what the answers can do without
        self.set_body(
            column(
                self.box,
                options,
                self.notice,
                self.more_hits,
                offers,
                self.heading,
                self.results,
                self.pieces,
                buttons,
                grow=self.results,
            ),
            _("Once there is a model, ask it here for a word's neighbours, or for an analogy."),
        )
        self.heading.setContentsMargins(0, 8, 0, 0)
        self.display(heading=self.heading, answers=self.results)
        self.display_if_present(pieces=self.pieces)
        self.box.entered.connect(self.selection.pick_expression)
        self.box.textChanged.connect(self._clear_with_box)
        for box in self.analogy_boxes:
            box.entered.connect(self._ask_analogy)
        self.suggestions.picked.connect(self._take_suggestion)
        self.examples.picked.connect(self.selection.pick_expression)
        self.results.picked.connect(lambda at: self.selection.pick_word(self.results.texts(0)[at]))
        self.selection.picked.connect(self._show_terms)
        self.selection.grouped.connect(self._on_grouped)
        workspace.model_changed.connect(self._forget_retraining)

    @property
    def has_something_to_say(self) -> bool:
        return self.workspace.model_in_view is not None

    def ask_an_example(self) -> None:
        """Ask for the neighbours of a word that the vectors in view have, if nothing is asked."""

        def ask(examples: Examples) -> None:
            if examples.word and not self.box.text():
                self.selection.pick_example(examples.word)
                self.box.selectAll()  # so that what is typed next replaces it

        if model := self.workspace.model:
            self._asking.ask(lambda: examples_for(model.vectors), ask, self.notice.say)

    def withdraw_the_example(self) -> None:
        """Take back a question that nobody asked, so that it steers no other view."""
        self._asking.forget()
        if self.selection.is_example:
            self.selection.pick_terms([])

    def _on_grouped(self) -> None:
        if self.selection.group:
            self.withdraw_the_example()

    def use_settings(self, settings: QueryAnalysis) -> None:
        self.selection.set_rule(replace(settings, retrain=False))
        super().use_settings(settings)

    def refresh(self) -> None:
        if (inputs := self.inputs()) is None:
            return
        vectors = self.selection.vectors
        missing = self._missing
        self.set_empty(vectors is None)
        self._count_more(seems_rare=bool(missing or (inputs.answer and inputs.answer.caution)))
        if vectors is not self._suggested_for:
            self._suggested_for = vectors
            work = partial(examples_for, vectors) if vectors else Examples
            self._suggesting.ask(work, self._suggest, self.notice.say)
        self._suggest(self._examples)
        self.suggestions.offer(missing.suggestions[:_SUGGESTIONS] if missing else [])
        is_retrained = self._is_retraining or self.settings.retrain
        self.trust_button.setVisible(can_retrain(inputs) and not is_retrained)
        self.sentences_button.setVisible(bool(inputs.answer) and self._is_in_the_text)
        self._searching.forget()
        self._offer(None)
        if missing:
            words = [term.word for term in inputs.terms] or [missing.word]
            search = partial(vectors_with, self.workspace.project, words)
            self._searching.ask(search, self._offer, self.notice.say)
        if inputs.answer:
            super().refresh()
        else:
            self.lane.forget()
            self._on_error(WordscopeError(missing.reason) if missing else self.selection.problem)

    def show_result(self, result: Result | None) -> None:
        super().show_result(result)
        best = result.answer if isinstance(result, QueryResult) and result.is_analogy else ""
        self.best.setText(best or "?")

    def _retrain(self) -> None:
        """Queue retraining on resampled documents, behind any other trainings."""
        workspace = self.workspace
        if (inputs := self.inputs()) is None:
            return

        def ended(outcome: object = None) -> None:
            self._is_retraining = False
            self.edit(retrain=isinstance(outcome, list) and workspace.model is inputs.embedding)
            if isinstance(outcome, WordscopeError):
                self.lane.forget()  # or its result would take the message away
                workspace.fail(outcome, "query")

        self._is_retraining = True
        job = Job(partial(replicas_of, inputs), ended, ended, ended, title=_("Retraining"))
        workspace.trainings.queue.submit(job)
        self.invalidate()

    def _forget_retraining(self) -> None:
        if self.settings.retrain:
            self.lane.forget()
            self.edit(retrain=False)

    def _suggest(self, examples: Examples) -> None:
        self._examples = examples
        hint = _("A word, or {question}") if examples.analogy else _("A word")
        self.box.setPlaceholderText(hint.format(question=examples.expression))
        for box, word in zip(self.analogy_boxes, examples.analogy or "ABC", strict=True):
            box.setPlaceholderText(word)
        is_idle = not (self.selection.answer or self.selection.problem)
        offers = [examples.word, examples.expression] if is_idle else []
        if self.selection.word == examples.word:
            offers = [examples.expression]
        self.examples.offer(filter(None, offers))

    @property
    def _is_in_the_text(self) -> bool:
        corpus, word = self.workspace.corpus, self.selection.word
        model, text = self.workspace.entry(EMBEDDING), self.workspace.entry(CORPUS)
        return bool(corpus and word and model and text and model.corpus == text.id)

    def _quote(self) -> None:
        if word := self.selection.word:
            self.selection.quote_word(word)

    @property
    def _missing(self) -> MissingWordError | None:
        """The error for an unknown query word, even one that has a vector from its subwords."""
        answer = self.selection.answer
        problem = answer.unseen[0] if answer and answer.unseen else self.selection.problem
        return problem if isinstance(problem, MissingWordError) else None

    def _count_more(self, *, seems_rare: bool) -> None:
        """Count a seemingly rare Chinese word's occurrences inside longer words."""
        self._counting.forget()
        self.more_hits.hide()
        corpus, word = self.workspace.corpus, self.selection.word

        def show(more: Uncounted) -> None:
            self.more_hits.offer(more.lines())

        if seems_rare and corpus and word and self._is_in_the_text:
            self._counting.ask(partial(uncounted, corpus, word), show, self.notice.say)

    def _quote_as_written(self) -> None:
        corpus, word = self.workspace.corpus, self.selection.word
        if corpus and word:
            self.selection.quote_as_written(word)

    def _offer(self, other: Entry | None) -> None:
        self._other = other
        self.elsewhere.setVisible(other is not None)
        if other:
            text = _("Ask {model}").format(model=other.name)
            self.elsewhere.setText(text.replace("&", "&&"))
            self.elsewhere.setToolTip(tooltip(_("These vectors have it.") + f"\n{other.name}"))

    def _go_elsewhere(self) -> None:
        if self._other:
            ask = partial(self.selection.pick_expression, self.box.text())
            self.workspace.open_entry(self._other, ask)

    def _show_terms(self) -> None:
        terms = self.selection.terms
        self.box.setText(format_expression(terms))
        for box in () if terms else self.analogy_boxes:
            box.clear()
        if [term.weight for term in terms] == [+1, -1, +1]:
            for box, term in zip(self.analogy_boxes, (terms[1], terms[0], terms[2]), strict=True):
                box.setText(term.word)

    def _clear_with_box(self, text: str) -> None:
        if not text and self.selection.terms:
            self.selection.pick_terms([])

    def _ask_analogy(self) -> None:
        empty = [box for box in self.analogy_boxes if not box.text().strip()]
        if empty:
            empty[0].setFocus()
        else:
            self.selection.pick_terms(
                analogy_terms(*(box.text().strip() for box in self.analogy_boxes))
            )

    def _take_suggestion(self, word: str) -> None:
        vectors = self.selection.vectors
        if vectors and (problem := self._missing):
            spellings = (problem.word, vectors.lexicon.spelled(problem.word))
            self.selection.pick_terms(
                [
                    Term(weight, word if old in spellings else old)
                    for weight, old in self.selection.terms
                ]
            )
