"""Every kind of model, listed once. The Training panels and `train` offer what is here."""

from typing import Any

from explorer.model.embedding.methods.glove.trainer import GloVe
from explorer.model.embedding.methods.ppmi.trainer import PPMI
from explorer.model.embedding.methods.trainer import VectorTrainer
from explorer.model.embedding.methods.word2vec.trainer import CBOW, SkipGram
from explorer.model.networks.tasks.classifier import Classifier
from explorer.model.networks.tasks.language_model import LanguageModel
from explorer.model.networks.tasks.recall import Recall
from explorer.model.networks.tasks.seq2seq import Seq2Seq
from explorer.model.networks.training.trainer import NetworkTrainer
from explorer.model.training.trainer import Trainer

_TRAINERS: tuple[type[Trainer[Any, Any]], ...] = (
    SkipGram,
    CBOW,
    GloVe,
    PPMI,
    LanguageModel,
    Classifier,
    Recall,
    Seq2Seq,
)

KINDS = {trainer.kind: trainer for trainer in _TRAINERS}
METHODS = {kind: trainer for kind, trainer in KINDS.items() if issubclass(trainer, VectorTrainer)}
TASKS = {kind: trainer for kind, trainer in KINDS.items() if issubclass(trainer, NetworkTrainer)}
