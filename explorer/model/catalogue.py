"""Every kind of model, listed once. The Training panels and `train` offer what is here."""

from typing import Any

from explorer.model.embedding.glove.trainer import GloVe
from explorer.model.embedding.ppmi import PPMI
from explorer.model.embedding.skipgram.trainer import SkipGram
from explorer.model.embedding.training import VectorTrainer
from explorer.model.sequence.tasks.classifier import Classifier
from explorer.model.sequence.tasks.language_model import LanguageModel
from explorer.model.sequence.tasks.recall import Recall
from explorer.model.sequence.tasks.seq2seq import Seq2Seq
from explorer.model.sequence.training.trainer import NetworkTrainer
from explorer.model.trainer import Trainer

_TRAINERS: tuple[type[Trainer[Any, Any]], ...] = (
    SkipGram,
    GloVe,
    PPMI,
    LanguageModel,
    Classifier,
    Recall,
    Seq2Seq,
)

KINDS = {each.kind: each for each in _TRAINERS}
METHODS = {kind: each for kind, each in KINDS.items() if issubclass(each, VectorTrainer)}
TASKS = {kind: each for kind, each in KINDS.items() if issubclass(each, NetworkTrainer)}
