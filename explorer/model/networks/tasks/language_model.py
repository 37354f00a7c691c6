"""Predicting the next token."""

import math
from dataclasses import replace

import numpy as np

from explorer.model.base.language import N_, _
from explorer.model.base.progress import Progress, Ticker, Work, uninterruptible
from explorer.model.networks.data.dataset import (
    Dataset,
    Recipe,
    Split,
    too_short,
    with_others,
)
from explorer.model.networks.data.ragged import Ragged
from explorer.model.networks.data.vocabulary import END, SPECIAL, UNKNOWN, Vocabulary
from explorer.model.networks.network import Example, Network
from explorer.model.networks.tasks.baselines import bigram_perplexity
from explorer.model.networks.training.settings import LanguageModelSettings
from explorer.model.networks.training.trainer import NetworkTrainer, Run, Tested
from explorer.model.text.corpus import Corpus

_FEWEST_BLOCKS = 10
_MOST_HELD_OUT = 50_000  # tokens, for validation and again for the test
_TOKENS_TO_SEE = 4_000_000
_MOST_FOR_THE_BIGRAM = 30_000_000
_PIECE = 1 << 18


class LanguageModel(NetworkTrainer[LanguageModelSettings]):
    """The text is cut into blocks, which are dealt at random to the three splits."""

    kind = "lm"
    title = N_("Language model")
    summary = N_("predict the next word or character")
    settings_type = LanguageModelSettings

    def _prepare(self) -> Work[tuple[Dataset, Recipe]]:
        settings = self.settings
        by_word = self.settings.unit == "word"
        vocabulary = Vocabulary(settings.unit, self.corpus.settings)
        most = settings.vocabulary or 10_000
        vocabulary, stream = yield from (_words if by_word else _characters)(
            self.corpus, vocabulary, most
        )
        if len(stream) <= 2 * _FEWEST_BLOCKS:
            raise too_short(len(stream), 2 * _FEWEST_BLOCKS + 1, _("tokens"))
        usual = min(32 if by_word else 64, max(len(stream) // 200, 8))
        length = min(settings.length or usual, (len(stream) - 1) // _FEWEST_BLOCKS)
        starts = np.arange(0, len(stream) - length, length)
        inputs, targets = (
            Ragged(stream, starts + by, np.full(len(starts), length)) for by in (0, 1)
        )
        held = max(min(len(starts) // 20, _MOST_HELD_OUT // length), 1)
        order = np.random.default_rng(settings.seed).permutation(len(starts))
        split = Split(order[2 * held :], order[held : 2 * held], order[:held])
        size = min(len(split.train), max((settings.epoch_tokens or len(stream)) // length, 1))
        is_small = len(stream) < 500_000
        epochs = min(max(round(_TOKENS_TO_SEE / (size * length)), 2), 20)
        settings = settings.shaped(
            hidden=96, rate=0.004, dropout=0.1 if is_small else 0, epochs=min(epochs, 12)
        )
        self.settings = replace(settings, length=length).filled(
            vocabulary=most,
            hidden=128,
            dim=self.settings.hidden or 128 if by_word or len(vocabulary) > 500 else 32,
            epochs=epochs,
            batch=min(max(size // 40, 2), 32),
            rate=0.006,
            dropout=0.3 if is_small else 0,
            gates="plain",
        )
        texts = (vocabulary.decode(inputs[row]) for row in order)
        examples = with_others([], map(Example, filter(str.strip, texts)))
        counts = np.bincount(
            inputs.padded(split.train[:20_000])[0].ravel(), minlength=len(vocabulary)
        )
        # Starting from the tokens' frequencies saves the steps that would only learn those.
        prior = np.log((counts + 1) / (counts + 1).sum())
        dataset = Dataset(vocabulary, vocabulary, inputs, targets, split, examples, size)
        if is_small and settings.is_transformer and settings.dropout:  # or it learns it by heart
            dataset = replace(dataset, word_dropout=np.full(len(vocabulary), settings.dropout))
            return dataset, Recipe(spread=0.3, decay=1, prior=prior)
        return dataset, Recipe(spread=0.3, decay=0.05, prior=prior, patience=3)

    def _validate(self, state: Run) -> Work[dict[str, float]]:
        loss = (yield from state.learner.score(state.dataset.split.validation))["loss"]
        return {"loss": loss, "perplexity": math.exp(min(loss, 700))}

    def _test(self, state: Run, network: Network) -> Work[Tested]:
        from explorer.model.networks.forward import mean_loss

        dataset = state.dataset
        inputs = dataset.inputs
        targets = dataset.targets
        split = dataset.split
        runner = self._runner(network)
        loss = yield from mean_loss(runner, inputs, targets, split.test)

        def bigram() -> float:
            train, test = (
                (inputs.padded(rows)[0].ravel(), targets.padded(rows)[0].ravel())
                for rows in (split.train[: _MOST_FOR_THE_BIGRAM // inputs.lengths[0]], split.test)
            )
            return bigram_perplexity(train, test, len(dataset.source))

        baseline = yield from uninterruptible(bigram, _("Testing"))
        return {"perplexity": math.exp(min(loss, 700)), "baseline": baseline}, []


def _words(
    corpus: Corpus, vocabulary: Vocabulary, most: int
) -> Work[tuple[Vocabulary, np.ndarray]]:
    def work() -> tuple[Vocabulary, np.ndarray]:
        whole = replace(corpus, settings=replace(corpus.settings, keep_punctuation=True))
        counted = whole.vocabulary
        counted.require_words(corpus.name)
        words = [each for each in counted.words[: min(counted.size, most)] if each not in SPECIAL]
        known = replace(vocabulary, tokens=[*SPECIAL, *words])
        ids = np.append(known.encode(counted.words), -1).astype(np.int32)[counted.ranks]
        stream = np.insert(ids[corpus.token_ids], corpus.document_tokens, END)
        return known, stream[stream >= 0]  # without the stop words

    return uninterruptible(work, _("Preparing"))


def _characters(
    corpus: Corpus, vocabulary: Vocabulary, most: int
) -> Work[tuple[Vocabulary, np.ndarray]]:
    """A zero stands for <end> until the characters have been counted."""
    pieces = [np.zeros(1, np.int32)]
    ticker = Ticker()
    for document in range(corpus.documents):
        text = corpus.document_text(document).replace("\0", "")
        for start in range(0, len(text), _PIECE):
            plain = vocabulary.plain(f"|{text[start : start + _PIECE]}|")[
                1:-1
            ]  # keeps its end spaces
            pieces.append(np.frombuffer(plain.encode("utf-32-le"), np.int32))
            if ticker.due():
                yield Progress(_("Cutting into tokens"), document / corpus.documents)
        pieces.append(pieces[0])
    codes = np.concatenate(pieces)
    counts = np.bincount(codes)
    counts[0] = 0
    order = np.argsort(-counts, kind="stable")[:most]
    fewest = corpus.settings.min_count or (1 if len(codes) < 100_000 else 5)
    order = order[counts[order] >= fewest]
    ids = np.full(len(counts), UNKNOWN, np.int32)
    ids[order] = np.arange(len(order)) + len(SPECIAL)
    ids[0] = END
    return replace(vocabulary, tokens=[*SPECIAL, *map(chr, order)]), ids[codes]
