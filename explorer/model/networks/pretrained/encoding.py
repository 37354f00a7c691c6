"""One vector for each text, equal to what sentence-transformers gives."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work
from explorer.model.compute.devices import require_memory
from explorer.model.networks.data.ragged import Ragged
from explorer.model.networks.network import Network
from explorer.model.networks.placed import in_batches
from explorer.model.networks.pretrained.folder import PretrainedNetwork
from explorer.model.networks.pretrained.pieces import Pieces
from explorer.model.networks.pretrained.pooling import SentenceEncoder

if TYPE_CHECKING:
    from tokenizers import Encoding

    from explorer.model.networks.runner import Runner

_BATCH_TEXTS = 256
_BATCH_TOKENS = 768
_AT_A_TIME = 100  # texts


class Tokenized(NamedTuple):
    ids: np.ndarray  # the ids that the model reads, with the prompt, truncated to its length
    first: int  # the index of the first token that is pooled
    is_known: bool  # the model knows some token of the text itself
    overflow: float  # the text's length in tokens, divided by the room that there is for it


def encoder_of(network: Network) -> SentenceEncoder:
    """Return how the model makes a text's vector, or raise the reason why it cannot."""
    if not isinstance(network, PretrainedNetwork):
        message = _("This needs a pretrained model's folder, and not a network trained here.")
        raise WordscopeError(message)
    if network.sentence_encoder is None:
        raise WordscopeError(" ".join(network.record.notes))
    return network.sentence_encoder


def tokenize(network: Network, texts: Sequence[str]) -> Work[list[Tokenized]]:
    encoder = encoder_of(network)
    pieces = network.source
    assert isinstance(pieces, Pieces)
    cased: Callable[[str], str] = str.lower if encoder.lowercase else str
    prompt = cased(encoder.prompt)
    (alone,) = pieces.encodings([prompt])
    # GPT-2's activations are huge at the first position, so no token of the text is put there.
    is_bare = encoder.is_assumed and alone.special_tokens_mask[:1] != [1]
    opening = [pieces.end] if is_bare and pieces.end is not None else []
    first = len(opening)
    if prompt and not encoder.include_prompt:
        first = len(alone.ids) - sum(alone.special_tokens_mask[-1:])
    prompt_tokens = alone.special_tokens_mask.count(0)
    room = encoder.max_length - len(opening) - sum(alone.special_tokens_mask)
    if room <= prompt_tokens:
        message = _("The model's prompt leaves no room for a text in its {length} tokens.")
        raise WordscopeError(message.format(length=encoder.max_length))

    def cut(encoding: "Encoding") -> Tokenized:
        ids = np.array(encoding.ids, np.int32)
        body = np.flatnonzero(np.logical_not(encoding.special_tokens_mask))
        ends = np.array(encoding.offsets).reshape(-1, 2)[:, 1]
        own = body[:room][ends[body[:room]] > len(prompt)]
        kept = np.append(np.array(opening, np.int32), np.delete(ids, body[room:]))
        is_known = any(number != pieces.unknown for number in ids[own].tolist())
        overflow = (len(body) - prompt_tokens) / (room - prompt_tokens)
        return Tokenized(kept, min(first, len(kept) - 1), is_known, overflow)

    tokenized: list[Tokenized] = []
    for start in range(0, len(texts), _AT_A_TIME):
        yield Progress(_("Cutting into tokens"), start / len(texts))
        batch = [prompt + cased(text) for text in texts[start : start + _AT_A_TIME]]
        tokenized += map(cut, pieces.encodings(batch))
    return tokenized


def encode(network: Network, texts: Sequence[Tokenized], device: str = "auto") -> Work[np.ndarray]:
    """Return the texts' vectors, (texts, dim): the last layer pooled, then the folder's modules."""
    encoder = encoder_of(network)
    require_room((len(texts), encoder.dim))
    vectors = np.zeros((len(texts), encoder.dim), np.float32)

    def take(batch: np.ndarray, layers: np.ndarray) -> None:
        pooled = [
            encoder.pool(h[: len(texts[at].ids)], texts[at].first)
            for at, h in zip(batch, layers[-1], strict=True)
        ]
        vectors[batch] = encoder.project(np.array(pooled))

    yield from run_in_batches(network, Ragged.of([text.ids for text in texts]), 1, take, device)
    return vectors


def require_room(shape: tuple[int, ...]) -> None:
    """Refuse to make so many vectors that they and two working copies would not fit in memory."""
    require_memory(12 * int(np.prod(shape)), _("This text"), _("Cut it, or close other programs."))


def run_in_batches(
    network: Network,
    texts: Ragged,
    layers: int,
    take: Callable[[np.ndarray, np.ndarray], None],
    device: str,
) -> Work[None]:
    """Call `take` with the indices of each batch's texts, and the outputs of the last `layers`.

    The outputs are (layers, texts, tokens, units). A batch may come twice, if it was used to time a
    device.
    """
    import torch

    def read(runner: "Runner", batch: np.ndarray) -> None:
        ids, lengths = map(runner.tensor, texts.padded(batch))
        outputs = runner.read(runner.embed(ids), lengths)
        take(batch, torch.stack(outputs[-layers:]).cpu().numpy())

    job = in_batches(network, f"reading {layers} layers", texts, read, _BATCH_TEXTS, _BATCH_TOKENS)
    yield from job.run(device, _("The model is reading"))
