"""Every analysis, by the name under which projects and lessons store it."""

from explorer.model.analyses.analysis import Analysis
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

_COUNTS: list[type[Analysis]] = [
    OneHotAnalysis,
    TfIdfAnalysis,
    CooccurrenceAnalysis,
    RatiosAnalysis,
    SlicesAnalysis,
]

_STUDIES: list[type[Analysis]] = [
    WordListAnalysis,
    AxisAnalysis,
    SharedContextsAnalysis,
    ComparisonAnalysis,
    EvaluationAnalysis,
]

_LEARNING: list[type[Analysis]] = [
    SkipGramNetworkAnalysis,
    SkipGramUpdateAnalysis,
    CBOWUpdateAnalysis,
    GloVeUpdateAnalysis,
    GloVeFitAnalysis,
    VectorFrequencyAnalysis,
    WeightingAnalysis,
    ExperimentAnalysis,
]

_MAP: list[type[Analysis]] = [MapAnalysis, QueryAnalysis]

_TRACE: list[type[Analysis]] = [
    TokensAnalysis,
    EncoderDecoderAnalysis,
    AttentionAnalysis,
    ContextAnalysis,
    BeamAnalysis,
    CellAnalysis,
    HeatMapsAnalysis,
    WhatIfAnalysis,
]

_NETWORKS: list[type[Analysis]] = [
    OverviewAnalysis,
    HeadsAnalysis,
    PassagesAnalysis,
    ReachAnalysis,
    WayBackAnalysis,
    NetworkUpdateAnalysis,
    AttributionAnalysis,
    CompareNetworksAnalysis,
    ScoresAnalysis,
    LearningAnalysis,
    UsesAnalysis,
    GenerationAnalysis,
]

_DOCUMENTS: list[type[Analysis]] = [
    TopicAnalysis,
    SimilarAnalysis,
    LabelAnalysis,
    CrosstabAnalysis,
    DocumentMapAnalysis,
]

_STEP: list[type[Analysis]] = [StepAnalysis]  # it follows the view that it accompanies

_TEXT: list[type[Analysis]] = [ConcordanceAnalysis, VocabularyAnalysis, BytePairAnalysis]

# In the order in which a report gives those that were in view together
ANALYSES = {
    kind.name: kind
    for kind in (*_COUNTS, *_STUDIES, *_LEARNING, *_MAP, *_TRACE, *_NETWORKS, *_STEP, *_TEXT)
} | {kind.name: kind for kind in _DOCUMENTS}
