import json
import shutil
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from explorer.model import Embedding, Vectors, WordscopeError, neighbours, read_corpus, run, trace
from explorer.model.catalogue import KINDS
from explorer.model.project.copies import save_as, unpack_archive
from explorer.model.project.files.migrations import FORMAT_VERSION
from explorer.model.project.files.tensor_file import (
    TensorFile,
    read_tensor_file,
    write_tensor_file,
)
from explorer.model.project.manifest import MANIFEST
from explorer.model.project.packing import write_archive
from explorer.model.project.project import Project
from explorer.model.project.recognise import Kind, recognise
from explorer.model.project.requests import read_checkpoint, unfinished_requests
from explorer.model.provenance import command_again
from tests.corpora import corpus_of, documents_of

MODEL = Embedding.imported(Vectors(["a", "b"], np.eye(2)))
FORMATS = Path(__file__).parents[2] / "formats"


def reopened(project):
    project.close()
    return Project.open(project.folder)


def names(project):
    return [entry.name for entry in project.entries]


@pytest.fixture
def project(tmp_path):
    return Project.open(tmp_path / "新 project")


def test_what_is_added_is_there_when_reopened(project):
    corpus = corpus_of("我爱学习。\nThe cat", stop_words=["the"])
    run(project.add(MODEL, "test", run(project.add(corpus, "test"))))
    again = reopened(project)
    assert (names(again), again.problems) == (["test", "test (2)"], [])
    back = again.load(again.entries[0])
    assert documents_of(back) == [["我", "爱", "学习"], ["cat"]]
    assert (back.settings, back.records) == (corpus.settings, corpus.records)
    assert again.load(again.entries[1]).vectors.words == ["a", "b"]


def test_a_new_reading_replaces_the_old_unless_a_model_uses_it(project):
    first = run(project.add(corpus_of("a b"), "test"))
    second = run(project.add(corpus_of("a b", keep_case=True), "test", instead_of=first))
    assert (project.entries, len(list(project.folder.glob("*.safetensors")))) == ((second,), 1)
    run(project.add(MODEL, "model", second))
    run(project.add(corpus_of("a b"), "test", instead_of=second))
    assert names(reopened(project)) == ["test", "model", "test (2)"]


def test_rename_delete_and_undo(project):
    a, b, c = (run(project.add(MODEL, name)) for name in "abc")
    project.rename(a, "<b>甲")
    for entry in (b, c):
        project.remove(entry)
    project.restore(b)
    again = reopened(project)
    assert (names(again), again.load(b).vectors.words) == (["<b>甲", "b"], ["a", "b"])
    assert not again.path(c.id).exists()


@pytest.mark.parametrize("way", ["folder", "archive"])
def test_a_project_moves_whole(project, tmp_path, way):
    (tmp_path / "secret name.txt").write_text("some words")
    corpus = run(project.add(run(read_corpus(tmp_path / "secret name.txt")), "text"))
    project.remove(run(project.add(MODEL, "deleted")))
    project.note("word lists", "mine", ["a"])
    if way == "folder":
        run(save_as(project, tmp_path / "copy"))
    else:
        run(write_archive(project, tmp_path / "class.zip"))
        assert recognise(tmp_path / "class.zip") is Kind.ARCHIVE
        run(unpack_archive(tmp_path / "class.zip", tmp_path / "copy"))
    project.close()
    shutil.rmtree(project.folder)
    copy = Project.open(tmp_path / "copy")
    assert (copy.entries, copy.notes("word lists")) == ((corpus,), {"mine": ["a"]})
    assert documents_of(copy.load(corpus)) == [["some", "words"]]
    assert str(tmp_path).encode() not in copy.path(corpus.id).read_bytes()
    with pytest.raises(WordscopeError, match="not an empty folder"):
        run(save_as(copy, tmp_path))


def test_nothing_in_an_archive_or_a_manifest_leads_outside(project, tmp_path):
    entry = run(project.add(MODEL, "model"))
    outside = shutil.move(project.path(entry.id), tmp_path / "outside.safetensors")
    manifest = json.loads((project.folder / MANIFEST).read_text())
    manifest["entries"][0]["id"] = "../outside"
    manifest["deleted"] = ["../outside"]
    with zipfile.ZipFile(tmp_path / "a.wordscope", "w") as archive:
        archive.writestr(MANIFEST, json.dumps(manifest))
        for name in ("../escaped", f"../{'0' * 16}.safetensors", str(tmp_path / "absolute")):
            archive.writestr(name, "x")
    before = set(tmp_path.iterdir())
    run(unpack_archive(tmp_path / "a.wordscope", tmp_path / "copy"))
    assert Project.open(tmp_path / "copy").entries == ()
    assert set(tmp_path.iterdir()) == before | {tmp_path / "copy"}
    if sys.platform == "win32":
        pytest.skip("making a link needs an administrator")
    project.path(entry.id).symlink_to(outside)
    with pytest.raises(WordscopeError, match="link"):
        project.load(entry)


def test_a_token_id_out_of_range_is_caught_before_a_kernel_sees_it(project):
    entry = run(project.add(corpus_of("a b c d e"), "text"))
    file = read_tensor_file(project.path(entry.id))
    arrays = {**file.arrays, "token_ids": np.full(5, -1, np.int32)}
    run(write_tensor_file(project.path(entry.id), TensorFile(file.description, arrays)))
    with pytest.raises(WordscopeError, match="damaged"):
        project.load(entry)


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_every_format_still_opens(tmp_path, version):
    """The files in tests/formats are what releases wrote. They are never regenerated."""
    project = Project.open(shutil.copytree(FORMATS / str(version), tmp_path / "copy"))
    expected = json.loads((FORMATS / f"{version}.json").read_text("utf-8"))
    assert (names(project), project.problems) == (list(expected), [])
    for entry in project.entries:
        item = project.load(entry)
        wanted = expected[entry.name]
        if entry.content == "corpus":
            assert (
                documents_of(item) == documents_of(run(read_corpus(item, item.settings))) == wanted
            )
            assert version < 3 or item.column("code") == ["黛玉", ""] * 12
        elif entry.content == "embedding":
            assert dict(neighbours(item.vectors, "黛玉", 3)) == pytest.approx(wanted, abs=1e-5)
        elif entry.content == "network":
            assert trace(item, wanted["text"]).probabilities(0) == pytest.approx(
                wanted["first"], abs=1e-5
            )
        else:
            assert json.loads(json.dumps(item.plots)) == wanted
    assert project.notes("word lists") == {"names": ["黛玉", "宝玉"]}
    for request in unfinished_requests(project):
        corpus = project.load(project.entry(request.corpus))
        trainer = KINDS[request.kind].make(
            corpus, KINDS[request.kind].settings_again(request.settings)
        )
        trainer.resume_from = read_checkpoint(project, request)
        record = run(trainer.run()).record
        assert record.completed == 1 > request.fraction > 0
        assert (record.asked["dim"], record.asked["threads"]) == (3, None)


def test_version_1_does_not_pin_the_computer_that_it_was_trained_on(tmp_path):
    project = Project.open(shutil.copytree(FORMATS / "1", tmp_path / "copy"))
    entry = next(each for each in project.entries if each.name == "skipgram")
    model = project.load(entry)
    assert (model.record.settings["threads"], model.record.settings["backend"]) == (1, "kernel")
    flags = [each for each in command_again(project, entry, model).split() if each[:2] == "--"]
    assert flags == ["--dim", "--epochs", "--sample"]
