import pytest

from tests.corpora import TOPICS


def test_tfidf(wordscope, tmp_path):
    path = tmp_path / "text.txt"
    path.write_text("a a b\na c\na b d\n")
    found = wordscope("tfidf", path, "--index", 0, "--json")
    assert found == [["b", pytest.approx(0.4055, abs=5e-5)], ["a", 0]]
    assert wordscope("tfidf", path, "--index", 1, "--top", 1).split()[2:] == ["c", "1.0986"]
    assert "numbered 0 to 2" in wordscope("tfidf", path, "--index", -1, fails=True)


def test_cooccur(wordscope, tmp_path):
    path = tmp_path / "text.txt"
    path.write_text("I like deep learning\n")
    assert wordscope("cooccur", path, "like", "--window", 1, "--json") == [
        {"word": "i", "count": 1, "probability": 0.5},
        {"word": "deep", "count": 1, "probability": 0.5},
    ]
    options = ("--weighting", "harmonic", "--side", "left", "--top", 2)
    assert "like    0.5" in wordscope("cooccur", path, "learning", *options)
    assert wordscope("cooccur", path, "I", "--side", "left", "--json") == []
    assert "never seen" in wordscope("cooccur", path, "zebra", fails=True)


@pytest.mark.parametrize("method", ["glove", "ppmi"])
def test_training_by_counts(wordscope, topics_file, tmp_path, method):
    model = tmp_path / "m.safetensors"
    assert wordscope("train", method, topics_file, "-o", model, "--dim", 8, "--json")["seconds"] > 0
    near = wordscope("neighbours", model, "cat", "--top", 5, "--json")
    assert {word for word, _ in near} == set(TOPICS[0][1:])
