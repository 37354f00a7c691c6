"""Documents or occurrences as the map's points: which are chosen, and one of them open to read."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.embedding.queries import NEIGHBOURS, Answer
from explorer.model.maps.documents import Documents, find_documents
from explorer.model.maps.projection import Scope
from explorer.model.networks.pretrained.encoding import encoder_of
from explorer.model.project.entries import CORPUS, EMBEDDING, NETWORK, Entry
from explorer.model.results.table import Column
from explorer.model.text.columns import column_title
from explorer.model.text.corpus import Corpus
from explorer.ui.panels.map.meanings import EncodedCorpus, UsesRead, senses_of
from explorer.ui.panels.map.subject import Subject
from explorer.ui.state.cached import Cached
from explorer.ui.state.jobs import Lane
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import ElidedLabel, boxed, button, column, label, number_box, row
from explorer.ui.widgets.forms.word_box import WordBox
from explorer.ui.widgets.table import TableView
from explorer.ui.widgets.text.reader import Reader

_LONGEST_FACT = 60
_AS_SAVED = ""


def _caution(result: Cached[Any], notes: list[str]) -> None:
    result.problem.caution(" ".join(notes))
    result.setVisible(not result.problem.isHidden())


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
        self.uses: Cached[UsesRead] = Cached()
        self.word = WordBox(_("The word to map"), _("Which word?"), workspace.corpus_completions)
        self._word = ""  # as it was entered
        self.layer = number_box(_("Layer"), 1, 1, self.changed.emit)
        self.senses = number_box(_("Senses"), 1, 12, self.changed.emit)
        self.senses.setSpecialValueText(_("Auto"))
        names = (label(_("Layer"), "muted"), self.layer, label(_("Senses"), "muted"), self.senses)
        self.options = boxed(row(self.word, *names, grow=self.word))
        self._layers_of: str | None = None  # the id of the network that the layer was chosen for
        self.title = ElidedLabel("heading")
        self.close_button = button(_("Close"), partial(self.pick_word, ""), "chip")
        self.facts = label(role="muted", wrap=True)
        self.reader = Reader()
        self.nearest = TableView(_("Nearest documents"))
        self.nearest.limit_rows(4)
        top = row(self.title, self.close_button, grow=self.title)
        self.setLayout(column(top, self.facts, self.reader, self.nearest, grow=self.reader))
        self.nearest.picked.connect(lambda at: self.pick_word(self.nearest.columns[0].values[at]))
        self.found.ready.connect(self.changed)
        self.uses.ready.connect(self.changed)
        self.word.entered.connect(self._map_word)
        workspace.corpus_changed.connect(self._forget)
        self.hide()

    def subject(self, scope: Scope) -> Subject | None:
        """Or None, and `changed` follows."""
        workspace = self._workspace
        corpus, entry = workspace.corpus, workspace.entry(CORPUS)
        if corpus is None or entry is None:
            return None
        documents, variant, method = self._points(scope, corpus, entry)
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

    def _points(
        self, scope: Scope, corpus: Corpus, entry: Entry
    ) -> tuple[Documents | None, str, str]:
        """With what tells their layouts from others, and the name of what placed them."""
        workspace = self._workspace
        model, of_model = workspace.model, workspace.entry(EMBEDDING)
        network, of_network = workspace.reader, workspace.entry(NETWORK)
        if scope is not Scope.OCCURRENCES:
            self.uses.forget()
        if scope is Scope.DOCUMENT_VECTORS and model and of_model:
            work = partial(find_documents, corpus, model.vectors)
            found = self.found.get((corpus, model.vectors), work)
            return found, f"{of_model.id} {model.vector}", of_model.name
        if scope is Scope.DOCUMENTS or not (network and of_network):
            return self.found.get(corpus, partial(find_documents, corpus)), "TF-IDF", "TF-IDF"
        reading = EncodedCorpus(workspace.project, corpus, entry, network, of_network)
        if scope is Scope.DOCUMENT_MEANINGS:
            return self._by_meaning(reading)
        return self._occurrences(reading)

    def _by_meaning(self, reading: EncodedCorpus) -> tuple[Documents | None, str, str]:
        network, entry = reading.network, reading.its_entry
        documents = self.found.get((reading.corpus, network), reading.documents)
        if documents is None:
            return None, "", ""
        _caution(self.found, [*network.record.notes, *documents.points.notes])
        return documents, f"{entry.id} {encoder_of(network).fingerprint}", entry.name

    def _occurrences(self, reading: EncodedCorpus) -> tuple[Documents | None, str, str]:
        network = reading.network
        with QSignalBlocker(self.layer):
            self.layer.setMaximum(network.layers)
            if self._layers_of not in (reading.its_entry.id, _AS_SAVED):
                self.layer.setValue(-(-3 * network.layers // 4))  # the last ones turn to the task
                if self._layers_of:  # another model reads the word only when it is entered again
                    self._word = ""
                    self.word.clear()
        self._layers_of = reading.its_entry.id
        word = self._word
        key = (reading.corpus, network, word)
        if not word:
            self.uses.forget()
        if not (read := word and self.uses.get(key, partial(reading.uses, word))):
            self.found.forget()
            return None, "", ""
        _caution(self.uses, read.notes)
        layer = self.layer.value()
        senses = self.senses.value() * (self.senses.value() > 1)
        work = partial(senses_of, read.uses, read.vectors[layer - 1], senses)
        method = f"{reading.its_entry.name} · " + _("Layer {number}").format(number=layer)
        return (
            self.found.get((key, layer, senses), work),
            f"{reading.its_entry.id} {word} {layer}",
            method,
        )

    @property
    def is_empty(self) -> bool:
        """While only a layer or a number of senses is on its way, the old points stay."""
        return self.found.value is None and self.uses.value is None

    def forget_points(self) -> None:
        self.found.forget()
        self.uses.forget()

    def _map_word(self, word: str) -> None:
        self._word = word.strip()
        self.pick_group([])

    def pick_word(self, title: str) -> None:
        self.picked = title
        self.changed.emit()

    def pick_group(self, titles: list[str]) -> None:
        self.group = titles
        self.pick_word("")

    def get_state(self) -> dict[str, Any]:
        word = {"word": self._word, "layer": self.layer.value(), "senses": self.senses.value()}
        return {"document": self.picked, "documents": self.group, **word}

    def set_state(self, question: Mapping[str, Any]) -> None:
        self.picked = question.get("document", "")
        self.group = question.get("documents", [])
        self._word = question.get("word", "")
        self.word.setText(self._word)
        with QSignalBlocker(self):
            self.senses.setValue(question.get("senses", 1))
            self._layers_of = None
            if self._word and "layer" in question:
                self._layers_of = _AS_SAVED
                self.layer.setMaximum(question["layer"])
                self.layer.setValue(question["layer"])

    def _forget(self) -> None:
        self.forget_points()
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
        span = None if documents.spans is None else tuple(documents.spans[at].tolist())
        self.reader.show_document(documents.corpus, int(documents.numbers[at]), span)
        titles, cosines = ([each[side] for each in answer.ranking] for side in (0, 1))
        self.nearest.fill(
            [
                Column(_("Nearest uses") if span else _("Nearest documents"), titles),
                Column(_("Cosine"), cosines, fixed),
            ]
        )
        self.changed.emit()
