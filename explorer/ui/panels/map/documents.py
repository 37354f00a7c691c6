"""Documents as the map's points: which are chosen, and one of them open to read."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.embedding.queries import NEIGHBOURS, Answer
from explorer.model.maps.documents import Documents, find_documents
from explorer.model.maps.projection import Scope
from explorer.model.project.entries import CORPUS, EMBEDDING
from explorer.model.text.columns import column_title
from explorer.ui.panels.map.subject import Subject
from explorer.ui.state.cached import Cached
from explorer.ui.state.jobs import Lane
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import ElidedLabel, button, column, label, row
from explorer.ui.widgets.table import Column, Table
from explorer.ui.widgets.text.reader import Reader

_LONGEST_FACT = 60


class DocumentPane(QWidget):
    """It picks documents by their titles, as the shared selection picks words."""

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.found: Cached[Documents] = Cached()
        self.picked = ""
        self.group: list[str] = []
        self._answer: tuple[object, Answer | None] = (None, None)
        self._lane = Lane(self)
        self.title = ElidedLabel("heading")
        self.close_button = button(_("Close"), partial(self.pick_word, ""), "chip")
        self.facts = label(role="muted", wrap=True)
        self.reader = Reader()
        self.nearest = Table(_("Nearest documents"))
        self.nearest.limit_rows(4)
        top = row(self.title, self.close_button, grow=self.title)
        self.setLayout(column(top, self.facts, self.reader, self.nearest, grow=self.reader))
        self.nearest.picked.connect(lambda at: self.pick_word(self.nearest.columns[0].values[at]))
        self.found.ready.connect(self.changed)
        workspace.corpus_changed.connect(self._forget)
        self.hide()

    def subject(self, scope: Scope) -> Subject | None:
        """Or None, and `changed` follows."""
        workspace = self._workspace
        corpus, entry = workspace.corpus, workspace.entry(CORPUS)
        model, its_entry = workspace.model, workspace.entry(EMBEDDING)
        if corpus is None or entry is None:
            return None
        vectors = None
        variant = method = "TF-IDF"
        if scope is Scope.DOCUMENT_VECTORS and model and its_entry:
            vectors = model.vectors
            variant = f"{its_entry.id} {model.vector}"
            method = its_entry.name
        documents = self.found.get((corpus, vectors), partial(find_documents, corpus, vectors))
        if documents is None:
            return None
        if self.picked not in documents.points.lexicon.rows:
            self.picked = ""
        question = (documents, self.picked)
        if self.picked and self._answer[0] != question:
            work = partial(documents.nearest, self.picked, NEIGHBOURS)
            self._lane.ask(work, partial(self._show, *question), self.found.problem.say)
            return None
        answer = self._answer[1] if self.picked else None
        name = _("{corpus}, by {method}").format(corpus=entry.name, method=method)
        return Subject(documents.points, name, entry, variant, answer, self.group, documents)

    def pick_word(self, title: str) -> None:
        self.picked = title
        self.changed.emit()

    def pick_group(self, titles: list[str]) -> None:
        self.group = titles
        self.pick_word("")

    def question(self) -> dict[str, Any]:
        return {"document": self.picked, "documents": self.group}

    def return_to(self, question: Mapping[str, Any]) -> None:
        self.picked = question.get("document", "")
        self.group = question.get("documents", [])

    def _forget(self) -> None:
        self.found.forget()
        self._lane.forget()
        self.reader.clear()
        self._answer = (None, None)
        self.pick_group([])

    def _show(self, documents: Documents, title: str, answer: Answer) -> None:
        self._answer = ((documents, title), answer)
        at = documents.points.lexicon.rows[title]
        values = ((column_title(name), each[at]) for name, each in documents.points.columns.items())
        self.title.setText(title)
        self.facts.setText(" · ".join(f"{n}: {v[:_LONGEST_FACT]}" for n, v in values if v)[:200])
        self.facts.setVisible(bool(self.facts.text()))
        self.reader.show_document(documents.corpus, int(documents.numbers[at]))
        titles, cosines = ([each[side] for each in answer.ranking] for side in (0, 1))
        self.nearest.fill(
            [Column(_("Nearest documents"), titles), Column(_("Cosine"), cosines, fixed)]
        )
        self.changed.emit()
