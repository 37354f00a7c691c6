"""Periods of a corpus trained apart, and again with its documents dealt to them at random.

Any two trainings differ, so a change counts only against that control (Dubossarsky et al. 2017).
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Work, relayed, uninterruptible
from explorer.model.embedding.analysis.comparison import Comparison, compare
from explorer.model.embedding.analysis.stability import as_a_share
from explorer.model.embedding.methods.trainer import VectorTrainer
from explorer.model.embedding.methods.word2vec.settings import SkipGramSettings
from explorer.model.embedding.methods.word2vec.trainer import CBOW, SkipGram
from explorer.model.embedding.vectors import Vectors
from explorer.model.text.columns import divided, documents_meeting
from explorer.model.text.corpus import Corpus
from explorer.model.text.lexicon import Lexicon
from explorer.model.training.record import divergence_notice

MOST_PERIODS = 12
DEALINGS = 3
_FEWEST_DOCUMENTS = 3  # in a period
_MOST_ALIKE = 0.35  # the mean cosine; it is near 0.1 after the usual epochs
_MOST_WORDS = 15_000  # that are kept of each model


def settled(settings: Any, corpus: Corpus) -> Any:
    """word2vec's automatic values are those for the whole corpus, so all periods have the same."""
    is_word2vec = isinstance(settings, SkipGramSettings)
    return settings.for_corpus(corpus.vocabulary.kept_tokens) if is_word2vec else settings


def train_periods(
    corpus: Corpus, conditions: Sequence[str], method: type[VectorTrainer[Any]], settings: Any
) -> Work[dict[str, np.ndarray]]:
    """The arrays that `compare_periods` takes."""
    stage = _("Training the periods, and their control")
    corpus.vocabulary.require_words(corpus.name)
    periods = yield from uninterruptible(partial(_periods_of, corpus, conditions), stage)
    documents = np.flatnonzero(periods >= 0)
    settings = settled(settings, corpus)
    random = np.random.default_rng(settings.seed)
    dealings = [
        periods[documents],
        *(random.permutation(periods[documents]) for _n in range(DEALINGS)),
    ]
    samples = [documents[dealt == at] for dealt in dealings for at in range(len(conditions))]
    arrays = {}
    for at, chosen in enumerate(samples):
        taking = partial(corpus.of_documents, corpus.document_tokens, chosen)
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


def compare_periods(corpus: Corpus, arrays: Mapping[str, np.ndarray]) -> Work[Comparison]:
    def model(at: int) -> Vectors:
        words = [corpus.lexicon.words[row] for row in arrays[f"{at}.rows"].tolist()]
        return Vectors(Lexicon(words, np.array(arrays[f"{at}.counts"])), arrays[f"{at}.unit"])

    models = list(map(model, range(len(arrays) // 3)))
    count = len(models) // (1 + DEALINGS)
    real, *dealings = (models[at : at + count] for at in range(0, len(models), count))
    return compare(real, dealings)


def undertraining(models: Sequence[Vectors]) -> str:
    """Early in training, all of word2vec's vectors point much the same way."""
    alike = max(float((each.unit(slice(2000)).mean(axis=0) ** 2).sum()) for each in models)
    message = _(
        "In one period, any two frequent words have a cosine of about {cosine:.1f}: it has had too "
        "little training to trust. Raise the epochs, or use fewer periods."
    )
    return message.format(cosine=alike) if alike > _MOST_ALIKE else ""


def _periods_of(corpus: Corpus, conditions: Sequence[str]) -> np.ndarray:
    """(documents,) each one's period, or −1."""
    if not 2 <= len(conditions) <= MOST_PERIODS:
        message = _("Compare from 2 to {most} periods or groups (--periods).")
        raise WordscopeError(message.format(most=MOST_PERIODS))
    periods = np.full(corpus.documents, -1)
    for at, condition in enumerate(conditions):
        meets = documents_meeting(corpus, condition)
        if (other := periods[meets].max()) >= 0:
            message = _("Some documents meet both “{one}” and “{other}”. Make them part.")
            raise WordscopeError(message.format(one=conditions[other], other=condition))
        if meets.sum() < _FEWEST_DOCUMENTS:
            message = _(
                "Fewer than {fewest} documents meet “{condition}”, too few to shuffle. Use fewer "
                "periods (--periods), or make a document a paragraph (--document)."
            )
            raise WordscopeError(message.format(fewest=_FEWEST_DOCUMENTS, condition=condition))
        periods[meets] = at
    return periods


class Change(NamedTuple):
    word: str
    change: float  # z, against the control
    distance: float  # 1 − cosine
    beyond_chance: bool


def drift(
    corpus: Corpus, by: str, periods: int = 2, settings: SkipGramSettings | None = None
) -> Work[list[Change]]:
    """The most changed first. A column of categories gives its largest groups."""
    conditions = divided(corpus, by, periods) if periods <= MOST_PERIODS else []
    settings = settings or SkipGramSettings()
    arrays = yield from train_periods(
        corpus, conditions, CBOW if settings.is_cbow else SkipGram, settings
    )
    found = yield from compare_periods(corpus, arrays)
    changes = zip(found.words, found.surprises.tolist(), found.distances.tolist(), strict=True)
    return [Change(word, z, far, z > (found.threshold or 0)) for word, z, far in changes]
