"""Marking handed-in files. The marks are worked out by hand, and calamine reads the workbook."""

import io
import json
import shutil
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from explorer.model.base.errors import WordscopeError
from explorer.model.base.progress import run
from explorer.model.base.spreadsheet import workbook_bytes
from explorer.model.lessons import hand_ins
from explorer.model.lessons.files import read_lesson
from explorer.model.lessons.hand_ins import read_hand_ins
from explorer.model.lessons.marks import Marks
from explorer.model.lessons.questions import agrees
from explorer.model.lessons.record import (
    ANSWERED,
    RESTARTED,
    REVEALED,
    WROTE,
    Event,
    Record,
    Student,
    read_record,
    write_record,
)
from explorer.model.lessons.record_store import store, stored_records

LAB = """
title = "Lab"
lesson_id = "lab"

[[step]]
say = "How **many**?"
ask = { answer = "formula" }

[[step]]
say = "Which?"
ask = { answer = "choice", key = 2, points = 2, choices.en = ["0.51", "0.512", "tea"], choices.zh = ["甲", "这个", "茶"] }

[[step]]
say = "Why?"
ask = { answer = "open", points = 5 }
"""  # noqa: E501
LESSON = read_lesson(Path("lab.toml"), LAB)


def typed(given):
    return Event(ANSWERED, "1", given, "12")


def chose(given):
    return Event(ANSWERED, "2", given, "0.512")


def hand_in(path, name, number, *events, lesson="lab"):
    path.parent.mkdir(exist_ok=True)
    path = path.with_suffix(".wordscope-answers")
    write_record(Record(Student(name, number), lesson, "Title", events=events), path)
    return path


def marks_of(folder, scores=None, lesson=LESSON):
    return Marks.of(run(read_hand_ins([folder], [lesson])), scores or {})


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "答卷"
    hand_in(folder / "a", "张三", "007", typed("１２"), chose("這個"), Event(WROTE, "3", "=1+1"))
    retried = (
        Event(REVEALED, "1", "", "12"),
        chose("茶"),
        Event(RESTARTED),
        typed("12"),
        chose("这个"),
    )
    hand_in(folder / "李四_assignment" / "b", "李四", "202400000000000018", *retried)
    hand_in(folder / "c", "=Ann", "010", typed("Ten"), chose("tea"), Event(WROTE, "3", "Because"))
    hand_in(folder / "d", "Bo", "011", typed(" ten."), chose("0.51"))
    return folder


def test_the_first_answers_count_and_what_came_after_is_on_record(folder):
    marks = marks_of(folder)
    marks = marks_of(folder, {marks.keys[0, "3"]: 3.5})
    titles, *rows = marks.by_student().rows()
    assert titles[2:6] == ["Total, of 8", "Step 1 (1)", "Step 2 (2)", "Step 3 (5)"]
    assert [row[:6] for row in rows] == [
        ["007", "张三", 6.5, 1, 2, 3.5],
        ["010", "=Ann", 0, 0, 0, "to score"],
        ["011", "Bo", 0, 0, 0, None],
        ["202400000000000018", "李四", 0, 0, 0, None],
    ]
    assert rows[3][6] == "revealed step 1; tried step 1, 2 again; started again"
    assert list(marks.by_question().rows())[1:] == [
        [1, "How many?", "12", "Ten ×2", 0.25, 1, 0],
        [2, "Which?", "0.512", "tea ×2; 0.51 ×1", 0.5, 0, 0],
        [3, "Why?", "", "", None, 0, 2],
    ]
    assert not marks.hand_ins.problems


def test_a_key_that_the_teacher_corrects_afterwards_holds(folder):
    corrected = read_lesson(Path("lab.toml"), LAB.replace("key = 2", "key = 3"))
    assert marks_of(folder, lesson=corrected).by_student().to_dict()["Step 2 (2)"] == [0, 2, 0, 2]


def test_rewording_the_choices_afterwards_changes_no_mark(tmp_path):
    for name, given in (("a", "0.512"), ("b", "0.51"), ("c", "tea")):
        hand_in(tmp_path / "in" / name, name, name, chose(given))
    reworded = read_lesson(Path("lab.toml"), LAB.replace('"0.51', '"about 0.51'))
    table = marks_of(tmp_path / "in", lesson=reworded).by_student().to_dict()
    assert table["Step 2 (2)"] == [2, 0, 0]
    assert ["other choices in step 2" in note for note in table["Remarks"]] == [True, True, False]


def test_a_second_file_is_named_and_hides_nothing(folder):
    scores = {marks_of(folder).keys[1, "3"]: 5}
    hand_in(folder / "0 again", "=ann", "０１０", typed("12"), Event(WROTE, "3", "Better"))
    hand_in(folder / "e", "Someone else", "011", typed("1"))
    shutil.copy(folder / "a.wordscope-answers", folder / "a (1).txt")
    marks = marks_of(folder, scores)
    (again, copy, other) = marks.hand_ins.problems
    assert again[0] == "0 again.wordscope-answers" and "after c.wordscope-answers" in again[1]
    assert "second file from 张三" in copy[1] and "same number as d." in other[1]
    rows = list(marks.by_student().rows())
    assert len(rows) == 6 and rows[1][2:5] == [3, 1, 2] and rows[1][6] == "handed in 2 files"
    remarks = "tried step 1 again; changed step 3 after you gave it 5; handed in 2 files"
    assert rows[2][2:7] == [0, 0, 0, "to score", remarks]
    assert [row[6] for row in rows[3:5]] == [
        "has the same number as Someone else",
        "has the same number as Bo",
    ]
    written = [row[4] for row in marks.every_answer().rows() if row[1:3] == ["=ann", 3]]
    assert written == ["Because", "Better"]
    assert marks.mark(1, LESSON.questions["3"]).answer.given == "Better"


def test_each_file_that_does_not_count_is_named_with_its_cause(folder):
    good = (folder / "d.wordscope-answers").read_bytes()
    for name, content in {
        "cut": good[:-30],
        "edited": good.replace(b" ten.", b"12"),
        "empty": b"",
        "essay.docx": b"PK\3\4",
        "later": good.replace(b'"format": 1', b'"format": 2'),
        ".DS_Store": b"",
        "Thumbs.db": b"",
    }.items():
        (folder / name).write_bytes(content)
    hand_in(folder / "other", "Cy", "012", lesson="last week")
    marks = marks_of(folder)
    causes = (
        "damaged",
        "changed after",
        "damaged",
        "not a file of answers",
        "newer",
        "another lesson",
    )
    assert len(marks.hand_ins.records) == 4
    for (_name, problem), cause in zip(marks.hand_ins.problems, causes, strict=True):
        assert cause in problem


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_notepad_has_saved_again_reads_the_same(folder, encoding):
    path = folder / "a.wordscope-answers"
    before = read_record(path)
    path.write_bytes(path.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert read_record(path) == before


def test_a_folder_that_cannot_be_marked_says_why(folder, tmp_path, monkeypatch):
    with pytest.raises(WordscopeError, match="“Title”, which is not among the lessons"):
        run(read_hand_ins([folder], []))
    (tmp_path / "none").mkdir()
    with pytest.raises(WordscopeError, match="No handed-in answers"):
        marks_of(tmp_path / "none")
    monkeypatch.setattr(hand_ins, "MOST_FILES", 3)
    with pytest.raises(WordscopeError, match="over 3 files"):
        marks_of(folder)


def test_students_text_stays_text_in_the_workbook():
    texts = [
        "007",
        "202400000000000018",
        "=1+1",
        "@a",
        "1/5",
        "#N/A",
        "_x0041_",
        "a\x01\nb",
        "<r>甲</r>",
    ]
    content = workbook_bytes({"成绩": [["title"], [*texts, 3.5]]})
    sheet = CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_name(
        "成绩", load_merged_cells=False
    )
    assert sheet.to_python()[1] == [*texts, 3.5]


def test_two_windows_keep_each_others_answers_and_students_never_share():
    ann, first, second = Student("Ann", "1"), typed("1"), typed("2")
    store(Record(ann, "lab", events=(first, Event(WROTE, "3", "a draft"))))
    final = Event(WROTE, "3", "final \ud83d", time="9999")
    store(Record(Student(" ann", "１"), "lab", events=(second, final)))
    assert stored_records(ann, pytest.fail)["lab"].events == (first, second, final)
    assert not stored_records(Student("Ann", "2"), pytest.fail)


def test_the_first_format_of_answers_still_opens():
    path = Path(__file__).parents[2] / "formats" / "1.wordscope-answers"
    record = read_record(path)
    assert record.student == Student("张三", "007") and record.written("3").given == "因为"
    assert [event.kind for event in record.events] == [
        event["kind"] for event in json.loads(path.read_bytes())["events"]
    ]


@pytest.mark.parametrize(
    ("given", "found", "is_right"),
    [
        ("0.18", "0.178", True),
        ("0.2", "0.178", False),
        ("０。５", "0.5", True),
        ("-1.1", "−1.099", True),
        ("140", "143", False),
        ("1/5", "0.2", True),
        ("2 / 3", "0.6667", True),
        ("1/4", "0.2", False),
        ("1/0", "0.2", False),
        ("20%", "0.2", True),
        ("0,5", "0.5", True),
        ("1,200", "1200", True),
        (" Queen", "queen", True),
        ("國王", "国王", True),
    ],
)
def test_answers_are_compared_as_people_type_them(given, found, is_right):
    assert agrees(given, found) == is_right
