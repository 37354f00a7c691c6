"""Wordscope without its window. These names are the public interface; see the manual.

Whatever takes long is a generator of `Progress`. Pass it to `run` to get its result.
"""

from explorer.model.analyses.backward.update import NetworkUpdateAnalysis
from explorer.model.analyses.backward.way_back import WayBackAnalysis
from explorer.model.analyses.counts.cooccurrence import CooccurrenceAnalysis
from explorer.model.analyses.counts.one_hot import OneHotAnalysis
from explorer.model.analyses.counts.ratios import RatiosAnalysis
from explorer.model.analyses.counts.slices import SlicesAnalysis
from explorer.model.analyses.counts.tfidf import TfIdfAnalysis
from explorer.model.analyses.documents.crosstab import CrosstabAnalysis
from explorer.model.analyses.documents.label import LabelAnalysis
from explorer.model.analyses.documents.map import DocumentMapAnalysis
from explorer.model.analyses.documents.similar import SimilarAnalysis
from explorer.model.analyses.documents.topics import TopicAnalysis
from explorer.model.analyses.learning.experiments import ExperimentAnalysis
from explorer.model.analyses.learning.fit import GloVeFitAnalysis
from explorer.model.analyses.learning.frequency import VectorFrequencyAnalysis
from explorer.model.analyses.learning.glove_update import GloVeUpdateAnalysis
from explorer.model.analyses.learning.network import SkipGramNetworkAnalysis
from explorer.model.analyses.learning.weighting import WeightingAnalysis
from explorer.model.analyses.learning.word2vec_update import (
    CBOWUpdateAnalysis,
    SkipGramUpdateAnalysis,
)
from explorer.model.analyses.map.map import MapAnalysis
from explorer.model.analyses.map.query import QueryAnalysis
from explorer.model.analyses.networks.attribution import AttributionAnalysis
from explorer.model.analyses.networks.generation import GenerationAnalysis
from explorer.model.analyses.networks.heads import HeadsAnalysis
from explorer.model.analyses.networks.learning import LearningAnalysis
from explorer.model.analyses.networks.overview import OverviewAnalysis
from explorer.model.analyses.networks.passages import PassagesAnalysis
from explorer.model.analyses.networks.reach import CompareNetworksAnalysis, ReachAnalysis
from explorer.model.analyses.networks.scores import ScoresAnalysis
from explorer.model.analyses.networks.writing import UsesAnalysis
from explorer.model.analyses.running import analyse, view_results
from explorer.model.analyses.studies.axis import AxisAnalysis
from explorer.model.analyses.studies.comparison import ComparisonAnalysis
from explorer.model.analyses.studies.evaluation import EvaluationAnalysis
from explorer.model.analyses.studies.shared_contexts import SharedContextsAnalysis
from explorer.model.analyses.studies.word_list import WordListAnalysis
from explorer.model.analyses.text.byte_pairs import BytePairAnalysis
from explorer.model.analyses.text.concordance import ConcordanceAnalysis
from explorer.model.analyses.text.vocabulary import VocabularyAnalysis
from explorer.model.analyses.trace.attention import (
    AttentionAnalysis,
    BeamAnalysis,
    ContextAnalysis,
    EncoderDecoderAnalysis,
)
from explorer.model.analyses.trace.cell import CellAnalysis, HeatMapsAnalysis
from explorer.model.analyses.trace.step import StepAnalysis
from explorer.model.analyses.trace.tokens import TokensAnalysis
from explorer.model.analyses.trace.what_if import WhatIfAnalysis
from explorer.model.base.errors import WordscopeError
from explorer.model.base.progress import Progress, run
from explorer.model.counts.cooccurrence import count_cooccurrence
from explorer.model.counts.crosstab import cross_tabulate
from explorer.model.counts.keywords import keywords
from explorer.model.counts.settings import WindowSettings
from explorer.model.counts.tfidf import count_tfidf
from explorer.model.documents.labelling.learning import Labelling, label_documents
from explorer.model.documents.labelling.reasons import reasons_for
from explorer.model.documents.search import Matches, similar_to_document, similar_to_text
from explorer.model.documents.space import DocumentSpace, document_space, encode_documents
from explorer.model.documents.topics import TopicModel, Topics, topic_model
from explorer.model.embedding.analysis.association import AxisResult, score_axis
from explorer.model.embedding.analysis.drift import drift
from explorer.model.embedding.analysis.evaluation import evaluate
from explorer.model.embedding.analysis.word_drift import word_drift
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.methods.glove.settings import GloVeSettings
from explorer.model.embedding.methods.glove.trainer import GloVe
from explorer.model.embedding.methods.ppmi.trainer import PPMI, PPMISettings
from explorer.model.embedding.methods.word2vec.settings import CBOWSettings, SkipGramSettings
from explorer.model.embedding.methods.word2vec.trainer import CBOW, SkipGram
from explorer.model.embedding.queries import analogy, neighbours
from explorer.model.embedding.vectors import Vectors
from explorer.model.maps.atlas import map_words
from explorer.model.networks.analysis.attribution import explain
from explorer.model.networks.analysis.comparison import NetworkReading, compare_networks
from explorer.model.networks.analysis.experiments import (
    Experiment,
    bottleneck_experiment,
    memory_experiment,
)
from explorer.model.networks.analysis.results import cautions as network_cautions
from explorer.model.networks.gradients import Gradients, backward
from explorer.model.networks.inference import predict, trace
from explorer.model.networks.network import Network
from explorer.model.networks.pretrained.vectors import embed
from explorer.model.networks.tasks.classifier import Classifier
from explorer.model.networks.tasks.language_model import LanguageModel
from explorer.model.networks.tasks.recall import Recall
from explorer.model.networks.tasks.seq2seq import Seq2Seq
from explorer.model.networks.training.settings import (
    ClassifierSettings,
    LanguageModelSettings,
    RecallSettings,
    Seq2SeqSettings,
)
from explorer.model.project.files.embedding_file import load_embedding, save_embedding
from explorer.model.project.files.network_file import load_network, save_network
from explorer.model.results.figures import Chart, Grid
from explorer.model.results.result import Formula, Result, Statement
from explorer.model.results.table import Table
from explorer.model.text.corpus import Corpus
from explorer.model.text.readers.reader import read_corpus
from explorer.model.text.search.finding import search
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.table_export import document_table

__all__ = [
    "CBOW",
    "PPMI",
    "AttentionAnalysis",
    "AttributionAnalysis",
    "AxisAnalysis",
    "AxisResult",
    "BeamAnalysis",
    "BytePairAnalysis",
    "CBOWSettings",
    "CBOWUpdateAnalysis",
    "CellAnalysis",
    "Chart",
    "Classifier",
    "ClassifierSettings",
    "CompareNetworksAnalysis",
    "ComparisonAnalysis",
    "ConcordanceAnalysis",
    "ContextAnalysis",
    "CooccurrenceAnalysis",
    "Corpus",
    "CorpusSettings",
    "CrosstabAnalysis",
    "DocumentMapAnalysis",
    "DocumentSpace",
    "Embedding",
    "EncoderDecoderAnalysis",
    "EvaluationAnalysis",
    "Experiment",
    "ExperimentAnalysis",
    "Formula",
    "GenerationAnalysis",
    "GloVe",
    "GloVeFitAnalysis",
    "GloVeSettings",
    "GloVeUpdateAnalysis",
    "Gradients",
    "Grid",
    "HeadsAnalysis",
    "HeatMapsAnalysis",
    "LabelAnalysis",
    "Labelling",
    "LanguageModel",
    "LanguageModelSettings",
    "LearningAnalysis",
    "MapAnalysis",
    "Matches",
    "Network",
    "NetworkReading",
    "NetworkUpdateAnalysis",
    "OneHotAnalysis",
    "OverviewAnalysis",
    "PPMISettings",
    "PassagesAnalysis",
    "Progress",
    "QueryAnalysis",
    "RatiosAnalysis",
    "ReachAnalysis",
    "Recall",
    "RecallSettings",
    "Result",
    "ScoresAnalysis",
    "Seq2Seq",
    "Seq2SeqSettings",
    "SharedContextsAnalysis",
    "SimilarAnalysis",
    "SkipGram",
    "SkipGramNetworkAnalysis",
    "SkipGramSettings",
    "SkipGramUpdateAnalysis",
    "SlicesAnalysis",
    "Statement",
    "StepAnalysis",
    "Table",
    "TfIdfAnalysis",
    "TokensAnalysis",
    "TopicAnalysis",
    "TopicModel",
    "Topics",
    "UsesAnalysis",
    "VectorFrequencyAnalysis",
    "Vectors",
    "VocabularyAnalysis",
    "WayBackAnalysis",
    "WeightingAnalysis",
    "WhatIfAnalysis",
    "WindowSettings",
    "WordListAnalysis",
    "WordscopeError",
    "analogy",
    "analyse",
    "backward",
    "bottleneck_experiment",
    "compare_networks",
    "count_cooccurrence",
    "count_tfidf",
    "cross_tabulate",
    "document_space",
    "document_table",
    "drift",
    "embed",
    "encode_documents",
    "evaluate",
    "explain",
    "keywords",
    "label_documents",
    "load_embedding",
    "load_network",
    "map_words",
    "memory_experiment",
    "neighbours",
    "network_cautions",
    "predict",
    "read_corpus",
    "reasons_for",
    "run",
    "save_embedding",
    "save_network",
    "score_axis",
    "search",
    "similar_to_document",
    "similar_to_text",
    "topic_model",
    "trace",
    "view_results",
    "word_drift",
]
