"""The counts that several analyses share, and the words that they show when none are typed."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from explorer.model.analyses.inputs import TEXT, Inputs
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Work
from explorer.model.counts.cooccurrence import Cooccurrence, cooccurrence_from, start_counter
from explorer.model.counts.settings import WindowSettings
from explorer.model.counts.tfidf import TfIdf, count_tfidf
from explorer.model.project.entries import CORPUS
from explorer.model.text.lexicon import Lexicon
from explorer.model.text.tokenizing.content_words import content_rows

if TYPE_CHECKING:
    from explorer.model.counts.counter import Counter

USUAL_WINDOW = WindowSettings()


def tfidf_of(inputs: Inputs, form: str = "plain") -> Work[TfIdf]:
    """Return the corpus's TF-IDF, which is counted only once."""
    name = f"tfidf {form}"
    counts = yield from inputs.memos[TEXT].work(
        name, None, partial(count_tfidf, inputs.corpus, form)
    )
    return inputs.memos[CORPUS].value(name, counts, partial(replace, counts, corpus=inputs.corpus))


def counter_of(inputs: Inputs, settings: WindowSettings) -> Work["Counter"]:
    """Return the index that finds a word's contexts, which is kept until the window changes."""
    start = partial(start_counter, inputs.corpus, settings, None)
    return inputs.memos[TEXT].work("counter", settings, start)


def cooccurrence_of(inputs: Inputs, settings: WindowSettings) -> Work[Cooccurrence]:
    """Return the corpus's co-occurrence counts, which are kept until the window changes."""

    def count() -> Work[Cooccurrence]:
        counter = yield from counter_of(inputs, settings)
        return (yield from cooccurrence_from(counter, inputs.corpus, settings))

    return inputs.memos[TEXT].work("cooccurrence", settings, count)


def chosen_rows(
    lexicon: Lexicon, typed: Sequence[str], selected: str | None, usual: int, most: int
) -> list[int]:
    """Return the rows of the typed words, or else of the selected word and frequent ones."""
    if len(typed) > most:
        raise WordscopeError(_("At most {most} words fit here. Remove some.").format(most=most))
    if typed:
        return list(dict.fromkeys(map(lexicon.row, typed)))
    first = lexicon.find(selected) if selected else None
    frequent = content_rows(lexicon.words, usual).tolist()
    return list(dict.fromkeys(frequent if first is None else [first, *frequent]))[:usual]
