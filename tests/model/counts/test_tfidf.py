import math

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from explorer.model import WordscopeError, count_tfidf, read_corpus, run
from explorer.model.counts.slices import frequency_by_group, groupings
from explorer.model.text.samples.bundled import SAMPLES
from tests.corpora import corpus_of, documents_of


def test_the_worked_example():
    counts = run(count_tfidf(corpus_of("a a b\na c\na b d")))
    assert counts.terms(0) == [("b", pytest.approx(0.4055, abs=5e-5)), ("a", 0)]
    assert counts.terms(1, top=1) == [("c", pytest.approx(1.0986, abs=5e-5))]
    assert counts.weight(1, 0) == (1, 3, 2, math.log(1.5), None, math.log(1.5))
    assert counts.top_documents(1, 5).indices.tolist() == [0, 2]
    assert counts.similar_documents(0, 5).indices.tolist() == [2]
    with pytest.raises(WordscopeError, match="numbered 0 to 2"):
        counts.terms(3)
    with pytest.raises(WordscopeError, match="never seen"):
        counts.search("z", 5)


def test_the_smoothed_form_is_scikit_learns(topics):
    counts = run(count_tfidf(topics, "scikit-learn"))
    words = topics.lexicon.words
    vectorizer = TfidfVectorizer(analyzer=list, vocabulary=words)
    theirs = vectorizer.fit_transform(documents_of(topics)).toarray()
    ours = np.array([counts.word_vector(row) for row in range(len(words))]).T
    np.testing.assert_allclose(ours, theirs, atol=1e-12)
    cosines = theirs @ vectorizer.transform([["cat", "cat", "piano"]]).toarray()[0]
    found = counts.search("Cat, cat and piano!", 5)
    np.testing.assert_allclose(found.values, np.sort(cosines)[::-1][:5])
    np.testing.assert_allclose(found.values, cosines[found.indices])
    similar = counts.similar_documents(0, 5)
    np.testing.assert_allclose(similar.values, np.sort(theirs[1:] @ theirs[0])[::-1][:5])


def test_frequency_by_chapter():
    text = "A title\nChapter 1\nsea sea ship\nChapter 2\nland land land ship ship sea"
    counts = run(count_tfidf(corpus_of(text, document="chapter")))
    (chapters,) = groupings(counts)
    lexicon = counts.corpus.lexicon
    assert chapters.labels == ["1", "2"]
    assert chapters.numbers.tolist() == [1, 2]
    assert frequency_by_group(counts, chapters, lexicon.row("sea")).tolist() == [4000, 1250]


def test_the_state_of_the_union_by_year():
    counts = run(count_tfidf(run(read_corpus(SAMPLES["sotu"]))))
    by = {each.title: each for each in groupings(counts)}
    lexicon = counts.corpus.lexicon
    years = by["year"].numbers
    assert by["party"].numbers is None
    assert (
        1850 < years[frequency_by_group(counts, by["year"], lexicon.row("slavery")).argmax()] < 1866
    )
