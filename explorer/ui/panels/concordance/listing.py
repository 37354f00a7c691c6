"""From the Concordance's question to its hits. It runs on a worker."""

from collections.abc import Iterator
from typing import NamedTuple

from explorer.model.base.language import ngettext
from explorer.model.base.numbers import exact
from explorer.model.counts.collocates import with_collocate
from explorer.model.text.corpus import Corpus
from explorer.model.text.search.arranging import Forms, forms_of, sorted_by_context
from explorer.model.text.search.concordance import Occurrences, hits, word_occurrences
from explorer.model.text.search.finding import find, not_found
from explorer.model.text.search.inside import Uncounted, uncounted
from explorer.model.text.tokenizing.content_words import content_rows
from explorer.ui.widgets.text.aligned import AlignedRow, row_of


class Question(NamedTuple):
    corpus: Corpus
    given: Occurrences | None  # behind a number that was clicked
    typed: str
    words: tuple[str, ...]  # that are selected, for when nothing is typed
    is_picked: bool  # then it must be that word
    where: str
    form: str
    order: str
    collocate: tuple[int, int] | None  # a window, and the row of a word that must be in it


class Listing(NamedTuple):
    question: Question
    forms: Forms
    of_the_form: Occurrences
    shown: Occurrences  # of those, the ones with the collocate, in order
    more: Uncounted  # places that have the characters of a Chinese word, and are no hits

    def heading(self) -> str:
        found = self.shown
        count = len(found)
        if found.weights is not None:
            message = ngettext(
                "X({0}, {1}) = {total}, from one pair",
                "X({0}, {1}) = {total}, from {count:,} pairs",
                count,
            )
            return message.format(*found.words, total=exact(found.weights.sum()), count=count)
        name = self.question.form if self.question.form in self.forms.names else found.words[0]
        if collocate := self.question.collocate:
            name += f" + {found.corpus.lexicon.words[collocate[1]]}"
        return ngettext("{word}: once", "{word}: {count:,} times", count).format(
            word=name, count=count
        )

    def rows(self) -> Iterator[AlignedRow]:
        return (row_of(self.shown.corpus, each) for each in hits(self.shown))


def listing_for(question: Question) -> Listing:
    corpus = question.corpus
    more = Uncounted()
    if question.given is not None:
        found = question.given
    elif question.typed:
        found = find(corpus, question.typed)
        more = not_found(found, question.typed, question.where)
    else:
        words = question.words
        found = word_occurrences(corpus, words[0] if question.is_picked else _any(corpus, words))
        more = uncounted(corpus, found.words[0], question.where)
    found = found.within(question.where)
    forms = forms_of(found)
    if question.form in forms.names:
        found = found[forms.of_hits == forms.names.index(question.form)]
    shown = with_collocate(found, *question.collocate) if question.collocate else found
    shown = sorted_by_context(shown, question.order) if question.order else shown
    is_narrowed = question.collocate or question.form in forms.names
    return Listing(question, forms, found, shown, Uncounted() if is_narrowed else more)


def _any(corpus: Corpus, words: tuple[str, ...]) -> str:
    """The first of them that it has, or else a frequent word."""
    lexicon = corpus.lexicon
    known = (word for word in words if lexicon.find(word) is not None)
    return next(known, lexicon.words[next(iter(content_rows(lexicon.words, 1)), 0)])
