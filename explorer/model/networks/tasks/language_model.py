"""Predicting the next token."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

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
from explorer.model.networks.data.repeats import in_any_copy, without_repeats
from explorer.model.networks.data.vocabulary import END, UNKNOWN, TokenVocabulary, is_mostly_han
from explorer.model.networks.network import Example, Network
from explorer.model.networks.tasks.baselines import bigram_perplexity
from explorer.model.networks.tasks.language_defaults import recipe_for, with_defaults
from explorer.model.networks.tasks.validation_baselines import bigram_baseline
from explorer.model.networks.training.settings import LanguageModelSettings
from explorer.model.networks.training.trainer import NetworkTrainer, TrainingState, with_results
from explorer.model.text.corpus import Corpus

_FEWEST_BLOCKS = 10
_MOST_HELD_OUT = 50_000  # tokens, for validation and again for the test
_MOST_FOR_THE_BIGRAM = 30_000_000
_PIECE = 1 << 18
# A passage counts as a repeat from this many tokens: about a sentence, in each case.
_REPEATED_WORDS = 10
_REPEATED_HAN = 15
_REPEATED_LETTERS = 40


class LanguageModel(NetworkTrainer[LanguageModelSettings]):
    """A trainer of a network that predicts the next word or character of a corpus.

    The text is deduplicated and cut into blocks, which are assigned at random to training,
    validation and test.
    """

    kind = "lm"
    title = N_("Language model")
    summary = N_("predict the next word or character")
    settings_type = LanguageModelSettings

    def _prepare(self) -> Work[tuple[Dataset, Recipe]]:
        settings = self.settings
        by_word = self.settings.unit == "word"
        vocabulary = TokenVocabulary(settings.unit, self.corpus.settings)
        most = settings.vocabulary or 10_000
        if by_word:
            whole = yield from uninterruptible(partial(_words, self.corpus), _("Preparing"))
        else:
            whole = yield from _characters(self.corpus, vocabulary)
        text = whole
        if not self._has_first_split:
            kept = yield from without_repeats(whole.codes, 0, whole.repeat_length, whole.space)
            text = whole._replace(codes=kept)
        encode = partial(_encoded, text, vocabulary, most, sort_ties=not self._has_first_split)
        vocabulary, stream = yield from uninterruptible(encode, _("Preparing"))
        repeated = len(whole.codes) - len(stream)
        if len(stream) <= 2 * _FEWEST_BLOCKS:
            things = _("tokens without its repeats") if repeated else _("tokens")
            raise too_short(len(stream), 2 * _FEWEST_BLOCKS + 1, things)
        usual = min(32 if by_word else 64, max(len(stream) // 200, 8))
        length = min(settings.length or usual, (len(stream) - 1) // _FEWEST_BLOCKS)
        starts = np.arange(0, len(stream) - length, length)
        inputs, targets = (
            Ragged(stream, starts + by, np.full(len(starts), length)) for by in (0, 1)
        )
        held = max(min(len(starts) // 20, _MOST_HELD_OUT // length), 1)
        order = np.random.default_rng(settings.seed).permutation(len(starts))
        split = Split(order[2 * held :], order[held : 2 * held], order[:held])
        if self._has_first_split:
            split = yield from _without_repeated_blocks(split, text, length)
        size = min(len(split.train), max((settings.epoch_tokens or len(stream)) // length, 1))
        settings = replace(settings, length=length).filled(vocabulary=most)
        if self.resume_from:  # one from before this setting existed was trained without it
            settings = settings.filled(discount=self.resume_from.settings.get("discount", 0))
        self.settings = with_defaults(settings, len(stream), len(vocabulary), size)
        texts = (vocabulary.decode(inputs[row]) for row in order)
        examples = with_others([], map(Example, filter(str.strip, texts)))
        counts = np.bincount(
            inputs.padded(split.train[:20_000])[0].ravel(), minlength=len(vocabulary)
        )
        recipe, word_dropout = recipe_for(self.settings, len(stream), counts)
        dataset = Dataset(
            vocabulary,
            vocabulary,
            inputs,
            targets,
            split,
            examples,
            size,
            word_dropout=word_dropout,
        )
        if repeated:
            note = _("Tokens left out as repeats of earlier text: {count:,} of {whole:,}.")
            dataset.notes.append(note.format(count=repeated, whole=len(whole.codes)))
        return dataset, recipe

    def _validate(self, state: TrainingState) -> Work[dict[str, float]]:
        loss = (yield from state.learner.score(state.dataset.split.validation))["loss"]
        return {"loss": loss, "perplexity": math.exp(min(loss, 700))}

    def _baselines(self, dataset: Dataset) -> dict[str, float]:
        return bigram_baseline(dataset)

    def _test(self, state: TrainingState, network: Network) -> Work[Network]:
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
        results = {"perplexity": math.exp(min(loss, 700)), "baseline": baseline}
        return with_results(network, results, [])


class _EncodedText(NamedTuple):
    codes: np.ndarray  # one for each token, with a zero for <end> around each document
    token_of: Callable[[int], str]
    repeat_length: int  # how many tokens make a passage count as a repeat
    space: int = -1  # the code of a space, which is passed over in finding repeats


def _words(corpus: Corpus) -> _EncodedText:
    """Return the corpus as word codes, which are the words' frequency ranks from 1."""
    whole = replace(corpus, settings=replace(corpus.settings, keep_punctuation=True))
    counted = whole.vocabulary
    counted.require_words(corpus.name)
    of_types = np.where(counted.ranks < 0, -1, counted.ranks + 1)
    codes = np.insert(of_types[corpus.token_ids], corpus.document_tokens, 0)
    without_stop_words = codes[codes >= 0]
    return _EncodedText(without_stop_words, lambda code: counted.words[code - 1], _REPEATED_WORDS)


def _characters(corpus: Corpus, vocabulary: TokenVocabulary) -> Work[_EncodedText]:
    """Return the corpus as character codes, which are Unicode code points."""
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
    sample = "".join(map(chr, codes[:: len(codes) // 10_000 + 1].tolist()))
    n = _REPEATED_HAN if is_mostly_han([sample]) else _REPEATED_LETTERS
    return _EncodedText(codes, chr, n, ord(" "))


def _encoded(
    text: _EncodedText, vocabulary: TokenVocabulary, most: int, sort_ties: bool
) -> tuple[TokenVocabulary, np.ndarray]:
    """Return the vocabulary of the most frequent codes, and the codes as its ids."""
    counts = np.bincount(text.codes)
    counts[0] = 0
    order = np.argsort(-counts, kind="stable")[:most]
    fewest = vocabulary.reading.min_count or (1 if counts.sum() < 100_000 else 5)
    order = order[counts[order] >= min(fewest, max(counts.max(), 1))]
    tokens = list(map(text.token_of, order.tolist()))
    counted = Counter(dict(zip(tokens, counts[order].tolist(), strict=True)))
    known = vocabulary.knowing(counted, most, sort_ties=sort_ties)
    ids = np.full(len(counts), UNKNOWN, np.int32)
    ids[order] = known.encode(tokens)
    ids[0] = END
    return known, ids[text.codes]


def _without_repeated_blocks(split: Split, text: _EncodedText, length: int) -> Work[Split]:
    """Return the split without the test blocks that hold any text that occurs twice."""
    is_repeated = yield from in_any_copy(text.codes, 0, text.repeat_length, text.space)
    blocks = (len(is_repeated) - 1) // length
    has_repeat = is_repeated[1 : 1 + blocks * length].reshape(blocks, length).max(axis=1)
    repeated = frozenset(split.validation[has_repeat[split.validation]].tolist())
    return replace(split, test=split.test[~has_repeat[split.test]], repeated=repeated)
