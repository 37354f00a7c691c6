"""Columns and header rows are chosen by what they hold."""

import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from explorer.model import CorpusSettings, read_corpus, run
from explorer.model.networks.training.preparation import answer_column, columns_note
from explorer.model.text.readers.file_sources import Files
from tests.files import zipped

ANIMALS = [
    "fox",
    "owl",
    "hare",
    "mole",
    "wren",
    "toad",
    "deer",
    "newt",
    "crow",
    "vole",
    "bat",
    "eel",
]
NAMES = ["小雨点", "北方的风", "一棵树", "阿明同学", "夜航船", "青山不改"]
NAMES += ["半杯茶", "老周", "云边", "石头记", "早起鸟", "海豚湾"]
ENGLISH = [f"A {each} came out of the wood, and looked round." for each in ANIMALS]
GERMAN = [f"Ein {each} kam aus dem Wald und sah sich um." for each in ANIMALS]
CHINESE = [f"{each[::-1]}说今天很冷，别出门了。" for each in NAMES]
TITLES = [f"{each.title()} seen in the wood today" for each in ANIMALS]
IDS = [str(900 + 7 * at) for at in range(12)]
CODES = [f"s-{at:04}" for at in range(12)]
LABELS = ["wild", "tame"] * 6


def table(*columns, top="", separator="\t"):
    return top + "".join(separator.join(row) + "\n" for row in zip(*columns, strict=True))


def roles(folder, name, text, role):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    corpus = run(read_corpus(Files((folder / name,), role), CorpusSettings()))
    answers = corpus.column(answer_column(corpus, None, as_text=role == "pairs"))
    return [corpus.document_text(at) for at in range(corpus.documents)], answers


@pytest.mark.parametrize(
    "text",
    [
        table(IDS, ENGLISH, IDS[::-1], GERMAN),
        table(CODES, ["eng"] * 12, ENGLISH, ["deu"] * 12, GERMAN),
        table(ENGLISH, GERMAN, top="Englisch\tHochdeutsch\n"),
        table(IDS, GERMAN, ENGLISH, top="id\ttarget\tsource\n"),
        table(ENGLISH, GERMAN, separator=" ||| "),
        table(ENGLISH, GERMAN, separator="|"),
    ],
    ids=range(6),
)
def test_sources_and_targets(tmp_path, text):
    assert roles(tmp_path, "pairs.txt", text, "pairs") == (ENGLISH, GERMAN)


def test_pairs_may_be_mere_numbers(tmp_path):
    digits = ["71", "18", "52", "39"]
    backwards = [each[::-1] for each in digits]
    assert roles(tmp_path, "a.txt", table(digits, backwards), "pairs") == (digits, backwards)


@pytest.mark.parametrize(
    ("name", "text", "texts"),
    [
        ("a.tsv", table(IDS, NAMES, CHINESE, LABELS), CHINESE),
        ("a.tsv", table(CHINESE[::-1], CHINESE, LABELS, top="用户昵称\t评论内容\t态度\n"), CHINESE),
        ("a.tsv", table(LABELS, TITLES, ENGLISH), ENGLISH),
        ("a.tsv", table(GERMAN, ENGLISH, LABELS, top="reviewTitle\treviewText\tmood\n"), ENGLISH),
        (
            "a.tab",
            table(LABELS, ENGLISH, top="Kind\tStory\nwild tame\tstring\nclass\tmeta\n"),
            ENGLISH,
        ),
        ("a.tab", table(LABELS, ENGLISH, top="Kind\tStory\nd\ts\n\t\n"), ENGLISH),
        ("a.txt", table(IDS, LABELS, CHINESE, ["甲,乙"] * 12, separator="_!_"), CHINESE),
        ("a.txt", table([f"__label__{e}" for e in LABELS], ENGLISH, separator=" , "), ENGLISH),
        ("a.txt", table(CHINESE, [f"__label__{e}" for e in LABELS]), CHINESE),
    ],
    ids=range(9),
)
@pytest.mark.parametrize("role", [None, "labelled"])
def test_texts_and_labels(tmp_path, name, text, texts, role):
    assert roles(tmp_path, name, text, role) == (texts, LABELS)


def test_a_folder_for_each_class(tmp_path):
    files = {"set/README": "About", "set/tame/1.txt": "cat", "set/wild/1.txt": "fox"}
    found = roles(tmp_path, "a.zip", zipped(files), "labelled")
    assert found == (["About", "cat", "fox"], ["", "tame", "wild"])


def test_a_short_first_pair_is_no_header(tmp_path):
    text = table(["Go", "Run", *ENGLISH], ["Geh", "Lauf", *GERMAN])
    assert roles(tmp_path, "a.tsv", text, "pairs")[0][0] == "Go"


def test_a_training_says_which_columns_it_took(read):
    corpus = read("a.tsv", table(IDS, ENGLISH, IDS, GERMAN))
    assert columns_note(corpus, answer_column(corpus, None, True), True) == [
        "Sources are from the column “2” (--text-column), and targets from “4” (--label-column)."
    ]


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.text("ab国 ,;|\"'\n", max_size=12).map(lambda each: f"x{each}y"), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_csv_writer_writes_reads_back_equal(read, texts, separator, quoting):
    saved = io.StringIO()
    rows = [("text", "label"), *((each, "good") for each in texts)]
    csv.writer(saved, delimiter=separator, quoting=quoting).writerows(rows)
    corpus = read("a.csv", saved.getvalue())
    assert [corpus.document_text(at) for at in range(corpus.documents)] == texts
