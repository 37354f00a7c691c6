"""The model that these analyses open up, and the counts that GloVe was fitted to."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from explorer.model.analyses.inputs import TEXT, Inputs, NothingToAnalyseError
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.base.progress import Work
from explorer.model.base.ranking import top_rows
from explorer.model.catalogue import METHODS
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.methods.glove.diagnosis import CountSurvey, survey_counts
from explorer.model.embedding.methods.glove.settings import GloVeSettings
from explorer.model.project.entries import CORPUS
from explorer.model.text.lexicon import Lexicon
from explorer.model.text.tokenizing.content_words import content_rows, has_content

GLOVE_VECTORS = GloVeSettings.options()["vector"].choices

_CANDIDATES = 200


class MissingCountsError(WordscopeError):
    """The corpus that was given is not the one that the model learnt from."""


def whole_model(inputs: Inputs, kind: str) -> Embedding:
    """Return the given model, which must be of this method and have its context vectors."""
    model = inputs.embedding
    if model.kind != kind or "context" not in model.weights:
        message = _("This analysis needs a whole {method} model, with its context vectors.")
        raise NothingToAnalyseError(message.format(method=_(METHODS[kind].title)))
    return model


def with_vector(model: Embedding, vector: object) -> Embedding:
    """Return a GloVe model with this choice of word vector, and any other model as it is."""
    has_a_choice = model.kind == "glove" and "context" in model.weights
    if has_a_choice and isinstance(vector, str) and vector in GLOVE_VECTORS.keys() - {model.vector}:
        return replace(model, vector=vector)
    return model


def counts_of(inputs: Inputs, model: Embedding) -> Work[CountSurvey]:
    """Return a GloVe model's counts. Its file has none, so its corpus is counted again."""
    if not (CORPUS in inputs.items and model.record and model.was_trained_on(inputs.corpus)):
        raise MissingCountsError(
            _("This view needs the counts. Open the corpus that the model learnt from.")
        )
    settings = GloVeSettings.from_json(model.record.settings).counting
    survey = partial(survey_counts, inputs.corpus, settings)
    return inputs.memos[TEXT].work("glove counts", settings, survey)


def centre_row(lexicon: Lexicon, selected: str | None) -> int:
    """Return the row of the selected word, or else of the most frequent content word."""
    row = lexicon.find(selected) if selected else None
    return int(content_rows(lexicon.words, 1)[0]) if row is None else row


def centre_and_contexts(
    lexicon: Lexicon, counts: CountSurvey, words: Sequence[str], selected: str | None, size: int
) -> tuple[np.ndarray, list[int]]:
    """Return the centre's row of X, and the rows of `size` words, of which it is the first.

    A context that is left blank is filled with a word that the centre often meets.
    """
    first, *contexts = (word.strip() for word in [*words, *[""] * size][:size])
    centre = lexicon.row(first) if first else centre_row(lexicon, selected)
    x = counts.counter.row(centre)
    met = top_rows(x, _CANDIDATES).tolist()
    met.sort(key=lambda j: (not x[j], j == centre, not has_content(lexicon.words[j])))
    spare = iter(met * 2)
    return x, [centre, *(lexicon.row(word) if word else next(spare) for word in contexts)]


def written_r(r: float | None) -> str:
    """Return a correlation as text, with a dash where there is none."""
    return "—" if r is None else fixed(r)
