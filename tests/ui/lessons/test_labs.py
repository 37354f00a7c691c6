"""A lab that a teacher writes and packs, that students do on one login, and that is marked."""

import json
import zipfile

import pytest
from PySide6.QtWidgets import QDialog, QFileDialog, QListWidget, QMessageBox, QPushButton

from explorer.model.lessons.draft import Wording
from explorer.model.lessons.record import read_record
from explorer.model.networks.trace import Change
from explorer.model.project.demos import own_demos
from explorer.model.project.entries import CORPUS, EMBEDDING
from explorer.ui.files.demos import open_demos
from explorer.ui.panels.marking import MarkingWindow
from tests.ui.driving import click, drop, enter, errors, fits, read, settle, trigger, type_corpus
from tests.ui.lessons.driving import add_step, begin, onwards, said, sheets_of, sign_in, step_dialog

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def agreeing(monkeypatch):
    asked = []

    def agree(box):
        asked.append(box.text())
        return QMessageBox.StandardButton.Yes

    monkeypatch.setattr(QMessageBox, "exec", agree)
    return asked


def newest(window, kind):
    return [each for each in window.findChildren(kind) if each.isVisible()][-1]


def save_to(window, path):
    dialog = newest(window, QFileDialog)
    dialog.reject()
    dialog.fileSelected.emit(str(path))
    settle(window)


def pack(window, path, untick=""):
    window.commands["pack_lesson"].trigger()
    settle(window)
    dialog = newest(window, QDialog)
    listed = dialog.findChild(QListWidget)
    for item in map(listed.item, range(listed.count())):
        if untick and item.text().startswith(untick):
            item.setCheckState(type(item.checkState()).Unchecked)
    click(dialog.findChild(QPushButton))
    save_to(window, path)
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("wordscope-project.json"))


def write_open_answer(window, text):
    window.lessons.steps.open.text.setPlainText(text)


def test_a_lab_from_writing_to_marks(trained, open_window, tmp_path, monkeypatch, agreeing):
    teacher = trained
    corpus, vectors = map(teacher.workspace.entry, (CORPUS, EMBEDDING))
    type_corpus(teacher, "the exam's private questions")
    teacher.workspace.open_entry(vectors)
    teacher.layouts.show("cooccurrence")
    settle(teacher)
    enter(teacher.counts.cooccurrence.box, "cat dog piano")
    settle(teacher)
    counts = teacher.counts.cooccurrence.heat_map.grid.values.tolist()
    add_step(teacher, "Which goes with cat?", "choice", ["piano", "dog <b>"], key=1, points=2)
    teacher.layouts.show("map")
    enter(teacher.query.box, "cat")
    settle(teacher)
    nearest = teacher.query.results.texts(0)[0]
    add_step(teacher, "Why?", "open", points=5)
    add_step(teacher, "Guess cat's nearest word.", "query", hides_view=True)
    click(teacher.lessons.editor.up)
    teacher.workspace.project.rename(corpus, "renamed")
    manifest = pack(teacher, tmp_path / "lab.wordscope")
    assert {entry["id"] for entry in manifest["entries"]} == {corpus.id, vectors.id}
    assert fits(teacher) and not errors(teacher)

    with monkeypatch.context() as patch:
        patch.setenv("WORDSCOPE_HOME", str(tmp_path / "the lab's login"))
        window = open_window()
        (folder := tmp_path / "handed in").mkdir()
        steps = window.lessons.steps
        drop(window, tmp_path / "lab.wordscope")
        sign_in(window, "Ann", "007")
        assert window.counts.cooccurrence.heat_map.grid.values.tolist() == counts
        assert said(window) == "Which goes with cat?\nPoints: 2. Your first answer counts."
        assert not steps.forward.isVisible()
        assert {choice.property("role") for choice in steps.checked.choices.values()} == {"primary"}
        click(steps.checked.choices["dog <b>"])
        assert said(window).endswith("✓ Yes, dog <b>.")
        onwards(window)
        assert window.counts.is_in_view
        enter(steps.checked.typed, nearest.upper())
        settle(window)
        assert "✓" in said(window) and window.query.results.texts(0)[0] == nearest
        onwards(window)
        write_open_answer(window, "=They are pets.")
        click(steps.forward)
        save_to(window, folder / "ann.wordscope-answers")
        assert not agreeing

        sign_in(window, "Bo", "００８")
        assert steps.step == 0 and steps.checked.isVisible()
        click(steps.checked.reveal)
        window.commands["start_again"].trigger()
        settle(window)
        click(steps.checked.choices["dog <b>"])
        onwards(window)
        click(steps.checked.skip)
        settle(window)
        assert steps.step == 2
        window.commands["hand_in"].trigger()
        assert "not answered step 2, 3" in agreeing[-1]
        save_to(window, folder / "bo.wordscope-answers")
        assert not errors(window)
    assert "Ann" not in (folder / "bo.wordscope-answers").read_text("utf-8")

    (folder / "cut.wordscope-answers").write_bytes(b'{"content": "wordscope answers"')
    for typed in ("4", None):
        drop(teacher, folder)
        settle(teacher)
        marking = newest(teacher, MarkingWindow)
        assert "cut.wordscope-answers" in marking.notice.text()
        if typed:
            marking.tabs.setCurrentWidget(marking.reading)
            assert marking.words.toPlainText() == "=They are pets."
            assert marking.picture.image.width() > 1000
            click(marking.export)
            assert "1 open answer is still to be scored" in agreeing[-1]
            newest(teacher, QFileDialog).reject()
            enter(marking.score, "6")
            assert "from 0 to 5" in marking.notice.text()
            enter(marking.score, typed)
    marking.tabs.setCurrentWidget(marking.every_answer)
    assert "=They are pets." in marking.every_answer.texts(4)
    click(marking.export)
    save_to(teacher, tmp_path / "marks.xlsx")
    book = sheets_of(tmp_path / "marks.xlsx")
    ann, bo = book["Marks"][1:]
    assert ann[:7] == ["007", "Ann", 7, 2, 1, 4, ""]
    assert bo[:7] == [
        "008",
        "Bo",
        0,
        0,
        "",
        "",
        "revealed step 1; tried step 1 again; started again",
    ]
    assert "=They are pets." in book["Every answer"][3]
    marking.close()
    assert "scores" not in pack(teacher, tmp_path / "again.wordscope")["notes"]
    assert not pack(teacher, tmp_path / "less.wordscope", untick="Text")["notes"]["lessons"]


def test_every_view_comes_back_as_a_step_in_another_project(window, tmp_path):
    type_corpus(window, "a private text")
    open_demos(window.workspace, ["lstm"], replaces=True)
    window.layouts.show("cell")
    settle(window)
    read(window, "I was born in France. I like music. I speak")
    window.layouts.add("what-if")
    window.workspace.inspection.go(step=7)
    window.workspace.inspection.change((Change("encoder", 7, "f", 0.0),))
    settle(window)
    before = window.places.in_view(with_any_text=False)
    add_step(window, "Look.")
    window.commands["save_lesson"].trigger()
    save_to(window, tmp_path / "alone.toml")
    assert "library" not in (tmp_path / "alone.toml").read_text("utf-8") and "lstm" in own_demos()
    window.projects.open(tmp_path / "another")
    drop(window, tmp_path / "alone.toml")
    settle(window)
    after = window.places.in_view(with_any_text=False)
    for place in (before, after):
        place["front"] = set(place["front"]) - {"lessons"}
        del place["items"]
    assert said(window) == "Look." and after == before


def test_answers_stay_with_their_questions_through_an_edit(window):
    type_corpus(window, "a b a c")
    for say in ("First?", "Second?"):
        add_step(window, say, "choice", ["yes", "no"], key=0)
    panel, editor = window.lessons, window.lessons.editor
    click(editor.try_it)
    settle(window)
    click(panel.steps.checked.choices["yes"])
    click(panel.leave)
    click(editor.finish)
    onwards(window)
    sign_in(window, "Ann", "1")
    assert not panel.progress.of(panel.lesson).events
    click(panel.steps.checked.choices["no"])
    window.commands["edit_lesson"].trigger()
    settle(window)
    click(editor.down)
    click(editor.words)
    step_dialog(window).say.setPlainText("First, reworded?")
    click(step_dialog(window).save_button)
    trigger(editor.more.menu(), "Remove the Step")
    click(editor.undo)
    click(editor.finish)
    onwards(window)
    assert (panel.steps.step, said(window)) == (1, "First, reworded?\n✗ Not no, but yes.")
    click(panel.steps.back)
    settle(window)
    assert said(window).startswith("Second?") and panel.steps.checked.isVisible()
    assert panel.progress.of(panel.lesson).events[-1].kind == "edited"


def test_every_choice_is_in_sight_above_the_vocabulary(window):
    type_corpus(window, "a b a c")
    add_step(window, "Which?", "choice", ["yes", "no"], key=0)
    editor = window.lessons.editor
    choices = [f"A choice that is long enough to need a second line, number {n}" for n in range(5)]
    editor.draft = editor.draft.with_wording(0, Wording("Which? " * 20, "choice", choices, key=0))
    click(editor.try_it)
    settle(window)
    reveal = window.lessons.steps.checked.reveal
    assert window.vocabulary.isVisible() and fits(window)
    assert reveal.visibleRegion().boundingRect() == reveal.rect()


def test_reading_the_keys_before_giving_a_name_is_recorded_once(window):
    type_corpus(window, "a b a c")
    add_step(window, "Which?", "choice", ["yes", "no"], key=0)
    panel = window.lessons
    click(panel.editor.finish)
    window.commands["edit_lesson"].trigger()
    click(panel.editor.finish)
    onwards(window)
    for name, kinds in (("Ann", ["edited"]), ("Bo", [])):
        sign_in(window, name, "")
        assert [event.kind for event in panel.progress.of(panel.lesson).events] == kinds
        click(panel.leave)


def test_a_new_view_shows_the_models_new_answer_and_typing_is_not_dropped_unasked(
    trained, agreeing
):
    editor, nearest = trained.lessons.editor, {}
    for word in ("cat", "piano"):
        enter(trained.query.box, word)
        settle(trained)
        nearest[word] = trained.query.results.texts(0)[0]
        if word == "cat":
            add_step(trained, "Nearest?", "query", [nearest["cat"], "neither"])
    before = editor.draft
    trigger(editor.more.menu(), "Give It This View Instead")
    dialog = step_dialog(trained)
    assert dialog.kind.currentText().endswith(nearest["piano"])
    click(dialog.save_button)
    assert editor.draft is before  # since no choice is the new answer
    dialog.choices[0].setText(nearest["piano"])
    dialog.reject()
    assert "Discard" in agreeing[-1] and editor.draft is before


def test_a_step_whose_text_is_gone_says_so_and_shows_no_other(window):
    type_corpus(window, "a b a c")
    add_step(window, "Which?", "choice", ["yes", "no"], key=0)
    window.projects.delete(window.workspace.entry(CORPUS))
    type_corpus(window, "another text")
    assert "⚠" in window.lessons.editor.steps.item(0).text()
    window.commands["pack_lesson"].trigger()
    assert "no longer in the Library: 1" in errors(window)[0]
    click(window.lessons.editor.try_it)
    settle(window)
    assert "not in the Library" in said(window) and not window.lessons.steps.checked.isVisible()


def test_a_step_names_the_librarys_items_and_typed_words_outlast_the_window(
    trained, open_window, tmp_path
):
    name = trained.workspace.entry(EMBEDDING).name
    type_corpus(trained, "another text")
    lesson = (
        f'title = "T"\n[[step]]\nsay = "?"\nlibrary = ["{name}"]\nshow = "map"\nask.answer = "open"'
    )
    (tmp_path / "named.toml").write_text(lesson, "utf-8")
    drop(trained, tmp_path / "named.toml")
    sign_in(trained, "Ann", "1")
    assert trained.workspace.corpus.name == "主题 topics"
    write_open_answer(trained, "Half a sen")
    trained.close()
    window = open_window()
    onwards(window)
    click(window.lessons.sign_in.as_before)
    settle(window)
    assert window.lessons.steps.open.words == "Half a sen"


def test_answers_without_a_name_go_only_to_whoever_claims_them(window, tmp_path):
    steps = begin(window, "02-tfidf")
    steps.go(next(iter(steps.lesson.questions.values())).number - 1)
    settle(window)
    click(steps.checked.reveal)
    settle(window)
    window.commands["student"].trigger()
    window.lessons.sign_in.are_mine.setChecked(False)
    sign_in(window, "Ann", "1")
    assert not steps.progress.of(steps.lesson).events
    click(window.lessons.leave)
    click(window.lessons.sign_in.without)
    window.commands["hand_in"].trigger()
    assert window.lessons.sign_in.are_mine.isChecked()
    sign_in(window, "Bo", "2")
    save_to(window, tmp_path / "bo.wordscope-answers")
    record = read_record(tmp_path / "bo.wordscope-answers")
    assert (record.student.name, [event.kind for event in record.events]) == ("Bo", ["revealed"])
    assert not window.lessons.progress.of(steps.lesson).events
