"""Preparing items to be shared, so that they hold what the sender can see and no hidden text."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.scripts import simplified
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.subwords import Subwords
from explorer.model.embedding.timeline import Timeline
from explorer.model.networks.data.dataset import with_others
from explorer.model.networks.data.vocabulary import SPECIAL, TokenVocabulary
from explorer.model.networks.network import Network
from explorer.model.text.added_columns import AddedColumn
from explorer.model.text.corpus import Corpus
from explorer.model.text.lexicon import Lexicon

# Words of equal count stand in the order of the text, so the rarest would spell out its sentences.
_FEWEST_IN_TEXT_ORDER = 5  # occurrences


def corpus_to_share(corpus: Corpus) -> Corpus:
    """Return the corpus without the documents that Keep only has set aside.

    What reading left out of a table goes too: addresses, markup, and the rows without text.
    """
    records = [replace(record, rows=()) if record.rows else record for record in corpus.records]
    corpus = replace(corpus, records=records)
    if not (where := corpus.settings.where):
        return corpus
    return replace(
        corpus,
        added={
            name: _column_to_share(column, corpus.document_numbers)
            for name, column in corpus.added.items()
        },
        settings=replace(corpus.settings, where=None),  # read again, they would be renumbered
        text=corpus.text[: corpus.records[-1].end],
        filtered_out=[],
        skipped=[],
        notes=[_("It holds only the documents that met “{where}”.").format(where=where)],
    )


def _column_to_share(column: AddedColumn, numbers: np.ndarray) -> AddedColumn:
    """Return the column for just these documents, without settings that may speak of others."""
    if not column.goes_beyond(numbers):
        return column
    return replace(column.moved(numbers, numbers, len(column.codes)), settings={})


def network_to_share(network: Network) -> Network:
    """Return the network without its passages, and with its tokens in no order of the text.

    It predicts as before. A classifier's labels stay, for its confusion matrix. The timeline goes,
    since the change from one moment to the next tells which tokens were learnt in between.
    """
    network = replace(network, timeline=())
    if not network.record.corpus_hash:  # it made up its own examples
        return network
    if not any(example.text for example in network.examples):  # it came as an export, and is sorted
        return network
    passages = with_others([], network.examples)
    source = _token_order(network.source, (passage.text for passage in passages))
    if network.kind == "seq2seq":
        target = _token_order(network.target, (passage.answer for passage in passages))
    else:
        target = list(range(len(network.target))) if network.is_classifier else source
    tested = (
        example
        for example in network.examples
        if network.is_classifier and example.predicted is not None
    )
    # Sorted, they no longer tell which row of the table had which label.
    labels = sorted((example._replace(text="", source=None) for example in tested), key=repr)
    return replace(network.renumbered(source, target), examples=labels)


def _token_order(vocabulary: TokenVocabulary, passages: Iterable[str]) -> list[int]:
    """Return the ids, with the common tokens first by count, and then the rest by spelling.

    A network keeps no counts, so they are taken from its passages.
    """
    counts = Counter(token for text in passages for token in vocabulary.split(text))
    tokens = vocabulary.tokens

    def key(token_id: int) -> tuple[int, str]:
        # 發 and 髮 keep their order, since it decides which of them a typed 发 is read as.
        first = tokens[vocabulary.simplified_ids[simplified(tokens[token_id])]]
        return -counts[first] if counts[first] >= _FEWEST_IN_TEXT_ORDER else 0, first

    return [*range(len(SPECIAL)), *sorted(range(len(SPECIAL), len(tokens)), key=key)]


def embedding_to_share(model: Embedding) -> Embedding:
    """Return the model without the words that it dropped, and with its rarest words sorted."""
    lexicon = model.lexicon
    if model.kind == "network":  # input vectors have no counts to tell which words are rare
        by_spelling = sorted(range(len(lexicon.words)), key=lexicon.words.__getitem__)
        return _reordered(model, np.array(by_spelling))
    if lexicon.origin is None:  # it was not made from a text here
        return model
    origin = replace(lexicon.origin, dropped_words=[], dropped_counts=np.zeros(0, np.int64))
    model = replace(model, lexicon=replace(lexicon, origin=origin))
    if lexicon.counts is None:
        return model
    counts = lexicon.counts.tolist()
    common = int((lexicon.counts >= _FEWEST_IN_TEXT_ORDER).sum())
    replayed = _replayed_words(model)
    rare = sorted(
        range(common, len(counts)),
        key=lambda row: (row >= replayed, -counts[row], lexicon.words[row]),
    )
    return _reordered(model, np.array([*range(common), *rare]))


def in_order_of(corpus: Corpus, model: Embedding) -> Embedding:
    """Return a shared model with its rows in the order of its own corpus again."""
    rows = model.lexicon.rows
    if rows.keys() != corpus.lexicon.rows.keys():
        return model
    order = np.array([rows[word] for word in corpus.lexicon.words])
    replayed = _replayed_words(model)
    return _reordered(model, order) if (order[:replayed] < replayed).all() else model


def _replayed_words(model: Embedding) -> int:
    """Return how many of the first words the timeline has. They must stay the first."""
    return model.timeline.unit.shape[1] if model.timeline else 0


def _reordered(model: Embedding, order: np.ndarray) -> Embedding:
    """Return the model whose row i is this one's row `order[i]`."""
    if (np.diff(order) > 0).all():
        return model
    lexicon = model.lexicon
    weights = {name: array[order] for name, array in model.weights.items() if name != "pieces"}
    subwords = None
    if model.subwords:
        subwords, piece_order = _reordered_subwords(model.subwords, order)
        weights["pieces"] = model.weights["pieces"][piece_order]
    timeline = model.timeline
    return replace(
        model,
        lexicon=Lexicon(
            [lexicon.words[row] for row in order],
            None if lexicon.counts is None else lexicon.counts[order],
            lexicon.origin,
        ),
        weights=weights,
        columns={name: [column[row] for row in order] for name, column in model.columns.items()},
        subwords=subwords,
        timeline=timeline
        and Timeline(timeline.epochs, timeline.unit[:, order[: _replayed_words(model)]]),
    )


def _reordered_subwords(subwords: Subwords, order: np.ndarray) -> tuple[Subwords, np.ndarray]:
    """Return the pieces sorted, since they follow the words' order, and their matrix's order."""
    by_spelling = np.array(sorted(range(len(subwords.pieces)), key=subwords.pieces.__getitem__))
    rows = subwords.rows[by_spelling]
    shared = rows[rows >= len(order)]
    piece_order = np.append(order, shared[np.sort(np.unique(shared, return_index=True)[1])])
    new_row = np.argsort(piece_order).astype(np.int32)
    pieces = [subwords.pieces[at] for at in by_spelling]
    return Subwords(pieces, new_row[rows], new_row[subwords.examples[by_spelling]]), piece_order
