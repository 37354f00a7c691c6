"""The concordance against a plain scan of the text."""

import random
import re

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from explorer import model as ws
from explorer.model.counts.collocates import collocates, with_collocate
from explorer.model.text.search.arranging import dispersion, forms_of, sorted_by_context
from explorer.model.text.search.concordance import hits
from explorer.model.text.search.finding import find
from tests.corpora import corpus_of, naive_counts

TEXT = """The United States of America.
united  states, and united; states
reunited states united
states"""


def matches(corpus, query, where=None):
    return [each.match for each in hits(find(corpus, query, where))]


@pytest.mark.parametrize("dictionary", [(), ("united states",), ("states of america",)])
def test_a_phrase_keeps_to_whole_words_and_to_one_document(dictionary):
    corpus = corpus_of(TEXT, dictionary=dictionary, stop_words=("of",))
    assert matches(corpus, "united states") == ["United States", "united states"]
    assert matches(corpus, "States of") == ["States of"]
    assert matches(corpus, "united states", "document > 0") == ["united states"]
    assert matches(corpus, "states zebra") == matches(corpus, "zebra") == []


def test_wildcards_and_patterns():
    corpus = corpus_of(TEXT)
    assert matches(corpus, "*united states") == [
        "United States",
        "united states",
        "reunited states",
    ]
    assert matches(corpus, "states * america") == ["States of America"]
    assert matches(corpus, "/^(the|and)$/ united") == ["The United", "and united"]
    assert forms_of(find(corpus, "*ted"))[:2] == (["united", "reunited"], [4, 1])
    for query, cause in (("/(/", "regular expression"), (" ", "Type a word"), ("a" * 501, "500")):
        with pytest.raises(ws.WordscopeError, match=cause):
            find(corpus, query)


def test_a_pattern_ignores_case_unless_the_corpus_keeps_it():
    text = "The WHO asked who runs the UN."
    assert matches(corpus_of(text), "/^(WHO|UN)$/") == ["WHO", "who", "UN"]
    assert matches(corpus_of(text), r"/^\S\W*N$/") == ["UN"]
    assert matches(corpus_of(text, keep_case=True), "/^(WHO|UN)$/") == ["WHO", "UN"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("oslo|BERN", ["Bern", "Oslo"]),
        ("oslo | zebra | oslo |", ["Oslo"]),
        ("new|new york|os*", ["New York", "Oslo", "new"]),
        ("/^(b|x)ern$/|/^osl/", ["Bern", "Oslo"]),
        ('"北京"｜"大学"', ["北京", "大学"]),
        ('"left|right"', ["left|right"]),
        ("|", ["|"]),
    ],
)
def test_a_bar_finds_either(query, expected):
    corpus = corpus_of("Bern, New York and Oslo\nnew left|right 北京大学")
    assert matches(corpus, query) == expected


def test_the_forms_of_alternatives_may_differ_in_length():
    found = find(corpus_of("rome and new york, then new york"), "rome|new york")
    assert forms_of(found)[:2] == (["new york", "rome"], [2, 1])
    assert matches(corpus_of("run|VERB run|NOUN", tokenizer="whitespace"), "run|verb") == [
        "run|VERB"
    ]


def test_words_with_marks_are_found_where_they_were_written():
    corpus = corpus_of("Ｕ．Ｎ． staff use C++, not C.\n他 的 T 恤 在 图 书 馆 ， 值 ９ ． ５ 元")
    for query, written in {
        "u.n.": "Ｕ．Ｎ．",
        "U.N": "Ｕ．Ｎ．",
        "use c++": "use C++",
        "c": "C",
        "t恤": "T 恤",
        "图书馆": "图 书 馆",
        '"书馆"': "书 馆",
        "9.5": "９ ． ５",
    }.items():
        assert matches(corpus, query) == [written]


def test_chinese_is_found_however_it_was_segmented():
    chance = random.Random(0)
    parts = ["贾宝玉", "寶玉", "笑道", "笑", "道理", "宝钗", "，", "T恤", "玉笑", "林黛玉"]
    text = "\n".join("".join(chance.choices(parts, k=12)) for _line in range(200))
    corpus = corpus_of(text)
    folded = text.replace("寶", "宝")
    for query in ("宝玉笑道", '"宝玉"', '"笑"', "玉，林", "恤宝钗", "理贾宝"):
        starts = [each.start() for each in re.finditer(query.strip('"'), folded)]
        found = list(hits(find(corpus, query)))
        assert [len(text.encode()[: each.span[0]].decode()) for each in found] == starts != []
        assert {each.match.replace("寶", "宝") for each in found} == {query.strip('"')}
    assert {each[0] for each in matches(corpus, "宝*")} == {"宝", "寶"}
    right = [each.right[:1] for each in hits(sorted_by_context(find(corpus, '"宝"'), "right"))]
    assert right == sorted(right)


def test_one_alias_of_a_merged_name():
    corpus = corpus_of("黛玉道，林妹妹来了。黛玉笑", merges=("黛玉 = 林妹妹",))
    assert (matches(corpus, "黛玉"), matches(corpus, "林妹妹")) == (
        ["黛玉", "林妹妹", "黛玉"],
        ["林妹妹"],
    )
    assert forms_of(find(corpus, "黛玉")).names == ["黛玉", "林妹妹"]


def test_sorting_by_context_and_where_hits_fall():
    corpus = corpus_of(
        "Chapter 1\nb a x c\na a x b\nChapter 2\nChapter 3\nc x a", document="chapter"
    )
    found = find(corpus, "x")
    assert [each.left[-4:] for each in hits(sorted_by_context(found, "left"))] == [
        "a a ",
        "b a ",
        "3 c ",
    ]
    assert [each.right[:2] for each in hits(sorted_by_context(found, "right"))] == [
        " a",
        " b",
        " c",
    ]
    assert [each.tolist() for each in dispersion(found)] == [[1, 2, 3], [2, 0, 1]]


def test_collocates(topics):
    row, other = map(topics.lexicon.row, ("king", "crown"))
    x = naive_counts(topics, 2)[row]
    counts = topics.lexicon.counts
    found = collocates(find(topics, "king"), 2, 1)
    assert dict(zip(found.rows, found.together, strict=True)) == {
        j: n for j, n in enumerate(x) if n
    }
    at = found.rows.tolist().index(other)
    assert found.log_dice[at] == pytest.approx(
        14 + np.log2(2 * x[other] / counts[[row, other]].sum())
    )
    assert found.pmi[at] == pytest.approx(
        np.log2(x[other] / x.sum() / (counts[other] / counts.sum()))
    )
    near, far = [x[other], x.sum() - x[other]], counts[other] - x[other]
    table = [near, [far, counts.sum() - x.sum() - far]]
    assert found.g2[at] == pytest.approx(chi2_contingency(table, False, "log-likelihood")[0])
    assert len(with_collocate(find(topics, "king"), 2, other)) == x[other]
