"""word2vec with torch, for a GPU. The corpus lives on the device, and batches are made there."""

from collections.abc import Generator, Mapping

import numpy as np
import torch
from torch import Tensor

from explorer.model.compute.torch_devices import device_work, host_copies
from explorer.model.embedding.methods.batches import Batcher, generator_for
from explorer.model.embedding.methods.word2vec.sampling import (
    alias_table,
    keep_probabilities,
    noise_probabilities,
)
from explorer.model.embedding.methods.word2vec.settings import SkipGramSettings
from explorer.model.embedding.methods.word2vec.spans import Material
from explorer.model.embedding.methods.word2vec.torch_steps import (
    Batch,
    Step,
    cbow_step,
    skipgram_step,
    through_pieces,
)
from explorer.model.training.record import Round

STRIP = 16
_LARGEST_BATCH = 1024  # strips
_FEWEST_BATCHES = 64  # in an epoch
_FINER = 8  # times smaller are the batches of CBOW and of subwords
_PIECE = 1 << 21  # tokens that are uploaded or subsampled at a time


class Backend:
    def __init__(
        self, material: Material, settings: SkipGramSettings, start: Mapping[str, np.ndarray]
    ) -> None:
        corpus, means = material
        words = corpus.vocabulary.size
        self._settings = settings
        counts = corpus.vocabulary.counts[:words]
        rows = corpus.vocabulary_rows()
        chance, alias = alias_table(noise_probabilities(counts))
        window = settings.window
        device = torch.device(settings.device)
        with device_work(settings.device, settings.threads), device:
            self._matrices = {
                "centre": torch.tensor(start["centre"]),
                "context": torch.zeros(words, settings.dim),
            }
            self._step: Step = cbow_step if settings.is_cbow else skipgram_step
            if means is not None:
                parts = (means.indptr.astype(np.int64), means.indices.astype(np.int64), means.data)
                self._step = through_pieces(self._step, *map(torch.tensor, parts))
            # The last place is for row −1, a token that is no word.
            keep = np.append(keep_probabilities(counts, settings.sample or 0), 0)
            self._keep = torch.tensor(keep.astype(np.float32))
            self._chance = torch.tensor(chance.astype(np.float32))
            self._alias = torch.tensor(alias)
            self._document_tokens = torch.tensor(corpus.document_tokens)
            self._words = torch.empty(len(corpus.token_ids), dtype=torch.int32)
            for first in range(0, len(self._words), _PIECE):
                piece = slice(first, first + _PIECE)
                self._words[piece] = torch.tensor(rows[corpus.token_ids[piece]])
            self._offsets = torch.arange(-window, STRIP + window)  # (places,)
            distance = (self._offsets - torch.arange(STRIP)[:, None]).abs()
            self._distance = distance.masked_fill_(distance == 0, window + 1)  # (STRIP, places)
        strips = corpus.vocabulary.kept_tokens // STRIP
        size = min(strips // _FEWEST_BATCHES, _LARGEST_BATCH)
        # A mean steps all that is in it, so large batches would have to hold many rows back.
        self._batcher = Batcher(
            max(size // (_FINER if settings.subwords or settings.is_cbow else 1), 1)
        )

    def epoch(self, number: int) -> Generator[Round, None, None]:
        settings = self._settings
        (v, u) = self._matrices.values()
        with device_work(settings.device, settings.threads):
            random = generator_for(settings.device, settings.seed, number)
            kept = self.subsample(random)
            strips = torch.randperm(-(-len(kept) // STRIP), generator=random, device=v.device)

            def train(start: int, stop: int) -> Tensor:
                batch = self.batch(kept, strips[start:stop], random)
                return self._step(v, u, batch, settings.rate_at(number + start / len(strips)))

            yield from self._batcher.epoch(train, len(strips)) if len(kept) else [Round(0, 0, 1)]

    def state(self) -> dict[str, Tensor]:
        return self._matrices

    def weights(self) -> dict[str, np.ndarray]:
        return host_copies(self._matrices)

    def subsample(self, random: torch.Generator) -> Tensor:
        """The positions of the tokens that this epoch keeps."""
        kept = []
        for start in range(0, len(self._words), _PIECE):
            keep = self._keep[self._words[start : start + _PIECE]]
            draws = torch.rand(keep.shape, generator=random, device=keep.device)
            kept.append((draws < keep).nonzero().flatten() + start)
        return torch.cat(kept)

    def batch(self, kept: Tensor, strips: Tensor, random: torch.Generator) -> Batch:
        window = self._settings.window
        device = kept.device
        places = strips[:, None] * STRIP + self._offsets
        within = places.clamp(0, len(kept) - 1)
        positions = kept[within]
        exists = within == places
        words = self._words[positions].long()
        documents = torch.searchsorted(self._document_tokens, positions, right=True) * exists
        middle = slice(window, window + STRIP)
        shape = (len(strips), STRIP)
        reach = torch.randint(1, window + 1, (*shape, 1), generator=random, device=device)
        same_document = documents[:, middle, None] == documents[:, None, :]
        paired = (self._distance <= reach) & same_document & exists[:, middle, None]
        noise_shape = (*shape, self._settings.negatives)
        drawn = torch.randint(len(self._alias), noise_shape, generator=random, device=device)
        own = torch.rand(noise_shape, generator=random, device=device) < self._chance[drawn]
        noise = torch.where(own, drawn, self._alias[drawn])
        return Batch(words, torch.cat([words[:, middle, None], noise], dim=2), paired)
