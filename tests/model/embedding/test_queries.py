import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA

from explorer.model import Vectors, WordscopeError, analogy, evaluate, neighbours, run
from explorer.model.embedding.analysis import evaluation
from explorer.model.embedding.expression import format_expression, parse_expression
from explorer.model.embedding.queries import Rule, Term, analogy_terms, ask, similarities
from explorer.model.maps.projection import MapSettings, Scope, word_map
from explorer.model.text.lexicon import Lexicon
from explorer.model.text.tokenizing.content_words import content_rows

RANDOM = np.random.default_rng(0)
VECTORS = Vectors(
    [f"w{n}" for n in range(500)], RANDOM.normal(size=(500, 12)) * RANDOM.uniform(0.1, 9, (500, 1))
)


@pytest.fixture(scope="module")
def gensim():
    theirs = KeyedVectors(VECTORS.dim)
    theirs.add_vectors(VECTORS.words, VECTORS.matrix)
    return theirs


def assert_same_ranking(ours, theirs):
    assert [word for word, _ in ours] == [word for word, _ in theirs]
    assert [cosine for _, cosine in ours] == pytest.approx([c for _, c in theirs], abs=1e-6)


def test_neighbours_and_analogies_equal_gensims(gensim):
    for a, b, c in np.array(VECTORS.words[:60]).reshape(-1, 3).tolist():
        assert_same_ranking(neighbours(VECTORS, a), gensim.most_similar(a))
        assert_same_ranking(analogy(VECTORS, a, b, c), gensim.most_similar([b, c], [a]))


@pytest.mark.parametrize("words", ["man king woman queen apple", "男人 国王 女人 女王 苹果"])
def test_the_classic_analogy(words):
    words = words.split()
    vectors = Vectors(words, [[1, 0, 0], [1, 0, 1], [0, 1, 0], [0, 1, 1], [-1, -1, 0]])
    assert [word for word, _ in analogy(vectors, *words[:3])] == words[3:]


def test_the_query_is_left_out_by_identity_and_zero_vectors_are_harmless():
    vectors = Vectors(["twin", "word", "zero"], [[1, 0], [1, 0], [0, 0]])
    assert neighbours(vectors, "word") == [("twin", 1), ("zero", 0)]
    assert neighbours(vectors, "zero") == [("twin", 0), ("word", 0)]


def test_rare_words_bring_a_caution():
    vectors = Vectors(Lexicon(["国王", "女王"], np.array([900, 18])), np.eye(2))
    assert ask(vectors, [Term(1, "国王")]).caution is None
    assert "女王 (18×)" in ask(vectors, [Term(1, "女王")]).caution


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("king - man + woman", "king − man + woman"),
        ("国王－男人＋女人", "国王 − 男人 + 女人"),
        ("-king+c++x", None),
        ("x-ray − c++ + new york", '"x-ray" − "c++" + "new york"'),
        (
            '0.5*king + “a-b” * 2 - .25 × "say ""hi"""',
            '0.5 × king + 2 × "a-b" − 0.25 × "say ""hi"""',
        ),
        ("king * man", None),
        (" c++ ", '"c++"'),
        ("king -", None),
        ("", None),
    ],
)
def test_expressions(text, expected):
    def parse():
        return parse_expression(text, lambda word: word.strip() in ("x-ray", "c++"))

    if expected:
        assert format_expression(parse()) == expected
    else:
        with pytest.raises(WordscopeError, match="needs a word"):
            parse()


WORDS = st.text('ab猫 -+*"“1._()', min_size=1).filter(lambda word: word == word.strip())


@given(st.lists(st.builds(Term, st.integers(-9999, 9999).map(lambda n: n / 8), WORDS), min_size=1))
def test_any_expression_reads_back_as_it_was_written(terms):
    assert parse_expression(format_expression(terms), lambda word: False) == terms


@given(st.text())
def test_any_text_parses_or_is_explained(text):
    try:
        assert all(term.word for term in parse_expression(text, lambda word: False))
    except WordscopeError as error:
        assert "needs a word" in str(error)


def test_weights_products_and_the_odd_one_out_equal_gensims(gensim):
    weighted = ask(VECTORS, [Term(0.5, "w1"), Term(-2, "w2"), Term(1, "w3"), Term(1, "w4")])
    assert_same_ranking(
        weighted.ranking, gensim.most_similar([("w1", 0.5), "w3", "w4"], [("w2", -2)])
    )
    product = ask(VECTORS, analogy_terms("w1", "w2", "w3"), rule=Rule(multiplies=True)).ranking
    assert dict(product) == pytest.approx(
        dict(gensim.most_similar_cosmul(["w2", "w3"], ["w1"])), rel=1e-4
    )
    assert ask(VECTORS, [Term(1, "w1")], rule=Rule(lets_compete=True)).ranking[0][0] == "w1"
    words, cosines, belonging = similarities(VECTORS, VECTORS.words[:6])
    assert words[belonging.argmin()] == gensim.doesnt_match(words)
    assert cosines[1, 4] == pytest.approx(gensim.similarity("w1", "w4"), abs=1e-6)


def test_analogy_scores_equal_gensims(gensim, tmp_path, monkeypatch):
    monkeypatch.setattr(evaluation, "ANALOGY_VOCABULARY", 400)
    lines = [": section"]
    for number, (a, b, c) in enumerate(np.random.default_rng(1).choice(VECTORS.words, (600, 3))):
        lines.append(f"{a.upper()} {b} {c} {analogy(VECTORS, a, b, c)[number % 3][0]}")
    path = tmp_path / "questions.txt"
    path.write_text("\n".join(lines))
    ours = run(evaluate(VECTORS, path))
    score, sections = gensim.evaluate_word_analogies(path, restrict_vocab=400)
    assert (ours.sections[0].name, len(ours.failures)) == ("section", len(sections[0]["incorrect"]))
    assert 0.2 < ours.score == pytest.approx(score)
    assert (
        ours.covered == len(sections[-1]["correct"] + sections[-1]["incorrect"]) < ours.total == 600
    )


@pytest.mark.parametrize(
    ("separator", "top", "encoding"),
    [
        ("\t", "# a\tb\n", "utf-8"),
        (",", "Word 1,Word 2,Mean\n", "utf-8-sig"),
        (";", "Title\n", "utf-16"),
        (" ", "", "ascii"),
    ],
)
def test_pair_scores_equal_gensims(gensim, tmp_path, separator, top, encoding):
    rows = [(f"w{n}", f"w{n * 7 + 1}", str(n % 9 / 2)) for n in range(90)]
    clean = tmp_path / "clean.tsv"
    saved = tmp_path / "saved.txt"
    clean.write_text("\n".join(map("\t".join, rows)))
    saved.write_text(top + "\n".join(map(separator.join, rows)), encoding)
    ours = run(evaluate(VECTORS, saved))
    assert ours.score == pytest.approx(gensim.evaluate_word_pairs(clean)[1].statistic)
    assert (ours.covered, ours.total) == (72, 90)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("w1 w2 w3 w4\nw1 w2\n", "Line 2"),
        ("w1 w2 about1\nw1 w3 1\nw1 w4 2", "Line 1"),
        ("a b c d", "0 of the 1"),
        ("w1 w2 1\nw1 w3 1", "alike"),
    ],
)
def test_bad_evaluation_sets(tmp_path, text, message):
    (tmp_path / "set.txt").write_text(text)
    with pytest.raises(WordscopeError, match=message):
        run(evaluate(VECTORS, tmp_path / "set.txt"))


def test_the_map_is_scikit_learns_pca():
    shown = word_map(VECTORS, MapSettings(Scope.ALL))
    pca = PCA(2)
    expected = pca.fit_transform(VECTORS.unit(slice(None)).astype(float))
    np.testing.assert_allclose(shown.positions, expected, atol=1e-6)
    assert shown.plane.shares == pytest.approx(pca.explained_variance_ratio_)
    later = word_map(VECTORS, MapSettings(Scope.ALL, components=(4, 3))).positions
    np.testing.assert_allclose(
        later, PCA(4).fit_transform(VECTORS.unit(slice(None)).astype(float))[:, [3, 2]], atol=1e-6
    )


def test_the_map_holds_the_answer_and_an_exact_parallelogram():
    answer = ask(VECTORS, analogy_terms("w400", "w401", "w402"))
    assert len(word_map(VECTORS, MapSettings(Scope.QUERY), answer).rows) == 13
    shown = word_map(VECTORS, MapSettings(Scope.FREQUENT), answer)
    a, b, c = (shown.positions[shown.index(word)] for word in answer.analogy)
    np.testing.assert_allclose(shown.plane.place(answer.target), b - a + c, atol=1e-6)


def test_a_map_does_not_spin_when_the_space_does():
    before = word_map(VECTORS, MapSettings(Scope.FREQUENT))
    turned = Vectors(
        VECTORS.lexicon, VECTORS.matrix @ np.linalg.qr(RANDOM.normal(size=(12, 12)))[0]
    )
    after = word_map(turned, MapSettings(Scope.FREQUENT), previous=before)
    np.testing.assert_allclose(after.positions, before.positions, atol=1e-4)


def test_the_map_opens_on_content_words():
    words = ["the", "的", "這個", "1999", ",", "s", "cat", "水"]
    assert content_rows(words, 2).tolist() == [6, 7]


@pytest.mark.parametrize("shape", [(1, 1), (1, 5), (2, 1), (3, 2)])
def test_tiny_models_can_be_mapped(shape):
    shown = word_map(
        Vectors(["a", "b", "c"][: shape[0]], np.ones(shape)), MapSettings(Scope.FREQUENT)
    )
    np.testing.assert_allclose(shown.positions, np.zeros((shape[0], 2)), atol=1e-6)
