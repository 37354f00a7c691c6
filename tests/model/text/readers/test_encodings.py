"""Guesses are visible, a few bad bytes are counted, and rows do not shift."""

import pytest

from explorer.model import CorpusSettings, WordscopeError, read_corpus, run
from explorer.model.text.readers.file_sources import ParallelFiles
from tests.corpora import documents_of
from tests.files import zipped

SIMPLIFIED = "山上的雪化了，小河里的水一天比一天多，孩子们都到河边去玩。\n"
TRADITIONAL = "山上的雪化了，小河裡的水一天比一天多，孩子們都到河邊去玩。\n"
ENGLISH = "The naïve heron didn’t see the café’s pond.\n"
GREEK = "Το πρωί πήγαμε στη θάλασσα και το βράδυ γυρίσαμε στο χωριό.\n"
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
        f"Characters of {name} that are damaged, and stand as � when it is read as {encoding}: 1. "
        "The first is in line 31. If they are many, name another encoding (--encoding)."
    ]
    assert "--encoding" in read(name, data).notes[0]


@pytest.mark.parametrize("ending", ["txt", "tsv"])
def test_naming_the_encoding_of_a_mixed_folder_spares_its_unicode(tmp_path, ending):
    for name in ("gbk", "utf-8", "utf-8-sig", "utf-16"):
        (tmp_path / f"{name}.{ending}").write_text(SIMPLIFIED, name)
    corpus = run(read_corpus(tmp_path, CorpusSettings(encoding="gb18030")))
    assert [corpus.document_text(at) for at in range(4)] == [SIMPLIFIED.strip()] * 4


@pytest.mark.parametrize(
    ("line", "encoding"),
    [
        (SIMPLIFIED, "gbk"),
        (TRADITIONAL, "big5"),
        (POLISH, "cp1250"),
        (POLISH, "iso8859-2"),
        (GREEK, "cp1253"),
        ("Вечером мы долго сидели у реки и слушали, как поют птицы.\n", "koi8-r"),
        ("Çocuklar öğleden sonra bahçede oynadı ve ağaçların altında uyudu.\n", "cp1254"),
        ("아침에 일어나서 창문을 열고 차를 한 잔 마셨습니다.\n", "euc-kr"),
        ("朝起きて窓を開け、お茶を一杯飲みました。\n", "shift_jis"),
        ("朝起きて窓を開け、お茶を一杯飲みました。\n", "euc-jp"),
    ],
)
@pytest.mark.parametrize("plain_lines", [0, 20_000])
def test_another_encoding_is_read_and_shown(read, line, encoding, plain_lines):
    corpus = read("a.txt", "Plain words come first.\n" * plain_lines + line * 20, encoding)
    assert corpus.document_text(plain_lines) == line.strip()
    (note,) = corpus.notes
    assert note.startswith("a.txt was read as ") and line[:15] in note and "--encoding" in note


@pytest.mark.parametrize(
    "start",
    ["GIF89a is old", "%PDF-1.4 is a format", "+/v8 or ~{<:Ky2;S{#,~}", "# coding: koi8-r", "\x1a"],
)
@pytest.mark.parametrize("plain_lines", [0, 200_000])
def test_valid_utf8_is_utf8_however_it_starts(read, start, plain_lines):
    corpus = read("a.txt", f"{start}\n" + "Plain words come first.\n" * plain_lines + ENGLISH)
    assert (corpus.document_text(corpus.documents - 1), corpus.notes) == (ENGLISH.strip(), [])


def test_a_late_stray_byte_loses_nothing_else(read):
    corpus = read("a.txt", ENGLISH.encode() * 100_000 + b"\xff last\n")
    assert corpus.documents == 100_001
    assert "The first is in line 100,001." in corpus.notes[0]


def test_a_wrong_name_is_obeyed_and_its_damage_counted(read):
    assert "as utf-8: 3. " in read("a.txt", "déjà vu, café\n", "cp1252", encoding="utf-8").notes[0]


def test_a_folder_says_each_thing_once(read):
    folder = {f"{at}.txt": SIMPLIFIED.encode("gbk") for at in range(40)}
    (note,) = read("a.zip", zipped(folder)).notes
    assert note.endswith("Other files like it: 39.")


def marked_up(name, text, declared, saved_as):
    head = f'<?xml version="1.0" encoding="{declared}"?>' * bool(declared)
    if name == "a.html":
        head = f'<meta charset="{declared}">' * bool(declared)
    page = f"{head}<html><body><p>{text}</p><p>end</p></body></html>".encode(saved_as)
    book = {
        "META-INF/container.xml": '<container><rootfile full-path="b.opf"/></container>',
        "b.opf": '<p><item id="a" href="a" media-type="text/html"/><itemref idref="a"/></p>',
        "a": page,
    }
    return zipped(book) if name == "a.epub" else page


@pytest.mark.parametrize("name", ["a.html", "a.xml", "a.epub"])
@pytest.mark.parametrize(
    ("text", "declared", "saved_as"),
    [
        ("5 €", "iso-8859-15", "iso-8859-15"),  # too little to guess from
        ("朱镕基说话", "gb2312", "gbk"),  # 镕 is not in GB 2312, and libxml2 would stop at it
        ("山上的雪", "UTF-16", "utf-16"),
        ("山上的雪", "gbk", "utf-8"),
        ("山上的雪", "", "utf-8"),
        (SIMPLIFIED.strip(), "", "gbk"),
    ],
)
def test_declarations_count(read, name, text, declared, saved_as):
    corpus = read(name, marked_up(name, text, declared, saved_as))
    assert [corpus.document_text(at) for at in range(corpus.documents)] == [text, "end"]
    assert any("--encoding" in each for each in corpus.notes) == (saved_as != "utf-8")


@pytest.mark.parametrize("name", ["a.html", "a.xml", "a.epub"])
def test_a_named_encoding_beats_a_declaration(read, name):
    corpus = read(name, marked_up(name, GREEK, "windows-1251", "cp1253"), encoding="cp1253")
    assert corpus.document_text(0) == GREEK.strip()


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
