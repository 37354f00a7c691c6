"""Conditions that a person has typed are never replaced by automatic ones."""

import pytest
from PySide6.QtTest import QTest

from tests.ui.driving import choose, click, drop, enter, settle, show_tab


@pytest.fixture
def table(window, tmp_path):
    rows = [f"{'ab'[n % 2]},{2000 + n % 6},some word {n % 5}" for n in range(60)]
    (tmp_path / "t.csv").write_text("\n".join(["kind,year,text", *rows]), "utf-8")
    drop(window, tmp_path / "t.csv")
    settle(window)
    return window


@pytest.fixture
def tab(table):
    tab = show_tab(table, table.counts, table.counts.slices)
    choose(tab.by, "kind")
    settle(table)
    return tab


def conditions(window):
    settle(window)
    return [side.box.text() for side in window.counts.slices.slices]


@pytest.mark.parametrize("typed", ["year = 2002", "kind = a"])
@pytest.mark.parametrize("waits", [False, True])
def test_slices_keep_what_was_typed_until_both_are_emptied(table, tab, typed, waits):
    enter(tab.slices[0].box, typed)
    if waits:
        settle(table)
    choose(tab.by, "year")
    assert conditions(table) == [typed, "kind = b"]
    for side in tab.slices:
        enter(side.box, "")
    assert all(condition.startswith("year") for condition in conditions(table))


def test_halves_that_arrive_late_spare_what_is_being_typed(table, tab):
    choose(tab.by, "year")
    tab.slices[0].box.selectAll()
    QTest.keyClicks(tab.slices[0].box, "year = 20")
    assert conditions(table)[0] == "year = 20"


def test_restored_halves_still_follow_the_column(table, tab):
    tab.set_state(tab.get_state())
    assert conditions(table) == ["kind = a", "kind = b"]
    choose(tab.by, "year")
    assert all(condition.startswith("year") for condition in conditions(table))


def test_periods_keep_what_was_typed_and_offer_to_replace_it(table):
    tab = show_tab(table, table.study, table.study.compare)
    choose(tab.subject, "periods")
    choose(tab.by, "year")
    settle(table)
    form = tab.periods
    form.fold.unfold()
    enter(form.boxes[0], "year = 2001")
    typed = form.conditions
    choose(tab.by, "kind")
    settle(table)
    assert form.conditions == typed
    click(form.again_button)
    settle(table)
    assert form.conditions == ["kind = a", "kind = b"] and not form.again_button.isVisible()
