"""What the panels share: what is in view, and the work that adds to it."""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal, SignalInstance

from explorer.model.analyses.inputs import ANSWER, LIBRARY, QUERY, READING, TEXT, Inputs
from explorer.model.analyses.memo import Memo
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.base.settings import Settings
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.methods.word2vec.settings import SkipGramSettings
from explorer.model.networks.network import Network
from explorer.model.networks.pretrained.vectors import embed
from explorer.model.project.entries import (
    CORPUS,
    EMBEDDING,
    NETWORK,
    Entry,
    Item,
)
from explorer.model.project.files.sharing import in_order_of
from explorer.model.project.places import LAST, PLACE
from explorer.model.project.project import Project
from explorer.model.project.requests import TrainingRequest
from explorer.model.text.corpus import Corpus
from explorer.model.text.readers.reader import read_corpus
from explorer.model.text.readers.reading_again import with_columns_of
from explorer.model.text.samples.bundled import ALL_SAMPLES
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.sources import Source
from explorer.ui.state.in_view import Added, InView, readied
from explorer.ui.state.jobs import Job, JobQueue
from explorer.ui.state.trainings import Trainings
from explorer.ui.state.waiting import is_idle


class Workspace(InView):
    source_chosen = Signal(object, object)  # text is about to be read, with these settings
    brought = Signal(str)  # the user asked to see something, with this content

    def __init__(self, project: Project, parent: QObject) -> None:
        super().__init__(project, parent)
        self.jobs = JobQueue(self)  # reading and exporting, which need not wait for a training
        self.trainings = Trainings(self)
        self._memos = {name: Memo() for name in (*self.changed, LIBRARY, TEXT)}
        self._listed: set[str] = set()
        self.library_changed.connect(self._forget_the_removed)
        for content, signal in self.changed.items():
            signal.connect(partial(self._forget_memo, content))
        self.corpus_changed.connect(partial(self._forget_memo, TEXT))
        self.columns_changed.connect(partial(self._forget_memo, CORPUS))
        self.sources: dict[str, Source] = {}  # by a corpus's hash: the files that it came from
        # What the Training panel is set to, or why that is not valid. Periods are trained with it.
        self.vector_method: tuple[str, Settings] | WordscopeError = ("skipgram", SkipGramSettings())

    @property
    def model_in_view(self) -> Embedding | None:
        """The word vectors in view, or the latest snapshot of a training being watched."""
        return self.trainings.watched.snapshot if self.trainings.watched else self.model

    def watched_request(self, content: str) -> TrainingRequest | None:
        """Return the training that stands in for the item in view, if one does."""
        trainings = self.trainings
        if content == EMBEDDING and trainings.watched:
            return trainings.watched.request
        return trainings.live.request if content == NETWORK else None

    def name_of(self, content: str) -> str:
        """Return the name of the item in view, or of the training that stands in for it."""
        named = self.watched_request(content) or self.entry(content)
        return named.name if named else ""

    def signals_for(self, uses: Collection[str]) -> list[SignalInstance]:
        """Return the signals that tell of a change to these inputs of an analysis."""
        signals = {content: [signal] for content, signal in self.changed.items()} | {
            CORPUS: [self.corpus_changed, self.columns_changed],
            QUERY: [self.selection.picked],
            ANSWER: [self.selection.answered, self.selection.grouped],
            READING: [self.inspection.moved],
            LIBRARY: [self.library_changed],
        }
        return [signal for name in uses for signal in signals[name]]

    def inputs(self, uses: Collection[str]) -> Inputs | None:
        """Return the inputs for analyses, or None until those in `uses` are consistent."""
        selection = self.selection
        model = self.model_in_view
        if ANSWER in uses and selection.vectors is not (model and model.vectors):
            return None
        cursor = self.inspection.cursor
        if READING in uses and cursor and cursor.trace.network is not self.network:
            return None
        in_view = {content: self.item(content) for content in self.changed} | {EMBEDDING: model}
        items = {content: item for content, item in in_view.items() if item is not None}
        saved = (self.entry(key) for key, item in items.items() if item is self.item(key))
        return Inputs(
            items=items,
            names={content: self.name_of(content) for content in items},
            entries={entry.content: entry for entry in saved if entry},
            project=self.project,
            terms=selection.terms,
            answer=selection.answer,
            group=selection.group,
            cursor=cursor,
            memos=dict(self._memos),
        )

    def _forget_the_removed(self) -> None:
        """Drop what is kept of the Library's other entries, once any of them has gone."""
        before, self._listed = self._listed, {entry.id for entry in self.project.entries}
        if before - self._listed:
            self._forget_memo(LIBRARY)

    def _forget_memo(self, content: str) -> None:
        self._memos[content] = Memo()

    @property
    def busy_queue(self) -> JobQueue | None:
        return next((queue for queue in (self.jobs, self.trainings.queue) if queue.current), None)

    @property
    def is_settled(self) -> bool:
        """Whether all work other than trainings has finished."""
        return is_idle(self, ignoring=[self.trainings.queue])

    def switch_project(self, project: Project, in_view: tuple[str, ...] = ()) -> None:
        """Open a project on its last items, else on `in_view`, else on the newest of each kind."""
        in_view = project.notes(PLACE).get(LAST, {}).get("items", in_view)
        self.asked.emit()
        self.project = project
        self.trainings.look_for_unfinished()
        for content in self.changed:
            self.show(content, None, None)
            if entries := project.listed(content):
                self._open(next((entry for entry in entries if entry.id in in_view), entries[-1]))

    def is_showing(self, item: Item, entry: Entry) -> bool:
        return super().is_showing(item, entry) and not self.watched_request(entry.content)

    def show(self, content: str, item: Any, entry: Entry | None) -> None:
        self.trainings.stop_watching(content)
        super().show(content, item, entry)

    def read(
        self,
        source: Source,
        settings: CorpusSettings,
        instead_of: Entry | None = None,
        then: Callable[[], object] | None = None,
    ) -> None:
        if instead_of and self.trainings.needs(instead_of):
            instead_of = None
        self.source_chosen.emit(source, settings)
        name = instead_of.name if instead_of else source.name
        if isinstance(source, Corpus) and settings.where != source.settings.where:
            whole = name.removesuffix(f" · {source.settings.where}")
            name = f"{whole} · {settings.where}" if settings.where else whole
        work = partial(self.corpus_from, source, settings)
        then = partial(self._follow_up_columns, source, instead_of, then) if instead_of else then
        self.bring(work, name, "corpus", instead_of, then)

    def _follow_up_columns(
        self, source: Source, old: Entry, then: Callable[[], object] | None
    ) -> None:
        """Give a new reading the columns that were set meanwhile, or say where they stay."""
        added = self.project.columns.of(old)
        if isinstance(source, Corpus) and added != source.added:
            self._change_columns(partial(with_columns_of, source.with_added(added)))
        if added and self.corpus and not self.corpus.added:
            message = _(
                "The documents are no longer the same, so the added columns stay with “{name}” "
                "in the Library."
            )
            self.announced.emit(message.format(name=old.name))
        if then:
            then()

    def corpus_from(self, source: Source, settings: CorpusSettings) -> Work[Corpus]:
        """Read and return a corpus, on a worker, and remember the files that it came from."""
        corpus = yield from readied((yield from read_corpus(source, settings)))
        corpus.vocabulary.require_words(corpus.name)
        files = self.sources.get(source.text_hash) if isinstance(source, Corpus) else source
        if files:
            self.sources[corpus.text_hash] = files
        return corpus

    def open_sample(self, key: str, then: Callable[[], object] | None = None) -> None:
        """Bring a sample corpus into view. It is read only once for each project."""

        def remember() -> None:
            project = self.project
            entry = self.entry(CORPUS)
            if entry:
                self.chores.submit(Job(lambda: project.note("samples", key, entry.id)))
            if then:
                then()

        if entry := self.project.entry(self.project.notes("samples").get(key)):
            self._open(entry, then)
        else:
            self.read(ALL_SAMPLES[key], CorpusSettings(), then=remember)

    def bring(
        self,
        work: Callable[[], Work[Any]],
        name: str,
        panel: str = "library",
        instead_of: Entry | None = None,
        then: Callable[[], object] | None = None,
    ) -> None:
        """Queue work whose result joins the Library and comes into view."""

        def finished(added: Added) -> None:
            self.show_added(added, panel)
            if then:
                then()
            elif panel == "library":
                self.brought.emit(added[1].content)

        self.asked.emit()
        title = _("Reading {name}").format(name=name)
        adding = partial(self.taken_in, work, name, instead_of)
        self.jobs.submit(Job(adding, finished, lambda error: self.fail(error, panel), title=title))

    def taken_in(
        self, work: Callable[[], Work[Any]], name: str, instead_of: Entry | None = None
    ) -> Work[Added]:
        """Run the work, on a worker, and add its result to the Library."""
        item = yield from work()
        if instead_of and self.project.columns.of(instead_of) and not item.added:
            instead_of = None  # its added columns would be lost with it
        own = self.project.entry(self.project.corpus_of(item))
        if isinstance(item, Embedding) and own:
            with suppress(WordscopeError):  # a damaged corpus must not keep the model out
                item = in_order_of(self.loader(own)(), item)
        return (yield from self.add(item, name, None, instead_of=instead_of))

    def map_network(self, entry: Entry, network: Network) -> None:
        name = _("Input vectors of {network}").format(network=entry.name)
        self.bring(partial(uninterruptible, network.input_vectors, _("Reading")), name)

    def embed(self) -> None:
        """Queue word vectors for the corpus in view, from the pretrained model in view."""
        network, corpus = self.pretrained, self.corpus
        entry, its_entry = self.entry(NETWORK), self.entry(CORPUS)
        if network and corpus and entry and its_entry:
            self.bring(partial(embed, network, corpus), f"{entry.name} · {its_entry.name}")

    def export(self, work: Callable[[], object], path: Path) -> None:
        saved = _("Saved {path}").format(path=path)
        title = _("Writing {name}").format(name=path.name)
        self.jobs.submit(
            Job(work, lambda _none: self.announced.emit(saved), self.fail, title=title)
        )
