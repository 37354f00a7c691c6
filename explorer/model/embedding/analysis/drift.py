"""Semantic change: a model for each period of a corpus, and a control of shuffled documents.

Any two trainings differ, so a change counts only against that control (Dubossarsky et al. 2017).
"""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Work, relayed, uninterruptible
from explorer.model.counts.significance import FALSE_DISCOVERY_RATE
from explorer.model.counts.slices import Size
from explorer.model.embedding.analysis.comparison import Comparison, compare
from explorer.model.embedding.analysis.periods import (
    Units,
    conditions_by,
    passage_note,
    period_sizes,
    size_lines,
    units_of,
)
from explorer.model.embedding.analysis.stability import as_a_share
from explorer.model.embedding.methods.glove.trainer import GloVe
from explorer.model.embedding.methods.ppmi.trainer import PPMI
from explorer.model.embedding.methods.settings import VectorSettings
from explorer.model.embedding.methods.trainer import VectorTrainer
from explorer.model.embedding.methods.word2vec.settings import SkipGramSettings
from explorer.model.embedding.methods.word2vec.trainer import CBOW, SkipGram
from explorer.model.embedding.vectors import Vectors
from explorer.model.text.corpus import Corpus
from explorer.model.text.lexicon import Lexicon
from explorer.model.training.record import divergence_notice

_METHODS: tuple[type[VectorTrainer[Any]], ...] = (SkipGram, CBOW, GloVe, PPMI)
N_PERMUTATIONS = 3
_FEWEST_UNITS = 3  # in a period; with fewer documents, passages are shuffled
_MOST_ALIKE = 0.35  # the mean cosine; it is near 0.1 after the usual epochs
# A vocabulary of a few hundred words stays near 0.45 however long it is trained.
_FEW_WORDS = 1000
_MOST_ALIKE_OF_FEW = 0.6
_MOST_WORDS = 15_000  # that are kept of each model
_LEAST_POWER = 0.5
# Skip-gram needs to see about so many words. On little text, epochs beyond that fit each period's
# accidents, until two trainings differ nearly as much as unrelated words, and no change stands out.
_WORDS_TO_SEE = 3_000_000
_ENOUGH_EPOCHS = 15


@dataclass(frozen=True, eq=False)
class Drift:
    """A comparison of periods, with the sizes, summary and caution that are reported with it."""

    comparison: Comparison
    periods: list[Size]
    left_out: int  # documents that are in no period
    caution: str
    passages: int  # how many were shuffled in place of the documents, or 0

    @property
    def sizes(self) -> list[str]:
        return size_lines(self.periods, self.left_out)

    @property
    def summary(self) -> str:
        found = self.comparison
        beyond = int(found.beyond_chance.sum())
        if found.power is None:
            text = _("No word is tested.")
        elif self.caution and not beyond:
            text = _("There is too little text to tell whether any of {words:,} words changed.")
        else:
            text = _(
                "{beyond:,} of {words:,} words changed beyond chance (✓, z above {z:.1f}), against "
                "shuffled documents, with the false discovery rate held at 5%. A complete change "
                "of use would be found in about {power:.0%} of the words."
            )
        text = text.format(
            beyond=beyond, words=len(found.words), z=found.threshold, power=found.power
        )
        if self.passages and found.power is not None:
            style = _("A difference in style is enough to earn a ✓.")
            return f"{text} {passage_note(self.passages)} {style}"
        return text


def settled(settings: Any, corpus: Corpus, conditions: Sequence[str]) -> Any:
    """Return the settings with word2vec's automatic values decided, the same for all periods."""
    if not isinstance(settings, SkipGramSettings):
        return settings
    whole = settings.for_corpus(corpus.vocabulary.kept_tokens)
    if settings.epochs or settings.is_cbow:
        return whole
    smallest = min(size.tokens for size in period_sizes(corpus, conditions))
    enough = max(round(_WORDS_TO_SEE / max(smallest, 1)), _ENOUGH_EPOCHS)
    return replace(whole, epochs=min(whole.epochs or enough, enough))


def train_periods(
    corpus: Corpus, conditions: Sequence[str], method: type[VectorTrainer[Any]], settings: Any
) -> Work[dict[str, np.ndarray]]:
    """Train a model for each period and each permutation, and return them as arrays.

    `compare_periods` takes the result.
    """
    stage = _("Training the periods, and their control")
    corpus.vocabulary.require_words(corpus.name)
    units = yield from uninterruptible(partial(_units, corpus, conditions), stage)
    documents = np.flatnonzero(units.periods >= 0)
    periods = units.periods[documents]
    settings = yield from uninterruptible(partial(settled, settings, corpus, conditions), stage)
    random = np.random.default_rng(settings.seed)
    permutations = [periods, *(random.permutation(periods) for _n in range(N_PERMUTATIONS))]
    samples = [documents[dealt == at] for dealt in permutations for at in range(len(conditions))]
    arrays = {"passages": np.array([units.passages])} if units.passages else {}
    for at, chosen in enumerate(samples):
        taking = partial(corpus.of_documents, units.edges, chosen)
        sample = yield from uninterruptible(taking, stage, at / len(samples))
        training = method(sample, replace(settings, seed=(settings.seed + at) % 2**31)).run()
        model = yield from relayed(training, partial(as_a_share, stage, at, len(samples)))
        if notice := model.record and divergence_notice(model.record):
            raise WordscopeError(notice)
        words = model.lexicon.words[:_MOST_WORDS]
        arrays[f"{at}.rows"] = np.array([corpus.lexicon.rows[word] for word in words], np.int32)
        arrays[f"{at}.counts"] = sample.vocabulary.counts[: len(words)]
        arrays[f"{at}.unit"] = model.vectors.unit(slice(len(words))).astype(np.float16)
    return arrays


def compare_periods(
    corpus: Corpus, conditions: Sequence[str], arrays: Mapping[str, np.ndarray]
) -> Work[Drift]:
    """Return what changed between the periods that `train_periods` trained."""

    def model(at: int) -> Vectors:
        words = [corpus.lexicon.words[row] for row in arrays[f"{at}.rows"].tolist()]
        return Vectors(Lexicon(words, np.array(arrays[f"{at}.counts"])), arrays[f"{at}.unit"])

    models = list(map(model, range(len(arrays) // 3)))
    count = len(models) // (1 + N_PERMUTATIONS)
    real, *permutations = (models[at : at + count] for at in range(0, len(models), count))
    found = yield from compare(real, permutations)
    periods = yield from uninterruptible(partial(period_sizes, corpus, conditions), _("Aligning"))
    if caution := _undertraining(models):
        found = replace(found, threshold=None, power=None)
    elif found.power is not None and found.power < _LEAST_POWER:
        caution = _(
            "There is too little text to tell for most words: even a complete change of use would "
            "be found in only about {power:.0%} of them. A word without ✓ may well have changed."
        ).format(power=found.power)
        # If the power is no higher than the false discovery rate, a ✓ is no evidence of change.
        if found.power <= FALSE_DISCOVERY_RATE:
            found = replace(found, threshold=None)
    left_out = corpus.documents - sum(period.documents for period in periods)
    passages = int(arrays["passages"][0]) if "passages" in arrays else 0
    return Drift(found, periods, left_out, caution, passages)


def _undertraining(models: Sequence[Vectors]) -> str:
    """Return a caution if a model's vectors all point much the same way, as word2vec's first do."""
    alike = max(float((model.unit(slice(2000)).mean(axis=0) ** 2).sum()) for model in models)
    is_few = max(map(len, models)) < _FEW_WORDS
    limit = _MOST_ALIKE_OF_FEW if is_few else _MOST_ALIKE
    message = _(
        "A period has had too little training, so no word is tested: any two of its frequent words "
        "have a cosine of about {cosine:.1f}. Raise the epochs (--epochs), use fewer periods, or "
        "add text."
    )
    return message.format(cosine=alike) if alike > limit else ""


def _units(corpus: Corpus, conditions: Sequence[str]) -> Units:
    units = units_of(corpus, conditions, _FEWEST_UNITS)
    for at, condition in enumerate(conditions):
        if (units.periods == at).sum() < _FEWEST_UNITS:
            message = _(
                "The text that meets “{condition}” makes fewer than {fewest} documents or "
                "passages, too few to shuffle. Use fewer periods (--periods), or add text."
            )
            raise WordscopeError(message.format(fewest=_FEWEST_UNITS, condition=condition))
    return units


class WordChange(NamedTuple):
    word: str
    change: float  # z, against the control
    distance: float  # 1 − cosine
    beyond_chance: bool


class WordChanges(list[WordChange]):
    """A list of words, the most changed first, with the test's power, summary and caution."""

    def __init__(self, rows: Iterable[WordChange], found: Drift) -> None:
        super().__init__(rows)
        self.periods = found.periods
        self.left_out = found.left_out
        self.power = found.comparison.power
        self.summary = found.summary
        self.caution = found.caution


def find_drift(corpus: Corpus, by: str, periods: int, settings: VectorSettings) -> Work[Drift]:
    """Return what changed along a column. A categorical one is split into its largest groups."""
    conditions = conditions_by(corpus, by, periods)
    method = next(trainer for trainer in _METHODS if trainer.settings_type is type(settings))
    arrays = yield from train_periods(corpus, conditions, method, settings)
    return (yield from compare_periods(corpus, conditions, arrays))


def changes_in(found: Drift) -> WordChanges:
    comparison = found.comparison
    columns = (comparison.z_scores, comparison.distances, comparison.beyond_chance)
    return WordChanges(
        map(WordChange, comparison.words, *(column.tolist() for column in columns)), found
    )


def drift(
    corpus: Corpus, by: str, periods: int = 2, settings: VectorSettings | None = None
) -> Work[WordChanges]:
    """Return each word's change along a column, and log any caution.

    The kind of `settings` chooses the method: skip-gram by default, or CBOW, GloVe or PPMI.
    """
    found = yield from find_drift(corpus, by, periods, settings or SkipGramSettings())
    if found.caution:
        logging.getLogger(__name__).warning(found.caution)
    return changes_in(found)
