"""The concordance, merge lists, chapters and suggestions."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.model import CorpusSettings, WordscopeError, read_corpus, run
from explorer.model.text.samples.bundled import SAMPLES
from explorer.model.text.search.concordance import quotations, word_occurrences
from explorer.model.text.search.suggestions import suggest
from explorer.model.text.tokenizing.spelling import normalise
from tests.corpora import corpus_of, documents_of

pytestmark = pytest.mark.slow

PIECES = ["Cat", "cat", "ＣＡＴ", "ﬁsh", "İz", "cafe\u0301", "國王", "国王", "don’t", "a_b", "😀"]
PIECES += [" ", " ", "\n", "，", ". ", "\u200b", "\u3000", "New York", "so\xadft"]


def marked(corpus, word):
    found = quotations(word_occurrences(corpus, word), 0, 10_000)
    return [text for each in found for text, mark in each.pieces if mark is not None]


def test_a_word_is_quoted_in_its_sentence_with_its_document():
    corpus = corpus_of("Nothing here.\nIt rained. Mr. Lee saw the CAT <b>run</b>! Then he left.")
    (quotation,) = quotations(word_occurrences(corpus, "cat"), 0, 5)
    assert quotation.document == "test, line 2"
    assert quotation.pieces == [("Mr. Lee saw the ", None), ("CAT", 0), (" <b>run</b>!", None)]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from(["line", "file"]))
def test_every_token_is_found_where_it_was_written(pieces, document):
    corpus = corpus_of("".join(pieces) + " end", document=document, dictionary=("new york",))
    for word, count in zip(corpus.vocabulary.words, corpus.vocabulary.counts, strict=True):
        found = ["".join(normalise(each).split()).replace("_", "") for each in marked(corpus, word)]
        assert found == [word.replace("_", "")] * count


def test_quoting_deep_into_a_long_line():
    corpus = corpus_of("ﬁller 填充 " * 9000 + "Needle " + "more " * 9000)
    assert marked(corpus, "needle") == ["Needle"]


def test_a_merge_list_joins_aliases_and_the_concordance_keeps_the_wording():
    merges = ("黛玉 = 林黛玉, 林妹妹", "usa = United States")
    corpus = corpus_of("林黛玉道：林妹妹就是黛玉。\nThe United  States, the USA.", merges=merges)
    assert documents_of(corpus)[1] == ["the", "usa", "the", "usa"]
    assert marked(corpus, "林妹妹") == ["林黛玉", "林妹妹", "黛玉"]
    assert marked(corpus, "usa") == ["United  States", "USA"]


def test_headings_divide_a_file():
    text = "Title\n第一回 甲\n正文\n第一回甲——\n第四回中已说过，此处不表。\n"
    text += "CHAPTER IV. Sea\nChapter 3 shows it.\n"
    corpus = corpus_of(text, document="chapter")
    names = list(map(corpus.document_name, range(corpus.documents)))
    assert names == ["Title", "第一回 甲", "CHAPTER IV. Sea"]
    assert corpus_of("§1 a\nb\n§2 c", heading=r"§\d").documents == 2
    for options, cause in (({"document": "chapter"}, "No heading"), ({"heading": "("}, "pattern")):
        with pytest.raises(WordscopeError, match=cause):
            corpus_of("a\nb", **options)


def test_phrases_are_suggested():
    assert run(suggest(run(read_corpus(SAMPLES["sotu"]))))[0].text == "united states"
    assert run(suggest(corpus_of("I like deep learning"))) == []


def test_the_novels_names_are_suggested_and_then_stay_whole(public_data):
    corpus = run(read_corpus(public_data / "corpora" / "zh-novel.txt.xz"))
    found = {each.text: each for each in run(suggest(corpus))[:20]}
    assert found["黛玉"].whole == 548
    mended = run(read_corpus(corpus, CorpusSettings(dictionary=("黛玉",))))
    both = sum(len(word_occurrences(mended, each)) for each in ("黛玉", "林黛玉"))
    assert both == found["黛玉"].occurrences
    assert "黛玉" not in [each.text for each in run(suggest(mended))]


def test_an_entry_divides_no_longer_name_but_does_divide_a_name_from_its_verb():
    corpus = corpus_of(
        "贾雨村来了，雨村道，贾母笑道，向宝玉说", dictionary=("雨村", "贾母", "宝玉")
    )
    assert {"贾雨村", "雨村", "贾母", "宝玉"} <= set(corpus.types)
    assert "贾" in corpus_of("贾雨村来了", dictionary=("贾", "雨村")).types
