"""search, drift and explain."""

import json

from explorer.launch import main
from explorer.model.project.demos import demo_path
from tests.corpora import topic_text
from tests.two_books import MOVED, write_books


def test_search(wordscope, tmp_path):
    (tmp_path / "t.csv").write_text(
        "year,text\n1800,the United States is\n1900,these united states"
    )
    found = wordscope("search", tmp_path / "t.csv", "united states", "--where=year>1850", "--json")
    hit = {"document": 1, "left": "these ", "match": "united states", "right": ""}
    assert found == {"total": 1, "hits": [hit]}
    assert "the [United States] is\n1 of 2" in wordscope(
        "search", tmp_path / "t.csv", "unit* *", "--top=1"
    )


def test_drift(wordscope, tmp_path):
    lines = topic_text(300).splitlines()
    rows = [f"old\t{e}" for e in lines] + [f"new\t{e.replace('cat', 'harp')}" for e in lines]
    (tmp_path / "t.tsv").write_text("\n".join(["age\ttext", *rows]), "utf-8")
    options = ("--dim=16", "--epochs=10", "--sample=0", "--device=cpu", "--top=3", "--json")
    found = wordscope("drift", tmp_path / "t.tsv", "--by", "age", *options)
    assert (found[0]["word"], found[0]["beyond_chance"], len(found)) == ("harp", True, 3)
    assert found[0]["change"] > found[1]["change"]
    assert "no column “era”" in wordscope("drift", tmp_path / "t.tsv", "--by=era", fails=True)


def test_drift_names_its_periods_and_flags_nothing_when_undertrained(wordscope, tmp_path, capsys):
    lines = topic_text(300).splitlines()[:600]
    rows = [f"{1900 + n % 4}\t{line}" for n, line in enumerate(sorted(lines))] + ["\tcat dog"]
    (tmp_path / "t.tsv").write_text("\n".join(["year\ttext", *rows]), "utf-8")
    command = ("drift", str(tmp_path / "t.tsv"), "--by=year", "--epochs=1", "--device=cpu")
    table = wordscope(*command)
    assert table.startswith("1900–1901: 300 documents, 1,6") and "1902–1903: 300 documents" in table
    assert "Documents in none of these: 1\nNo word is tested." in table
    assert main([*command, "--json"]) == 0
    output, errors = capsys.readouterr()
    assert not any(each["beyond_chance"] for each in json.loads(output))
    assert "too little training" in errors and "1900–1901: 300 documents" in errors


def test_drift_of_one_word_in_two_long_files(wordscope, tmp_path):
    command = ("drift", write_books(tmp_path / "books"), "--by=file", "--word")
    found = wordscope(*command, MOVED, "--json")
    assert (found["word"], found["beyond_chance"], found["p"]) == (MOVED, True, 0.025)
    assert [(use["name"], use["documents"]) for use in found["periods"]] == [
        ("a.txt", 1),
        ("b.txt", 1),
    ]
    assert "is used differently in a.txt and b.txt" in wordscope(*command, MOVED)
    rare = wordscope(*command, "anna", "--json")
    assert (rare["p"], rare["beyond_chance"]) == (None, False) and "too rare" in rare["caution"]
    assert "never seen" in wordscope(*command, "zebra", fails=True)


def test_explain(wordscope):
    found = wordscope("explain", demo_path("sentiment"), "a dull mess", "--json")
    assert found["tokens"] == ["a", "dull", "mess"] and min(found["attributions"][1:]) > 0
    assert "translates" in wordscope("explain", demo_path("translation"), "a book", fails=True)


def test_column_types_are_shown_asked_for_and_corrected(wordscope, tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("day,code,text\n3/4/2021,7,april or march\n4/3/2021,8,march or april")
    assert wordscope("corpus", path, "--json")["columns"] == {"day": "date", "code": "number"}
    asked = ("tokenize", path, "--where=day = 2021-04")
    assert "--column-type day=date-dmy" in wordscope(*asked, fails=True)
    types = ("--column-type", "day=date-dmy", "--column-type", "code=category")
    assert wordscope(*asked, *types) == "april or march\n"
    assert wordscope("corpus", path, *types, "--json")["columns"]["code"] == "category"
