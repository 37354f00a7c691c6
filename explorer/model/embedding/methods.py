"""The ways to train word vectors. The Training panel and `train` both offer what is listed here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from explorer.model.embedding.glove.settings import GloVeSettings
from explorer.model.embedding.glove.trainer import GloVe
from explorer.model.embedding.ppmi import PPMI, PPMISettings
from explorer.model.embedding.skipgram.settings import SkipGramSettings
from explorer.model.embedding.skipgram.trainer import SkipGram
from explorer.model.embedding.training import Trainer
from explorer.model.embedding.training_settings import VectorSettings
from explorer.model.text.corpus import Corpus
from explorer.model.translation import N_


@dataclass(frozen=True)
class Method:
    title: str
    summary: str
    settings: type[VectorSettings]
    trainer: Callable[[Corpus, Any], Trainer[Any]]
    speed: str = ""  # how to word `TrainingProgress.per_second`


METHODS = {
    SkipGram.kind: Method(
        N_("Skip-gram"),
        N_("learn vectors by telling a word's real neighbours from random words"),
        SkipGramSettings,
        SkipGram,
        N_("{speed} words a second"),
    ),
    GloVe.kind: Method(
        N_("GloVe"),
        N_("fit vectors to the logarithms of the co-occurrence counts"),
        GloVeSettings,
        GloVe,
        N_("{speed} pairs a second"),
    ),
    PPMI.kind: Method(
        N_("PPMI + SVD"),
        N_("count co-occurrences, weigh them by PPMI, and keep the main directions"),
        PPMISettings,
        PPMI,
    ),
}
