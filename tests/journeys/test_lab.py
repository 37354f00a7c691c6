"""In Chinese: a teacher writes a lab on their own text, two students do it, and it is marked."""

import pytest
from PySide6.QtWidgets import QApplication, QListWidget, QPushButton

from explorer.model.text.samples.made_up import story
from explorer.ui.panels.marking import MarkingWindow
from explorer.ui.shell.toolbar import Toolbar
from explorer.ui.widgets.theme import LIGHT
from tests.journeys.person import count_of
from tests.ui.driving import is_idle
from tests.ui.lessons.driving import said, sheets_of, step_dialog

pytestmark = pytest.mark.slow


def steps(window):
    return window.lessons.steps


def marking(window):
    return window.findChild(MarkingWindow)


def open_file(person, path):
    person.wait_for(is_idle)
    person.click(lambda w: w.findChild(Toolbar).buttons["open"])
    person.choose_file(path)


def begin_a_step(person, words, kind):
    person.click(lambda w: w.lessons.editor.add)
    person.wait_for(lambda w: bool(step_dialog(w)))
    person.type_into(lambda w: step_dialog(w).say, words)
    person.choose(lambda w: step_dialog(w).kind, kind)


def save_the_step(person, name):
    person.look(name, step_dialog)
    person.click(lambda w: step_dialog(w).save_button)
    person.wait_for(lambda w: not step_dialog(w))


def write_the_lab(person, text, packed):
    open_file(person, text)
    person.wait_for(lambda w: w.workspace.corpus and w.workspace.corpus.name == text.stem)
    person.click(lambda w: w.corpus.train_button)
    person.wait_for(lambda w: w.workspace.entry("embedding").corpus)
    person.pick_from_menu("new_lesson")
    person.type_into(lambda w: w.lessons.editor.title, "实验一 词向量")
    person.look("a new lesson")
    begin_a_step(person, "地图上相邻的词有什么共同点？", "choice")
    for at, choice in enumerate(
        ("笔画数差不多", "常常出现在相似的上下文里，所以训练出来的向量也很接近")
    ):
        person.type_into(lambda w, at=at: step_dialog(w).choices[at], choice)
    person.click(lambda w: step_dialog(w).keys.button(1))
    save_the_step(person, "multiple choice")
    person.type_into(lambda w: w.query.box, "猫")
    person.press("Return")
    person.wait_for(lambda w: w.workspace.selection.word == "猫" and is_idle(w))
    nearest = person.ask(lambda w: w.query.results.texts(0)[0])
    begin_a_step(person, "猜一猜：离“猫”最近的词是什么？", "query")
    person.click(lambda w: step_dialog(w).hides_view)
    save_the_step(person, "checked against the model")
    begin_a_step(person, "自己查一个词，解释它的近邻。", "open")
    save_the_step(person, "open")
    person.look("three steps")
    person.click(lambda w: w.lessons.editor.pack)
    person.wait_for(lambda _w: bool(QApplication.activeModalWidget()))
    person.wait_for(lambda _w: bool(QApplication.activeModalWidget().findChild(QListWidget)))
    person.look("what to pack")
    person.click(lambda _w: QApplication.activeModalWidget().findChild(QPushButton))
    person.choose_file(packed)
    person.wait_for(lambda w: packed.name in w.status.currentMessage())
    return nearest


def sign_in(person, name, number):
    person.type_into(lambda w: w.lessons.sign_in.name, name)
    person.type_into(lambda w: w.lessons.sign_in.number, number)
    person.look("who is working")
    person.press("Return")
    person.wait_for(lambda w: steps(w).checked.isVisible())


def answer_in_words_and_hand_in(person, word, words, path):
    person.click(lambda w: steps(w).forward)
    person.wait_for(lambda w: steps(w).open.isVisible())
    assert not person.ask(lambda w: steps(w).open.words)
    person.type_into(lambda w: w.query.box, word)
    person.press("Return")
    person.type_into(lambda w: steps(w).open.text, words)
    person.wait_for(is_idle)
    person.click(lambda w: steps(w).open.attach)
    person.look("an open answer")
    person.click(lambda w: steps(w).forward)
    person.choose_file(path)
    person.wait_for(lambda w: w.lessons.sign_in.isVisible())


def test_a_lab_is_written_packed_done_by_two_students_and_marked(person, tmp_path):
    text, packed, folder = (
        tmp_path / "我的故事.txt",
        tmp_path / "实验一.wordscope",
        tmp_path / "答卷",
    )
    text.write_text("\n".join(list(story("zh"))[:3000]), "gb18030")
    folder.mkdir()
    teachers = person.variables | {"LANG": "C.UTF-8", "LANGUAGE": "zh_CN", "LC_ALL": ""}
    person.variables = teachers
    person.start()
    nearest = write_the_lab(person, text, packed)
    person.quit()

    person.variables = teachers | {"WORDSCOPE_HOME": str(tmp_path / "机房")}
    person.start(packed)
    sign_in(person, "张三", "0071")
    person.look("the choices")
    assert person.ask(lambda w: (w.lessons.lesson.title, w.workspace.corpus.name)) == (
        "实验一 词向量",
        "我的故事",
    )
    blue = count_of(LIGHT.accent, person.pixels(lambda w: steps(w).checked))
    assert blue > 5000 and not count_of(
        LIGHT.accent, person.pixels(lambda w: steps(w).checked.reveal)
    )
    person.click(lambda w: [*steps(w).checked.choices.values()][1])
    person.click(lambda w: steps(w).forward)
    person.type_into(lambda w: steps(w).checked.typed, nearest)
    person.press("Return")
    person.wait_for(lambda w: "✓" in said(w))
    person.look("a right answer")
    answer_in_words_and_hand_in(person, "国王", "=都是人物", folder / "甲.wordscope-answers")
    sign_in(person, "李四", "0072")
    person.click(lambda w: next(iter(steps(w).checked.choices.values())))
    person.look("a wrong answer")
    person.click(lambda w: steps(w).forward)
    person.wait_for(lambda w: steps(w).checked.typed.isVisible())
    person.click(lambda w: steps(w).checked.reveal)
    person.wait_for(lambda w: nearest in said(w))
    answer_in_words_and_hand_in(person, "火箭", "不知道", folder / "乙.wordscope-answers")
    person.quit()

    (folder / "丙.wordscope-answers").write_bytes(
        (folder / "乙.wordscope-answers").read_bytes()[:999]
    )
    person.variables = teachers
    person.start()
    person.pick_from_menu("mark")
    person.choose_file(folder)
    person.wait_for(lambda w: bool(marking(w)) and "丙" in marking(w).notice.text())
    person.look("the marks", marking)
    person.click(lambda w: (marking(w).tabs.tabBar(), marking(w).tabs.tabBar().tabRect(1)))
    for score in ("1", "0.5"):
        person.type_into(lambda w: marking(w).score, score)
        person.look("an open answer to score", marking)
        person.press("Return")
    assert person.pixels(lambda w: marking(w).picture).std() > 10
    person.click(lambda w: marking(w).export)
    person.choose_file(tmp_path / "成绩.xlsx")
    person.wait_for(lambda w: "成绩.xlsx" in w.status.currentMessage())
    book = sheets_of(tmp_path / "成绩.xlsx")
    assert [row[:7] for row in book["成绩"][1:]] == [
        ["0071", "张三", 3, 1, 1, 1, ""],
        ["0072", "李四", 0.5, 0, 0, 0.5, "第 2 步看了答案"],
    ]
    assert "=都是人物" in book["全部作答"][3]
