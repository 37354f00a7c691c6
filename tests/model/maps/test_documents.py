import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity

from explorer import model as ws
from explorer.model.maps import documents as module
from explorer.model.maps.documents import find_documents
from explorer.model.maps.occurrences import find_senses
from explorer.model.text.search.browsing import page_count, page_of
from tests.corpora import TOPICS, corpus_of, documents_of, topic_text


@pytest.fixture(scope="module")
def corpus():
    return corpus_of(topic_text(60), min_count=1)


def weights_by_hand(corpus):
    tf = np.array([[each.count(w) for w in corpus.lexicon.words] for each in documents_of(corpus)])
    return tf * np.log(len(tf) / (tf > 0).sum(axis=0))


def test_the_nearest_by_tfidf_are_those_of_the_full_space(corpus, monkeypatch):
    monkeypatch.setattr(module, "_DIM", 2)
    found = ws.run(find_documents(corpus))
    titles = found.points.lexicon.words
    cosines = cosine_similarity(weights_by_hand(corpus))[0]
    ranking = found.nearest(titles[0], 5).ranking
    assert [score for _title, score in ranking] == pytest.approx(sorted(cosines[1:])[:-6:-1], 1e-5)
    assert all(score == pytest.approx(cosines[titles.index(t)], 1e-5) for t, score in ranking)


def test_by_vectors_a_document_is_its_weighted_words_less_the_usual_one(corpus):
    words = [word for word in corpus.lexicon.words if word != "zebra"]
    vectors = ws.Vectors(words[::-1], np.random.default_rng(0).normal(size=(len(words), 5)))
    found = ws.run(find_documents(corpus, vectors))
    unit = [vectors.vector_for(w).unit if w in words else np.zeros(5) for w in corpus.lexicon.words]
    sums = (weights_by_hand(corpus) @ unit)[:-1]  # the last has nothing but zebras
    sums /= np.linalg.norm(sums, axis=1, keepdims=True)
    np.testing.assert_allclose(found.points.vectors.matrix, sums - sums.mean(axis=0), atol=1e-5)


def test_finding_and_describing_documents(corpus):
    found = ws.run(find_documents(corpus))
    rows = [found.points.lexicon.rows[title] for title in found.having("Cat dog")]
    assert rows == [at for at, each in enumerate(documents_of(corpus)) if {"cat", "dog"} <= {*each}]
    assert set(found.describe(np.array(rows))[:3]) <= set(TOPICS[0])


def test_too_few_or_too_many_are_refused(corpus, monkeypatch):
    with pytest.raises(ws.WordscopeError, match="at least three"):
        ws.run(find_documents(corpus_of("a b\nb a\na b\n")))
    with pytest.raises(ws.WordscopeError, match="hardly a word"):
        ws.run(find_documents(corpus, ws.Vectors(["x"], np.ones((1, 2)))))
    monkeypatch.setattr(module, "MOST_DOCUMENTS", 100)
    with pytest.raises(ws.WordscopeError, match="up to 100 documents"):
        ws.run(find_documents(corpus))


@pytest.mark.parametrize("unit", ["a few words ", "一句话。", "x字字字字字字字字字"])
def test_the_pages_of_a_document_make_up_its_text(unit):
    corpus = corpus_of(f"first\n{unit * 4000}\nlast\n")
    pages = [corpus.text_between(*page_of(corpus, 1, at)) for at in range(page_count(corpus, 1))]
    assert len(pages) > 3 and "".join(pages).strip() == (unit * 4000).strip()


def test_an_export_has_a_text_whole_unless_it_is_a_file_too_long_for_a_cell(tmp_path):
    texts = ["bees hum " * 50, "bees fly", "cats nap"]
    for at, text in enumerate(texts):
        (tmp_path / f"{at}.txt").write_text(text)
    documents = ws.run(find_documents(ws.run(ws.read_corpus(tmp_path))))
    assert documents.exported_texts()["Text"](0) == texts[0].strip()
    (tmp_path / "0.txt").write_text("bees hum " * 4000)
    documents = ws.run(find_documents(ws.run(ws.read_corpus(tmp_path))))
    assert (documents.name(0), documents.exported_texts()) == ("0.txt", {})


def test_one_cloud_is_one_sense_and_two_are_two():
    random = np.random.default_rng(1)
    clouds = random.normal(size=(10, 120, 40)) * np.linspace(2, 0.5, 40)
    assert sum(find_senses(each - each.mean(axis=0)).any() for each in clouds) <= 2
    two = clouds[0] + np.repeat([[0], [1]], [80, 40], axis=0) * random.normal(size=40) * 2
    assert find_senses(two - two.mean(axis=0)).tolist() == [0] * 80 + [1] * 40
