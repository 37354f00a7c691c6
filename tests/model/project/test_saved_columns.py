"""Added columns are kept with their project, whatever is done to it."""

import zipfile
from dataclasses import replace

import pytest

from explorer import model as ws
from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.studies.periods import periods_of
from explorer.model.project.copies import save_as, unpack_archive
from explorer.model.project.entries import read_with_columns
from explorer.model.project.manifest import MANIFEST
from explorer.model.project.packing import write_archive
from explorer.model.project.project import Project
from explorer.model.text.table_export import document_table
from tests.corpora import corpus_of, topic_text

TABLE = "text,who\nfirst of all http://t.co/private,a\n,nobody\nsecond one,b\nthird one,a\n"
CELLS = ["行李 · 延误", "hidden", ""]


@pytest.fixture
def project(tmp_path):
    (tmp_path / "t.csv").write_text(TABLE)
    corpus = ws.run(ws.read_corpus(tmp_path / "t.csv"))
    project = Project.open(tmp_path / "project")
    labelled = corpus.with_column("code", CELLS, "labels", "By hand.", {"keys": ["hidden"]})
    ws.run(project.add(labelled, "text"))
    yield project
    project.close()


def opened(folder):
    project = Project.open(folder)
    project.close()
    return project, project.load(project.entries[-1])


def test_they_outlast_deleting_and_a_lost_manifest(project):
    (entry,) = project.entries
    before = document_table(project.load(entry)).to_dict()
    project.remove(entry)
    project.restore(entry)
    project.close()
    (project.folder / MANIFEST).unlink()
    _project, corpus = opened(project.folder)
    code = corpus.added["code"]
    assert (code.kind, code.methods, code.settings) == ("labels", "By hand.", {"keys": ["hidden"]})
    assert document_table(corpus).to_dict() == before
    assert before["who"] == ["a", "nobody", "b", "a"]
    assert read_with_columns(project.path(entry.id)).column("code") == CELLS


def test_deleting_for_good_deletes_them(project):
    project.erase(project.entries[0])
    assert not list(project.folder.glob("*.columns"))


def test_a_read_only_project_keeps_them_for_a_copy(project, tmp_path):
    second = Project.open(project.folder)
    (entry,) = second.entries
    second.columns.now[entry.id] = second.load(entry).with_column("code", list("xyz")).added
    with pytest.raises(ws.WordscopeError, match="read-only"):
        ws.run(second.save_columns())
    assert not second.columns.is_saved(entry)
    ws.run(save_as(second, tmp_path / "copy"))
    assert opened(tmp_path / "copy")[1].column("code") == list("xyz")
    assert opened(project.folder)[1].column("code") == CELLS


def test_a_pack_holds_only_those_of_the_documents_that_it_holds(project, tmp_path):
    (whole,) = project.entries
    corpus = project.load(whole)
    kept = ws.run(ws.read_corpus(corpus, replace(corpus.settings, where="who = a")))
    kept = kept.with_column("last", ["", "z"])
    entry = ws.run(project.add(kept, "kept"))
    ws.run(write_archive(project, tmp_path / "p.wordscope", left_out=[whole.id]))
    with zipfile.ZipFile(tmp_path / "p.wordscope") as archive:
        assert [name for name in archive.namelist() if "columns" in name] == [f"{entry.id}.columns"]
        held = b"".join(map(archive.read, archive.namelist()))
    assert not any(word in held for word in (b"hidden", b"private", b"nobody"))
    ws.run(unpack_archive(tmp_path / "p.wordscope", tmp_path / "theirs"))
    _project, theirs = opened(tmp_path / "theirs")
    renumbered = ws.run(ws.read_corpus(theirs, replace(theirs.settings, min_count=1)))
    for corpus in (theirs, renumbered):
        assert document_table(corpus).to_dict() == {
            "text": ["first of all", "third one"],
            "who": ["a", "a"],
            "code": [CELLS[0], ""],
            "last": ["", "z"],
        }


def test_a_damaged_file_is_named_and_never_overwritten(project):
    project.close()
    (path,) = project.folder.glob("*.columns")
    damaged = path.read_bytes()[:-1]
    path.write_bytes(damaged)
    again = Project.open(project.folder)
    (entry,) = again.entries
    assert [path.name in problem for problem in again.problems] == [True]
    assert again.load(entry).added == {}
    again.columns.now[entry.id] = again.load(entry).with_column("new", list("xyz")).added
    ws.run(again.save_columns())
    again.close()
    assert path.with_name(f"{path.name}.damaged").read_bytes() == damaged
    reopened, corpus = opened(project.folder)
    assert (reopened.problems, list(corpus.added)) == ([], ["new"])


def test_trained_periods_hold_only_while_their_documents_are_the_same(project):
    corpus = corpus_of(topic_text(80))
    entry = ws.run(project.add(corpus, "periods"))
    asked = {"kind": "ppmi", "settings": {"dim": 4}, "conditions": ["code = a", "code = b"]}

    def periods(cells, may_train):
        items = {"corpus": corpus.with_column("code", [*cells * 40, ""])}
        given = Inputs(
            items=items, names={"corpus": ""}, entries={"corpus": entry}, project=project
        )
        return ws.run(periods_of(given, asked, may_train=may_train))

    assert periods("aab ", may_train=True).names == periods("aabc", may_train=False).names
    with pytest.raises(ws.WordscopeError, match="not trained as they are now"):
        periods("abb ", may_train=False)
