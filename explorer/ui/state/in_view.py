"""The project, and the one item of each kind that is in view."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.embedding.embedding import Embedding
from explorer.model.networks.analysis.experiments import Experiment
from explorer.model.networks.network import Network
from explorer.model.project.entries import (
    CORPUS,
    EMBEDDING,
    EXPERIMENT,
    NETWORK,
    Entry,
    Item,
)
from explorer.model.project.project import NotSavedError, Project
from explorer.model.text.columns import Offer, offers
from explorer.model.text.corpus import Corpus
from explorer.ui.state.column_saving import ColumnSaver
from explorer.ui.state.inspection import Inspection
from explorer.ui.state.jobs import Job, JobQueue, Lane
from explorer.ui.state.selection import Selection
from explorer.ui.widgets.notice import CancelledError

Added = tuple[Item, Entry, NotSavedError | None]


class InView(QObject):
    library_changed = Signal()
    corpus_changed = Signal()
    columns_changed = Signal()  # the corpus in view has the same text, and other added columns
    model_changed = Signal()
    network_changed = Signal()
    experiment_changed = Signal()
    asked = Signal()  # the user has moved on to something else, so old errors no longer hold
    used = Signal(str)  # the user is working with the item in view, which has this content
    announced = Signal(str)
    failed = Signal(str, str)  # the name of the panel that it concerns, and the message

    def __init__(self, project: Project, parent: QObject) -> None:
        super().__init__(parent)
        self.project = project
        self.chores = JobQueue(self)  # small changes to the project, which are never cancelled
        self.column_saver = ColumnSaver(self.chores)
        self.column_saver.failed.connect(self.fail)
        self.selection = Selection(self)
        self.inspection = Inspection(self)
        self._in_view: dict[str, tuple[Any, str | None]] = {}  # content → item, and its id
        self.changed = {
            CORPUS: self.corpus_changed,
            EMBEDDING: self.model_changed,
            NETWORK: self.network_changed,
            EXPERIMENT: self.experiment_changed,
        }
        self._lanes = {content: Lane(self) for content in self.changed}
        self.selection.picked.connect(lambda: self.used.emit(EMBEDDING))
        self.inspection.used.connect(lambda: self.used.emit(NETWORK))

    @property
    def corpus(self) -> Corpus | None:
        return self.item(CORPUS)

    @property
    def model(self) -> Embedding | None:
        return self.item(EMBEDDING)

    @property
    def network(self) -> Network | None:
        return self.item(NETWORK)

    @property
    def pretrained(self) -> Network | None:
        """The network in view, if it is a pretrained one."""
        return self.network if self.network and self.network.is_pretrained else None

    @property
    def reader(self) -> Network | None:
        """The network in view, if it can give contextual word vectors."""
        return self.network if self.network and self.network.is_causal_lm else self.pretrained

    @property
    def experiment(self) -> Experiment | None:
        return self.item(EXPERIMENT)

    @property
    def ids_in_view(self) -> tuple[str, ...]:
        return tuple(self.items_in_view)

    @property
    def items_in_view(self) -> dict[str, Item]:
        return {key: item for item, key in self._in_view.values() if key}

    @property
    def is_opening(self) -> bool:
        return any(lane.current for lane in self._lanes.values())

    def item(self, content: str) -> Any:
        return self._in_view.get(content, (None, None))[0]

    def entry(self, content: str) -> Entry | None:
        return self.project.entry(self._in_view.get(content, (None, None))[1])

    def loader(self, entry: Entry) -> Callable[[], Any]:
        """Return a function that loads the entry on a worker, or reuses the item in view."""
        project = self.project
        item = self.item(entry.content)
        is_in_view = entry == self.entry(entry.content)
        return lambda: item if is_in_view else project.load(entry)

    def corpus_completions(self, start: str) -> list[str]:
        return self.corpus.lexicon.completions(start) if self.corpus else []

    def offers(self) -> dict[str, Offer]:
        """Return the values in each column of the corpus in view."""
        return offers(self.corpus) if self.corpus else {}

    def completions(self, start: str) -> list[str]:
        """Return a word's completions from the vectors in view, or else from the corpus."""
        vectors = self.selection.vectors
        return vectors.lexicon.completions(start) if vectors else self.corpus_completions(start)

    def open_entry(
        self, entry: Entry, then: Callable[[], object] | None = None, with_corpus: bool = True
    ) -> None:
        """Bring an entry into view, and by default a model's corpus with it."""
        self.asked.emit()
        self.used.emit(entry.content)
        self._open(entry, then)
        if with_corpus and (corpus := self.project.entry(entry.corpus)):
            self._open(corpus)

    def is_showing(self, item: Item, entry: Entry) -> bool:
        shown = self.item(entry.content)
        if isinstance(item, Corpus) and shown:
            return item.as_read is shown.as_read and entry == self.entry(CORPUS)
        return item is shown and entry == self.entry(entry.content)

    def show(self, content: str, item: Any, entry: Entry | None) -> None:
        self._lanes[content].forget()
        self._in_view[content] = (item, entry.id if entry else None)
        if content == EMBEDDING:
            self.selection.use(item.vectors if item else None)
        elif content == NETWORK:
            self.inspection.use(item)
        self.changed[content].emit()
        self.library_changed.emit()

    def set_column(
        self,
        name: str,
        cells: Sequence[str],
        kind: str = "",
        methods: str = "",
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        """Add a column to the corpus in view, or replace one, as `Corpus.with_column` does."""
        self._change_columns(lambda now: now.with_column(name, cells, kind, methods, settings))

    def remove_column(self, name: str) -> None:
        self._change_columns(lambda now: now.without_column(name))

    def _change_columns(self, change: Callable[[Corpus], Corpus]) -> None:
        try:
            if (before := self.corpus) and (corpus := change(before)) is not before:
                self.keep_columns(self.entry(CORPUS), corpus)
        except WordscopeError as error:
            self.fail(error, "corpus")

    def keep_columns(self, entry: Entry | None, corpus: Corpus) -> None:
        """Give an entry the added columns of this corpus, whether or not it is in view."""
        if entry:
            self.project.columns.now[entry.id] = corpus.added
            self.column_saver.save(self.project)
        if self.corpus and entry == self.entry(CORPUS):
            shown = self.corpus.with_added(corpus.added)
            self._in_view[CORPUS] = (shown, self._in_view[CORPUS][1])
            self.columns_changed.emit()

    def use_vector(self, vector: str) -> None:
        """Use another combination of the model's weights as its word vectors."""
        model = self.model
        entry = self.entry(EMBEDDING)
        if model and model.vector != vector:
            self._lanes[EMBEDDING].ask(
                lambda: readied(replace(model, vector=vector)),
                lambda changed: self.show(EMBEDDING, changed, entry),
                self.fail,
            )

    def add(
        self, item: Item, name: str, corpus: Entry | None, **links: Entry | None
    ) -> Work[Added]:
        """Add an item to the project, on a worker. One that cannot be saved is still listed."""
        yield from readied(item)
        try:
            return item, (yield from self.project.add(item, name, corpus, **links)), None
        except NotSavedError as error:
            return item, error.entry, error

    def show_added(self, added: Added, panel: str) -> None:
        item, entry, problem = added
        self.show(entry.content, item, entry)
        if problem:
            self.fail(problem, panel)

    def change_project(
        self,
        change: Callable[[], object],
        then: Callable[[], object] | None = None,
        failed: Callable[[WordscopeError], object] | None = None,
    ) -> None:
        def finished(_result: object) -> None:
            if then:
                then()
            self.library_changed.emit()

        self.chores.submit(Job(change, finished, failed or self.fail))

    def fail(self, error: WordscopeError, panel: str = "library") -> None:
        self.library_changed.emit()
        if not isinstance(error, CancelledError):
            self.failed.emit(panel, str(error))

    def _open(self, entry: Entry, then: Callable[[], object] | None = None) -> None:
        load = self.loader(entry)

        def finished(item: Item) -> None:
            if self.project.entry(entry.id):  # it may have been deleted meanwhile
                if not self.is_showing(item, entry):
                    self.show(entry.content, self.project.up_to_date(item, entry), entry)
                if then:
                    then()

        self._lanes[entry.content].ask(lambda: readied(load()), finished, self.fail)


def readied(item: Any) -> Work[Any]:
    """Return the item, having computed the lazy properties that panels read on the GUI thread."""
    if isinstance(item, Corpus):
        yield from uninterruptible(lambda: (item.lexicon, offers(item)), _("Counting words"))
    elif isinstance(item, Embedding):
        _ready = item.vectors  # adds up w + w̃
    return item
