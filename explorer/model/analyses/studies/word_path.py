"""A word's path through the models of a comparison, as a picture and a table."""

from itertools import pairwise

import numpy as np

from explorer.model.analyses.studies.periods import Study
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.embedding.queries import Rule, Term, ask
from explorer.model.embedding.vectors import Vectors
from explorer.model.maps.scene import Line, Scene
from explorer.model.results.colours import CATEGORIES, Key
from explorer.model.results.figures import Chart, ChartAxis, Series
from explorer.model.results.table import Column, Table

_NEIGHBOURS = 12
_MOST_DRAWN = 20  # neighbours, of all models together
_FEWEST_OCCURRENCES = 10  # of a neighbour in a period
_INKS = [ink for at, ink in enumerate(CATEGORIES) if at != 3]  # that one is like the path's


def spelled_in(study: Study, typed: str) -> str:
    """Return a typed word as the first model that has it spells it."""
    for model in study.comparison.models:
        if (row := model.lexicon.find(typed)) is not None:
            return model.words[row]
    raise WordscopeError(_("“{word}” is too rare in every one of these.").format(word=typed))


def verdict_on(study: Study, word: str) -> str:
    """Return how far a word has moved, and whether that is beyond chance."""
    found = study.comparison
    if word not in found.words:
        return _("{word} is too rare for its change to be scored.").format(word=word)
    at = found.words.index(word)
    z = found.z_scores[at]
    numbers = f"{word}: 1 − cos = {found.distances[at]:.2f}, z = {fixed(z, 2)}"
    if found.power is None:
        return numbers
    numbers = _("Tested with all the other words, by its vectors: {numbers}").format(
        numbers=numbers.removeprefix(f"{word}: ")
    )
    if found.beyond_chance[at]:
        return f"{numbers} · " + _("Beyond chance")
    is_weak = study.drift and study.drift.caution
    return f"{numbers} · " + (_("Too little text to tell") if is_weak else _("Not beyond chance"))


def path_of(study: Study, word: str) -> tuple[Table, Scene]:
    """Return the word's neighbours in each model, and a map of its way among them."""
    found = study.comparison
    near = [_neighbours(model, word, bool(found.controls)) for model in found.models]
    counts = [_count(model, word) for model in found.models]
    columns = [
        Column(word, study.names),
        Column(_("Count"), counts, lambda count: f"{count:,}" if count else "—"),
        Column(_("Neighbours"), ["  ".join(words) for words in near]),
    ]
    drawn = max(_MOST_DRAWN // len(near), 2)
    words = [[word, *nearest[:drawn]] if nearest else [] for nearest in near]
    names = [name for group in words for name in group]
    starts = np.cumsum([0, *map(len, words)]).tolist()
    tags = {
        start: name for start, name, group in zip(starts, study.names, words, strict=False) if group
    }
    inks = [ink for ink, group in zip(_INKS, words, strict=False) for _name in group]
    lit = dict.fromkeys(tags, "highlight") | {
        at: ink for at, ink in enumerate(inks) if at not in tags
    }
    keys = [*map(Key, study.names, _INKS), Key(word, "highlight", "arrow")]
    lines = [Line(start, end, "arrow") for start, end in pairwise(tags)]
    points = (found.positions(words), np.arange(len(names)), names.__getitem__)
    scene = Scene(*points, lit, lines=lines, explained=keys, tags=tags, title=_("A word's path"))
    return Table(_("Neighbours in each"), columns), scene


def course_of(study: Study, word: str, second: str) -> Chart:
    """Return the cosine of two words in each model, beside what shuffled documents give."""
    cosines, spreads, usual = study.comparison.course(word, second)
    x = np.arange(len(cosines))
    name = f"{word} – {second}" + ("" if spreads is None else " " + _("(± 2 s.d.)"))
    series = [Series(x, cosines, "accent", "marked", name, spreads)]
    if usual is not None:
        series.append(Series(x, [usual] * len(x), "muted", "dashes", _("shuffled")))
    labels = [model.partition(": ")[0] for model in study.names]
    title = _("Cosine of {one} and {other}").format(one=word, other=second)
    return Chart(series, ChartAxis("", labels=labels), ChartAxis(_("cosine")), title=title)


def _neighbours(model: Vectors, word: str, is_a_period: bool) -> list[str]:
    """Return the nearest words. A period's rarest are left out, as they are near everything."""
    if word not in model.lexicon.rows:
        return []
    counts = model.lexicon.counts
    usual = int((counts >= _FEWEST_OCCURRENCES).sum()) if is_a_period and counts is not None else 0
    rule = Rule(among=model.words[: max(usual, 200)] if usual else ())
    return [name for name, _cosine in ask(model, [Term(+1, word)], _NEIGHBOURS, rule).ranking]


def _count(model: Vectors, word: str) -> int:
    counts = model.lexicon.counts
    row = model.lexicon.rows.get(word)
    return 0 if counts is None or row is None else int(counts[row])
