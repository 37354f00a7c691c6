"""Pretrained models' vectors for words and documents, and any model's for a word in context."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import regex

from explorer import __version__
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work, uninterruptible
from explorer.model.embedding.embedding import Embedding
from explorer.model.networks.data.ragged import Ragged
from explorer.model.networks.data.vocabulary import END, UNKNOWN
from explorer.model.networks.network import Network
from explorer.model.networks.pretrained.encoding import (
    encode,
    encoder_of,
    require_room,
    run_in_batches,
    tokenize,
)
from explorer.model.networks.pretrained.folder import name_of
from explorer.model.networks.pretrained.passages import text_vectors
from explorer.model.networks.pretrained.pieces import Pieces
from explorer.model.networks.pretrained.pooling import steps_in_words
from explorer.model.text.corpus import Corpus
from explorer.model.text.lexicon import Lexicon
from explorer.model.training.placement import telling_of_a_fallback
from explorer.model.training.record import TrainingRecord

if TYPE_CHECKING:
    from tokenizers import Encoding

EMBEDDED = "pretrained"  # the kind of such word vectors
CONTEXT = 10  # tokens on each side of a word in its sentence
_AFTER_A_SENTENCE = regex.compile(r"(?<=[。！？]|\p{Ll}{3}[.!?](?= \p{Lu}))")
_AT_A_TIME = 500

Excerpt = tuple[list[int], slice]  # ids, and which of them to take the mean of


def embed(
    network: Network, corpus: Corpus, dim: int | None = None, device: str = "auto"
) -> Work[Embedding]:
    """Return a pretrained model's vector for each word of the corpus, read without context.

    The vectors are centred, and reduced to `dim` dimensions by PCA. A word is left out if the model
    knows none of its tokens.
    """
    encoder = encoder_of(network)
    _require_dimensions(network, dim)
    corpus.vocabulary.require_words(corpus.name)
    lexicon = corpus.lexicon
    # A byte-level model expects a space before a word, unless it is a sentence encoder.
    space = " " if encoder.is_assumed and _pieces(network).is_of_bytes else ""
    texts = yield from tokenize(network, [space + word.replace("_", " ") for word in lexicon.words])
    known = [at for at, text in enumerate(texts) if text.is_known]
    require_some(len(known), corpus)
    notes = list(network.record.notes)
    encoding = encode(network, [texts[at] for at in known], device)
    matrix = yield from telling_of_a_fallback(encoding, notes.append)
    matrix = yield from _reduced(matrix, dim)
    if len(known) < len(texts):
        counts = None if lexicon.counts is None else lexicon.counts[known]
        lexicon = Lexicon([lexicon.words[at] for at in known], counts, lexicon.origin)
        note = _("Words left out, as the model knows none of their tokens: {count:,}.")
        notes.append(note.format(count=len(texts) - len(known)))
    settings = {"model": name_of(network.folder) if network.folder else "", "dim": matrix.shape[1]}
    if not encoder.is_assumed:
        settings |= {"steps": encoder.steps, "prompt": encoder.prompt}
    record = TrainingRecord(settings, corpus.name, corpus.text_hash, __version__)
    return Embedding(EMBEDDED, lexicon, {"centre": matrix}, record, notes=notes)


def embedding_sentence(settings: Mapping[str, Any]) -> str:
    """Return how `embed` made vectors whose record has these settings, for a methods section."""
    if "steps" not in settings:
        return _(
            "Each word was read alone by the pretrained model {model}. Its vector is the mean of "
            "the last layer over the tokens, centred, on the first {dim} principal axes."
        ).format(**settings)
    sentences = [_("Each word was read alone by the sentence encoder {model} (pooling: {steps}).")]
    if settings["prompt"]:
        sentences.append(_("The prompt “{prompt}” was put before it."))
    sentences.append(_("The vectors were centred, on the first {dim} principal axes."))
    return " ".join(sentences).format_map({**settings, "steps": steps_in_words(settings["steps"])})


def document_vectors(
    network: Network, corpus: Corpus, dim: int | None = None, device: str = "auto"
) -> Work[np.ndarray]:
    """Return a vector for each document, as (documents, dim).

    A document without a known token gets zeros, and one that is too long for the model gets the
    mean of all its passages' vectors. A sentence encoder's vectors are left as they are, unless
    `dim` is given. Any other model's are centred.
    """
    _require_dimensions(network, dim)
    vectors = yield from text_vectors(network, corpus.document_text, corpus.documents, device)
    known = np.flatnonzero(vectors.any(axis=1))
    require_some(len(known), corpus)
    if not encoder_of(network).is_assumed and dim is None:
        return vectors
    reduced = yield from _reduced(vectors[known], dim)
    matrix = np.zeros((corpus.documents, reduced.shape[1]), np.float32)
    matrix[known] = reduced
    return matrix


def vectors_in_context(
    network: Network, sentences: Sequence[tuple[str, str, str]], device: str = "auto"
) -> Work[np.ndarray]:
    """Return a word's vector in each sentence at each layer, as (layers, sentences, units).

    A sentence is given as (before, word, after). The vector is the mean over the word's tokens.
    """
    cut = _AFTER_A_SENTENCE.split
    sentences = [(cut(before)[-1], word, cut(after)[0]) for before, word, after in sentences]
    if isinstance(network.source, Pieces):
        excerpts = yield from _in_pieces(network, sentences)
    else:
        excerpts = [_up_to_the_word(network, *sentence[:2]) for sentence in sentences]
    if all(set(ids[own]) <= {network.source.unknown} for ids, own in excerpts):
        message = _("The model does not know “{word}”. Choose a model of its language.")
        raise WordscopeError(message.format(word=sentences[0][1]))
    return (yield from _means(network, excerpts, device))


def _up_to_the_word(network: Network, before: str, word: str) -> Excerpt:
    """Return the word and the tokens before it, since a model trained here cannot see ahead."""
    source = network.source
    own = source.read(word)[1].tolist()[:CONTEXT] or [UNKNOWN]
    ids = [END, *source.read(before)[1].tolist()][-CONTEXT:] + own
    return ids, slice(len(ids) - len(own), len(ids))


def _in_pieces(network: Network, sentences: list[tuple[str, str, str]]) -> Work[list[Excerpt]]:
    pieces = _pieces(network)
    encodings = yield from _encodings(pieces, list(map("".join, sentences)))
    excerpts = []
    for (before, word, _after), encoding in zip(sentences, encodings, strict=True):
        body = [at for at, is_special in enumerate(encoding.special_tokens_mask) if not is_special]
        starts, ends = np.array(encoding.offsets).reshape(-1, 2).T
        own = [at for at in body if ends[at] > len(before) and starts[at] < len(before + word)]
        own = own[:CONTEXT] or body[:1] or [0]
        excerpts.append(_excerpt(network, encoding, own))
    return excerpts


def _pieces(network: Network) -> Pieces:
    assert isinstance(network.source, Pieces)
    return network.source


def _require_dimensions(network: Network, dim: int | None) -> None:
    units = encoder_of(network).dim
    if dim is not None and not 1 <= dim <= units:
        message = _("This model gives from 1 to {units} dimensions, not {dim}.")
        raise WordscopeError(message.format(units=units, dim=dim))


def require_some(known: int, corpus: Corpus) -> None:
    """Refuse a corpus in which the model knows nothing."""
    if not known:
        message = _("The network knows no token of {name}. Choose text in its language.")
        raise WordscopeError(message.format(name=corpus.name))


def _encodings(pieces: Pieces, texts: list[str]) -> Work[list["Encoding"]]:
    found = []
    for start in range(0, len(texts), _AT_A_TIME):
        yield Progress(_("Cutting into tokens"), start / len(texts))
        found += pieces.encodings(texts[start : start + _AT_A_TIME])
    return found


def _excerpt(network: Network, encoding: "Encoding", own: list[int]) -> Excerpt:
    """Return an excerpt of a word's `own` tokens and their context, keeping the special tokens."""
    room = (network.max_positions or 0) - 2
    start = max(own[0] - CONTEXT, min(own[-1] + 1 - room, own[0]))
    stop = min(own[-1] + 1 + CONTEXT, max(start, 0) + room)
    marks = enumerate(encoding.special_tokens_mask)
    kept = [at for at, is_special in marks if is_special or start <= at < stop]
    # GPT-2's activations are huge at the first position, so no token of the text is put there.
    end = network.source.end
    opening = [] if end is None else [end]
    ids = opening + [encoding.ids[at] for at in kept]
    first = len(opening) + kept.index(own[0])
    return ids, slice(first, min(first + len(own), len(ids)))


def _means(network: Network, excerpts: list[Excerpt], device: str) -> Work[np.ndarray]:
    """Return (layers, excerpts, units): the mean of each excerpt's own tokens."""
    shape = (network.layers, len(excerpts), network.record.settings["hidden"])
    require_room(shape)
    means = np.zeros(shape, np.float32)

    def take(batch: np.ndarray, h: np.ndarray) -> None:
        for row, at in enumerate(batch):
            means[:, at] = h[:, row, excerpts[at][1]].mean(axis=1)

    texts = Ragged.of([ids for ids, _own in excerpts])
    yield from run_in_batches(network, texts, network.layers, take, device)
    return means


def _reduced(matrix: np.ndarray, dim: int | None) -> Work[np.ndarray]:
    """Return the vectors centred, on their first `dim` principal axes.

    All of a transformer's vectors point much the same way, which tells no word from another.
    """

    def reduce() -> np.ndarray:
        centred = matrix - matrix.mean(axis=0) if len(matrix) > 1 else matrix
        axes = np.linalg.eigh((centred.T @ centred).astype(float))[1][:, ::-1][:, :dim]
        return centred @ axes.astype(np.float32)

    return uninterruptible(reduce, _("Preparing"))
