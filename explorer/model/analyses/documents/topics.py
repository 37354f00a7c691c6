"""The topics of a corpus's documents, with the names and merges that a person gave them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

import numpy as np

from explorer.model.analyses.documents import saved_topics
from explorer.model.analyses.documents.base import DocumentAnalysis, listing
from explorer.model.analyses.inputs import TEXT, Inputs
from explorer.model.analyses.memo import Memo
from explorer.model.base.language import N_, _
from explorer.model.base.progress import Work
from explorer.model.base.settings import Option, setting
from explorer.model.documents.space import DocumentSpace
from explorer.model.documents.topics import MOST_TOPICS, TopicModel, Topics, topic_model
from explorer.model.results.result import Result, ResultPart, Statement
from explorer.model.results.table import Column, Table
from explorer.model.text.added_columns import TOPICS
from explorer.model.text.columns import topic_column
from explorer.model.text.corpus import Corpus
from explorer.model.write_up import methods_paragraph

_STABLE, _DOUBTFUL = 0.75, 0.5  # Hennig's (2007) thresholds for the mean Jaccard similarity
_WORDS = 10
_FEWEST_DOCUMENTS = 10


@dataclass(frozen=True, eq=False)
class TopicResult(Result):
    """The result of `TopicAnalysis`. `corpus.with_column(**result.column)` keeps the topics."""

    found: Topics | None = None  # before merging
    own_names: Sequence[tuple[str, ...]] = ()  # of each topic's parts, as they were found
    column: Mapping[str, Any] = field(default_factory=dict)  # the arguments of `with_column`


@dataclass(frozen=True, kw_only=True)
class TopicAnalysis(DocumentAnalysis):
    """The table of `topics`, and the `words` and `documents` of the chosen `topic`.

    `topic`, `merged` and `names` call a topic by the name with which it was found. So they come
    back into force whenever the same topics do.
    """

    name = "topics"

    topics: int | None = setting(None, Option(int, N_("Number of topics"), limits=(2, MOST_TOPICS)))
    seed: int = setting(1, Option(int, N_("Seed"), limits=(0, 999_999)))
    merged: tuple[tuple[str, ...], ...] = ()
    names: tuple[tuple[str, str], ...] = ()  # a topic, and the person's name for it or ""
    topic: str = ""  # by default the largest

    @classmethod
    def of_column(cls, corpus: Corpus | None) -> Self:
        """Return the settings that gave a corpus its column of topics, or else the defaults."""
        return cls().with_saved(_column_settings(corpus) if corpus else {})

    def compute(self, inputs: Inputs) -> Work[Result]:
        corpus = inputs.corpus
        space, notes = yield from self.read(inputs)
        memo = inputs.memos[TEXT]
        model = yield from memo.work(
            "topic model", (space, self.seed), partial(topic_model, space, self.seed)
        )
        finding = partial(self._find, model, _column_settings(corpus))
        found = yield from memo.work("topics", (model, self.topics), finding)
        topics = yield from self._merge(model, found, memo)
        own_names = [tuple(found.names[part] for part in parts) for parts in topics.parts]
        # Going back to an earlier view must not lose the names that were given since.
        given = dict(self.of_column(corpus).names) | dict(self.names)
        names = _names(topics, own_names, given)
        chosen = next((at for at, own in enumerate(own_names) if self.topic in own), 0)
        parts: dict[str, ResultPart] = {
            "topics": _table(topics, names, chosen),
            "words": _about(topics, chosen),
            "documents": listing(corpus, topics.typical(chosen), names[chosen]),
        }
        methods = topics.methods
        if any(given.get(name) for own in own_names for name in own):
            methods += " " + _("Topics were renamed after reading them.")
        kept = replace(self, names=tuple(given.items()), topic="")
        saved = saved_topics.to_json(found, self._key(space))
        return TopicResult(
            parts,
            found,
            own_names,
            {
                "name": corpus.free_column_name(topic_column(corpus) or _("topic")),
                "cells": replace(topics, names=names).cells(),
                "kind": TOPICS,
                "methods": methods,
                "settings": kept.to_json() | {"found": saved},
            },
            cautions=[*notes, *_cautions(topics)],
            chosen={"topics": topics.count},
            write_methods=lambda: f"{methods_paragraph(corpus)} {methods}",
        )

    def renaming(self, own: Sequence[str], name: str) -> Self:
        """Return these settings with a name for the topic of these parts. "" restores its own."""
        names = dict(self.names) | dict.fromkeys(own, "") | {own[0]: name}
        return replace(self, names=tuple(names.items()))

    def merging(self, own: Sequence[str], other: Sequence[str]) -> Self:
        """Return these settings with two topics, each given by its parts, made into one."""
        apart = self.splitting(own).splitting(other)
        return replace(apart, merged=(*apart.merged, (*own, *other)))

    def splitting(self, own: Sequence[str]) -> Self:
        """Return these settings with a merged topic in its parts again."""
        return replace(self, merged=tuple(g for g in self.merged if set(g).isdisjoint(own)))

    def carried_over(self, before: TopicResult, after: TopicResult) -> tuple[Self, list[str]]:
        """Return these settings with the names and merges of topics that were found again.

        The list has the names for which there is no such topic.
        """
        assert before.found and after.found
        successors = _successors(before.found, after.found)
        given = dict(before.column["settings"]["names"])
        names, merged, lost = dict(after.column["settings"]["names"]), [*self.merged], []
        for own, shown in zip(before.own_names, before["topics"].columns[0].values, strict=True):
            heirs = [successors[name] for name in own if name in successors]
            is_named = any(map(given.get, own))
            if is_named and heirs:
                names.setdefault(heirs[0], shown)
            if len(heirs) > 1 and set(heirs) not in map(set, merged):
                merged.insert(0, tuple(heirs))
            if (is_named and not heirs) or len(heirs) < 2 <= len(own):
                lost.append(shown)
        return replace(self, names=tuple(names.items()), merged=tuple(merged)), lost

    def _key(self, space: DocumentSpace) -> str:
        return saved_topics.key_of(space, self.encoder, sorted(self.exclude), self.seed)

    def _find(self, model: TopicModel, settings: Mapping[str, Any]) -> Work[Topics]:
        """Return the unmerged topics, from a column's `settings` if they are the same."""
        saved = settings.get("found", {})
        before = saved_topics.from_json(saved, self._key(model.space), model.space)
        if before is None or self.topics not in (settings.get("topics"), len(before.names)):
            return (yield from model.topics(self.topics))
        found = yield from model.topics(self.topics, found=before.of_documents)
        return replace(found, names=before.names) if found.count == len(before.names) else found

    def _merge(self, model: TopicModel, found: Topics, memo: Memo) -> Work[Topics]:
        places = {name: at for at, name in enumerate(found.names)}
        # A topic that a group names a second time stays in the first.
        groups = [[places.pop(name) for name in group if name in places] for group in self.merged]
        merged = tuple(tuple(group) for group in groups if len(group) > 1)
        if not merged:
            return found
        merging = partial(model.topics, self.topics, merged, found.of_documents)
        return (yield from memo.work("merged topics", (found, merged), merging))


def _successors(before: Topics, after: Topics) -> dict[str, str]:
    """Return the new name of each topic whose Jaccard index with a new one is over a half."""
    both = np.zeros((before.count + 1, after.count + 1))  # the last are for no topic
    np.add.at(both, (before.of_documents, after.of_documents), 1)
    either = both.sum(axis=0) + both.sum(axis=1, keepdims=True) - both
    return {before.names[a]: after.names[b] for a, b in np.argwhere((2 * both > either)[:-1, :-1])}


def _column_settings(corpus: Corpus) -> Mapping[str, Any]:
    name = topic_column(corpus)
    return corpus.added[name].settings if name else {}


def _names(
    topics: Topics, own_names: Sequence[Sequence[str]], given: Mapping[str, str]
) -> list[str]:
    """Return a different name for each topic: the person's for any of its parts, or its own."""
    names: list[str] = []
    for usual, own in zip(topics.names, own_names, strict=True):
        name = next(filter(None, map(given.get, own)), usual)
        names.append(f"{name} ({len(names) + 1})" if name in names else name)
    return names


def _table(topics: Topics, names: Sequence[str], chosen: int) -> Table:
    sizes = np.asarray(topics.sizes)
    words = [" ".join(typical[:_WORDS]) for typical in topics.words]
    columns = [
        Column(_("Topic"), names),
        Column(_("Documents"), sizes, "{:,}".format, sizes.max()),
        Column(_("Share"), sizes / sizes.sum(), "{:.1%}".format),
        Column(_("Stability"), topics.stability, "{:.2f}".format),
        Column(_("Typical words"), words, is_hidden=True),
    ]
    return Table(_("Topics"), columns, marked=chosen)


def _about(topics: Topics, topic: int) -> Statement:
    stability = topics.stability[topic]
    if stability >= _STABLE:
        verdict = _("It is stable: other samples of the documents give it again.")
    elif stability >= _DOUBTFUL:
        verdict = _("It is fairly stable: other samples give it again, with other edges.")
    else:
        verdict = _("It is unstable: other samples group these documents differently.")
    words = _("Typical words: {words}.").format(words=", ".join(topics.words[topic][:_WORDS]))
    borne_out = _("{share:.0%} of its documents hold a word of “{name}”.").format(
        share=topics.coverage[topic], name=topics.names[topic]
    )
    return Statement(f"{words} {borne_out} {verdict}")


def _cautions(topics: Topics) -> Iterator[str]:
    if count := int((topics.of_documents < 0).sum()):
        message = _("Documents with nothing to read, and so with no topic: {count:,}.")
        yield message.format(count=count)
    if (count := len(topics.of_documents)) < _FEWEST_DOCUMENTS:
        yield _(
            "{count} documents are too few for topics. In the Text layout's options, make a "
            "document a chapter or a paragraph."
        ).format(count=count)
