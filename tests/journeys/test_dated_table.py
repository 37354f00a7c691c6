"""A spreadsheet whose dates could be read in two ways, followed through its months."""

import pytest
from PySide6.QtWidgets import QApplication

from explorer.ui.shell.toolbar import Toolbar
from explorer.ui.widgets.theme import colours
from tests.journeys.inside import tab_of
from tests.journeys.person import count_of

pytestmark = pytest.mark.slow


def menu_entry(text):
    def target(_window):
        if menu := QApplication.activePopupWidget():
            return menu, menu.actionGeometry(next(e for e in menu.actions() if e.text() == text))
        return None

    return target


def test_the_window_asks_which_is_the_month_and_then_draws_by_month(person, tmp_path):
    rows = (
        f"{day}/{month}/2021,{day % 2},{'下雪' if month > 9 else '晴天'} 第{day}次 出门"
        for month in range(1, 13)
        for day in range(2, 8)
    )
    (tmp_path / "日记.csv").write_text("\n".join(["日期,组,正文", *rows]), "utf-8")
    person.start()
    person.click(lambda w: w.findChild(Toolbar).buttons["open"])
    person.choose_file(tmp_path / "日记.csv")
    person.wait_for(lambda w: w.corpus.column_types.question.isVisible())
    person.look("the question")
    assert person.ask(lambda w: w.corpus.column_types.answers[0].text()).endswith("2021-01-02")
    person.click(lambda w: w.corpus.column_types.answers[0])
    person.wait_for(lambda w: w.workspace.corpus.settings.column_type == "日期=date-dmy")
    person.look("answered")
    person.click(lambda w: w.corpus.column_types.buttons["组"])
    person.click(menu_entry("category"))
    person.wait_for(lambda w: w.corpus.column_types.buttons["组"].text() == "组: category")
    assert not person.ask(lambda w: w.corpus.column_types.question.isVisible())

    person.press("ctrl+2")
    person.click(lambda _w: tab_of("slices"))
    person.wait_for(lambda w: w.counts.slices.by.currentData() == "日期:month")
    person.type_into(lambda w: w.counts.slices.box, "下雪")
    person.press("Return")
    person.wait_for(lambda w: [each.name for each in w.counts.slices.plot.keys] == ["下雪"])
    person.look("by month")
    table = person.ask(lambda w: list(w.counts.slices.plot.drawing().rows())[1:])
    assert [month for _word, month, rate in table if rate] == ["2021-10", "2021-11", "2021-12"]
    assert count_of(colours().accent, person.pixels(lambda w: w.counts.slices.plot)) > 200
    person.quit()
