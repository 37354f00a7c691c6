"""The example of adding an analysis, as architecture.md prints it."""

import re
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint

from explorer import model as ws
from explorer.model.analyses.registry import ANALYSES
from explorer.model.base.paths import RESOURCES
from tests.ui.contract.contract import check_contract
from tests.ui.driving import click, settle, type_corpus


@pytest.mark.slow
def test_it_works_in_the_window_in_a_report_and_from_a_script(window, monkeypatch, tmp_path):
    page = (RESOURCES / "manual" / "architecture.md").read_text("utf-8")
    names = {}
    for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL)[:2]:
        exec(code, names)
    kind, tab = names["WordLengthAnalysis"], names["WordLengthTab"](window.workspace)
    monkeypatch.setitem(ANALYSES, kind.name, kind)
    window.counts.pages.addWidget(tab)
    window.places.views[kind.name] = tab  # which the window does for the tabs that it starts with
    type_corpus(window, "a a a bb cc")
    script = ws.analyse(kind(), window.workspace.corpus)
    assert check_contract(window, kind(), tmp_path, script)["lengths"].to_dict()["Count"] == [
        0,
        3,
        2,
    ]
    click(tab.distinct, tab.distinct.rect().topLeft() + QPoint(8, tab.distinct.height() // 2))
    settle(window)
    assert tab.result["lengths"].to_dict()["Count"] == [0, 1, 2]


def test_every_analysis_has_a_test_of_the_contract():
    tests = "".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    assert [kind.__name__ for kind in ANALYSES.values() if kind.__name__ not in tests] == []
