"""Guesses are visible, a few bad bytes are counted, and rows do not shift."""

import pytest

from explorer.model import CorpusSettings, WordscopeError, read_corpus, run
from explorer.model.base.decoding import readings
from explorer.model.text.readers.file_sources import ParallelFiles
from tests.corpora import documents_of
from tests.files import zipped

SIMPLIFIED = "山上的雪化了，小河里的水一天比一天多，孩子们都到河边去玩。\n"
TRADITIONAL = "山上的雪化了，小河裡的水一天比一天多，孩子們都到河邊去玩。\n"
ENGLISH = "The naïve heron didn’t see the café’s pond.\n"
POLISH = "Żółw szedł wzdłuż rzeki i słuchał, jak śpiewają żaby.\n"


@pytest.mark.parametrize(
    ("line", "encoding"),
    [(SIMPLIFIED, "gb18030"), (TRADITIONAL, "big5"), (SIMPLIFIED, "utf-8"), (ENGLISH, "utf-8")],
)
@pytest.mark.parametrize("name", ["a.txt", "a.tsv", "a.md"])
def test_a_stray_byte(read, name, line, encoding):
    data = (line * 30).encode(encoding) + b"\xff" + (line * 900).encode(encoding)
    named = read(name, data, encoding=encoding)
    assert documents_of(named) == documents_of(read(name, line * 930))
    assert named.notes == [
        f"Bad bytes in {name}, which are not {encoding} and were replaced: 1. "
        "The first is in line 31. The words after one may be garbled."
    ]
    guessed = read(name, data)
    assert "--encoding" in guessed.notes[0]
    assert readings(guessed.doubtful)[encoding].startswith(line[:20])


@pytest.mark.parametrize("ending", ["txt", "tsv"])
def test_naming_the_encoding_of_a_mixed_folder_spares_its_unicode(tmp_path, ending):
    for name in ("gbk", "utf-8", "utf-8-sig", "utf-16"):
        (tmp_path / f"{name}.{ending}").write_text(SIMPLIFIED, name)
    corpus = run(read_corpus(tmp_path, CorpusSettings(encoding="gb18030")))
    assert [corpus.document_text(at) for at in range(4)] == [SIMPLIFIED.strip()] * 4


def test_a_table_in_a_text_file_is_pointed_out(read):
    rows = "Go.\t走。\tCC-BY\nRun.\t跑。\tCC-BY\nWait.\t等等。\tCC-BY\n"
    assert "--text-column" in read("pairs.txt", rows).notes[0]
    assert documents_of(read("pairs.txt", rows, text_column="1")) == [["go"], ["run"], ["wait"]]
    assert not read("prose.txt", "\tAn indented line.\n" * 3).notes


@pytest.mark.parametrize(
    ("line", "encoding", "euro"), [(SIMPLIFIED, "gbk", b"\x80"), (TRADITIONAL, "big5", b"\xa3\xe1")]
)
def test_windows_euro_sign_is_no_bad_byte(read, line, encoding, euro):
    corpus = read("a.txt", euro + line.encode(encoding), encoding=encoding)
    assert (corpus.document_text(0), corpus.notes) == ("€" + line.strip(), [])


def test_a_files_own_replacement_marks_are_not_counted(read):
    assert read("a.txt", "a \ufffd\ufffd\ufffd\ufffd\ufffd b", encoding="utf-8").notes == []


@pytest.mark.parametrize(
    ("line", "encoding"),
    [
        ("아침에 일어나서 창문을 열고 차를 한 잔 마셨습니다.\n", "euc-kr"),
        ("朝起きて窓を開け、お茶を一杯飲みました。\n", "shift_jis"),
        ("朝起きて窓を開け、お茶を一杯飲みました。\n", "euc-jp"),
    ],
)
def test_korean_and_japanese_are_detected(read, line, encoding):
    assert read("a.txt", line * 3, encoding).document_text(0) == line.strip()


@pytest.mark.parametrize("encoding", ["cp1250", "iso8859-2"])
def test_central_european_text_is_warned_of_and_offered(read, encoding):
    corpus = read("a.txt", "Plain words come first.\n" * 9 + POLISH * 500, encoding)
    assert "is a guess. As cp125" in corpus.notes[0]
    assert "Plain words come first" in corpus.notes[0]
    assert "Żółw szedł wzdłuż rzeki i słuchał, jak śpiewają" in readings(corpus.doubtful)[encoding]


def test_sure_guesses_are_silent_and_a_folder_says_each_thing_once(read):
    assert read("a.txt", ENGLISH).notes == read("a.txt", SIMPLIFIED, "utf-16").notes == []
    folder = {f"{at}.txt": SIMPLIFIED[:8].encode("gbk") for at in range(40)}
    (note,) = read("a.zip", zipped(folder)).notes
    assert note.endswith("Other files like it: 39.")


def pairs(folder, sources, targets):
    (folder / "a.en").write_bytes(sources.encode())
    (folder / "a.de").write_bytes(targets.encode())
    corpus = run(read_corpus(ParallelFiles((folder / "a.en", folder / "a.de")), CorpusSettings()))
    return list(zip(map(" ".join, documents_of(corpus)), corpus.column("target"), strict=True))


@pytest.mark.parametrize(
    ("sources", "targets"),
    [
        ("one\rowl\ntwo\nthree\n", "eins\nzwei\ndrei\r\n"),
        ("one \rowl\r\r\ntwo\r\r\nthree", "eins\rzwei\rdrei\r"),
        ("\ufeffone\u2028owl\ntwo\nthree\n\n\n", "eins\nzwei\ndrei"),
    ],
)
def test_parallel_files_stay_in_step(tmp_path, sources, targets):
    expected = [("one owl", "eins"), ("two", "zwei"), ("three", "drei")]
    assert pairs(tmp_path, sources, targets) == expected


def test_a_blank_last_line_is_a_line_and_a_missing_one_is_not(tmp_path):
    assert pairs(tmp_path, "one\ntwo\n", "eins\n\n") == [("one", "eins"), ("two", "")]
    with pytest.raises(WordscopeError, match=r"has 2 lines, but .* has 1"):
        pairs(tmp_path, "one\ntwo\n", "eins\n")


def test_a_carriage_return_in_a_cell_starts_no_row(read):
    corpus = read("a.tsv", "label\ttext\ngood\twarm\rsoup\nbad\tcold tea\n")
    assert documents_of(corpus) == [["warm", "soup"], ["cold", "tea"]]
