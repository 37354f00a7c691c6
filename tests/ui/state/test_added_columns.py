"""A column that is added in the window is saved, and every view follows it."""

from PySide6.QtWidgets import QMessageBox

from explorer.model.project.column_store import ColumnStore
from explorer.model.project.entries import CORPUS
from tests.ui.driving import choose, click, drop, enter, errors, fill, settle, show_tab, trigger

TEXT = "apple pie\napple tart\n\nstone wall\nstone path\n"


def with_text(window, tmp_path):
    (tmp_path / "notes.txt").write_text(TEXT)
    drop(window, tmp_path / "notes.txt")
    settle(window)
    return window.workspace


def apply(window, **options):
    window.layouts.reveal("corpus")
    fill(window.corpus.form, **options)
    settle(window)
    click(window.corpus.apply_button)


def test_key_presses_share_writes_and_the_last_is_saved(open_window, tmp_path, monkeypatch):
    window = open_window()
    workspace = with_text(window, tmp_path)
    writes, changes = [], []
    write = ColumnStore.write
    monkeypatch.setattr(ColumnStore, "write", lambda *given: writes.append(1) or write(*given))
    workspace.columns_changed.connect(lambda: changes.append(1))
    for press in [*range(30), 29]:
        workspace.set_column("code", [str(press), "", "", "x"])
    window.close()
    assert len(changes) == 30
    assert len(writes) <= 3
    assert open_window().workspace.corpus.column("code") == ["29", "", "", "x"]


def test_views_follow_a_column_and_reading_again_loses_nothing(window, tmp_path, monkeypatch):
    workspace = with_text(window, tmp_path)
    slices = show_tab(window, window.counts, window.counts.slices)
    workspace.set_column("code", ["a", "a", "b", "b"])
    for side, value in zip(slices.slices, "ab", strict=True):
        enter(side.box, f"code = {value}")
    settle(window)
    assert slices.by.findData("code") >= 0
    assert slices.result["keywords_a"].to_dict()["Word"][0] == "apple"
    workspace.set_column("code", ["b", "b", "a", "a"])
    settle(window)
    assert slices.result["keywords_a"].to_dict()["Word"][0] == "stone"
    compare = show_tab(window, window.study, window.study.compare)
    choose(compare.subject, "periods")
    settle(window)
    choose(compare.by, "code")
    for cells in ("xxyy", "bbaa"):
        workspace.set_column("code", list(cells))
        settle(window)
        assert set(compare.periods.conditions) == {f"code = {cell}" for cell in cells}

    apply(window, where="code = a")
    workspace.set_column("code", ["c", "b", "a", "a"])  # while it is being read
    settle(window)
    assert workspace.corpus.column("code") == ["a", "a"]
    apply(window, where=None)
    settle(window)
    assert workspace.corpus.column("code") == ["c", "b", "a", "a"]
    earlier = workspace.entry(CORPUS)
    assert [e for e in workspace.project.listed(CORPUS) if "notes" in e.name] == [earlier]

    apply(window, document="paragraph")
    settle(window)
    assert workspace.corpus.added == {}
    workspace.open_entry(earlier)
    settle(window)
    window.exports.save_documents(workspace.corpus, tmp_path / "out.csv")
    settle(window)
    assert (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()[:2] == [
        "document,file,text,code",
        "0,notes.txt,apple pie,c",
    ]
    monkeypatch.setattr(QMessageBox, "exec", lambda _box: QMessageBox.StandardButton.Yes)
    trigger(window.corpus.column_types.buttons["code"].menu(), "Remove This Column…")
    settle(window)
    assert not window.corpus.column_types.buttons
    assert not list(workspace.project.folder.glob("*.columns"))


def test_a_column_that_cannot_be_saved_says_so_and_goes_into_a_copy(window, tmp_path, monkeypatch):
    workspace = with_text(window, tmp_path)
    workspace.project.why_read_only = "It is read-only."
    workspace.set_column("code", list("abcd"))
    settle(window)
    assert any("read-only" in error and "not saved" in error for error in errors(window))
    monkeypatch.setattr(QMessageBox, "exec", lambda _box: QMessageBox.StandardButton.Cancel)
    assert not window.projects.may_leave()
    window.projects.save_as(tmp_path / "copy")
    workspace.set_column("code", list("abce"))  # while it is being copied
    settle(window)
    assert workspace.project.folder == tmp_path / "copy"
    assert workspace.corpus.column("code") == list("abce")
    assert window.projects.may_leave()
