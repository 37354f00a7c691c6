"""Wordscope without its window. These names are the public interface; see the manual.

Whatever takes long is a generator of `Progress`. Pass it to `run` to get its result.
"""

from explorer.model.counts.cooccurrence import count_cooccurrence
from explorer.model.counts.settings import WindowSettings
from explorer.model.counts.tfidf import count_tfidf
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.evaluation import evaluate
from explorer.model.embedding.glove.settings import GloVeSettings
from explorer.model.embedding.glove.trainer import GloVe
from explorer.model.embedding.ppmi import PPMI, PPMISettings
from explorer.model.embedding.queries import analogy, neighbours
from explorer.model.embedding.skipgram.settings import SkipGramSettings
from explorer.model.embedding.skipgram.trainer import SkipGram
from explorer.model.embedding.vectors import Vectors
from explorer.model.errors import WordscopeError
from explorer.model.progress import Progress, run
from explorer.model.project.embedding_file import load_embedding, save_embedding
from explorer.model.project.network_file import load_network, save_network
from explorer.model.sequence.asking import predict, trace
from explorer.model.sequence.network import Network
from explorer.model.sequence.settings import (
    ClassifierSettings,
    LanguageModelSettings,
    RecallSettings,
    Seq2SeqSettings,
)
from explorer.model.sequence.tasks.classifier import Classifier
from explorer.model.sequence.tasks.language_model import LanguageModel
from explorer.model.sequence.tasks.recall import Recall
from explorer.model.sequence.tasks.seq2seq import Seq2Seq
from explorer.model.text.corpus import Corpus
from explorer.model.text.reader import read_corpus
from explorer.model.text.settings import CorpusSettings

__all__ = [
    "PPMI",
    "Classifier",
    "ClassifierSettings",
    "Corpus",
    "CorpusSettings",
    "Embedding",
    "GloVe",
    "GloVeSettings",
    "LanguageModel",
    "LanguageModelSettings",
    "Network",
    "PPMISettings",
    "Progress",
    "Recall",
    "RecallSettings",
    "Seq2Seq",
    "Seq2SeqSettings",
    "SkipGram",
    "SkipGramSettings",
    "Vectors",
    "WindowSettings",
    "WordscopeError",
    "analogy",
    "count_cooccurrence",
    "count_tfidf",
    "evaluate",
    "load_embedding",
    "load_network",
    "neighbours",
    "predict",
    "read_corpus",
    "run",
    "save_embedding",
    "save_network",
    "trace",
]
