"""Words by chapter, year or any other column, and the keywords that tell two slices apart."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.counts.shared import chosen_rows, tfidf_of
from explorer.model.analyses.inputs import QUERY, Inputs
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.numbers import digits, fixed
from explorer.model.base.progress import Work
from explorer.model.base.settings import Option, setting
from explorer.model.counts.cooccurrence import quotient
from explorer.model.counts.keywords import Keyness, compare_slices
from explorer.model.counts.significance import written_p
from explorer.model.counts.slices import PER, Grouping, frequency_by_group, groupings
from explorer.model.counts.tfidf import TfIdf
from explorer.model.project.entries import CORPUS
from explorer.model.results.colours import SERIES, Scale
from explorer.model.results.figures import Chart, ChartAxis, Grid, Series
from explorer.model.results.result import Result, ResultPart, Statement
from explorer.model.results.table import Column, Table
from explorer.model.text.columns import divided, open_questions
from explorer.model.text.corpus import Corpus
from explorer.model.text.guesses import classifier_cautions
from explorer.model.text.lexicon import MissingWordError
from explorer.model.text.search.inside import Uncounted, uncounted
from explorer.model.text.typed_words import listed_words
from explorer.model.write_up import methods_paragraph

SLICE_TITLES = {"a": N_("Slice A"), "b": N_("Slice B")}

_MOST_WORDS = 100


@dataclass(frozen=True, eq=False)
class SlicesResult(Result):
    left_out: dict[str, Uncounted]  # where each Chinese word also stands, inside other words


@dataclass(frozen=True, kw_only=True)
class SlicesAnalysis(Analysis):
    """Some words' frequency in each group, and the tables `keywords_a` and `keywords_b`.

    The frequencies are a `chart` over dates or numbers, `bars` over categories, and a `heat_map`
    for many words.
    """

    name = "slices"
    uses = (CORPUS, QUERY)
    word_fields = ("words",)

    words: str = ""
    by: str = setting("", Option(str, N_("Divide the corpus by")))  # a column; "" for the first
    # Two conditions, of which an empty one means the rest. With neither, `by` is halved.
    slices: tuple[str, ...] = ("", "")

    def compute(self, inputs: Inputs) -> Work[Result]:
        counts = yield from tfidf_of(inputs)
        memo = inputs.memos[CORPUS]
        offered = memo.value("groupings", None, lambda: {g.column: g for g in groupings(counts)})
        grouping = offered.get(self.by) or next(iter(offered.values()))
        words = []
        try:
            lexicon = counts.corpus.lexicon
            rows = chosen_rows(lexicon, listed_words(self.words), inputs.word, 1, _MOST_WORDS)
            rates = {lexicon.words[row]: frequency_by_group(counts, grouping, row) for row in rows}
            parts = _frequencies(grouping, rates)
            words = list(rates)
        except WordscopeError as error:
            parts = {"word_problem": error.with_traceback(None)}
            if isinstance(error, MissingWordError):  # it may be rare only as a whole word
                words = [error.word]
        typed = tuple(condition.strip() for condition in (*self.slices, "", "")[:2])
        halve = partial(_halves, counts.corpus, grouping)
        a, b = typed if any(typed) else memo.value("halves", grouping, halve)
        keywords, caution = memo.value("keywords", (a, b), partial(_keywords, counts, a, b))
        corpus = counts.corpus
        used = [grouping.column, *corpus.added_in(a, b)]
        guessed = classifier_cautions(corpus, (a, b), grouping.column)
        return SlicesResult(
            parts | keywords,
            {word: uncounted(counts.corpus, word) for word in words},
            cautions=[*guessed, *open_questions(counts.corpus), *filter(None, [caution])],
            chosen={"by": grouping.column, "slices": (a, b)},
            options={"by": {column: found.title for column, found in offered.items()}},
            write_methods=partial(methods_paragraph, corpus, columns=used),
        )


def _halves(corpus: Corpus, grouping: Grouping) -> tuple[str, ...]:
    with suppress(WordscopeError):  # the column has only one value
        return tuple(divided(corpus, grouping.column, 2))
    return ("", "")


def _frequencies(grouping: Grouping, found: dict[str, np.ndarray]) -> dict[str, ResultPart]:
    unit = _("per {tokens:,} tokens").format(tokens=PER)
    if len(found) > len(SERIES):
        rates = np.array(list(found.values()))
        usual = rates @ grouping.tokens / grouping.tokens.sum()
        meaning = _("By {column}: each word's rate, as a multiple of its overall rate, up to 3.")
        grid = Grid(
            quotient(rates, usual[:, None]),
            list(found),
            grouping.labels,
            Scale(3),
            units=None if grouping.numbers is None else "columns",
            meaning=meaning.format(column=grouping.title),
            title=_("Frequency"),
        )
        return {"heat_map": grid, "key": Statement(grid.meaning)}
    if grouping.numbers is None:
        high = max(values.max() for values in found.values()) or 1
        groups = Column(f"{grouping.title} ({unit})", grouping.labels)
        bars = [Column(word, values, digits, high) for word, values in found.items()]
        return {"bars": Table(_("Frequency"), [groups, *bars])}
    style = "marked" if len(grouping.labels) < 40 else "line"
    lines = zip(found.items(), SERIES, strict=False)
    series = [Series(grouping.numbers, y, colour, style, word) for (word, y), colour in lines]
    x = ChartAxis(grouping.title, date_unit=grouping.date_unit)
    return {"chart": Chart(series, x, ChartAxis(unit))}


def _keywords(counts: TfIdf, a: str, b: str) -> tuple[dict[str, ResultPart], str]:
    """Return the parts that compare two slices, and the caution that goes with them."""
    if not (a or b):
        advice = _("Type a condition for either slice, or choose another column.")
        return {"summary": Statement("", advice)}, ""
    try:
        found = compare_slices(counts, a, b)
    except WordscopeError as error:
        return {"slice_problem": error.with_traceback(None)}, ""
    parts: dict[str, ResultPart] = {}
    for side, (key, title) in enumerate(SLICE_TITLES.items()):
        name, documents, tokens = found.slices[side]
        text = _("{documents:,} documents, {tokens:,} tokens. Rates are per {per:,}.")
        if documents == 1:
            text = _("One document, {tokens:,} tokens. Rates are per {per:,}.")
        parts[f"size_{key}"] = Statement(text.format(documents=documents, tokens=tokens, per=PER))
        columns = _keyword_columns(found, side)
        parts[f"keywords_{key}"] = Table(f"{_(title)}: {name}", columns, widths="tight")
    if found.summary:
        parts["summary"] = Statement(found.summary)
    return parts, found.caution


def _keyword_columns(found: Keyness, side: int) -> list[Column]:
    """Return the table of the words that are commoner in slice A, for side 0, or in B."""
    sign = -1 if side else 1
    chosen = np.flatnonzero(sign * found.g2 > 0)
    rates, counts = (both[::sign, chosen] for both in (found.rates, found.counts))
    three = partial(digits, significant=3)
    test = []
    if found.p is not None:
        ticks = np.where(found.beyond_chance[chosen], "✓", "")
        test = [Column("✓", ticks, str), Column("p", found.p[chosen], written_p)]
    return [
        Column(_("Word"), [found.words[at] for at in chosen.tolist()]),
        *test,
        Column("G²", sign * found.g2[chosen], partial(fixed, places=1)),
        Column(_("Log ratio"), sign * found.log_ratios[chosen], partial(fixed, places=2)),
        Column(_("Rate"), rates[0], three),
        Column(_("Other rate"), rates[1], three),
        Column(_("Count"), counts[0], "{:,}".format),
        Column(_("Other count"), counts[1], "{:,}".format),
    ]
