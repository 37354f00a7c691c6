"""Documents' terms and vectors, what is left out of them, and searching among them."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from explorer import model as ws
from explorer.model.documents import lsa
from explorer.model.documents.exclusion import Exclusion
from explorer.model.documents.search import similar_to_document, similar_to_text
from explorer.model.documents.space import document_space, encode_documents
from explorer.model.networks.pretrained import passages
from tests.complaints import complaint_rows
from tests.corpora import corpus_of
from tests.published import add_modules, publish

TEXTS = [
    "They lost my bag again",
    "Where is my bag? Lost at the airport",
    "Baggage claim lost my suitcase and my bag",
    "The flight was delayed for hours",
    "Another delayed flight, hours on the runway",
    "Thank you, great crew",
]


def space_of(texts, exclude=(), network=None, **settings):
    return ws.run(document_space(corpus_of("\n".join(texts), **settings), exclude, network))


def found(space, text, top=10):
    return ws.run(similar_to_text(space, text, top)).documents.tolist()


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    folder = add_modules(publish("BertModel", tmp_path_factory.mktemp("bert")), {}, length=8)
    return ws.run(ws.load_network(folder))


@pytest.mark.parametrize(
    ("text", "exclude", "left"),
    [
        ("@United I am not happy https://t.co/x1", [], "I am not happy"),
        (".@a_b's crew, see WWW.A.COM/b", [], ". crew, see"),
        ("write to me@home.org @ noon", [], "write to me@home.org @ noon"),
        ("回复@小明_88:不好吃http://t.cn/a太贵", [], "回复 :不好吃 太贵"),
        ("@united不好", [], "不好"),
        ("UNITED's #united crew reunited", ["United"], "crew reunited"),
        ("Don, I don't fly ｕｓ  Airways to us", ["don", "US airways"], ", I don't fly to us"),
        ("南航很好，賈寶玉不來", ["南航", "宝玉"], "很好，賈 不來"),
        ("产品和服务，花费，花", ["和服", "花"], "产品和服务，花费，"),
        ("C++ (or not) a.b", ["c++", "(or", "a*b"], "not) a.b"),
    ],
)
def test_what_is_left_of_a_text(text, exclude, left):
    assert Exclusion(exclude, ws.CorpusSettings()).applied(text) == left


def test_an_excluded_word_takes_its_aliases_along():
    settings = ws.CorpusSettings(merges=("黛玉 = 林妹妹",))
    assert Exclusion(["黛玉"], settings).applied("林妹妹笑了") == "笑了"


def test_terms_are_scikit_learns_tfidf_of_what_is_left():
    texts = [f"@Solair {TEXTS[0]} in Denver", *TEXTS[1:]]
    space = space_of(texts, ["in denver"], min_count=50)
    reference = TfidfVectorizer(sublinear_tf=True, vocabulary=space.term_names)
    np.testing.assert_allclose(
        space.terms.toarray(), reference.fit_transform(TEXTS).toarray(), atol=1e-6
    )
    assert set(space.term_names) == set(TfidfVectorizer().fit(TEXTS).vocabulary_)


def test_chinese_characters_are_terms_unless_they_are_excluded():
    space = space_of(["南航 股票", "股市 大學"], ["南航"])
    assert sorted(space.term_names) == sorted(["股票", "股市", "大學", *"股票市大学"])
    assert found(space, "股价") == [0, 1] and found(space, "大学")[0] == 1


def test_lsa_keeps_the_cosines_of_a_small_corpus_and_the_main_axes_of_a_large(monkeypatch):
    space = space_of([*TEXTS, *TEXTS[:2]])
    features = space.tfidf.features.toarray()
    np.testing.assert_allclose(space.vectors @ space.vectors.T, features @ features.T, atol=1e-4)
    monkeypatch.setattr(lsa, "DIM", 4)
    monkeypatch.setattr(lsa, "_MOST_DAMPING", 0)
    space = space_of([row[-1] for row in complaint_rows()])
    features = space.tfidf.features.toarray()
    exact = features @ np.linalg.svd(features)[2][:4].T
    exact /= np.linalg.norm(exact, axis=1, keepdims=True)
    np.testing.assert_allclose(space.vectors @ space.vectors.T, exact @ exact.T, atol=0.02)


def test_a_document_with_nothing_left_has_no_vector():
    space = space_of(["@a http://b.c", *TEXTS, "the"], stop_words=("the",))
    assert space.numbers.tolist() == [1, 2, 3, 4, 5, 6]
    assert similar_to_document(space, 4, 1).documents.tolist() == [5]
    with pytest.raises(ws.WordscopeError, match="Document 0 has no word"):
        similar_to_document(space, 0, 1)
    with pytest.raises(ws.WordscopeError, match="No word of test is left"):
        space_of(["@a", "cat"], ["cat"])


def test_a_search_by_words_finds_rare_words_their_forms_and_their_company():
    space = space_of(TEXTS)
    assert found(space, "SUITCASES")[0] == 2
    assert set(found(space, "they lost my suitcase", 3)) == {0, 1, 2}
    assert set(found(space, "delays", 2)) == {3, 4}
    for text, cause in (("my zebra", "No word of"), (" ", "Type a"), ("@crew", "is left out")):
        with pytest.raises(ws.WordscopeError, match=cause):
            found(space, text)


def test_the_encoder_reads_stop_words_but_nothing_that_is_excluded(encoder):
    corpus = corpus_of("@cat he King dog 苹果\nhe dog\ndog\n@dog", stop_words=("he",))
    encoded = ws.run(encode_documents(encoder, corpus, ["king", "苹果"]))
    assert (encoded[0] == encoded[1]).all() and not encoded[3].any()
    assert not np.allclose(encoded[1], encoded[2], atol=1e-3)
    space = ws.run(document_space(corpus, ["king", "苹果"], encoder, encoded))
    matches = ws.run(similar_to_text(space, "king dog", 5))
    assert matches.documents.tolist() == [2, 0, 1] and matches.scores[0] == pytest.approx(1)
    with pytest.raises(ws.WordscopeError, match="does not know"):
        found(space, "xylophone")


def test_every_token_of_a_long_text_is_read_once(encoder, monkeypatch):
    monkeypatch.setattr(passages, "_STRETCH", 300)
    words = ["cat", "dogs", "苹果", "piano", "kings", "queen", "xylophone"]
    text = " ".join(np.random.default_rng(0).choice(words, 400))
    stretches = [(0, stretch) for stretch in passages._stretches(text)]
    read = [passage.ids[1:-1] for _owner, passage in passages._passages(encoder, stretches)]
    assert max(map(len, read)) == 6
    assert np.concatenate(read).tolist() == encoder.source.read(text)[1][1:-1].tolist()
