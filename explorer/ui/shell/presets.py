"""The window's three levels as one table: layouts, their tabs, and each tab's other views."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from explorer.model.base.language import N_
from explorer.model.lessons.views import UPDATES
from explorer.model.project.entries import CORPUS, EMBEDDING, NETWORK

MOST_TABS = 6  # side by side


@dataclass(frozen=True)
class TabPreset:
    title: str
    views: tuple[str, ...]  # the tab opens the first of these that suits the item in view
    others: Mapping[str, str] = field(default_factory=dict)  # a view → the title of its switch

    @property
    def all_views(self) -> list[str]:
        return list(dict.fromkeys([*self.views, *self.others]))

    def __contains__(self, view: str) -> bool:
        return view in self.all_views


@dataclass(frozen=True)
class LayoutPreset:
    title: str
    content: str  # the kind of item that it is about
    mains: Mapping[str, str]  # the panels that take turns in the middle → the one at their side
    tabs: tuple[TabPreset, ...]
    on_demand: tuple[str, ...] = ()

    @property
    def panels(self) -> list[str]:
        sides = filter(None, self.mains.values())
        return list(dict.fromkeys([*self.mains, *sides, *self.on_demand]))

    @property
    def training(self) -> str | None:
        """The name of the panel that trains this layout's models, if it has one."""
        return next((name for name in self.on_demand if name.endswith("training")), None)


PRESETS = {
    "text": LayoutPreset(
        N_("Text"),
        CORPUS,
        dict.fromkeys(("corpus", "concordance"), "vocabulary") | {"byte-pairs": ""},
        (
            TabPreset(N_("Preview"), ("preview",), {"byte-pairs": N_("Tokens")}),
            TabPreset(N_("Concordance"), ("concordance",)),
            TabPreset(N_("Names and phrases"), ("suggestions",)),
        ),
    ),
    "counts": LayoutPreset(
        N_("Counts"),
        CORPUS,
        {"counts": ""},
        (
            TabPreset(N_("One-hot"), ("one-hot",)),
            TabPreset(N_("TF-IDF"), ("tfidf",)),
            TabPreset(N_("Co-occurrence"), ("cooccurrence",)),
            TabPreset(N_("Ratios"), ("ratios",)),
            TabPreset(N_("Slices"), ("slices",)),
        ),
        ("concordance",),
    ),
    "embeddings": LayoutPreset(
        N_("Word vectors"),
        EMBEDDING,
        dict.fromkeys(("map", "study", "inside"), "query"),
        (
            TabPreset(N_("Map"), ("map",), {"axis": N_("Scores on the axis")}),
            TabPreset(N_("Similarity"), ("word-list",), {"why": N_("Why are they close?")}),
            TabPreset(N_("Compare"), ("compare-vectors",)),
            TabPreset(N_("Evaluate"), ("evaluate",)),
            TabPreset(
                N_("How they learn"),
                ("network", "fit", "frequency", "weighting"),
                {"frequency": N_("Frequency"), "weighting": N_("GloVe's f(x)")},
            ),
            TabPreset(N_("One update"), tuple(UPDATES.values())),
        ),
        ("training", "concordance"),
    ),
    "sequences": LayoutPreset(
        N_("Networks"),
        NETWORK,
        {"inspector": "step", "experiments": ""},
        (
            TabPreset(N_("Model"), ("model", "encoder-decoder")),
            TabPreset(
                N_("Attention"),
                ("attention",),
                {"heads": N_("All heads"), "context": N_("Context")},
            ),
            TabPreset(N_("Cell"), ("cell",)),
            TabPreset(N_("Heat maps"), ("heat-maps",), {"passages": N_("Passages")}),
            TabPreset(
                N_("Reach"),
                ("reach",),
                {
                    "way-back": N_("The way back"),
                    "network-update": N_("One update"),
                    "compare-networks": N_("Compare networks"),
                },
            ),
            TabPreset(
                N_("Results"),
                ("results", "uses", "learning"),
                {
                    "generation": N_("One token at a time"),
                    "learning": N_("Replay"),
                    "attribution": N_("Why?"),
                    "beam": N_("Beam search"),
                },
            ),
        ),
        ("network_training", "what-if"),
    ),
    "documents": LayoutPreset(
        N_("Documents"),
        CORPUS,
        {"documents": "document-map"},
        (
            TabPreset(N_("Topics"), ("topics",)),
            TabPreset(N_("Search"), ("similar",)),
            TabPreset(N_("Label"), ("label",)),
            TabPreset(N_("Cross-table"), ("crosstab",)),
        ),
    ),
}
