"""A Chinese word's count, and the places that it leaves out, against counting the characters."""

import pytest

from explorer.model import run, search
from explorer.model.text.search.inside import inside_counts, uncounted
from tests.corpora import corpus_of

TEXT = "义 仁义 忠义堂 义\n结义 义气 義士 哈哈 哈\n黛玉 林黛玉 林黛 玉 黛玉笑 T恤 白T恤 he the"


@pytest.fixture(scope="module")
def corpus():
    return corpus_of(TEXT, tokenizer="whitespace")


@pytest.mark.parametrize(
    ("query", "counts"),
    [
        ("义", (2, 5, 0)),
        ("義", (2, 5, 0)),
        ("哈", (1, 2, 0)),
        ("黛玉", (1, 2, 1)),
        ("T恤", (1, 1, 0)),
        ("he", (1, 0, 0)),
        ('"义"', (7, 0, 0)),
        ("「黛玉」", (4, 0, 0)),
        ("忠", (1, 0, 0)),  # it is no word, so it is found wherever it stands
        ("义*", (4, 0, 0)),
    ],
)
def test_by_hand(corpus, query, counts):
    found = run(search(corpus, query))
    total, _hits = found
    assert (total, found.inside, found.across) == counts


def test_within_a_slice(corpus):
    found = run(search(corpus, "义", "document = 1"))
    assert (found.total, found.inside) == (0, 3)


def test_an_alias_is_not_counted_twice():
    corpus = corpus_of("黛玉 林黛玉 林黛玉", tokenizer="whitespace", merges=("黛玉 = 林黛玉",))
    found = run(search(corpus, "黛玉"))
    assert (found.total, found.inside, found.across) == (3, 0, 0)
    assert inside_counts(corpus).tolist() == [0]


def test_every_word_adds_up_to_its_characters_in_the_text():
    text = "宋江仗义疏财，人称孝义黑三郎。\n义，是忠义堂上的义。\n江上有人，人人说江州的宋江好。"
    corpus = corpus_of(text)
    vocabulary = corpus.vocabulary
    inside = inside_counts(corpus)
    assert inside.any()
    for word, count, more in zip(vocabulary.words, vocabulary.counts, inside, strict=True):
        others = uncounted(corpus, word)
        assert (others.inside, count + sum(others)) == (more, text.count(word)), word
