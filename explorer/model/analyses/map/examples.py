"""What to suggest beside a query: questions that the vectors get right, and other vectors."""

from contextlib import suppress
from typing import NamedTuple

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work
from explorer.model.embedding.expression import format_expression
from explorer.model.embedding.queries import analogy, analogy_terms
from explorer.model.embedding.vectors import Vectors
from explorer.model.project.entries import EMBEDDING, Entry
from explorer.model.project.project import Project
from explorer.model.text.tokenizing.content_words import content_rows

_ANALOGIES = (
    ("man", "king", "woman", "queen"),
    ("france", "paris", "germany", "berlin"),
    ("男人", "国王", "女人", "女王"),
    ("男人", "父亲", "女人", "母亲"),
    ("法国", "巴黎", "英国", "伦敦"),
    ("中国", "北京", "日本", "东京"),
)
_WORDS = ("music", "音乐")


class Examples(NamedTuple):
    """A word and an analogy to try. Either may be empty."""

    word: str = ""
    analogy: tuple[str, ...] = ()  # a is to b as c is to ?

    @property
    def expression(self) -> str:
        """The analogy as a sum of words."""
        return format_expression(analogy_terms(*self.analogy)) if self.analogy else ""


def examples_for(vectors: Vectors) -> Examples:
    """Return a word that the vectors have, and a famous analogy that they get right."""
    rows = vectors.lexicon.rows
    words = [word for word in _WORDS if word in rows]
    words += [vectors.words[at] for at in content_rows(vectors.words, 1)]
    known = (four for four in _ANALOGIES if all(word in rows for word in four))
    right = ((a, b, c) for a, b, c, d in known if analogy(vectors, a, b, c, top=1)[0][0] == d)
    return Examples(next(iter(words), ""), next(right, ()))


def vectors_with(project: Project, words: list[str]) -> Work[Entry | None]:
    """Return the entry of the newest vectors that have all these words, if any do."""
    for entry in reversed(project.listed(EMBEDDING)):
        yield Progress(_("Reading"))
        with suppress(WordscopeError):  # the Library reports a damaged model
            if None not in map(project.load(entry).lexicon.find, words):
                return entry
    return None
