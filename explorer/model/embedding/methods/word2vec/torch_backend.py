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
from explorer.model.embedding.methods.word2vec.torch_pieces import SubwordTable
from explorer.model.embedding.methods.word2vec.torch_steps import (
    WindowBatch,
    cbow_gradients,
    skipgram_gradients,
    step,
)
from explorer.model.training.record import Round

STRIP = 16
_LARGEST_BATCH = 1024  # strips
_FEWEST_BATCHES = 64  # in an epoch
# The vectors grow from almost nothing by a factor at each step, so a short run needs enough steps.
_STEPS_IN_A_RUN = 2048
_SMALL_BATCH = 64  # strips; a batch is never made smaller than this just to get more steps
_COUNTED_AHEAD = 64  # batches, whose pieces are counted with one wait for the device
_PIECE = 1 << 21  # tokens that are uploaded or subsampled at a time


class Word2VecTorchBackend:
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
            self._pieces: SubwordTable | None = None
            if means is not None:
                parts = (means.indptr.astype(np.int64), means.indices.astype(np.int64), means.data)
                self._pieces = SubwordTable(*map(torch.tensor, parts))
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
        for_the_run = max(strips * (settings.epochs or 1) // _STEPS_IN_A_RUN, _SMALL_BATCH)
        size = min(for_the_run, strips // _FEWEST_BATCHES, _LARGEST_BATCH)
        self._batcher = Batcher(max(size, 1))

    def epoch(self, number: int) -> Generator[Round, None, None]:
        settings = self._settings
        (v, u) = self._matrices.values()
        gradients = cbow_gradients if settings.is_cbow else skipgram_gradients
        with device_work(settings.device, settings.threads):
            random = generator_for(settings.device, settings.seed, number)
            kept = self.subsample(random)
            strips = torch.randperm(-(-len(kept) // STRIP), generator=random, device=v.device)
            sizes: dict[tuple[int, int], list[int]] = {}

            def train(start: int, stop: int) -> Tensor:
                batch = self.batch(kept, strips[start:stop], random)
                used = None
                if self._pieces:
                    if (start, stop) not in sizes:
                        sizes.update(self._sizes(self._pieces, kept, strips, start, stop))
                    used = self._pieces.used_by(batch.centres, *sizes.pop((start, stop)))
                rate = settings.rate_at(number + start / len(strips))
                return step(v, u, batch, rate, gradients, used)

            yield from self._batcher.epoch(train, len(strips)) if len(kept) else [Round(0, 0, 1)]

    def state(self) -> dict[str, Tensor]:
        return self._matrices

    def weights(self) -> dict[str, np.ndarray]:
        return host_copies(self._matrices)

    def subsample(self, random: torch.Generator) -> Tensor:
        """Return the positions of the tokens that this epoch's subsampling keeps."""
        kept = []
        for start in range(0, len(self._words), _PIECE):
            keep = self._keep[self._words[start : start + _PIECE]]
            draws = torch.rand(keep.shape, generator=random, device=keep.device)
            kept.append((draws < keep).nonzero().flatten() + start)
        return torch.cat(kept)

    def batch(self, kept: Tensor, strips: Tensor, random: torch.Generator) -> WindowBatch:
        window = self._settings.window
        device = kept.device
        positions, exists = self._positions(kept, strips)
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
        return WindowBatch(words, torch.cat([words[:, middle, None], noise], dim=2), paired)

    def _positions(self, kept: Tensor, strips: Tensor) -> tuple[Tensor, Tensor]:
        """Return the position of each strip's tokens, and whether each lies within the corpus."""
        places = strips[:, None] * STRIP + self._offsets
        within = places.clamp(0, len(kept) - 1)
        return kept[within], within == places

    def _sizes(
        self, pieces: SubwordTable, kept: Tensor, strips: Tensor, start: int, stop: int
    ) -> dict[tuple[int, int], list[int]]:
        """Return the sizes of this batch's pieces and of the next ones', by start and stop."""
        size = stop - start
        starts = range(start, len(strips), size)[:_COUNTED_AHEAD]
        # A short batch at the end repeats its last strip, which adds no word.
        coming = torch.arange(start, starts[-1] + size, device=kept.device)
        positions, _exists = self._positions(kept, strips[coming.clamp_(max=len(strips) - 1)])
        found = pieces.sizes(self._words[positions].long().view(len(starts), -1)).tolist()
        spans = ((first, min(first + size, len(strips))) for first in starts)
        return dict(zip(spans, found, strict=True))
