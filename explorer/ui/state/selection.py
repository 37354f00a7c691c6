"""The one word, or word arithmetic, that every panel is looking at."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from explorer.model.analyses.map.query import QueryAnalysis
from explorer.model.base.errors import WordscopeError
from explorer.model.counts.settings import WindowSettings
from explorer.model.embedding.expression import parse_expression
from explorer.model.embedding.queries import Answer, Term
from explorer.model.embedding.vectors import Vectors
from explorer.model.text.search.inside import as_written
from explorer.ui.state.jobs import Lane


class Selection(QObject):
    """The shared query. Its `vectors`, `answer` and `problem` always change together."""

    picked = Signal()  # the user chose something
    answered = Signal()  # after a pick, or because the vectors changed
    grouped = Signal()  # many words were chosen at once
    quoted = Signal(object)  # settings for the Concordance, to show the text behind a number
    documents_picked = Signal(object, str)  # their indices, and what they have in common
    document_opened = Signal(int)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.terms: list[Term] = []
        self.is_example = False  # the query was made up for a person who had asked nothing
        self.group: list[str] = []
        self.rule = QueryAnalysis()
        self.vectors: Vectors | None = None
        self.answer: Answer | None = None
        self.problem: WordscopeError | None = None
        self._wanted_vectors: Vectors | None = None
        self._unparsed: str | None = None
        self._is_carried_over = False  # whether the query predates a change of vocabulary
        self._lane = Lane(self)

    @property
    def word(self) -> str | None:
        return self.terms[0].word if len(self.terms) == 1 else None

    def pick_word(self, word: str) -> None:
        self.pick_terms([Term(+1, word)])

    def pick_example(self, word: str) -> None:
        """Ask about a word, unless the person has asked something."""
        if not self.terms and self._unparsed is None:
            self.pick_word(word)
            self.is_example = True

    def quote_word(self, word: str, where: str = "") -> None:
        self.pick_word(word)
        self.quoted.emit({"word": word, "where": where})

    def quote_pairs(self, centres: Sequence[str], context: str, counting: WindowSettings) -> None:
        self.quoted.emit({"centres": tuple(centres), "context": context, "counting": counting})

    def quote_as_written(self, word: str) -> None:
        self.quoted.emit({"query": as_written(word)})

    def pick_terms(self, terms: list[Term]) -> None:
        self.terms = terms
        self.is_example = False
        self._unparsed = None
        self._is_carried_over = False
        self.picked.emit()
        self._answer()

    def pick_expression(self, text: str) -> None:
        if self._wanted_vectors is None or not text.strip():
            self.pick_terms([Term(+1, text.strip())] if text.strip() else [])
        else:
            self.is_example = False
            self._unparsed = text  # how it reads depends on the vocabulary
            self._answer()

    def pick_group(self, words: list[str]) -> None:
        self.group = words
        self.grouped.emit()
        if self.rule.among:
            self._answer()

    def pick_documents(self, documents: Sequence[int] | np.ndarray, title: str) -> None:
        """Light these documents on their map."""
        self.documents_picked.emit(tuple(np.sort(documents).tolist()), title)

    def open_document(self, document: int) -> None:
        """Open a document to be read, under the map."""
        self.document_opened.emit(document)

    def set_rule(self, rule: QueryAnalysis) -> None:
        """Answer every query by these settings from now on."""
        if rule != self.rule:
            self.rule = rule
            self._answer()

    def get_state(self) -> dict[str, Any]:
        return {"query": self.terms, "group": self.group}

    def set_state(self, state: Mapping[str, Any]) -> None:
        self.pick_terms([Term(*term) for term in state.get("query", [])])
        self.pick_group(state.get("group", []))

    def use(self, vectors: Vectors | None) -> None:
        """Switch to these vectors, and drop from the selection any words that they lack."""
        before = self._wanted_vectors
        if vectors is not None and (before is None or before.lexicon is not vectors.lexicon):
            self._is_carried_over = True
        self._wanted_vectors = vectors
        self._answer()

    def _answer(self) -> None:
        vectors = self._wanted_vectors
        text = self._unparsed
        terms = self.terms
        rule = self.rule
        group = self.group
        is_carried_over = self._is_carried_over
        known: list[str] = []

        def work() -> tuple[list[Term], Answer | None, WordscopeError | None]:
            asked = terms
            if vectors is None:
                return asked, None, None
            if is_carried_over:
                known.extend(word for word in group if word in vectors.lexicon.rows)
                asked = terms if all(term.word in vectors for term in terms) else []
            try:
                if text is not None:
                    asked = parse_expression(text, vectors.__contains__)
                answer = rule.ask(vectors, asked, group) if asked else None
            except WordscopeError as error:
                return asked, None, error
            return answer.terms if answer else asked, answer, None

        def show(terms: list[Term], answer: Answer | None, problem: WordscopeError | None) -> None:
            is_new = terms != self.terms
            self.vectors = vectors
            self.terms = terms
            self.answer = answer
            self.problem = problem
            self._unparsed = None
            self._is_carried_over = False
            if is_carried_over and vectors and group is self.group and known != group:
                self.pick_group(known)
            if is_new:
                self.picked.emit()
            self.answered.emit()

        self._lane.ask(work, lambda result: show(*result), lambda error: show(terms, None, error))
