"""The manual's commands and snippets run, and its links lead somewhere."""

import dataclasses
import re
import shlex
from pathlib import Path

import pytest

from explorer import model as ws
from explorer.launch import main
from explorer.model.analyses.registry import ANALYSES
from explorer.model.base.paths import RESOURCES
from explorer.model.lessons.files import read_lesson
from tests.corpora import topic_text
from tests.messages import translated

PAGES = sorted((RESOURCES / "manual").glob("*.md"))
CHINESE = sorted((RESOURCES / "manual" / "zh").glob("*.md"))
README = Path(__file__).parents[1] / "README.md"


@pytest.mark.parametrize(
    "page", PAGES + CHINESE, ids=lambda page: f"{page.parent.name}-{page.stem}"
)
def test_its_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("book.txt").write_text(topic_text(300), "utf-8")
    text = page.read_text("utf-8")
    names = {}  # a later example may go on from an earlier one
    for language, code in re.findall(r"```(sh|python|toml)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            exec(code, names)
        elif language == "toml":
            Path("lesson.toml").write_text(code, "utf-8")
            assert read_lesson(Path("lesson.toml")).steps
        for arguments in re.findall(r"^wordscope (.*)", code, re.MULTILINE):
            assert main(shlex.split(arguments)) == 0, arguments
    assert all((page.parent / link).exists() for link in re.findall(r"\]\(([^)#]+)", text))
    for link, anchor in re.findall(r"\]\(([^)#]*)#([^)]+)\)", text):
        headings = re.findall(
            r"^#+ (.*)", (page.parent / (link or page.name)).read_text("utf-8"), re.M
        )
        assert anchor in [re.sub(r"[^\w\- ]", "", e.lower()).replace(" ", "-") for e in headings]


def test_scripting_lists_every_analysis_with_its_settings():
    text = (RESOURCES / "manual" / "scripting.md").read_text("utf-8")
    for name, kind in ANALYSES.items():
        (row,) = re.findall(rf"^\| `{name}` \| `{kind.__name__}` \|(.*)\|$", text, re.MULTILINE)
        assert re.findall(r"`(\w+)`", row) == [field.name for field in dataclasses.fields(kind)]
        assert getattr(ws, kind.__name__) is kind


def test_the_readme_lists_every_page():
    links = re.findall(r"\]\(([^)#]+\.md)", README.read_text("utf-8"))
    assert {(README.parent / link).resolve() for link in links} == {
        *PAGES,
        *map(CHINESE[0].with_stem, ("tour", "install")),
    }


@pytest.mark.parametrize("page", CHINESE, ids=lambda page: page.stem)
def test_a_chinese_page_names_controls_as_the_window_does(page):
    names = {re.sub(r"\(&\w\)|…", "", each) for each in translated().values()}
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    named = {name for path in re.findall(r"\*\*(.+?)\*\*", prose) for name in path.split(" → ")}
    assert named and named <= names
    assert (page.parents[1] / page.name).exists()
