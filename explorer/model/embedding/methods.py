"""The ways to train word vectors. The Training panel and `train` both offer what is listed here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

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
}
