"""Editing a lesson's file. The reference is the same file as tomllib reads it before the edit."""

import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import LANGUAGES, set_language
from explorer.model.lessons.draft import MOST_STEPS, Draft, Wording
from explorer.model.lessons.files import read_lesson, shipped_files
from explorer.model.lessons.lesson import SCENE_KEYS, Lesson

VIEW = {"library": ["My text"], "view": {"layout": "counts", "front": ["counts"]}}
BILINGUAL = """
title = { en = "Drinks", zh = "饮料" }
author = "kept, though it means nothing here"

[[step]]
say = { en = "Look", zh = "请看" }
corpus = { en = "hot tea", zh = "热 茶" }
show = "cooccurrence"

[[step]]
say = { en = "Which is hot?", zh = "哪个是热的？" }

[step.ask]
answer = "choice"
choices = { en = ["ice", "snow", "tea"], zh = ["冰", "雪", "热茶"] }
key = 3
say = { en = "It is.", zh = "对。" }
"""


@pytest.fixture
def draft():
    return Draft.of(read_lesson(Path("drinks.toml"), BILINGUAL))


def pictures(values, code):
    """What each step that shows or asks something shows, before and after its answer, by id."""
    lesson = Lesson.of("", values, code)
    return {
        (step["id"], is_answered): {
            key: value
            for key, value in lesson.scene(at, is_answered).items()
            if key in (*SCENE_KEYS, "point", "say")
        }
        for at, step in enumerate(lesson.steps)
        if step.keys() & {*SCENE_KEYS, "ask"}
        for is_answered in {False, "ask" in step}
    }


@pytest.mark.parametrize("path", shipped_files(), ids=lambda path: path.stem)
def test_every_step_keeps_its_picture_in_every_language_wherever_it_goes(path):
    written = tomllib.loads(path.read_text("utf-8"))
    copy = Draft.copy_of(read_lesson(path))
    last = len(copy.steps) - 1
    backwards = copy
    for at in range(last):
        backwards = backwards.with_step_moved(last, at)
    assert [step["id"] for step in backwards.lesson.steps] == [
        str(n + 1) for n in range(last, -1, -1)
    ]
    edits = (backwards, copy.without_step(0), copy.with_new_step(1, VIEW, Wording("Mine")))
    for code in LANGUAGES:
        before = pictures(written, code)
        for edited in edits:
            assert edited.lesson.steps
            after = pictures(tomllib.loads(edited.text), code)
            common = before.keys() & after.keys()
            assert len(common) >= len(before) - 2
            assert {key: after[key] for key in common} == {key: before[key] for key in common}


@pytest.mark.parametrize("code", LANGUAGES)
def test_saving_a_steps_words_as_they_are_changes_nothing(code):
    set_language(code)
    for path in shipped_files():
        draft = Draft.of(read_lesson(path))
        for at, step in enumerate(draft.steps):
            saved = draft.with_wording(at, draft.wording(at)).steps[at]
            assert saved == step | ({"ask": step["ask"] | {"points": 1}} if "ask" in step else {})


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("en", {"en": "new", "zh": "请看"}),
        ("zh-Hans", {"en": "Look", "zh": "new"}),
        ("zh-Hant", {"en": "Look", "zh": "请看", "zh-Hant": "new"}),
    ],
)
def test_new_words_leave_the_other_languages_intact(draft, code, expected):
    set_language(code)
    values = tomllib.loads(draft.with_wording(0, Wording("new", hides_view=None)).text)
    original = tomllib.loads(BILINGUAL)
    assert values["step"][0] == original["step"][0] | {"id": "1", "say": expected}
    assert values["step"][1] == original["step"][1] | {"id": "2"}
    assert (values["title"], values["author"]) == (original["title"], original["author"])


def test_a_choice_is_added_to_or_removed_from_every_language_so_the_key_holds(draft):
    wording = replace(draft.wording(1), choices=["", "sleet", "tea", "fire"])
    ask = tomllib.loads(draft.with_wording(1, wording).text)["step"][1]["ask"]
    assert ask["choices"] == {"en": ["sleet", "tea", "fire"], "zh": ["雪", "热茶", "fire"]}
    assert ask["key"] == 2


def test_questions_keep_their_ids_and_a_copy_is_another_lesson(draft):
    moved = draft.with_new_step(0, VIEW, Wording("First", "open")).with_step_moved(2, 0).lesson
    assert (moved.id, moved.questions["2"].number, moved.questions["2"].key) == (
        "drinks.toml",
        1,
        "tea",
    )
    assert read_lesson(Path("renamed.toml"), draft.text).id == "drinks.toml"
    assert Draft.copy_of(moved).lesson.id != moved.id


def test_a_hidden_view_comes_with_the_answer_and_returns_without_the_question(draft):
    hidden = draft.with_new_step(1, VIEW, Wording("Guess", "formula", hides_view=True))
    assert hidden.lesson.scene(1)["corpus"] == "hot tea" and "view" not in hidden.lesson.scene(1)
    answered = hidden.lesson.scene(1, is_answered=True)
    assert answered["view"] == VIEW["view"] and "corpus" not in answered
    other = hidden.with_view(1, {"view": {"layout": "text"}}).lesson.steps[1]
    assert other["ask"]["view"] == {"layout": "text"} and "library" not in other["ask"]
    told = hidden.with_wording(1, replace(hidden.wording(1), answer="")).lesson.steps[1]
    assert told.keys() == {"id", "say", "library", "view"}


@pytest.mark.parametrize(
    ("wording", "named"),
    [
        (Wording(" "), "Type the words"),
        (Wording("?", "choice", ["a", ""], 0), "at least two"),
        (Wording("?", "choice", ["a", " a"], 0), "no two of them alike"),
        (Wording("?", "choice", ["a", "b", ""], 2), "Mark the choice"),
    ],
)
def test_an_unfit_question_is_refused_by_its_cause(draft, wording, named):
    with pytest.raises(WordscopeError, match=named):
        draft.with_new_step(0, VIEW, wording)


def test_any_text_survives_the_file(draft):
    text = 'a "quote" \\ \'\'\' """\n[[step]]\n\t\x01 😀 <b>'
    assert draft.with_new_step(0, VIEW, Wording(text)).lesson.steps[0]["say"] == text


def test_a_vast_lesson_is_refused_at_once():
    vast = read_lesson(
        Path("vast.toml"), 'title = "t"\n' + '[[step]]\nsay = "s"\n' * (MOST_STEPS + 1)
    )
    with pytest.raises(WordscopeError, match="over 200 steps"):
        Draft.of(vast)


@pytest.mark.parametrize(
    ("right", "wrong", "named"),
    [
        ("key = 3", "key = 4", "ask.key"),
        ("key = 3", "", "ask.key"),
        ("key = 3", "key = 3\npoints = -1", "ask.points"),
        ('"choice"', '"open"', "ask.choices"),
        ('show = "cooccurrence"', 'id = "2"', r"id \(Step 2"),
        ('show = "cooccurrence"', "library = [1]", "library"),
        ('show = "cooccurrence"', "view = { front = 3 }", "view"),
        ('show = "cooccurrence"', "view.inspection.changes = [{ step = 1 }]", "view"),
    ],
)
def test_a_fault_in_a_new_key_is_named(right, wrong, named):
    with pytest.raises(WordscopeError, match=f"Check: {named}"):
        read_lesson(Path("bad.toml"), BILINGUAL.replace(right, wrong))
