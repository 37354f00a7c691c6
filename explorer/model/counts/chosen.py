"""A few rows of the co-occurrence matrix X of a text too large to come with the program."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.paths import RESOURCES
from explorer.model.text.lexicon import Lexicon

SOURCES = {"english": N_("English Wikipedia"), "chinese": N_("Chinese Wikipedia")}
WINDOW = 10  # on both sides, with each pair counting 1


@dataclass(frozen=True, eq=False)
class ChosenCounts:
    lexicon: Lexicon
    rows: dict[int, np.ndarray]
    row_sums: np.ndarray  # for every word, not only the chosen ones

    @property
    def words(self) -> list[str]:
        return [self.lexicon.words[row] for row in self.rows]

    def row(self, i: int) -> np.ndarray:
        if i not in self.rows:
            message = _("Only these words were counted: {words}")
            raise WordscopeError(message.format(words=" ".join(self.words)))
        return self.rows[i]

    column = row  # X is symmetric


def counts_path(source: str) -> Path:
    return RESOURCES / "demos" / f"{source}.counts.npz"


@cache
def chosen_counts(source: str) -> ChosenCounts:
    with np.load(counts_path(source)) as file:
        rows = dict(zip(file["chosen"].tolist(), file["rows"].astype(float), strict=True))
        return ChosenCounts(Lexicon(file["words"].tolist()), rows, file["row_sums"])
