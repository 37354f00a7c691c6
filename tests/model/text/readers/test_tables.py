"""One table and one text, saved in every way that people save them."""

import csv
import io
import json
import unicodedata

import docx
import openpyxl
import pytest

from explorer.model import CorpusSettings, WordscopeError, read_corpus, run
from explorer.model.text.readers import archives
from tests.corpora import documents_of
from tests.files import pdf, zipped

HEADER = ["id", "Label", "Text"]
ENGLISH = [
    'A café, and a "good" one; don\'t miss it.',
    "Room 101 was cold and dull.",
    "We'd go again.",
]
SIMPLIFIED = [
    "这家饭店的菜很好吃，服务也非常周到。",
    "房间又小又冷，我们再也不会来了。",
    "价格便宜，环境干净，值得推荐。",
]
TRADITIONAL = [
    "這家飯店的菜很好吃，服務也非常周到。",
    "房間又小又冷，我們再也不會來了。",
    "價格便宜，環境乾淨，值得推薦。",
]
LABELS = ["pos", "neg", "pos"]


def rows_of(texts):
    return [HEADER, *([str(at), *each] for at, each in enumerate(zip(LABELS, texts, strict=True)))]


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def workbook(rows):
    book = openpyxl.Workbook()
    data = io.BytesIO()
    for row in [["Reviews of 2024"], [], *rows]:
        book.active.append([None, *row])
    book.create_sheet("Notes").append(["Made by the front desk"])
    book.save(data)
    return data.getvalue()


def word_file(texts):
    document = docx.Document()
    data = io.BytesIO()
    document.add_paragraph(texts[0][:3]).add_run(texts[0][3:]).bold = True
    document.add_table(1, 1).cell(0, 0).text = texts[1]
    document.add_paragraph(texts[2])
    document.save(data)
    return data.getvalue()


def records(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def as_typed(text):
    """With decomposed accents, curly apostrophes and full-width digits."""
    return unicodedata.normalize("NFD", text).replace("'", "’").replace("101", "１０１")


TABLES = {
    "semicolons.csv": lambda rows: delimited(rows, delimiter=";", lineterminator="\r\n"),
    "old mac.csv": lambda rows: delimited(rows, lineterminator="\r", quoting=csv.QUOTE_ALL),
    "title.csv": lambda rows: delimited(
        [["Reviews", "", ""], ["", "", ""], *rows[:2], [], *rows[2:]]
    ),
    "spaces.csv": lambda rows: delimited([[f" {a} ", f"{b} ", c] for a, b, c in rows]).replace(
        "Text", " TEXT"
    ),
    "typed.csv": lambda rows: as_typed(delimited(rows)),
    "bare quotes.tsv": lambda rows: "".join("\t".join(row) + "\n" for row in rows),
    "quoted.tsv": lambda rows: delimited(rows, delimiter="\t"),
    "表格 一.xlsx": workbook,
    "records.json": lambda rows: json.dumps({"data": records(rows)}),
    "lines.jsonl": lambda rows: "\n\n".join(
        json.dumps(each, ensure_ascii=False) for each in records(rows)
    ),
    "packed.zip": lambda rows: zipped({"a/t.csv": delimited(rows), "__MACOSX/a/._t.csv": b"\0\5"}),
}
TEXTS = {
    "a.docx": word_file,
    "a.pdf": pdf,
    "a.html": lambda texts: (
        "<title>Site</title><script>var x</script>"
        + "".join(f"<p><b>{t[:3]}</b>{t[3:]}" for t in texts)
    ),
    "a.md": lambda texts: (
        f"---\ntitle: x\n---\n# {texts[0]}\n\n- [{texts[1]}](page.html)\n\n> *{texts[2]}*\n"
    ),
    "typed.txt": lambda texts: as_typed("\r\n\r\n".join(texts)),
}


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize(
    ("texts", "encoding"),
    [(ENGLISH, "utf-8-sig"), (ENGLISH, "utf-16"), (SIMPLIFIED, "gb18030"), (TRADITIONAL, "big5")],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_every_table_reads_as_the_clean_one(read, name, texts, encoding):
    corpus = read(name, TABLES[name](rows_of(texts)), encoding)
    assert documents_of(corpus) == documents_of(read("clean.txt", "\n".join(texts)))
    assert (corpus.column("Label"), corpus.text_column.lower()) == (LABELS, "text")


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize("texts", [ENGLISH, SIMPLIFIED], ids=["en", "zh"])
def test_every_document_reads_as_the_clean_one(qapp, read, name, texts):
    assert documents_of(read(name, TEXTS[name](texts))) == documents_of(
        read("clean.txt", "\n".join(texts))
    )


def test_windows_1252_and_labels_in_another_case(read):
    text = delimited(rows_of(ENGLISH)).replace("2,pos", "2, POS.").replace("'", "’")
    # One accent is too little to tell an encoding by, so the guess is shown.
    assert "--encoding" in read("t.csv", text, "cp1252").notes[0]
    corpus = read("t.csv", text, "cp1252", encoding="cp1252")
    assert (corpus.column("Label"), documents_of(corpus)[0][1]) == (LABELS, "café")


def test_of_sentences_translations_and_attributions_the_first_is_the_text(read):
    rows = (
        f"Go {n}.\t走{n}步。\tCC-BY 2.0 (France) Attribution: a site, sentence #{n} by someone\n"
        for n in range(30)
    )
    assert documents_of(read("pairs.tsv", "".join(rows)))[7] == ["go", "7"]


def test_columns_choose_and_filter(read):
    table = delimited(rows_of(ENGLISH))
    assert documents_of(read("t.csv", table, text_column=" label")) == [[each] for each in LABELS]
    kept = read("t.csv", table, where="label = POS; id > 0")
    assert documents_of(kept) == [["we'd", "go", "again"]]
    assert run(read_corpus(kept, CorpusSettings())).documents == 3
    with pytest.raises(WordscopeError, match="needs the original file"):
        run(read_corpus(kept, CorpusSettings(text_column="id")))


def test_a_folders_odd_files_are_skipped_and_listed(qapp, read):
    odd = {".DS_Store": b"\0\0", "photo.png": b"\x89PNG", "scan.pdf": pdf([]), "broken.docx": "no"}
    corpus = read("folder.zip", zipped({"1.txt": "one", "../../2.md": "two", **odd}))
    assert (sorted(documents_of(corpus)), sorted(corpus.skipped)) == (
        [["one"], ["two"]],
        sorted(odd)[1:],
    )


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        (
            "t.csv",
            "label,text\npos,good\nneg,bad, very bad\npos,fine\n",
            {},
            "Line 3.*quotation marks",
        ),
        ("t.csv", 'label,text\npos,"good\nneg,bad\n', {}, "Line 2.*quotation mark"),
        ("t.csv", "label,text\npos,good\n", {"text_column": "body"}, "label, text.*--text-column"),
        ("t.csv", "label,text\npos,good\n", {"where": "label = x"}, "No document"),
        ("t.json", "[" * 100_000, {}, "nested too deeply"),
        ("t.xlsx", "not a workbook", {}, "cannot be read as xlsx"),
        ("t.zip", zipped({"zeros.txt": bytes(80 << 20)}), {}, "would expand to over 64 MB"),
        (
            "t.zip",
            zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"t.txt": "x"})})})}),
            {},
            "archives deep",
        ),
    ],
    ids=range(8),
)
def test_what_is_ambiguous_or_excessive_is_refused(read, name, content, options, message):
    with pytest.raises(WordscopeError, match=message):
        read(name, content, **options)


def test_a_table_past_the_size_limit(read, monkeypatch):
    monkeypatch.setattr(archives, "MOST_READ_WHOLE", 50)
    with pytest.raises(WordscopeError, match="larger than"):
        read("t.csv", delimited(rows_of(ENGLISH)))
