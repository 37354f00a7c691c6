"""The command label."""

import csv

from tests.complaints import complaint_rows

ROWS = [(subject, text) for _airline, _date, subject, text in complaint_rows()]


def table(folder, step):
    rows = [(text, "" if at % step else subject) for at, (subject, text) in enumerate(ROWS)]
    with (path := folder / "coded.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("text", "code"), *rows])
    return path


def test_it_fills_in_the_rest_and_writes_the_table(wordscope, tmp_path):
    path, out = table(tmp_path, 5), tmp_path / "out.csv"
    found = wordscope("label", path, "--label-column", "code", "-o", out, "--json")
    assert found["labels"] == [subject for subject, _text in ROWS]
    assert found["accuracy"] == found["macro_f1"] == found["interval"][1] == 1
    assert 0.85 < found["interval"][0] < 0.95 and 0.25 < found["majority"] < 0.5
    header, first, second, *_rest = csv.reader(out.read_text("utf-8-sig").splitlines())
    assert header == ["text", "code", "code_filled", "code_source", "code_confidence"]
    assert first[1:] == [ROWS[0][0], ROWS[0][0], "person", "1.00"]
    assert second[1:4] == ["", ROWS[1][0], "classifier"]
    assert "95% interval" in wordscope("label", path, "--label-column", "code")


def test_too_few_labels_claim_nothing_and_bad_input_is_named(wordscope, tmp_path):
    path = table(tmp_path, 29)
    found = wordscope("label", path, "--label-column", "code", "--json")
    assert found["accuracy"] is found["interval"] is None and all(found["labels"])
    assert "kode" in wordscope("label", path, "--label-column", "kode", fails=True)
    assert "also the input" in wordscope("label", path, "-o", path, fails=True)
    alone = table(tmp_path, 1000)
    assert "two different" in wordscope("label", alone, "--label-column", "code", fails=True)
