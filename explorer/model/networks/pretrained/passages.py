"""One vector for a text of any length, which a pretrained model reads by passages."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from math import ceil

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Ticker, Work, run
from explorer.model.networks.network import Network
from explorer.model.networks.pretrained.encoding import Tokenized, encode, encoder_of, tokenize
from explorer.model.networks.pretrained.pieces import Pieces
from explorer.model.networks.pretrained.pooling import Normalize

_AT_A_TIME = 50  # texts
_STRETCH = 50_000  # characters that are cut into tokens at once
_LONGEST_WORD = 40  # characters


def text_vectors(
    network: Network, text_of: Callable[[int], str], count: int, device: str = "auto"
) -> Work[np.ndarray]:
    """Return a vector for each of `count` texts, as (count, dim).

    A text that is too long for the model gets the mean of all its passages' vectors, weighted by
    their tokens. One without a known token gets zeros. Equal passages are read only once.
    """
    from scipy.sparse import csr_array

    encoder = encoder_of(network)
    distinct: dict[bytes, int] = {}
    passages: list[Tokenized] = []
    owners, columns = [], []
    ticker = Ticker()
    for start in range(0, count, _AT_A_TIME):
        texts = range(start, min(start + _AT_A_TIME, count))
        stretches = [(at, stretch) for at in texts for stretch in _stretches(text_of(at))]
        for owner, passage in _passages(network, stretches):
            if ticker.due():
                yield Progress(_("Cutting into tokens"), owner / count)
            if passage.is_known:
                owners.append(owner)
                columns.append(distinct.setdefault(passage.ids.tobytes(), len(passages)))
                if columns[-1] == len(passages):
                    passages.append(passage)
    if not passages:
        return np.zeros((count, encoder.dim), np.float32)
    vectors = yield from encode(network, passages, device)
    sizes = np.array([passage.overflow for passage in passages])[columns]
    shares = (sizes / np.bincount(owners, sizes)[owners]).astype(np.float32)
    mean = csr_array((shares, (owners, columns)), (count, len(passages)))
    if encoder.modules[-1:] != (Normalize(),):
        return mean @ vectors
    # A mean is shorter than its passages' vectors, which would set long texts apart.
    return Normalize()(mean @ vectors) * (mean @ np.linalg.norm(vectors, axis=1, keepdims=True))


def _stretches(text: str) -> Iterator[str]:
    """Yield the text in parts that are quick to tokenize, each ending at a space if one is near."""
    start = 0
    while len(text) - start > _STRETCH:
        space = text.rfind(" ", start + _STRETCH - _LONGEST_WORD, start + _STRETCH)
        stop = space if space > start else start + _STRETCH
        yield text[start:stop]
        start = stop
    yield text[start:]


def _passages(network: Network, texts: list[tuple[int, str]]) -> Iterator[tuple[int, Tokenized]]:
    """Yield what the model will read of these numbered texts, each with its text's number."""
    step = max(_STRETCH // (1 + max(len(text) for _owner, text in texts)), 1)
    for start in range(0, len(texts), step):
        batch = [(owner, text.strip()) for owner, text in texts[start : start + step]]
        read = run(tokenize(network, [text for _owner, text in batch]))
        for (owner, text), whole in zip(batch, read, strict=True):
            parts = _cut(network, text, whole.overflow) if whole.overflow > 1 else [text]
            if len(parts) == 1:
                yield owner, whole
            else:  # a part may have more tokens alone than it had in its place
                yield from _passages(network, [(owner, part) for part in parts])


def _cut(network: Network, text: str, overflow: float) -> list[str]:
    """Return the text in parts of about equal length that the model has room for."""
    assert isinstance(network.source, Pieces)
    (encoding,) = network.source.encodings([text])
    body = np.logical_not(encoding.special_tokens_mask)
    starts = np.array(encoding.offsets).reshape(-1, 2)[body, 0].tolist()
    room = max(round(len(starts) / overflow), 1)
    room -= room // 32  # read alone, a part may gain a token or two at its ends
    cuts = [0]
    done = 0
    while (left := len(starts) - done) > room:
        size = ceil(left / ceil(left / room))
        # A cut moves back to the start of a word, where the script has spaces.
        near = range(done + size, done + size * 3 // 4, -1)
        spaced = (at for at in near if any(map(str.isspace, text[starts[at] - 1 : starts[at] + 1])))
        done = next(spaced, done + size)
        cuts.append(starts[done])
    cuts = sorted({*cuts, len(text)})
    return [text[low:high] for low, high in pairwise(cuts)]
