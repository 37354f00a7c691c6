"""Turning one sequence into another."""

from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import replace

import numpy as np

from explorer.model.base.language import N_, _
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.counts.significance import wilson_interval
from explorer.model.networks.data.dataset import Dataset, Recipe, Split, with_others
from explorer.model.networks.data.ragged import Ragged
from explorer.model.networks.data.repeats import pair_groups, repeat_key
from explorer.model.networks.data.splits import split_groups, without_overlap, without_test_copies
from explorer.model.networks.data.vocabulary import END, TokenVocabulary, usual_unit
from explorer.model.networks.network import Example, Network
from explorer.model.networks.tasks.scores import quality
from explorer.model.networks.tasks.validation_baselines import bigram_baseline
from explorer.model.networks.training.preparation import (
    answer_column,
    answered_rows,
    columns_note,
    split_all,
)
from explorer.model.networks.training.settings import Seq2SeqSettings
from explorer.model.networks.training.trainer import NetworkTrainer, TrainingState, with_results

# The most pairs that are held out for the test and for validation.
_TEST = 1000
_VALIDATION = 500
_TOKENS_TO_SEE = 2_100_000  # of the targets
_SMALL_VOCABULARY = 150


class Seq2Seq(NetworkTrainer[Seq2SeqSettings]):
    """A trainer of an encoder–decoder that turns each source text into its target.

    The corpus's documents are the sources, and one of its columns holds the targets.
    """

    kind = "seq2seq"
    title = N_("Sequence to sequence")
    summary = N_("turn each source into its target, with attention")
    settings_type = Seq2SeqSettings
    reads = "pairs"
    _references: list[str]

    @classmethod
    def _what(cls, settings: Seq2SeqSettings, corpus: str | None) -> str:
        return f"{corpus}" if settings.is_transformer else f"{settings.attention} · {corpus}"

    def _prepare(self) -> Work[tuple[Dataset, Recipe]]:
        corpus = self.corpus
        reading = self.corpus.settings
        column = answer_column(corpus, self.settings.label_column, as_text=True)
        texts, answers, lacking = yield from answered_rows(corpus, corpus.column(column))
        settings = replace(self.settings, label_column=column).filled(
            source_unit=usual_unit(texts), target_unit=usual_unit(answers), length=200
        )
        source, target = (
            TokenVocabulary(u or "", reading) for u in (settings.source_unit, settings.target_unit)
        )
        longest = settings.length or 0
        inputs = yield from split_all(source, texts, longest)
        outputs = yield from split_all(target, answers, longest)
        sizes = np.array([(len(a), len(b)) for a, b in zip(inputs, outputs, strict=True)]).reshape(
            -1, 2
        )
        is_empty = sizes.min(axis=1) == 0
        is_long = sizes.max(axis=1) > longest
        rows = np.flatnonzero(~(is_empty | is_long))
        texts = [texts[at] for at in rows]
        answers = [answers[at] for at in rows]
        inputs = [inputs[at] for at in rows]
        outputs = [outputs[at] for at in rows]
        held = [
            min(max(len(rows) // divisor, 1), most)
            for divisor, most in ((20, _VALIDATION), (10, _TEST))
        ]

        def deal() -> Split:
            groups = pair_groups(*(list(map(repeat_key, side)) for side in (inputs, outputs)))
            dealt = list(map(tuple, inputs)) if self._has_first_split else groups
            split = without_overlap(split_groups(dealt, settings.seed, held[0], held[1]), groups)
            return without_test_copies(split, list(zip(texts, answers, strict=True)))

        split = yield from uninterruptible(deal, _("Preparing"))

        source_counts, target_counts = (
            Counter(token for row in split.train for token in side[row])
            for side in (inputs, outputs)
        )
        most = settings.vocabulary or 16_000
        fewest = reading.min_count or 1
        source = source.knowing(source_counts, most, fewest, sort_ties=not self._has_first_split)
        target = target.knowing(target_counts, most, fewest, sort_ties=not self._has_first_split)
        is_simple = max(len(source), len(target)) < _SMALL_VOCABULARY and len(rows) < 100_000
        self.settings = settings = _filled(
            settings, most, is_simple, target_counts.total(), len(rows)
        )
        self._references = list(map(target.plain, answers))
        notes = {
            _("Rows skipped for lack of a side: {count:,}."): lacking + int(is_empty.sum()),
            _("Rows skipped as longer than {length:,} tokens: {count:,}."): int(is_long.sum()),
        }
        test, others = (
            (Example(texts[row], self._references[row]) for row in part)
            for part in (split.test, split.validation)
        )
        dataset = Dataset(
            source,
            target,
            Ragged.of([source.encode(tokens) for tokens in inputs]),
            Ragged.of([np.append(target.encode(tokens), END) for tokens in outputs]),
            split,
            with_others(list(test), others),
            len(split.train),
            columns_note(corpus, column, as_text=True)
            + [text.format(count=count, length=longest) for text, count in notes.items() if count],
            word_dropout=np.array(
                [0.25 / (source_counts[token] + 0.25) for token in source.tokens]
            ),
            decodes=True,
        )
        return dataset, Recipe(spread=0.3, decay=0.05, smoothing=0 if is_simple else 0.1)

    def _validate(self, state: TrainingState) -> Work[dict[str, float]]:
        rows = state.dataset.split.validation
        loss = (yield from state.learner.score(rows))["loss"]
        scores, _outputs = yield from self._decode(
            state, self._network(state, state.learner.weights()), rows
        )
        return {"loss": loss, **scores}

    def _test(self, state: TrainingState, network: Network) -> Work[Network]:
        results, written = yield from self._decode(state, network, state.dataset.split.test)
        interval = wilson_interval(results["exact"], len(written))
        pairs = zip(network.examples, written, strict=False)
        examples = [example._replace(predicted=output) for example, output in pairs]
        return with_results(
            network, {**results, "interval": interval, "tested": len(written)}, examples
        )

    def _merit(self, scores: dict[str, float]) -> tuple[float, ...]:
        return scores["bleu"] + 100 * scores["exact"], -scores["loss"]

    def _is_mastered(self, scores: dict[str, float]) -> bool:
        return scores["exact"] >= 0.997

    def _baselines(self, dataset: Dataset) -> dict[str, float]:
        return bigram_baseline(dataset)

    def _decode(
        self, state: TrainingState, network: Network, rows: np.ndarray
    ) -> Work[tuple[dict[str, float], list[str]]]:
        from explorer.model.networks.decoding import translate

        runner = self._runner(network)
        found = yield from translate(runner, [state.dataset.inputs[row] for row in rows])
        outputs = list(map(network.target.decode, found))
        references = [self._references[r] for r in rows]
        return (
            yield from uninterruptible(lambda: quality(outputs, references), _("Testing"))
        ), outputs


def _filled(
    settings: Seq2SeqSettings, vocabulary: int, is_simple: bool, tokens: int, pairs: int
) -> Seq2SeqSettings:
    """Return the settings with their automatic values filled in.

    A small vocabulary gets a small network, and few pairs get more epochs and more dropout.
    """
    settings = settings.shaped(
        hidden=64 if is_simple else 128,
        layers=1 if is_simple or pairs <= 10_000 else 2,
        rate=0.006 if is_simple else 0.003,
        dropout=0 if is_simple else 0.1,
    )
    settings = settings.filled(
        vocabulary=vocabulary,
        hidden=128 if is_simple else 256,
        dim=32 if is_simple else 256,
        epochs=min(max(round(_TOKENS_TO_SEE / tokens), 4), 30),
        batch=(8, 32, 64)[bisect_left((1000, 10_000), pairs)],
        rate=0.005 if is_simple else 0.003,
        dropout=0 if is_simple else (0.5, 0.3, 0.15)[bisect_right((10_000, 100_000), pairs)],
        gates="plain",
    )
    units = settings.hidden or 0  # each direction takes half of them
    return replace(
        settings, hidden=units + (0 if settings.one_way or settings.is_transformer else units % 2)
    )
