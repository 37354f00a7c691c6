"""Topics, labels and predictions as columns: in conditions, read again, learnt and exported."""

import csv
import io
from dataclasses import replace

import pytest

from explorer import model as ws
from explorer.model.base.spreadsheet import table_text
from explorer.model.networks.analysis.labelling import prediction_column
from explorer.model.text.added_columns import LABELS, TOPICS
from explorer.model.text.columns import divided, documents_meeting, groups_by, offers, typed_column
from explorer.model.text.readers.conditions import Condition
from explorer.model.text.table_export import document_table
from explorer.model.write_up import methods_paragraph
from tests.corpora import corpus_of
from tests.files import sheet
from tests.networks import labelled_rows

AWKWARD = [
    *("bag · lost · suitcase", "a, b", 'say "hi"', '"quoted"', "none", "NA", "007", "7", "2021"),
    *("a | b", "x; y", "= 3", " padded ", "Pos", "pos", "行李；延误", "發", "发", "two\nlines"),
]
SHEET = [
    ["id", "tweet", "airline", "change"],
    ["1", "", "United", "0"],
    ["2", "lost my bag &amp; coat http://t.co/x", "united", "-5"],
    ["3", "two\nlines of text here", "United", "NA"],
    ["", "", "", ""],
    ["5", "http://t.co/only", "Delta", "1.50"],
    ["6", "the crew was kind", "Delta", "007"],
    ["7", "NA", "Delta", ""],
]


def lines(count, **options):
    return corpus_of("".join(f"word{n} and more\n" for n in range(count)), **options)


def again(corpus, **changed):
    return ws.run(ws.read_corpus(corpus, replace(corpus.settings, **changed)))


def table(tmp_path, rows, **options):
    with (tmp_path / "t.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return ws.run(ws.read_corpus(tmp_path / "t.csv", ws.CorpusSettings(**options)))


def exported(corpus):
    return list(csv.reader(io.StringIO(table_text(document_table(corpus).rows(), ","))))


def test_any_value_is_a_category_that_its_own_condition_finds():
    corpus = lines(len(AWKWARD) + 1).with_column("topic", [*AWKWARD, ""])
    offer = offers(corpus)["topic"]
    assert (offer.column.type, offer.column.missing) == ("category", 1)
    assert sorted(offer.values) == sorted(AWKWARD)
    for at, value in enumerate([*AWKWARD, ""]):
        condition = str(Condition("topic", "=", (value,)))
        assert documents_meeting(corpus, condition).nonzero()[0].tolist() == [at]
    labels, indices, _keys = groups_by(corpus, "topic")
    assert [[*labels, ""][at] for at in indices] == [*AWKWARD, ""]
    assert all(documents_meeting(corpus, text).sum() == 1 for text in divided(corpus, "topic", 19))
    assert documents_meeting(corpus, "Topic = NONE").nonzero()[0].tolist() == [4]


def test_a_new_column_shares_what_is_known_of_the_text(tmp_path):
    plain = table(tmp_path, SHEET)
    corpus = plain.with_column("code", ["a", "", "b"], settings={"pair": (1, 2)})
    assert plain.added == {}
    assert corpus.lexicon is plain.lexicon
    assert offers(corpus)["airline"] is offers(plain)["airline"]
    assert typed_column(corpus, "id") is typed_column(plain, "id")
    assert corpus.with_column("code", ["a", "", "b"], settings={"pair": (1, 2)}) is corpus
    assert "code" not in offers(corpus.without_column("code"))


def test_a_name_is_never_one_of_the_tables_own(tmp_path):
    corpus = table(tmp_path, SHEET)
    names = [corpus.free_column_name(name) for name in ("Airline", "tweet", "file", "a=b; c")]
    assert names == ["Airline (2)", "tweet (2)", "file (2)", "a b c"]
    with pytest.raises(ws.WordscopeError, match=r"airline \(2\)"):
        corpus.with_column("airline", ["a", "b", "c"])
    with pytest.raises(ws.WordscopeError, match="2 cells, for 3 documents"):
        corpus.with_column("code", ["a", "b"])


def test_columns_follow_their_documents_through_keep_only():
    corpus = lines(5).with_column("code", [*"abab", ""], LABELS)
    corpus = corpus.with_column("topic", list("xxyyy"), TOPICS, "By k-means.")
    kept = again(corpus, where="topic = y; code != b", stop_words=("and",))
    assert [kept.document_text(at) for at in range(2)] == ["word2 and more", "word4 and more"]
    assert kept.column("code") == ["a", ""]
    assert offers(kept)["code"].values == ["a"]
    assert offers(kept, with_filtered_out=True)["code"].values == ["a", "b"]
    assert "“topic” was added in Wordscope. By k-means." in methods_paragraph(kept)
    assert kept.free_column_name("topic") == "topic (2)"
    with pytest.raises(ws.WordscopeError, match="Keep only"):
        kept.without_column("topic")
    with pytest.raises(ws.WordscopeError, match="cut them otherwise"):
        again(kept, document="paragraph")
    whole = again(kept.with_column("code", ["c", "c"], LABELS), where=None)
    assert (whole.column("code"), whole.column("topic")) == (list("abcbc"), list("xxyyy"))


def test_topics_of_a_part_are_not_mixed_with_those_of_the_whole():
    kept = again(lines(3).with_column("topic", list("xxy"), TOPICS), where="document > 0")
    part = kept.with_column(kept.free_column_name("topic"), list("pq"), TOPICS)
    assert part.free_column_name("topic (2)") == "topic (2)"
    assert again(part, where="document < 2").free_column_name("topic (2)") == "topic (3)"
    assert again(part, where=None).column("topic") == list("xxy")
    whole = again(kept.with_column("topic", list("yx"), TOPICS), where=None)
    assert whole.column("topic") == ["", "y", "x"]


def test_columns_go_along_only_if_the_documents_are_the_same():
    corpus = corpus_of("a b\n\nc d\n").with_column("code", ["x", "y"])
    assert again(corpus, document="paragraph").column("code") == ["x", "y"]
    assert again(corpus, document="file").added == {}


@pytest.mark.parametrize("form", ["csv", "xlsx"])
def test_the_export_lines_up_with_the_sheet(tmp_path, form):
    corpus = table(tmp_path, SHEET, text_column="tweet")
    if form == "xlsx":
        (tmp_path / "t.xlsx").write_bytes(sheet(SHEET))
        corpus = ws.run(ws.read_corpus(tmp_path / "t.xlsx", corpus.settings))
    corpus = corpus.with_column("code", ["bag", "", "=1+1"])
    codes = ["code", "", "bag", "", "", "", "'=1+1", ""]
    expected = [[*row, code] for row, code in zip(SHEET, codes, strict=True)]
    assert exported(corpus) == expected
    assert exported(again(corpus, where="id = 3")) == expected


def test_the_export_of_several_tables_and_of_plain_text(tmp_path):
    (tmp_path / "a.csv").write_text("id,text\n1,one fine day\n2,\n")
    (tmp_path / "b.csv").write_text("text,id\nanother day here,3\n")
    corpus = ws.run(ws.read_corpus(tmp_path)).with_column("code", ["x", "y"])
    assert exported(corpus) == [
        ["id", "text", "file", "code"],
        ["1", "one fine day", "a.csv", "x"],
        ["2", "", "a.csv", ""],
        ["3", "another day here", "b.csv", "y"],
    ]
    plain = lines(2, where="document = 1").with_column("code", ["x"])
    assert exported(plain) == [
        ["document", "file", "text", "code"],
        ["1", plain.name, "word1 and more", "x"],
    ]


def test_a_classifier_learns_an_added_column_and_gives_one():
    texts, labels = zip(*labelled_rows(60), strict=True)
    cells = [*labels[:40], *[""] * 20]
    corpus = corpus_of("\n".join(texts)).with_column("code", cells, LABELS, "By one coder.")
    settings = ws.ClassifierSettings(hidden=4, dim=4, epochs=1, threads=1, device="cpu")
    network = ws.run(ws.Classifier(corpus, settings).run())
    assert set(network.target.tokens) == set(labels[:40])
    assert "Rows skipped for lack of a text or a label: 20." in network.record.notes
    assert "“code” was added in Wordscope. By one coder." in methods_paragraph(network)
    predicted = corpus.with_column(**ws.run(prediction_column(network, "GRU", corpus)))
    some = [ws.trace(network, text) for text in texts[:45:5]]
    expected = [network.target.tokens[t.probabilities(-1).argmax()] for t in some]
    assert predicted.column("code by network")[:45:5] == expected
    assert predicted.column("code by network")[-1] == ""  # it knows none of its words
