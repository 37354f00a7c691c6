"""Skip-gram with torch, for a GPU. The corpus lives on the device, and batches are made there.

A strip is a run of consecutive windows. They share most of their centre words, so a strip is
scored as one matrix product, of which a mask keeps the band of real pairs.
"""

from collections.abc import Generator, Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus

from explorer.model.compute.torch_devices import device_work, host_copies
from explorer.model.embedding.methods.batches import Batcher, crowding_scale, generator_for
from explorer.model.embedding.methods.word2vec.sampling import (
    alias_table,
    keep_probabilities,
    noise_probabilities,
)
from explorer.model.embedding.methods.word2vec.settings import SkipGramSettings
from explorer.model.text.corpus import Corpus
from explorer.model.training.record import Round

STRIP = 16
_LARGEST_BATCH = 1024  # strips
_FEWEST_BATCHES = 64  # in an epoch
_PIECE = 1 << 21  # tokens that are uploaded or subsampled at a time


class Batch(NamedTuple):
    centres: Tensor  # (strips, places) the strip's words, and a window more on each side
    targets: Tensor  # (strips, STRIP, 1 + negatives) each true context, then its noise words
    paired: Tensor  # (strips, STRIP, places) whether that centre is within that window


def step(v: Tensor, u: Tensor, batch: Batch, rate: float) -> Tensor:
    """One step of gradient descent, in place. Returns the summed loss and the number of pairs."""
    centres = batch.centres
    targets = batch.targets
    paired = batch.paired.to(v.dtype)
    strips, places = centres.shape
    v_c = v.index_select(0, centres.flatten()).view(strips, places, -1)
    u_j = u.index_select(0, targets.flatten()).view(strips, -1, u.shape[1])
    # s = +1 for the true context, −1 for a noise word, 0 for one that equals the true context
    s = -(targets != targets[..., :1]).to(v.dtype)
    s[..., 0] = 1
    s_paired = (s[..., None] * paired[:, :, None, :]).view(strips, -1, places)
    # loss = Σ −log σ(s · u_j·v_c)
    negative_margin = torch.bmm(u_j, v_c.mT).mul_(s_paired).neg_()
    totals = torch.stack([softplus(negative_margin).mul_(s_paired.abs()).sum(), paired.sum()])
    # g = s · σ(−s · u_j·v_c);  v_c += rate · Σ_j g · u_j;  u_j += rate · Σ_c g · v_c
    g = negative_margin.sigmoid_().mul_(s_paired)
    v_scale = crowding_scale(centres, paired.sum(dim=1), len(v))
    u_scale = crowding_scale(targets, s.abs() * paired.amax(dim=2, keepdim=True), len(u))
    v_change = torch.bmm(g.mT, u_j).mul_(v_scale[..., None])
    u_change = torch.bmm(g.mul_(u_scale.view(strips, -1, 1)), v_c)
    v.index_add_(0, centres.flatten(), v_change.flatten(0, 1), alpha=rate)
    u.index_add_(0, targets.flatten(), u_change.flatten(0, 1), alpha=rate)
    return totals


class Backend:
    def __init__(
        self, corpus: Corpus, settings: SkipGramSettings, start: Mapping[str, np.ndarray]
    ) -> None:
        v = start["centre"]
        self._settings = settings
        counts = corpus.vocabulary.counts[: len(v)]
        rows = corpus.vocabulary_rows()
        chance, alias = alias_table(noise_probabilities(counts))
        window = settings.window
        device = torch.device(settings.device)
        with device_work(settings.device, settings.threads), device:
            self._matrices = {"centre": torch.tensor(v), "context": torch.zeros(v.shape)}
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
        self._batcher = Batcher(min(max(strips // _FEWEST_BATCHES, 1), _LARGEST_BATCH))

    def epoch(self, number: int) -> Generator[Round, None, None]:
        settings = self._settings
        (v, u) = self._matrices.values()
        with device_work(settings.device, settings.threads):
            random = generator_for(settings.device, settings.seed, number)
            kept = self.subsample(random)
            strips = torch.randperm(-(-len(kept) // STRIP), generator=random, device=v.device)

            def train(start: int, stop: int) -> Tensor:
                batch = self.batch(kept, strips[start:stop], random)
                return step(v, u, batch, settings.rate_at(number + start / len(strips)))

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
