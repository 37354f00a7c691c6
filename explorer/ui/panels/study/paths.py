"""A word's path through the models of a comparison, as a picture and a table."""

from itertools import pairwise

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.embedding.queries import Rule, Term, ask
from explorer.model.embedding.vectors import Vectors
from explorer.model.maps.scene import Line, Scene
from explorer.model.results.colours import CATEGORIES, Key
from explorer.model.results.table import Column
from explorer.ui.panels.study.periods import Study

_NEIGHBOURS = 12
_MOST_DRAWN = 20  # neighbours, of all models together
_FEWEST_OCCURRENCES = 10  # of a neighbour in a period
_INKS = [each for at, each in enumerate(CATEGORIES) if at != 3]  # that one is like the path's


def spelled_in(study: Study, typed: str) -> str:
    for model in study.comparison.models:
        if (row := model.lexicon.find(typed)) is not None:
            return model.words[row]
    raise WordscopeError(_("“{word}” is too rare in every one of these.").format(word=typed))


def verdict_on(study: Study, word: str) -> str:
    found = study.comparison
    if word not in found.words:
        return _("{word} is too rare for its change to be scored.").format(word=word)
    at = found.words.index(word)
    z = found.z_scores[at]
    numbers = f"{word}: 1 − cos = {found.distances[at]:.2f}, z = {fixed(z, 2)}"
    if found.power is None:
        return numbers
    if found.beyond_chance[at]:
        return f"{numbers} · " + _("Beyond chance")
    is_weak = study.drift and study.drift.caution
    return f"{numbers} · " + (_("Too little text to tell") if is_weak else _("Not beyond chance"))


def path_of(study: Study, word: str) -> tuple[list[Column], Scene]:
    found = study.comparison
    near = [_neighbours(model, word, bool(found.controls)) for model in found.models]
    counts = [_count(model, word) for model in found.models]
    columns = [
        Column(word, study.names),
        Column(_("Count"), counts, lambda count: f"{count:,}" if count else "—"),
        Column(_("Neighbours"), ["  ".join(each) for each in near]),
    ]
    drawn = max(_MOST_DRAWN // len(near), 2)
    words = [[word, *each[:drawn]] if each else [] for each in near]
    names = [name for each in words for name in each]
    starts = np.cumsum([0, *map(len, words)]).tolist()
    tags = {
        start: name for start, name, each in zip(starts, study.names, words, strict=False) if each
    }
    inks = [ink for ink, each in zip(_INKS, words, strict=False) for _name in each]
    lit = dict.fromkeys(tags, "highlight") | {
        at: ink for at, ink in enumerate(inks) if at not in tags
    }
    keys = [*map(Key, study.names, _INKS), Key(word, "highlight", "arrow")]
    lines = [Line(start, end, "arrow") for start, end in pairwise(tags)]
    points = (found.positions(words), np.arange(len(names)), names.__getitem__)
    return columns, Scene(*points, lit, lines=lines, explained=keys, tags=tags)


def _neighbours(model: Vectors, word: str, is_a_period: bool) -> list[str]:
    """In a period's little text, the rarest words are near everything."""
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
