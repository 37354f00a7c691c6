"""The tasks, as the Training panel and `train` offer them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from explorer.model.embedding.vectors import Vectors
from explorer.model.sequence.settings import (
    ClassifierSettings,
    LanguageModelSettings,
    NetworkSettings,
    RecallSettings,
    Seq2SeqSettings,
)
from explorer.model.sequence.tasks.classifier import Classifier
from explorer.model.sequence.tasks.language_model import LanguageModel
from explorer.model.sequence.tasks.recall import Recall
from explorer.model.sequence.tasks.seq2seq import Seq2Seq
from explorer.model.sequence.training.trainer import NetworkTrainer
from explorer.model.text.corpus import Corpus
from explorer.model.translation import N_


@dataclass(frozen=True)
class Task:
    title: str
    summary: str
    settings: type[NetworkSettings]
    trainer: Callable[[Any, Any, Vectors | None], NetworkTrainer[Any]]
    reads: str | None  # "text", "labelled" or "pairs"; None where it makes its own examples
    speed: str = N_("{speed} tokens a second")


def _recall(_corpus: Corpus | None, settings: RecallSettings, _vectors: Vectors | None) -> Recall:
    return Recall(settings)


TASKS = {
    LanguageModel.kind: Task(
        N_("Language model"),
        N_("predict the next word or character"),
        LanguageModelSettings,
        LanguageModel,
        "text",
    ),
    Classifier.kind: Task(
        N_("Classifier"),
        N_("give each text of a table its label"),
        ClassifierSettings,
        Classifier,
        "labelled",
    ),
    Recall.kind: Task(
        N_("Recall"), N_("remember a cue across distractors"), RecallSettings, _recall, None
    ),
    Seq2Seq.kind: Task(
        N_("Sequence to sequence"),
        N_("turn each source into its target, with attention"),
        Seq2SeqSettings,
        Seq2Seq,
        "pairs",
    ),
}
