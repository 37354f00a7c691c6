"""The test of one chosen word among periods or groups, as the parts of a result."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from explorer.model.analyses.inputs import Inputs
from explorer.model.base.language import _
from explorer.model.base.progress import Work
from explorer.model.embedding.analysis.contexts import count_periods
from explorer.model.embedding.analysis.word_drift import WordDrift, find_word_drift
from explorer.model.project.entries import CORPUS
from explorer.model.results.figures import Chart, ChartAxis, Series
from explorer.model.results.result import ResultPart, Statement
from explorer.model.results.table import Column, Table

_BINS = 20


def word_drift_in(inputs: Inputs, conditions: Sequence[str], word: str) -> Work[WordDrift]:
    """Return the word's test. The periods' counts are kept for the next word."""
    memo, key = inputs.memos[CORPUS], tuple(conditions)
    counts = yield from memo.work("period counts", key, partial(count_periods, inputs.corpus, key))
    return (yield from memo.work("word drift", (key, word), partial(find_word_drift, counts, word)))


def company_of(found: WordDrift) -> dict[str, ResultPart]:
    """Return the table `company` and the statement `grounds`, and for a test the chart `peers`."""
    names, _documents, tokens, counts, _is_tested, before, after = zip(*found.periods, strict=True)
    columns = [
        Column(_("Group"), names),
        Column(_("Count"), counts, "{:,}".format),
        Column(_("Words before it"), list(map("  ".join, before))),
        Column(_("Words after it"), list(map("  ".join, after))),
        Column(_("Tokens"), tokens, "{:,}".format, is_hidden=True),
    ]
    title = _("The company of {word}").format(word=found.word)
    parts: dict[str, ResultPart] = {
        "company": Table(title, columns, widths="even"),
        "grounds": Statement(found.summary, _("Click a group to read the word's lines in it.")),
    }
    if found.change is not None:
        parts["peers"] = _peers(found, found.change)
    return parts


def _peers(found: WordDrift, change: float) -> Chart:
    """Return a histogram of the changes of words of like frequency, with the word's own marked."""
    heights, edges = np.histogram(found.peer_changes, _BINS)
    steps = np.pad(heights.repeat(2), 1)
    series = [
        Series(edges.repeat(2), steps, "muted", "steps", _("words about as frequent")),
        Series([change] * 2, [0, heights.max()], "accent", "line", found.word),
    ]
    title = _("{word} among words about as frequent").format(word=found.word)
    across = ChartAxis(_("How much a word's company differs"))
    return Chart(series, across, ChartAxis(_("Words")), title=title)
