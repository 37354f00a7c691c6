"""Exports of surveys and databases, and files that hold several tables."""

import io
import json
from datetime import datetime

import openpyxl
import pytest

from explorer.model import WordscopeError
from explorer.model.networks.training.preparation import answer_column
from tests.files import zipped
from tests.model.text.readers.test_columns import CHINESE, ENGLISH, LABELS, TITLES, table
from tests.model.text.readers.test_tables import delimited

DAYS = [f"2024/5/{at + 1} 9:{at + 10}:00" for at in range(12)]
COUNTS = [str(at + 1) for at in range(12)]
OFTEN = ["Several times a week, or even more often than that"] * 8 + ["Seldom or never"] * 4
REPEATED = ["好吃", "太咸了，不推荐", "好吃"] * 4


def texts_of(corpus):
    return [corpus.document_text(at) for at in range(corpus.documents)]


def csv_of(*top, columns):
    return delimited([*top, *zip(*columns, strict=True)])


def book(sheets, merged=(), hidden=()):
    made = openpyxl.Workbook()
    made.remove(made.active)
    for name, rows in sheets.items():
        sheet = made.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    for each in merged:
        made.worksheets[0].merge_cells(each)
    data = io.BytesIO()
    made.save(data)
    return data.getvalue()


SURVEYS = {
    "full stops": (["No.", "Publ. year", "Abstract"], [COUNTS, ["2020"] * 12, ENGLISH]),
    "questions": (["Timestamp", "How often?", "What did you see?"], [DAYS, OFTEN, ENGLISH]),
    "only questions": (["How often do you walk?", "What did you see?"], [OFTEN, ENGLISH]),
    "one question": (["What did you see in the wood?"], [ENGLISH]),
    "instructions": (["When", "Tell us more. Be brief."], [DAYS, ENGLISH]),
    "source": (["Source", "Body"], [[f"The Daily {e} and Herald" for e in TITLES], ENGLISH]),
    "addresses": (
        ["序号", "所用时间", "来自IP", "邮箱", "UA", "1、您今天想说什么？"],
        [
            COUNTS,
            [f"{at}0秒" for at in COUNTS],
            [f"198.51.100.{at}(内蒙古-呼和浩特市新城区)" for at in COUNTS],
            [f"somebody.with.a.long.name{at}@example.org" for at in "abcdefghijkl"],
            [f"Mozilla/5.0 (Phone; OS {at}) Kit/605.1 (KHTML, like Gecko)" for at in COUNTS],
            CHINESE,
        ],
    ),
    "named, though dull": (["shop", "day", "text"], [TITLES, DAYS, REPEATED]),
}


@pytest.mark.parametrize("name", SURVEYS)
def test_the_header_and_the_text_are_found(read, name):
    header, columns = SURVEYS[name]
    corpus = read("a.csv", csv_of(header, columns=columns))
    assert (texts_of(corpus), corpus.text_column) == (columns[-1], header[-1])
    assert corpus.columns == header[:-1]


@pytest.mark.parametrize(
    ("below", "name"),
    [
        ([["Start Date", "Progress", "What did you see?"]], "Q1"),
        ([["Start Date", "Progress", "What?"], ['{"ImportId":"a"}', "{}", "{}"]], "Q1"),
    ],
    ids=["Qualtrics's workbook", "Qualtrics's CSV"],
)
@pytest.mark.parametrize("count", [4, 12])
def test_further_rows_of_a_header_are_no_documents(read, below, name, count):
    columns = [each[:count] for each in (DAYS, COUNTS, ENGLISH)]
    corpus = read("a.csv", csv_of(["StartDate", "Progress", "Q1"], *below, columns=columns))
    assert (texts_of(corpus), corpus.text_column) == (ENGLISH[:count], name)


def test_surveymonkeys_second_row(read):
    top = (["Respondent ID", "Start", "End", "What?"], ["", "", "", "Open-Ended Response"])
    assert texts_of(read("a.csv", csv_of(*top, columns=[COUNTS, DAYS, DAYS, ENGLISH]))) == ENGLISH


@pytest.mark.parametrize(
    "columns",
    [
        [["NA", *COUNTS[1:]], ENGLISH],
        [LABELS, ["Is it tame?", *ENGLISH[1:]]],
        [DAYS, COUNTS, ["comment", *ENGLISH[1:]]],
    ],
    ids=range(3),
)
def test_a_first_row_of_data_is_kept(read, columns):
    assert texts_of(read("a.csv", csv_of(columns=columns))) == columns[-1]


def test_unanswered_questions_are_no_documents(read):
    answers = ["(空)", "(跳过)", "N/A", *CHINESE[3:]]
    corpus = read("a.csv", csv_of(["序号", "建议"], columns=[COUNTS, answers]))
    assert (texts_of(corpus), corpus.empty_rows) == (CHINESE[3:], 3)


@pytest.mark.parametrize("top", [["text"], []])
@pytest.mark.parametrize("quoted", [False, True])
def test_one_column_keeps_its_commas_and_semicolons(read, top, quoted):
    lines = ["We left; it rained; we came back", "It was dull", *ENGLISH[:3], "No", "So it goes"]
    text = delimited([[e] for e in top + lines]) if quoted else "\n".join(top + lines)
    assert texts_of(read("a.csv", text)) == lines


@pytest.mark.parametrize(
    "text",
    [
        table(LABELS, ENGLISH),
        table(ENGLISH, LABELS, top="review\tmood\n"),
        csv_of(["label", "text"], columns=[LABELS, ENGLISH]),
        csv_of(columns=[LABELS, ENGLISH]),
        table(LABELS, ENGLISH, top="# Sightings\n# Spring\nlabel\ttext\n"),
    ],
    ids=range(5),
)
def test_a_table_saved_as_txt(read, text):
    corpus = read("a.txt", text)
    assert (texts_of(corpus), corpus.column(corpus.columns[0])) == (ENGLISH, LABELS)
    assert "wild" in read("a.txt", text, keep_markup=True).vocabulary.words


@pytest.mark.parametrize(
    "lines",
    [
        ENGLISH,
        [f"\t{each}" for each in ENGLISH],
        [
            "白日依山尽,黄河入海流",
            "欲穷千里目,更上一层楼",
            "床前明月光,疑是地上霜",
            "举头望明月,低头思故乡",
        ],
        ["Yes, said the " + each for each in TITLES],
        [f"2024-05-01 09:00:{at + 10} INFO {each}" for at, each in enumerate(TITLES)],
        ["Opening  9:00", "The mayor speaks.", "Lunch  12:30", "Soup.", "Close  17:00", "Thanks."],
    ],
    ids=["commas", "indents", "verse", "refrain", "log", "timetable"],
)
def test_plain_text_stays_plain(read, lines):
    corpus = read("a.txt", "\n".join(lines))
    assert (texts_of(corpus), corpus.columns) == ([each.strip() for each in lines], [])


def test_files_with_one_header_give_one_column(read):
    files = {
        "1.csv": csv_of(["id", "Saw", "Heard"], columns=[COUNTS, ENGLISH, ["No."] * 12]),
        "2.csv": csv_of(
            ["id", "saw", "heard"], columns=[COUNTS[:2], ["A fox.", "A bat."], ENGLISH[:2]]
        ),
        "3.csv": csv_of(
            ["id", "Saw", "Why"], columns=[COUNTS[:2], ["An owl.", "An eel."], ENGLISH[:2]]
        ),
    }
    corpus = read("waves.zip", zipped(files))
    assert texts_of(corpus) == [*ENGLISH, "A fox.", "A bat.", "An owl.", "An eel."]
    assert (corpus.text_column, corpus.columns) == ("Saw", ["id", "Heard", "Why"])


def test_sheets_join_and_the_others_are_named(read):
    sheets = {
        "春": [
            ["day", "text"],
            [datetime(2024, 3, 1), ENGLISH[0]],
            [datetime(2024, 3, 2), "Rain."],
        ],
        "秋": [["Text", "Day"], [ENGLISH[1], datetime(2024, 9, 1, 8, 30)]],
        "Codes": [["code", "meaning"], *([at, f"kind {at}"] for at in range(5))],
        "Draft": [["day", "text"], [datetime(2024, 1, 1), "Not yet."]],
    }
    corpus = read("a.xlsx", book(sheets, hidden=["Draft"]))
    assert texts_of(corpus) == [ENGLISH[0], "Rain.", ENGLISH[1]]
    assert corpus.column("sheet") == ["春", "春", "秋"]
    assert corpus.column("day") == ["2024-03-01", "2024-03-02", "2024-09-01 08:30:00"]
    assert corpus.document_name(2) == "a.xlsx, 秋, row 2"
    assert "Draft" in corpus.notes[0] and "Codes" in corpus.notes[1]
    assert read("a.xlsx", book(sheets), text_column="meaning").documents == 5


MERGED = [["who", "text"], ["Ann", ENGLISH[0]], [None, ENGLISH[1]], ["Bo", ENGLISH[2]]]


def test_a_merged_label_holds_for_its_rows_and_a_merged_text_counts_once(read):
    rows = [[], *([None, *each] for each in [*MERGED, ["Cy", None], [None, ENGLISH[3]]])]
    corpus = read("a.xlsx", book({"a": rows}, merged=["B3:B4", "C5:C6"]))
    assert (texts_of(corpus), corpus.column("who")) == (ENGLISH[:4], ["Ann", "Ann", "Bo", ""])
    assert corpus.document_name(0) == "a.xlsx, row 3"


@pytest.mark.parametrize("name", ["a.ods", "renamed.xlsx"])
def test_ods_with_a_merged_label(read, name):
    import odfdo

    document = odfdo.Document("spreadsheet")
    document.body.clear()
    sheet = odfdo.Table("a")
    sheet.set_values(MERGED, "B2")
    sheet.set_span("B3:B4")
    document.body.append(sheet)
    data = io.BytesIO()
    document.save(data)
    corpus = read(name, data.getvalue())
    assert (texts_of(corpus), corpus.column("who")) == (ENGLISH[:3], ["Ann", "Ann", "Bo"])


def test_xls_that_is_a_web_page_or_text(read):
    rows = [["label", "text"], *zip(LABELS, ENGLISH, strict=True)]
    page = "".join(f"<tr><td>{a}</td><td><b>{b}</b></td></tr>" for a, b in rows)
    for content in (f"<html><table>{page}</table>", delimited(rows, delimiter="\t")):
        corpus = read("a.xls", content)
        assert (texts_of(corpus), corpus.column("label")) == (ENGLISH, LABELS)


def records(texts):
    return [{"text": each} for each in texts]


@pytest.mark.parametrize(
    ("whole", "lists"),
    [
        ({"train": records(ENGLISH[:2]), "test": records(ENGLISH[2:3])}, "train train test"),
        ({"v": 1, "d": {"a": records(ENGLISH[:1]), "b": records(ENGLISH[1:3])}}, "d.a d.b d.b"),
        ({"wild": ENGLISH[:2], "tame": ENGLISH[2:3]}, "wild wild tame"),
    ],
    ids=range(3),
)
def test_every_list_of_a_json_file(read, whole, lists):
    corpus = read("a.json", json.dumps(whole))
    assert (texts_of(corpus), corpus.column("list")) == (ENGLISH[:3], lists.split())


def test_telegrams_and_metas_json(read):
    rich = ["Bring ", {"type": "italic", "text": "both"}, " boots"]
    assert texts_of(read("a.json", json.dumps({"messages": records([rich])}))) == [
        "Bring both boots"
    ]
    said = {"sender_name": "Zoë", "content": "à 八点"}
    garbled = {name: each.encode().decode("latin-1") for name, each in said.items()}
    corpus = read("a.json", json.dumps({"messages": [garbled]}))
    assert (texts_of(corpus), corpus.column("sender_name")) == (["à 八点"], ["Zoë"])


@pytest.mark.parametrize(
    ("names", "columns"),
    [
        (["a/1", "a/x/y/1", "b/1"], {"folder": "a a b", "subfolder": " x/y "}),
        (["a/2020/1", "a/2021/1", "b/2020/1"], {"folder": "a a b", "subfolder": "2020 2021 2020"}),
        (["test/a/1", "train/a/1", "train/b/1"], {"folder": "a a b", "split": "test train train"}),
    ],
    ids=range(3),
)
def test_the_top_folder_is_the_class(read, names, columns):
    corpus = read("a.zip", zipped({f"all/{name}.txt": "bees" for name in names}))
    assert {name: " ".join(corpus.column(name)) for name in corpus.columns} == columns
    assert answer_column(corpus, None, as_text=False) == "folder"


def test_a_column_that_no_sheet_has(read):
    with pytest.raises(WordscopeError, match=r"no column “body”.*who, text, n"):
        read("a.xlsx", book({"a": MERGED, "b": [["n"], [1]]}), text_column="body")
