import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from explorer.model import Embedding, Vectors, WordscopeError, neighbours, read_corpus, run
from explorer.model.project.project import MANIFEST, Project
from tests.corpora import corpus_of, documents_of

MODEL = Embedding.imported(Vectors(["a", "b"], np.eye(2)))
FORMATS = Path(__file__).parents[2] / "formats"


def names(project):
    return [entry.name for entry in Project.open(project.folder).entries]


@pytest.fixture
def project(tmp_path):
    return Project.open(tmp_path / "新 project")


def test_what_is_added_is_there_when_reopened(project):
    corpus = corpus_of("我爱学习。\nThe cat", stop_words=["the"])
    entry = run(project.add_corpus(corpus))
    run(project.add_embedding(MODEL, "test", entry))
    again = Project.open(project.folder)
    assert names(again) == ["test", "test (2)"]
    back = again.open_corpus(again.entries[0])
    assert (documents_of(back), back.settings, back.records) == (
        [["我", "爱", "学习"], ["cat"]],
        corpus.settings,
        corpus.records,
    )
    assert run(again.open_embedding(again.entries[1])).vectors.words == ["a", "b"]


def test_a_new_reading_replaces_the_old_unless_a_model_uses_it(project):
    first = run(project.add_corpus(corpus_of("a b")))
    second = run(project.add_corpus(corpus_of("a b", keep_case=True), instead_of=first))
    assert project.entries == (second,)
    assert len(list(project.folder.iterdir())) == 2
    run(project.add_embedding(MODEL, "model", second))
    run(project.add_corpus(corpus_of("a b"), instead_of=second))
    assert names(project) == ["test", "model", "test (2)"]


def test_two_windows_do_not_overwrite_each_other(project):
    other = Project.open(project.folder)
    run(project.add_embedding(MODEL, "one", None))
    run(other.add_embedding(MODEL, "two", None))
    assert names(project) == ["one", "two"]


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        ("{", "damaged"),
        ('{"format": 99}', "newer Wordscope"),
        (
            '{"format": 1, "entries": [{"id": "../x", "content": "", "name": "", "summary": {}}]}',
            "damaged",
        ),
    ],
)
def test_a_manifest_that_is_not_understood_is_left_alone(project, manifest, message):
    project.folder.mkdir()
    (project.folder / MANIFEST).write_text(manifest)
    with pytest.raises(WordscopeError, match=message):
        Project.open(project.folder)
    with pytest.raises(WordscopeError, match=message):
        run(project.add_embedding(MODEL, "model", None))
    assert [each.read_text() for each in project.folder.iterdir()] == [manifest]


def test_a_token_id_out_of_range_is_caught_before_a_kernel_sees_it(project):
    entry = run(project.add_corpus(corpus_of("a b c d e")))
    (path,) = project.folder.glob("*.safetensors")
    ids = np.arange(5, dtype="<i4").tobytes()
    path.write_bytes(path.read_bytes().replace(ids, b"\xff" * len(ids)))
    with pytest.raises(WordscopeError, match="damaged"):
        project.open_corpus(entry)


def test_format_1_still_opens(tmp_path):
    """The files in tests/formats are what releases wrote. They are never regenerated."""
    project = Project.open(shutil.copytree(FORMATS / "1", tmp_path / "copy"))
    expected = json.loads((FORMATS / "1.json").read_text("utf-8"))
    corpus_entry, *model_entries = project.entries
    corpus = project.open_corpus(corpus_entry)
    assert documents_of(corpus) == expected["documents"]
    assert documents_of(run(read_corpus(corpus, corpus.settings))) == expected["documents"]
    for entry in model_entries:
        found = neighbours(run(project.open_embedding(entry)).vectors, "黛玉", 3)
        assert dict(found) == pytest.approx(dict(expected["neighbours"][entry.name]), abs=1e-5)
