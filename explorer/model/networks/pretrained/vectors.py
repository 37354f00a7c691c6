"""Vectors from a published model for words and documents, and from any for a word in a sentence."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import regex

from explorer import __version__
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work, uninterruptible
from explorer.model.compute.devices import require_memory
from explorer.model.embedding.embedding import Embedding
from explorer.model.networks.architectures.registry import architecture_of
from explorer.model.networks.data.ragged import Ragged
from explorer.model.networks.data.vocabulary import END, UNKNOWN
from explorer.model.networks.network import Network
from explorer.model.networks.pretrained.folder import name_of
from explorer.model.networks.pretrained.pieces import Pieces
from explorer.model.text.corpus import Corpus
from explorer.model.text.lexicon import Lexicon
from explorer.model.training.record import TrainingRecord

if TYPE_CHECKING:
    from tokenizers import Encoding

EMBEDDED = "pretrained"  # the kind of such word vectors
CONTEXT = 10  # tokens on each side of a word in its sentence
_AFTER_A_SENTENCE = regex.compile(r"(?<=[。！？]|\p{Ll}{3}[.!?](?= \p{Lu}))")
_PASSAGE = 128  # tokens
_PASSAGES = 3  # of a longer document, spread evenly through it
_PASSAGE_BYTES = 700
_BATCH_TOKENS = 768
_AT_A_TIME = 500

Excerpt = tuple[list[int], slice]  # ids, and which of them to take the mean of


def embed(network: Network, corpus: Corpus, dim: int | None = None) -> Work[Embedding]:
    """Each word is read alone. The vectors are centred, and reduced to `dim` by PCA."""
    pieces = _pieces(network)
    _require_dimensions(network, dim)
    corpus.vocabulary.require_words(corpus.name)
    lexicon = corpus.lexicon
    # A model of bytes knows a word by the space before it.
    texts = [" " * pieces.is_of_bytes + word.replace("_", " ") for word in lexicon.words]
    encodings = yield from _encodings(pieces, texts)
    known = [at for at, each in enumerate(encodings) if _is_known(pieces, each)]
    _require_some(network, len(known), corpus)
    found = yield from _means(network, [_whole(network, encodings[at]) for at in known], False)
    matrix = yield from uninterruptible(lambda: _reduced(found[0], dim), _("Preparing"))
    notes = []
    if len(known) < len(texts):
        counts = None if lexicon.counts is None else lexicon.counts[known]
        lexicon = Lexicon([lexicon.words[at] for at in known], counts, lexicon.origin)
        note = _("Words left out, as the model knows none of their tokens: {count:,}.")
        notes.append(note.format(count=len(texts) - len(known)))
    settings = {"model": name_of(network.folder) if network.folder else "", "dim": matrix.shape[1]}
    record = TrainingRecord(settings, corpus.name, corpus.text_hash, __version__)
    return Embedding(EMBEDDED, lexicon, {"centre": matrix}, record, notes=notes)


def document_vectors(network: Network, corpus: Corpus, dim: int | None = None) -> Work[np.ndarray]:
    """(documents, dim): as `embed` gives for words. One without a known token has zeros."""
    pieces = _pieces(network)
    _require_dimensions(network, dim)
    owners = []
    texts = []
    for document in range(corpus.documents):
        low, high = corpus.document_bytes[document : document + 2].tolist()
        count = min(-(-(high - low) // _PASSAGE_BYTES), _PASSAGES)
        for start in np.linspace(low, high, count, endpoint=False).astype(int).tolist():
            owners.append(document)
            texts.append(corpus.text_between(start, min(start + _PASSAGE_BYTES, high)).strip())
        if document % _AT_A_TIME == 0:
            yield Progress(_("Reading"), document / corpus.documents)
    encodings = yield from _encodings(pieces, texts)
    known = [at for at, each in enumerate(encodings) if _is_known(pieces, each)]
    _require_some(network, len(known), corpus)
    found = yield from _means(network, [_whole(network, encodings[at]) for at in known], False)
    documents, starts, counts = np.unique(np.array(owners)[known], True, return_counts=True)
    means = np.add.reduceat(found[0], starts) / counts[:, None].astype(np.float32)
    matrix = np.zeros((corpus.documents, dim or means.shape[1]), np.float32)
    matrix[documents] = yield from uninterruptible(lambda: _reduced(means, dim), _("Preparing"))
    return matrix


def vectors_in_context(
    network: Network, sentences: Sequence[tuple[str, str, str]]
) -> Work[np.ndarray]:
    """(layers, sentences, units) of each middle part: the mean over its tokens."""
    cut = _AFTER_A_SENTENCE.split
    sentences = [(cut(before)[-1], word, cut(after)[0]) for before, word, after in sentences]
    if isinstance(network.source, Pieces):
        excerpts = yield from _in_pieces(network, sentences)
    else:
        excerpts = [_up_to_the_word(network, *each[:2]) for each in sentences]
    if all(set(ids[own]) <= {network.source.unknown} for ids, own in excerpts):
        message = _("The model does not know “{word}”. Choose a model of its language.")
        raise WordscopeError(message.format(word=sentences[0][1]))
    return (yield from _means(network, excerpts, True))


def _up_to_the_word(network: Network, before: str, word: str) -> Excerpt:
    """A language model that was trained here sees nothing of what follows."""
    source = network.source
    own = source.read(word)[1].tolist()[:CONTEXT] or [UNKNOWN]
    ids = [END, *source.read(before)[1].tolist()][-CONTEXT:] + own
    return ids, slice(len(ids) - len(own), len(ids))


def _in_pieces(network: Network, sentences: list[tuple[str, str, str]]) -> Work[list[Excerpt]]:
    pieces = _pieces(network)
    encodings = yield from _encodings(pieces, list(map("".join, sentences)))
    excerpts = []
    for (before, word, _after), each in zip(sentences, encodings, strict=True):
        body = [at for at, is_special in enumerate(each.special_tokens_mask) if not is_special]
        starts, ends = np.array(each.offsets).reshape(-1, 2).T
        own = [at for at in body if ends[at] > len(before) and starts[at] < len(before + word)]
        own = own[:CONTEXT] or body[:1] or [0]
        excerpts.append(_excerpt(network, each, own[0] - CONTEXT, own[-1] + 1 + CONTEXT, own))
    return excerpts


def _pieces(network: Network) -> Pieces:
    if not isinstance(network.source, Pieces):
        message = _("This needs a published model's folder, and not a network trained here.")
        raise WordscopeError(message)
    return network.source


def _require_dimensions(network: Network, dim: int | None) -> None:
    units = network.record.settings["hidden"]
    if dim is not None and not 1 <= dim <= units:
        message = _("This model gives from 1 to {units} dimensions, not {dim}.")
        raise WordscopeError(message.format(units=units, dim=dim))


def _is_known(pieces: Pieces, encoding: "Encoding") -> bool:
    pairs = zip(encoding.ids, encoding.special_tokens_mask, strict=True)
    return any(number != pieces.unknown and not is_special for number, is_special in pairs)


def _require_some(network: Network, known: int, corpus: Corpus) -> None:
    if not known:
        message = _("The network knows no token of {name}. Choose text in its language.")
        raise WordscopeError(message.format(name=corpus.name))


def _encodings(pieces: Pieces, texts: list[str]) -> Work[list["Encoding"]]:
    found = []
    for start in range(0, len(texts), _AT_A_TIME):
        yield Progress(_("Cutting into tokens"), start / len(texts))
        found += pieces.encodings(texts[start : start + _AT_A_TIME])
    return found


def _whole(network: Network, encoding: "Encoding") -> Excerpt:
    return _excerpt(network, encoding, 0, _PASSAGE - 1, None)


def _excerpt(
    network: Network, encoding: "Encoding", start: int, stop: int, own: list[int] | None
) -> Excerpt:
    """Those tokens, inside the ones that open and close a text. None of `own` means all."""
    room = (network.window or 0) - 2
    if own:
        start = max(start, min(own[-1] + 1 - room, own[0]))
    stop = min(stop, max(start, 0) + room)
    marks = enumerate(encoding.special_tokens_mask)
    kept = [at for at, is_special in marks if is_special or start <= at < stop]
    # GPT-2's first position holds huge values whatever stands there, so it is given nothing.
    end = network.source.end
    opening = [] if end is None else [end]
    ids = opening + [encoding.ids[at] for at in kept]
    first = len(opening) + (kept.index(own[0]) if own else 0)
    return ids, slice(first, min(first + len(own), len(ids)) if own else len(ids))


def _means(network: Network, excerpts: list[Excerpt], every_layer: bool) -> Work[np.ndarray]:
    """(layers, excerpts, units), of the last layer or of all."""
    import torch

    shape = (network.layers if every_layer else 1, len(excerpts), network.record.settings["hidden"])
    require_memory(12 * np.prod(shape), _("This text"), _("Cut it, or close other programs."))
    found = np.zeros(shape, np.float32)
    runner = architecture_of(network).runner(network)
    texts = Ragged.of([ids for ids, _own in excerpts])
    edges = np.array([(own.start, own.stop) for _ids, own in excerpts])
    done = 0
    for batch in texts.by_length(256, _BATCH_TOKENS):
        yield Progress(_("The model is reading"), done / len(texts.ids))
        ids, lengths = texts.padded(batch)
        places = np.arange(ids.shape[1])
        is_own = (edges[batch, :1] <= places) & (places < edges[batch, 1:])
        shares = torch.from_numpy(is_own / is_own.sum(axis=1, keepdims=True)).float()[:, None]
        layers = runner.read(runner.embed(runner.tensor(ids)), runner.tensor(lengths))
        found[:, batch] = [(shares @ each)[:, 0].numpy() for each in layers[-len(found) :]]
        done += int(lengths.sum())
    return found


def _reduced(matrix: np.ndarray, dim: int | None) -> np.ndarray:
    """All of a transformer's vectors point much the same way, which tells no word from another."""
    if len(matrix) > 1:
        matrix = matrix - matrix.mean(axis=0)
    axes = np.linalg.eigh((matrix.T @ matrix).astype(float))[1][:, ::-1][:, :dim]
    return matrix @ axes.astype(np.float32)
