"""The settings of each view, by the names under which projects and lessons store them.

A value is a shape for `require_shape`, in which a frozenset lists the choices.
"""

from typing import Any

from explorer.model.maps.projection import Scope

_NUMBER = int | float
_UPDATE = {"start": frozenset({"now", "untrained"}), "rate": _NUMBER}
MAP_SHAPE = {
    **dict.fromkeys(("scope", "method", "word"), str),
    **dict.fromkeys(("seed", "neighbours", "dims", "clusters", "layer", "senses"), int),
    "automatic": bool,
    "components": [int],
    "axes": [str],
    "isolated": [str],
    "colour": str | None,
    "viewpoint": ([_NUMBER], _NUMBER),
    "turn": (_NUMBER, _NUMBER),
    "replay": _NUMBER,
    "document": str,
    "documents": [str],
}
# Every view that a lesson can show. "update" is One update, of whichever method is in view.
VIEW_SETTINGS: dict[str, dict[str, Any]] = {
    "corpus": {"tab": frozenset({"preview", "suggestions"}), "options": dict},
    "concordance": {
        **dict.fromkeys(("query", "where"), str),
        "order": frozenset({"", "left", "right"}),
        "form": object,
        "tab": frozenset({"aligned", "sentences", "collocates", "dispersion"}),
        "page": int,
    },
    "one-hot": {"words": str, "measure": frozenset({"distance", "cosine"}), "others": bool},
    "tfidf": {
        "form": frozenset({"plain", "scikit-learn"}),
        "search": str,
        "listing": frozenset({"word", "similar", "search", "beside"}),
        "document": int,
    },
    "cooccurrence": {
        "words": str,
        "usual": frozenset({"content", "all"}),
        "measure": frozenset({"count", "probability", "ppmi"}),
    },
    "ratios": {
        "source": frozenset({"", "english", "chinese"}),
        **dict.fromkeys(("a", "b", "probes"), str),
        "form": frozenset({"centres", "contexts"}),
    },
    "slices": {"words": str, "by": str, "slices": [str]},
    "map": MAP_SHAPE
    | {"scope": frozenset(map(str, Scope)), "method": frozenset({"pca", "tsne", "umap", "axes"})},
    "update": _UPDATE | {"sentence": str, "words": [str]},
    "fit": {"words": [str]},
    "weighting": dict.fromkeys(("x", "x_max", "alpha"), int),
    "word-list": {"words": str, "dendrogram": bool},
    "axis": {"words": [str]},
    "why": {"words": [str]},
    "compare-vectors": {
        "subject": frozenset({"models", "periods"}),
        **dict.fromkeys(("a", "b", "by", "second"), str),
        "count": int,
        "periods": dict,
    },
    "evaluate": {
        "set": frozenset({"en-analogies", "en-pairs", "zh-analogies", "zh-pairs"}),
        "model": str,
    },
    "heat-maps": {"shown": str, "order": frozenset({"number", "variance", "memory"})},
    "passages": {"search": frozenset({1, -1, 0})},
    "reach": {"output": int},
    "attribution": {"label": object},
    "compare-networks": {"second": str, "third": str},
    "results": {"temperature": _NUMBER, "errors": bool},
    "uses": {"temperature": _NUMBER},
    "beam": {"width": int},
    "experiments": {"gates": frozenset({"long", "plain"}), "pairs": str},
    **{name: {} for name in ("network", "frequency", "cell", "what-if", "model", "heads")},
    **{name: {} for name in ("encoder-decoder", "attention", "context")},
}
# The settings whose values are the ids of a project's entries.
ENTRY_SETTINGS = {
    "compare-vectors": ("a", "b"),
    "compare-networks": ("second", "third"),
}
