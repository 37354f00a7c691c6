"""What a map can show of the items at hand, and what it shows when nothing has been chosen."""

import numpy as np

from explorer.model.analyses.inputs import Inputs
from explorer.model.base.language import _
from explorer.model.embedding.expression import format_expression
from explorer.model.embedding.queries import Term
from explorer.model.maps.manifold import TITLES
from explorer.model.maps.projection import COMMON_WORDS, FREQUENT_WORDS, MOST_WORDS, Scope
from explorer.model.project.entries import CORPUS, EMBEDDING, NETWORK
from explorer.model.text.columns import SENSE, column_title, divisions, offers
from explorer.model.text.lexicon import Lexicon
from explorer.model.text.tokenizing.content_words import content_rows

_FEWEST_FOR_TSNE = 40  # documents
_AXES = (
    *(("woman", "man"), ("rich", "poor"), ("old", "young")),
    *(("女人", "男人"), ("战争", "和平"), ("城市", "农村")),
)


def is_in_training(inputs: Inputs) -> bool:
    """Return whether the vectors are a snapshot of a training, which their project lacks as yet."""
    return bool(inputs.project) and EMBEDDING in inputs.items and EMBEDDING not in inputs.entries


def vocabulary_size(inputs: Inputs) -> int:
    """Return how many words have vectors, which is 0 if no vectors are given."""
    return len(inputs.embedding.vectors) if EMBEDDING in inputs.items else 0


def scopes_for(inputs: Inputs, *, has_isolated: bool) -> dict[str, str]:
    """Return a title for each set of points that can be shown."""
    frequent = _("{count:,} frequent words").format
    scopes = {
        Scope.FREQUENT: frequent(count=FREQUENT_WORDS),
        Scope.COMMON: frequent(count=COMMON_WORDS),
        Scope.MOST: _("Whole vocabulary"),
    }
    if vocabulary_size(inputs) > MOST_WORDS:
        scopes |= {Scope.MOST: frequent(count=MOST_WORDS), Scope.ALL: _("Whole vocabulary")}
    scopes[Scope.QUERY] = _("Query and neighbours")
    if has_isolated:
        scopes[Scope.ISOLATED] = _("Isolated words")
    if CORPUS in inputs.items:
        scopes[Scope.DOCUMENTS] = _("Documents, by TF-IDF")
        if EMBEDDING in inputs.items and not is_in_training(inputs):
            scopes[Scope.DOCUMENT_VECTORS] = _("Documents, by vectors")
        network = inputs.network if NETWORK in inputs.items else None
        if network and network.is_pretrained:
            scopes[Scope.DOCUMENT_MEANINGS] = _("Documents, by meaning")
        if network and (network.is_pretrained or network.is_causal_lm):
            scopes[Scope.OCCURRENCES] = _("One word, many meanings")
    return {str(scope): title for scope, title in scopes.items()}


def colours_for(inputs: Inputs, scope: Scope, method: str) -> dict[str, str]:
    """Return a title for each way to colour the points, the usual one first."""
    if scope is Scope.OCCURRENCES:
        colours = {f"column:{SENSE}": _("Sense"), "similarity": _("Similarity")}
    else:
        colours = {"": _("Regions") if method in TITLES else _("No colour")}
        colours |= {} if scope.is_of_documents else {"frequency": _("Frequency")}
        colours |= {"cluster": _("Clusters"), "similarity": _("Similarity")}
    if scope.is_of_documents:
        columns = list(divisions(offers(inputs.corpus)))
    else:
        columns = list(inputs.embedding.columns) if EMBEDDING in inputs.items else []
    return colours | {f"column:{name}": column_title(name) for name in columns}


def usual_axes(lexicon: Lexicon) -> list[str]:
    """Return three differences of words that the vocabulary has."""
    pairs = [pair for pair in _AXES if all(word in lexicon.rows for word in pair)]
    words = [lexicon.words[at] for at in np.resize(content_rows(lexicon.words, 6), 6).tolist()]
    pairs += zip(words[::2], words[1::2], strict=True)
    return [format_expression([Term(+1, a), Term(-1, b)]) for a, b in pairs[:3]]


def method_for(scope: Scope, documents: int) -> str:
    """Return the projection that suits documents. Senses are few, and PCA keeps their distances."""
    return "tsne" if documents >= _FEWEST_FOR_TSNE and scope is not Scope.OCCURRENCES else "pca"
