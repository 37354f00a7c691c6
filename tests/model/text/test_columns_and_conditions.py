"""Chapter, file and document number as columns, and conditions on them."""

import hashlib
from dataclasses import replace

import pytest

from explorer import model as ws
from explorer.model.project.files.corpus_file import pack_corpus, unpack_corpus
from explorer.model.text.columns import divided, documents_meeting, offers
from explorer.model.text.readers.conditions import Condition, parse_conditions
from explorer.model.text.readers.preview import preview
from explorer.model.text.values.typed_column import type_column
from explorer.model.write_up import methods_paragraph
from tests.corpora import corpus_of, documents_of

CHAPTERS = [f"第{n}回 题\n正文 w{n}\n\n又一行 w{n}\n" for n in range(1, 7)]
BOOK = "\n书名\n" + "".join(CHAPTERS)


def reread(corpus, where):
    saved = unpack_corpus(pack_corpus(corpus))
    return ws.run(ws.read_corpus(saved, replace(saved.settings, where=where)))


def test_a_range_of_chapters_is_kept_and_nothing_is_lost():
    whole = corpus_of(BOOK, document="chapter")
    assert whole.column("chapter") == ["", *"123456"] and whole.shown_columns == ["chapter"]
    part = reread(whole, "chapter >= 3; chapter != 4; Chapter < 6")
    assert part.column("chapter") == ["3", "5"] and part.column("document") == ["3", "5"]
    assert documents_of(part) == [documents_of(whole)[at] for at in (3, 5)]
    assert [part.document_name(at) for at in range(2)] == ["第3回 题", "第5回 题"]
    assert part.text_hash == hashlib.sha256((CHAPTERS[2] + CHAPTERS[4]).encode()).hexdigest()
    assert offers(part)["chapter"].values == ["3", "5"]
    assert offers(part, with_filtered_out=True)["chapter"].values == list("123456")
    assert "w3" in dict(preview(whole, part.settings).documents[0].tokens)
    back = reread(reread(part, "chapter = 6"), None)
    assert (back.text.tobytes().decode(), back.text_hash) == (BOOK, whole.text_hash)
    assert "chapter >= 3" in methods_paragraph(part) and part.text_hash in methods_paragraph(part)


def test_a_corpus_saved_without_its_chapters_finds_them():
    file = pack_corpus(corpus_of(BOOK, document="chapter"))
    del (
        file.description["totals"],
        file.arrays["document_chapters"],
        file.arrays["document_numbers"],
    )
    assert unpack_corpus(file).column("chapter") == ["", *"123456"]


def test_files_and_document_numbers(tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text(f"{name}1\n{name}2\n")
    whole = ws.run(ws.read_corpus(tmp_path, ws.CorpusSettings(document="line")))
    part = reread(whole, "file != a.txt; document < 5")
    assert documents_of(part) == [["b1"], ["b2"], ["c1"]]
    assert (part.column("file"), part.column("document")) == (
        ["b.txt"] * 2 + ["c.txt"],
        list("234"),
    )
    assert part.document_name(2) == "c.txt, line 1"
    assert documents_meeting(whole, "file != a.txt; document < 5").tolist() == [0, 0, 1, 1, 1, 0]
    for where, cause in (("document > 9", "No document"), ("chapter = 1", "make a document a")):
        with pytest.raises(ws.WordscopeError, match=cause):
            reread(whole, where)


def test_a_tables_own_columns_keep_their_names_and_numbers(tmp_path):
    rows = (f"{1990 + n},d{n % 2},some words of text {n}" for n in range(8))
    (tmp_path / "t.csv").write_text("\n".join(["year,Document,text", *rows]))
    corpus = ws.run(ws.read_corpus(tmp_path / "t.csv"))
    assert documents_meeting(corpus, "1 < 1994; document = d1").nonzero()[0].tolist() == [1, 3]
    assert divided(corpus, "year", 4)[1] == "year >= 1992; year <= 1993"
    assert divided(corpus, "2", 5) == ["Document = d0", "Document = d1"]


@pytest.mark.parametrize("value", ["a; b", "x | y", 'say "hi"', '"q"', "甲；乙", "1 < 2"])
def test_any_value_can_be_written_in_a_condition(value):
    text = f"{Condition('c', '=', (value, 'other'))}; n > 1"
    first, _second = parse_conditions(text, ["c", "n"], "")
    cells = [value, "other", "a"]
    assert first.cells_meeting(type_column("c", cells), cells) == {value, "other"}
