"""Ratios of probabilities: the ice and steam table of Pennington et al. (2014), for any words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.counts.shared import USUAL_WINDOW, chosen_rows, cooccurrence_of
from explorer.model.analyses.inputs import QUERY, Inputs
from explorer.model.base.language import N_, _
from explorer.model.base.numbers import digits, exact
from explorer.model.base.progress import Work
from explorer.model.base.settings import Option, setting
from explorer.model.counts.chosen import SOURCES, WINDOW, ChosenCounts, chosen_counts
from explorer.model.counts.cooccurrence import Cooccurrence
from explorer.model.counts.ratios import Ratio, ratios
from explorer.model.counts.settings import WindowSettings
from explorer.model.project.entries import CORPUS
from explorer.model.results.result import Formula, Result, ResultPart, Statement
from explorer.model.results.table import Column, Table
from explorer.model.text.typed_words import listed_words

_MOST_PROBES = 60
_SOURCES = {"": N_("The text in view"), **SOURCES}
_FORMS = {
    "centres": N_("Two centres, one probe: P(k | a) / P(k | b)"),
    "contexts": N_("One centre, two contexts: P(a | k) / P(b | k)"),
}


@dataclass(frozen=True, eq=False)
class RatiosResult(Result):
    words: Sequence[str]  # by their rows
    ratios: list[Ratio]


@dataclass(frozen=True, kw_only=True)
class RatiosAnalysis(Analysis):
    """The table `ratios`, of how much likelier each probe word is beside `a` than beside `b`."""

    name = "ratios"
    uses = (CORPUS, QUERY)
    word_fields = ("a", "b", "probes")
    resets: ClassVar = {"source": ("a", "b", "probes", "probe")}

    source: str = setting("", Option(str, N_("Whose counts"), choices=_SOURCES))
    a: str = ""
    b: str = ""
    probes: str = ""  # if it is empty, the most telling ones are found
    form: str = setting("centres", Option(str, N_("Which ratio"), choices=_FORMS))
    counting: WindowSettings = USUAL_WINDOW
    probe: str = ""  # whose ratio is worked out

    def compute(self, inputs: Inputs) -> Work[Result]:
        counts: Cooccurrence | ChosenCounts
        parts: dict[str, ResultPart] = {}
        if self.source:
            counts = chosen_counts(self.source)
            usual = list(counts.rows)
            note = _("Counted beforehand, with a window of {window}, for these words: {words}")
            parts["note"] = Statement(note.format(window=WINDOW, words=" ".join(counts.words)))
        else:
            counts = yield from cooccurrence_of(inputs, self.counting)
            usual = chosen_rows(counts.lexicon, [], inputs.word, 3, 3)
        lexicon = counts.lexicon
        given = [lexicon.row(word.strip()) if word.strip() else None for word in (self.a, self.b)]
        spare = [row for row in usual if row not in given] + [0, 0]  # there may be just one word
        a, b = (spare.pop(0) if row is None else row for row in given)
        rows = chosen_rows(lexicon, listed_words(self.probes), None, 0, _MOST_PROBES)
        found, columns = inputs.memos[CORPUS].value(
            "ratios", (counts, a, b, self.form, rows), lambda: self._columns(counts, a, b, rows)
        )
        probes = list(columns[0].values)
        marked = probes.index(self.probe) if self.probe in probes else None
        parts["ratios"] = Table(_("Ratios"), columns, marked=marked)
        reading = _(
            "A large ratio ties k to {a}, a small one to {b}. Near 1, it belongs to both or to "
            "neither."
        )
        names = {"a": lexicon.words[a], "b": lexicon.words[b]}
        parts["formula"] = Formula(reading, names, _("Click a row to see how it is worked out."))
        if marked is not None:
            parts["formula"] = _worked_out(found[marked], lexicon.words)
        chosen = {"probe": "" if marked is None else self.probe}
        result = RatiosResult(parts, lexicon.words, found, chosen=chosen)
        if self.source:  # then the corpus in view has no part in it
            return replace(result, source=_(SOURCES[self.source]), write_methods=str)
        return result

    def _columns(
        self, counts: Cooccurrence | ChosenCounts, a: int, b: int, rows: list[int]
    ) -> tuple[list[Ratio], list[Column]]:
        words = counts.lexicon.words
        as_centres = self.form == "centres"
        found = ratios(counts, a, b, as_centres, rows)
        columns = [Column("k", [words[ratio.probe] for ratio in found])]
        sides = ([ratio.top for ratio in found], [ratio.bottom for ratio in found])
        for word, fractions in zip((words[a], words[b]), sides, strict=True):
            title = f"P(k | {word})" if as_centres else f"P({word} | k)"
            columns.append(Column(_("Count"), [fraction.x for fraction in fractions], exact))
            columns.append(Column(title, [fraction.value for fraction in fractions], digits))
        values = [ratio.value for ratio in found]
        logs = [math.log(value) if value else None for value in values]
        columns += [Column(_("Ratio"), values, _ratio), Column("log", logs, _log_ratio)]
        return found, columns


def _worked_out(ratio: Ratio, words: Sequence[str]) -> Formula:
    sides = (ratio.top, ratio.bottom)
    numbers = {
        "names": " / ".join(f"P({words[side.context]} | {words[side.centre]})" for side in sides),
        "counts": " / ".join(f"({exact(side.x)} / {exact(side.total)})" for side in sides),
        "values": " / ".join(digits(side.value, 6) for side in sides),
        "ratio": _ratio(ratio.value),
    }
    return Formula("{names} = {counts}\n= {values} = *{ratio}*", numbers)


def _ratio(value: float | None) -> str:
    return _("none: a count is 0") if value is None else digits(value)


def _log_ratio(value: float | None) -> str:
    return "—" if value is None else digits(value, 3)
