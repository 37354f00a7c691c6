"""Questions to suggest, of which each is one that the vectors in view get right."""

from typing import NamedTuple

from explorer.model.embedding.expression import format_expression
from explorer.model.embedding.queries import analogy, analogy_terms
from explorer.model.embedding.vectors import Vectors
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
    word: str = ""
    analogy: tuple[str, ...] = ()  # a is to b as c is to ?

    @property
    def expression(self) -> str:
        return format_expression(analogy_terms(*self.analogy)) if self.analogy else ""


def examples_for(vectors: Vectors) -> Examples:
    rows = vectors.lexicon.rows
    words = [word for word in _WORDS if word in rows]
    words += [vectors.words[at] for at in content_rows(vectors.words, 1)]
    known = (each for each in _ANALOGIES if all(word in rows for word in each))
    right = ((a, b, c) for a, b, c, d in known if analogy(vectors, a, b, c, top=1)[0][0] == d)
    return Examples(next(iter(words), ""), next(right, ()))
