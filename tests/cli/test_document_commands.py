"""The commands topics and similar."""

import csv
from collections import Counter

import pytest
from scipy.stats import chi2_contingency

from tests.complaints import complaint_rows, write_complaints
from tests.published import add_modules, publish


@pytest.fixture
def sheet(tmp_path):
    return write_complaints(tmp_path / "complaints.csv")


def test_topics_by_a_column_with_the_table_written(wordscope, sheet, tmp_path):
    out = tmp_path / "out.csv"
    result = wordscope("topics", sheet, "--topics", 4, "--by", "airline", "-o", out, "--json")
    names = [result["topics"][topic]["name"] for topic in result["documents"]]
    assert len({(name, row[2]) for name, row in zip(names, complaint_rows(), strict=True)}) == 4
    assert Counter(names) == {topic["name"]: topic["size"] for topic in result["topics"]}
    with out.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [*rows[0]] == ["airline", "date", "text", "topic"]
    assert [row["topic"] for row in rows] == names
    counts = Counter((row["topic"], row["airline"]) for row in rows)
    by = result["by"]
    assert by["counts"] == [[counts[a, b] for b in by["groups"]] for a in by["topics"]]
    assert by["p"] == pytest.approx(chi2_contingency(by["counts"]).pvalue)
    printed = wordscope("topics", sheet, "--by", "date:month")
    assert "2024-12" in printed and names[0] in printed and "Stability" in printed


def test_excluded_words_come_from_the_line_or_from_a_file(wordscope, sheet, tmp_path):
    listed = tmp_path / "words.txt"
    listed.write_text("meal\n")
    options = ("--exclude", "BAG, delay", "--exclude", listed)
    topics = wordscope("topics", sheet, *options, "--json")["topics"]
    words = {word for topic in topics for word in topic["words"]}
    assert "seat" in words and not words & {"bag", "delay", "meal", "solair", "northwind"}
    assert "also the input" in wordscope("topics", sheet, *options, "-o", listed, fails=True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--topics", 0), "from 1 to 300"),
        (("--seed", -1), "negative"),
        (("--by", "colour"), "colour"),
        (("--exclude", "missing.txt"), "missing.txt"),
    ],
)
def test_bad_options_are_named(wordscope, sheet, options, cause):
    assert cause in wordscope("topics", sheet, *options, fails=True)


def test_similar_numbers_documents_as_the_column_does(wordscope, sheet):
    rows = complaint_rows()
    options = ("--where", "airline = Solair", "--top", 3)
    found = wordscope("similar", sheet, "they lost my suitcase", *options, "--json")
    assert [match["text"] for match in found] == [rows[match["document"]][3] for match in found]
    assert [rows[match["document"]][2] for match in found] == ["baggage"] * 3
    assert found[0]["text"] in wordscope("similar", sheet, "they lost my suitcase", *options)
    assert "No word of “zebra”" in wordscope("similar", sheet, "zebra", fails=True)


def test_both_take_an_encoder(wordscope, tmp_path):
    folder = add_modules(publish("BertModel", tmp_path / "bert"), {})
    path = tmp_path / "lines.txt"
    path.write_text("cat dog\nxylophone\nking queen\ncat dog\n")
    assert wordscope("topics", path, "--model", folder, "--json")["documents"] == [0, None, 1, 0]
    (best,) = wordscope("similar", path, "king queen", "--model", folder, "--top", 1, "--json")
    assert best == {"document": 2, "score": pytest.approx(1), "text": "king queen"}
