import json
import math

import pytest

from explorer.launch import main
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


def test_keywords(wordscope, tmp_path, capsys):
    rows = [f"{1800 + n},the {'tariff' if n < 20 else 'jobs'} of w{n % 3}" for n in range(50)]
    (path := tmp_path / "t.csv").write_text("\n".join(["year,text", *rows]))
    slices = ("--a", "year < 1820", "--b", "year >= 1820")
    tariff, jobs, other = wordscope("keywords", path, *slices, "--top=3", "--json")
    assert {"word", "g2", "log_ratio", "p", "beyond_chance"} <= tariff.keys()
    assert (tariff["word"], tariff["beyond_chance"]) == ("tariff", True) and tariff["p"] < 1e-6
    assert tariff["log_ratio"] == pytest.approx(math.log2((20 / 80) / (0.5 / 120)))
    assert jobs["beyond_chance"] and jobs["log_ratio"] < 0 < jobs["g2"]
    assert not other["beyond_chance"]
    table = wordscope("keywords", path, *slices[:2], "--top=1")
    assert "A · year < 1820: 20 documents, 80 tokens\nB · The rest: 30 documents" in table
    assert "2 of 7 words differ beyond chance" in table and "jobs" not in table
    assert main(["keywords", str(path), *slices[:2], "--b=year > 1810", "--json"]) == 0
    output, errors = capsys.readouterr()
    assert {(e["p"], e["beyond_chance"]) for e in json.loads(output)} == {(None, False)}
    assert "the slices overlap" in errors and "39 documents" in errors
    assert "“era”" in wordscope("keywords", path, "--a", "era = 1", fails=True)
