"""What an analysis is given besides its settings: the items to analyse, and the shared question."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from explorer.model.analyses.memo import Memo
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.queries import Answer, Term
from explorer.model.networks.analysis.cursor import TraceCursor
from explorer.model.networks.network import Network
from explorer.model.project.entries import CORPUS, EMBEDDING, EXPERIMENT, NETWORK, Entry, Item
from explorer.model.project.project import Project
from explorer.model.text.corpus import Corpus
from explorer.model.write_up import methods_paragraph

# What an analysis may use, besides the four kinds of item.
QUERY = "query"  # the selected word or sum of words
ANSWER = "answer"  # that query's nearest words, and the selected group of words
READING = "reading"  # the network's trace of a text, and the place in it
LIBRARY = "library"  # the project's other entries
# The name of a memo that outlasts a change of the corpus's added columns, as CORPUS's does not.
TEXT = "text"

_NEEDS = {
    CORPUS: N_("This analysis needs a corpus."),
    EMBEDDING: N_("This analysis needs word vectors."),
    NETWORK: N_("This analysis needs a network."),
    EXPERIMENT: N_("This analysis needs the results of an experiment."),
}


class NothingToAnalyseError(WordscopeError):
    """An item or a word has yet to be given. The window shows no error for that."""


class Loadable(NamedTuple):
    """Word vectors that are read only when they are needed."""

    name: str
    load: Callable[[], Embedding]


def methods_of(models: Sequence[Loadable]) -> str:
    """Return the methods paragraph of each model that has one, under its name."""
    paragraphs = ((model.name, methods_paragraph(model.load())) for model in models)
    return "\n".join(f"{name}: {text}" for name, text in paragraphs if text)


@dataclass(frozen=True, eq=False, kw_only=True)
class Inputs:
    """It never changes, so any thread may use it. The mappings are by kind of item."""

    items: Mapping[str, Item] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    entries: Mapping[str, Entry] = field(default_factory=dict)  # of the items that are saved
    project: Project | None = None
    unsaved: Mapping[str, Loadable] = field(default_factory=dict)  # a script's word vectors
    terms: Sequence[Term] = ()
    answer: Answer | None = None
    group: Sequence[str] = ()
    cursor: TraceCursor | None = None
    # Each is dropped along with its item, so a key need not name the item.
    memos: Mapping[str, Memo] = field(default_factory=lambda: defaultdict(Memo))

    @property
    def corpus(self) -> Corpus:
        return self.require(CORPUS)

    @property
    def embedding(self) -> Embedding:
        return self.require(EMBEDDING)

    @property
    def network(self) -> Network:
        return self.require(NETWORK)

    @property
    def reading(self) -> TraceCursor:
        if self.cursor is None:
            raise NothingToAnalyseError(
                _("This analysis needs a network, and a text for it to read.")
            )
        return self.cursor

    @property
    def word(self) -> str | None:
        """The selected word, unless the query is a sum of several."""
        return self.terms[0].word if len(self.terms) == 1 else None

    def only(self, uses: Collection[str]) -> "Inputs":
        """Return these inputs without any that is not named, so that none is used unawares."""
        return replace(
            self,
            items={content: item for content, item in self.items.items() if content in uses},
            entries={content: entry for content, entry in self.entries.items() if content in uses},
            terms=self.terms if QUERY in uses or ANSWER in uses else (),
            answer=self.answer if ANSWER in uses else None,
            group=self.group if ANSWER in uses else (),
            cursor=self.cursor if READING in uses else None,
        )

    def require(self, content: str) -> Any:
        """Return the item of one kind, or raise `NothingToAnalyseError`."""
        if content not in self.items:
            raise NothingToAnalyseError(_(_NEEDS[content]))
        return self.items[content]

    def listed(self, content: str) -> list[Entry]:
        """Return the project's entries of one kind."""
        return self.project.listed(content) if self.project else []

    def load(self, entry: Entry) -> Any:
        """Return an entry's item. One that was given is not read again."""
        given = self.entries.get(entry.content)
        if given and given.id == entry.id:
            return self.items[entry.content]
        assert self.project is not None
        return self.project.load(entry)

    def embeddings(self) -> dict[str, Loadable]:
        """Return the project's word vectors by their ids, or else all that a script gave.

        What has been read is kept until the project's list of them changes.
        """
        entries = self.listed(EMBEDDING)
        opened = self.memos[LIBRARY].value("embeddings", entries, Memo)

        def load(entry: Entry) -> Embedding:
            read = partial(self.load, entry)
            is_given = entry == self.entries.get(EMBEDDING)
            return read() if is_given else opened.value(entry.id, None, read)

        return {e.id: Loadable(e.name, partial(load, e)) for e in entries} or dict(self.unsaved)
