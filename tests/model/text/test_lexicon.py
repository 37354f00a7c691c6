import numpy as np
import pytest

from explorer.model.text.lexicon import Lexicon, MissingWordError, Origin
from explorer.model.text.search.browsing import matching_rows
from tests.corpora import corpus_of

CORPUS = corpus_of(
    "the king 國王 kingdom New York, " * 5 + "zebra " * 3 + "yak",
    min_count=5,
    stop_words=["the"],
    dictionary=["new york"],
)


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("King", "king"),
        (" king ", "king"),
        ("ｋｉｎｇ", "king"),
        ("国王", "國王"),
        ("New York", "new_york"),
    ],
)
def test_a_word_is_found_however_it_is_typed(typed, word):
    assert CORPUS.lexicon.words[CORPUS.lexicon.row(typed)] == word


def test_the_exact_spelling_wins():
    assert [Lexicon(["Apple", "apple"]).row(each) for each in ("apple", "Apple")] == [1, 0]
    assert Lexicon(["in", "Paris"]).row("paris") == 1


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("Zebra", "seen 3 times, below the minimum count of 5"),
        ("yak", "seen once"),
        ("the", "stop word"),
        (",", "punctuation"),
        ("大学生活动", "read as 大学生 \\| 活动"),
        ("unicorn", "never seen"),
    ],
)
def test_a_missing_word_is_explained(typed, reason):
    with pytest.raises(MissingWordError, match=reason):
        CORPUS.lexicon.row(typed)


def test_near_spellings_and_completions():
    with pytest.raises(MissingWordError) as caught:
        CORPUS.lexicon.row("knig")
    assert caught.value.suggestions == ["king"]
    assert CORPUS.lexicon.completions("Ki") == ["king", "kingdom"]


def test_searching_and_sorting_the_vocabulary():
    def shown(search, alphabetical):
        rows = matching_rows(CORPUS.vocabulary, search, alphabetical)
        return [CORPUS.vocabulary.words[row] for row in rows]

    assert shown("", True) == ["king", "kingdom", "new_york", "yak", "zebra", "國王"]
    assert shown("A", False) == ["zebra", "yak"]
    assert shown("国", False) == ["國王"]
    assert shown("nothing", True) == []


def test_missing_words_do_not_each_scan_the_dropped_ones():
    class Counting(str):
        comparisons = 0
        __hash__ = str.__hash__

        def __eq__(self, other):
            Counting.comparisons += 1
            return super().__eq__(other)

    dropped = [Counting(f"rare{at}") for at in range(1000)] + ["国王"]
    lexicon = Lexicon(["國王"], None, Origin(CORPUS.settings, 5, dropped, np.full(1001, 2)))
    assert [lexicon.find(word) for word in ("unicorn", "rare999", "国王")] == [None] * 3
    with pytest.raises(MissingWordError, match="seen 2 times"):
        lexicon.row("rare999")
    assert Counting.comparisons < 100
