"""Asking the vectors for neighbours and analogies."""

from contextlib import suppress
from functools import partial

from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.base.progress import Progress, Work
from explorer.model.embedding.analysis.stability import REPLICAS, Steadiness, steadiness
from explorer.model.embedding.expression import format_expression
from explorer.model.embedding.queries import Answer, Rule, Term, analogy_terms
from explorer.model.embedding.subwords import Piece, SubwordVectors
from explorer.model.project.entries import CORPUS, EMBEDDING, Entry
from explorer.model.project.project import Project
from explorer.model.results.table import Column
from explorer.model.text.lexicon import MissingWordError
from explorer.model.text.search.inside import Uncounted, uncounted
from explorer.ui.panel import Panel
from explorer.ui.panels.query.examples import Examples, examples_for
from explorer.ui.panels.query.trust import Trust
from explorer.ui.state.jobs import Lane
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    Chips,
    ElidedLabel,
    Offstage,
    button,
    choice,
    column,
    label,
    row,
    switch,
    tooltip,
)
from explorer.ui.widgets.forms.fold import Fold
from explorer.ui.widgets.forms.word_box import WordBox
from explorer.ui.widgets.notice import Notice
from explorer.ui.widgets.table import TableView
from explorer.ui.widgets.text.more_hits import MoreHits

_SUGGESTIONS = 3


def _vectors_with(project: Project, words: list[str]) -> Work[Entry | None]:
    """The newest that have them all."""
    for entry in reversed(project.listed(EMBEDDING)):
        yield Progress(_("Reading"))
        with suppress(WordscopeError):  # the Library reports a damaged model
            if None not in map(project.load(entry).lexicon.find, words):
                return entry
    return None


class QueryPanel(Panel):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("query", _("Query"), workspace, parent)
        self.box = WordBox(_("Query"), _("A word"), workspace.completions)
        self.box.setClearButtonEnabled(True)
        self.analogy_boxes = [WordBox(name, name, workspace.completions) for name in "ABC"]
        self._suggesting = Lane(self)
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
        self.problem = Notice()
        self.more_hits = MoreHits(self._quote_as_written)
        self._counting = Lane(self)
        self.suggestions = Chips()
        self.examples = Chips()
        self.heading = ElidedLabel("heading")
        self.model_name = ElidedLabel("muted")
        self.results = TableView(_("Answers"))
        self.rule = choice(
            _("How words are combined"), {False: "3CosAdd", True: "3CosMul"}, self._set_rule
        )
        self.rule.setToolTip(
            tooltip(
                _(
                    "3CosAdd adds the cosines. 3CosMul multiplies them, so that no one term "
                    "dominates."
                )
            )
        )
        tip = _("Let the query's own words be answers. One of them usually wins.")
        self.compete = switch(_("Query words compete"), self._set_rule, tip)
        tip = _("Select words on the map, or from a list under Words, and only those can answer.")
        self.among = switch(_("Only the selected words"), self._set_rule, tip)
        self.pieces = TableView(_("Pieces of the word"))
        self.pieces.limit_rows(4)
        self._dissecting = Lane(self)
        self.trust = Trust(workspace, self)
        tip = _(
            "Retrain {count} times on resampled documents. "
            "Each answer then shows how often it stays "
            "in the top ten, and the standard deviation of its score."
        )
        self.trust_button = button(
            _("Can I trust it?"), self.trust.start, tip=tip.format(count=REPLICAS)
        )
        self.more = Fold(
            _("Analogy and options"), analogy, row(self.rule, self.compete, None), self.among
        )
        self.elsewhere = button(_("These vectors have it."), self._go_elsewhere, "chip")
        self.elsewhere.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._other: Entry | None = None  # vectors that have the words which these lack
        self.set_pages(
            column(
                self.box,
                Offstage(self.more),
                self.problem,
                self.more_hits,
                self.suggestions,
                self.examples,
                self.elsewhere,
                self.heading,
                self.results,
                self.pieces,
                self.model_name,
                Offstage(self.trust_button),
                grow=self.results,
            ),
            _("Once there is a model, ask it here for a word's neighbours, or for an analogy."),
        )
        self.heading.setContentsMargins(0, 8, 0, 0)
        self.keep(multiplies=self.rule, compete=self.compete, among=self.among)
        self.box.entered.connect(self.selection.pick_expression)
        self.box.textChanged.connect(self._clear_with_box)
        for box in self.analogy_boxes:
            box.entered.connect(self._ask_analogy)
        self.suggestions.picked.connect(self._take_suggestion)
        self.examples.picked.connect(self.selection.pick_expression)
        self.results.picked.connect(lambda at: self.selection.pick_word(self.results.texts(0)[at]))
        self.selection.picked.connect(self._show_terms)
        self.selection.answered.connect(self.invalidate)
        self.trust.changed.connect(self.invalidate)

    def refresh(self) -> None:
        answer = self.selection.answer
        problem = self.selection.problem
        self.set_empty(self.selection.vectors is None)
        missing = self._missing
        self._dissect(answer)
        self._count_more(bool(missing or (answer and answer.caution)))
        self.model_name.setText(self.workspace.name_of(EMBEDDING))
        vectors = self.selection.vectors
        if vectors is not self._suggested_for:
            self._suggested_for = vectors
            work = partial(examples_for, vectors) if vectors else Examples
            self._suggesting.ask(work, self._suggest, self.notice.say)
        self._suggest(self._examples)
        self.suggestions.offer(missing.suggestions[:_SUGGESTIONS] if missing else [])
        self.best.setText(
            answer.ranking[0][0] if answer and answer.analogy and answer.ranking else "?"
        )
        self.trust_button.setEnabled(self.trust.can_start)
        lacking = _("Its text is not here, to test it on")
        self.trust_button.setText(lacking if self.trust.lacks_its_text else _("Can I trust it?"))
        self.lane.forget()
        self._offer(None)
        if missing:
            words = [term.word for term in self.selection.terms] or [missing.word]
            search = partial(_vectors_with, self.workspace.project, words)
            self.lane.ask(search, self._offer, self.notice.say)
        if answer is None:
            self.problem.say(missing.reason if missing else problem)
            self.heading.clear()
            self.results.fill([])
            return
        is_idle = self.among.isChecked() and not answer.rule.among
        self.problem.caution(
            _("No words are selected, so any can answer.") if is_idle else answer.caution
        )
        heading = _("Nearest to {query}")
        if answer.rule.among:
            heading = _("Of {count:,} selected, nearest to {query}")
        query = format_expression(answer.terms)
        self.heading.setText(heading.format(query=query, count=len(answer.rule.among)))
        self._show_ranking(answer, [])
        if not missing and (replicas := self.trust.replicas):
            self.lane.ask(
                partial(steadiness, replicas, answer),
                partial(self._show_ranking, answer),
                self.notice.say,
            )

    def _suggest(self, examples: Examples) -> None:
        self._examples = examples
        hint = _("A word, or {question}") if examples.analogy else _("A word")
        self.box.setPlaceholderText(hint.format(question=examples.expression))
        for box, word in zip(self.analogy_boxes, examples.analogy or "ABC", strict=True):
            box.setPlaceholderText(word)
        is_idle = not (self.selection.answer or self.selection.problem)
        self.examples.offer(filter(None, (examples.word, examples.expression) * is_idle))

    @property
    def _missing(self) -> MissingWordError | None:
        """Even if its pieces have given it a vector."""
        answer = self.selection.answer
        problem = answer.unseen[0] if answer and answer.unseen else self.selection.problem
        return problem if isinstance(problem, MissingWordError) else None

    def _count_more(self, seems_rare: bool) -> None:
        """A Chinese word that is called rare may be common inside longer ones."""
        self._counting.forget()
        self.more_hits.hide()
        corpus, word = self.workspace.corpus, self.selection.word
        model, text = self.workspace.entry(EMBEDDING), self.workspace.entry(CORPUS)

        def show(more: Uncounted) -> None:
            self.more_hits.offer(more.lines())

        if seems_rare and corpus and word and model and text and model.corpus == text.id:
            self._counting.ask(partial(uncounted, corpus, word), show, self.notice.say)

    def _quote_as_written(self) -> None:
        corpus, word = self.workspace.corpus, self.selection.word
        if corpus and word:
            self.selection.quote_as_written(word)

    def _dissect(self, answer: Answer | None) -> None:
        """The unseen word of a query, or its only one."""
        vectors = self.selection.vectors
        word = answer and (answer.unseen[0].word if answer.unseen else self.selection.word)
        self._dissecting.forget()
        self.pieces.setVisible(isinstance(vectors, SubwordVectors) and bool(word))
        if isinstance(vectors, SubwordVectors) and word:
            self._dissecting.ask(partial(vectors.made_of, word), self._show_pieces, self.notice.say)

    def _show_pieces(self, pieces: list[Piece]) -> None:
        texts, shares, examples = zip(*pieces, strict=True)
        self.pieces.fill(
            [
                Column(_("Piece"), texts),
                Column(_("As in"), examples),
                Column(_("Share"), shares, "{:.0%}".format, max(shares)),
            ]
        )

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

    def _show_ranking(self, answer: Answer, steady: list[Steadiness]) -> None:
        title = _("Score") if answer.rule.multiplies else _("Cosine")
        columns = [
            Column(_("Word"), [word for word, _score in answer.ranking]),
            Column(title, [score for _word, score in answer.ranking], fixed, None if steady else 1),
        ]
        if steady:
            columns.append(Column("±", [each.spread for each in steady], fixed))
            columns.append(
                Column(
                    _("Top ten"),
                    [each.in_top_ten for each in steady],
                    f"{{}}/{REPLICAS}".format,
                    REPLICAS,
                )
            )
        self.results.fill(columns)

    def _set_rule(self) -> None:
        rule = Rule(self.rule.currentData(), self.compete.isChecked())
        self.selection.set_rule(rule, self.among.isChecked())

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
