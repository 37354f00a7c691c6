"""Words scored along an axis between two sets of words, and whether two groups lean apart."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.inputs import ANSWER, Inputs, NothingToAnalyseError
from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.embedding.analysis.association import score_axis
from explorer.model.embedding.vectors import Vectors
from explorer.model.maps.scene import MapAxis, Scene
from explorer.model.project.entries import EMBEDDING
from explorer.model.results.colours import Key
from explorer.model.results.result import Result, Statement
from explorer.model.results.table import Column, Table
from explorer.model.text.typed_words import listed_words

_MOST_LIT = 100
_ENDS = 10  # words that are lit at each end of the axis, when no groups are given


@dataclass(frozen=True, kw_only=True)
class AxisAnalysis(Analysis):
    """The table `scores` and the `map` of words between two ends, with the WEAT in `summary`."""

    name = "axis"
    uses = (EMBEDDING, ANSWER)
    word_fields = ("words",)

    # The two ends A and B, the words X to score, and a second group Y to test against X.
    words: tuple[str, ...] = ("", "", "", "")

    def compute(self, inputs: Inputs) -> Result:
        vectors = inputs.embedding.vectors
        a, b, x, y = map(listed_words, (*self.words, "", "", "", "")[:4])
        if not (a and b):
            raise NothingToAnalyseError(_("Type words for the two ends, A and B, and press Enter."))
        groups = (a, b, x or list(inputs.group), y)
        name = inputs.names[EMBEDDING]
        score = partial(_scored, vectors, name, groups)
        return inputs.memos[EMBEDDING].value(self.name, (name, groups), score)


def _scored(vectors: Vectors, name: str, groups: tuple[list[str], ...]) -> Result:
    found = score_axis(vectors, *groups)
    order = np.argsort(-found.scores, kind="stable")
    columns = [Column(_("Word"), found.words), Column(_("Score"), found.scores, fixed)]
    lit = dict.fromkeys([*order[::-1][:_ENDS].tolist(), *order[:_ENDS].tolist()], "accent")
    keys = []
    if found.weat:
        columns.insert(1, Column(_("Group"), found.groups))
        inks = {"X": "accent", "Y": "highlight"}
        lit = {at: inks[group] for at, group in enumerate(found.groups[:_MOST_LIT])}
        keys = [Key(group, ink) for group, ink in inks.items()]
    poles = (" ".join(found.b[:3]), " ".join(found.a[:3]))
    scene = Scene(
        np.stack([found.scores, found.closeness], axis=1),
        np.arange(len(found.words)),
        found.words.__getitem__,
        lit,
        axes=(MapAxis(_("Score"), poles), MapAxis(_("mean cosine with both ends"))),
        explained=keys,
        title=_("Words between two ends"),
        detail=found.summary,
    )
    return Result(
        {
            "ends": Statement(f"A: {' '.join(found.a)}\nB: {' '.join(found.b)}"),
            "summary": Statement(f"{name} · {found.summary}"),
            "scores": Table(_("Scores on the axis"), columns, order),
            "map": scene.readied(),
        },
        cautions=[found.caution] if found.caution else [],
    )
