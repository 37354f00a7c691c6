"""Kills, full disks and damage."""

import errno
import json
import os
import random
import subprocess
import sys
import time

import numpy as np
import pytest

from explorer import model as ws
from explorer.model.project.copies import save_as
from explorer.model.project.files import mapping
from explorer.model.project.files.migrations import FORMAT_VERSION
from explorer.model.project.manifest import MANIFEST
from explorer.model.project.project import NotSavedError, Project

MODEL = ws.Embedding.imported(ws.Vectors(["a", "b"], np.eye(2)))

# It forks for each round, so that a hundred kills need only one start of Python.
SAVER = """
import os, sys, numpy as np
from pathlib import Path
from explorer import model as ws
from explorer.model.project.project import Project
model = ws.Embedding.imported(ws.Vectors(list("abc"), np.ones((3, 20_000))))
for folder in sys.stdin:
    if os.fork() == 0:
        project = Project.open(Path(folder.strip()))
        os.write(1, b"%d\\n" % os.getpid())
        while True:
            entry = ws.run(project.add(model, "model"))
            os.write(1, entry.id.encode() + b"\\n")
            project.rename(entry, "renamed")
    os.wait()
    os.write(1, b"dead\\n")
"""


@pytest.fixture
def project(tmp_path):
    project = Project.open(tmp_path / "project")
    for name in ("first", "second"):
        ws.run(project.add(MODEL, name))
    project.close()
    return project


def contents(folder):
    return {each.name: each.read_bytes() for each in folder.iterdir() if each.name != ".lock"}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_hundred_kills_while_saving_lose_nothing_finished(tmp_path):
    chance = random.Random(0)
    finished = {}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", SAVER], **pipes) as saver:
        for kill in range(100):
            folder = tmp_path / str(kill // 10)
            print(folder, file=saver.stdin, flush=True)
            victim = int(saver.stdout.readline())
            ids = finished.setdefault(folder, set())
            if kill % 2:  # on a busy computer, none might finish in the time below
                ids.add(saver.stdout.readline().strip())
            time.sleep(chance.uniform(0, 0.025))
            os.kill(victim, 9)
            ids.update(each.strip() for each in iter(saver.stdout.readline, "dead\n"))
            project = Project.open(folder)
            assert (project.problems, project.why_read_only) == ([], None)
            assert finished[folder] <= {each.id for each in project.entries}
            assert all(project.load(each).vectors.matrix.all() for each in project.entries)
            assert not list(folder.glob("*.part"))
            project.close()
    assert sum(map(len, finished.values())) > 20


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_failed_write_harms_nothing_and_the_result_can_go_elsewhere(project, tmp_path, code):
    def refuse(*_arguments):
        raise OSError(code, os.strerror(code))

    project = Project.open(project.folder)
    export = tmp_path / "export.txt"
    export.write_text("old")
    before = contents(project.folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", refuse)
        with pytest.raises(NotSavedError, match=os.strerror(code)):
            ws.run(project.add(MODEL, "third"))
        with pytest.raises(ws.WordscopeError, match=os.strerror(code)):
            ws.run(ws.save_embedding(MODEL, export))
    assert (contents(project.folder), export.read_text()) == (before, "old")
    ws.run(save_as(project, tmp_path / "elsewhere"))
    copy = Project.open(tmp_path / "elsewhere")
    assert [(each.name, len(copy.load(each).vectors)) for each in copy.entries][1:] == [
        ("second", 2),
        ("third", 2),
    ]


@pytest.mark.parametrize(
    "harm",
    [
        None,
        lambda data: data[:-9],
        lambda data: data[:-1] + b"\xff",
        lambda data: data.replace(b"imported", b"exported"),
    ],
)
def test_a_damaged_file_is_named_and_the_rest_opens(project, harm):
    first, second = project.entries
    path = project.path(first.id)
    path.write_bytes(harm(path.read_bytes())) if harm else path.unlink()
    project = Project.open(project.folder)
    with pytest.raises(ws.WordscopeError, match=f"first.*{path.name}"):
        project.load(first)
    assert project.load(second).vectors.words == ["a", "b"]
    assert harm or path.name in project.problems[0]


@pytest.mark.parametrize("manifest", [None, "{", "[]", '{"format": 1, "entries": [7]}'])
def test_a_lost_manifest_is_rebuilt_from_the_files(project, manifest):
    path = project.folder / MANIFEST
    path.write_text(manifest) if manifest else path.unlink()
    again = Project.open(project.folder)
    assert sorted(again.entries, key=lambda each: each.name) == list(project.entries)
    assert MANIFEST in again.problems[0]


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("entries/0/summary/words", "many"),
        ("entries/0/summary/dim", None),
        ("entries/0/summary/kind", []),
        ("entries/0/corpus", {}),
        ("entries", {}),
        ("deleted", [["a"]]),
        ("deleted", "abc"),
        ("notes/word lists", {"mine": [1]}),
        ("notes/samples", {"sotu": []}),
        ("notes/views", {"mine": {"place": {"views": {"map": [1, 2]}}}}),
        ("notes/place", {"last": {"selection": {"query": ["cat"]}}}),
    ],
)
def test_a_wrong_type_in_the_manifest_is_damage_like_any_other(project, place, value):
    path = project.folder / MANIFEST
    part = values = json.loads(path.read_text())
    *parents, key = place.split("/")
    for each in parents:
        part = part[int(each) if each.isdigit() else each]
    part[key] = value
    path.write_text(json.dumps(values))
    again = Project.open(project.folder)
    assert sorted(again.entries, key=lambda each: each.name) == list(project.entries)
    assert MANIFEST in again.problems[0]
    assert json.loads((project.folder / f"{MANIFEST}.damaged").read_text()) == values


def test_a_newer_format_is_refused_and_untouched(project):
    model = project.path(project.entries[0].id)
    manifest = project.folder / MANIFEST
    model.write_bytes(
        model.read_bytes().replace(b'format\\": %d' % FORMAT_VERSION, b'format\\": 9')
    )
    manifest.write_text('{"format": 9}')
    before = contents(project.folder)
    for open_it in (lambda: Project.open(project.folder), lambda: ws.run(ws.load_embedding(model))):
        with pytest.raises(ws.WordscopeError, match="newer Wordscope"):
            open_it()
    assert contents(project.folder) == before


def test_the_second_opener_may_only_read(project):
    first, second = Project.open(project.folder), Project.open(project.folder)
    before = contents(project.folder)
    assert first.why_read_only is None and second.load(second.entries[0]).vectors.dim == 2
    for change in (
        lambda: ws.run(second.add(MODEL, "x")),
        lambda: second.remove(second.entries[0]),
    ):
        with pytest.raises(ws.WordscopeError, match="another window"):
            change()
    assert contents(project.folder) == before


def test_settings_beyond_the_memory_are_refused_with_the_estimate(topics, monkeypatch):
    import psutil

    monkeypatch.setattr(
        psutil, "virtual_memory", lambda: type("Memory", (), {"available": 1 << 20})
    )
    with pytest.raises(ws.WordscopeError, match="needs about 2 MB of memory, and only 1 MB"):
        ws.run(ws.SkipGram(topics, ws.SkipGramSettings(dim=2000)).run())


def test_a_model_from_a_gpu_can_be_trained_again_without_one():
    assert ws.GloVe.settings_again(
        {"device": "cuda", "backend": "torch", "dim": 3}
    ) == ws.GloVeSettings(dim=3)


@pytest.mark.parametrize("largest_read_whole", [0, 1 << 20])
def test_a_file_may_be_cut_short_while_it_is_open(project, largest_read_whole):
    """In a process of its own, which SIGBUS would end."""
    script = (
        "import os, sys; from explorer import model as ws;"
        f"ws.project.files.mapping.LARGEST_READ_WHOLE = {largest_read_whole};"
        "model = ws.run(ws.load_embedding(sys.argv[1])); os.truncate(sys.argv[1], 0);"
        "assert model.vectors.matrix.sum() == 2"
    )
    subprocess.run([sys.executable, "-c", script, project.path(project.entries[0].id)], check=True)


def test_a_large_file_opens_even_with_no_room_for_its_copy(project, monkeypatch):
    def refuse():
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr(mapping, "LARGEST_READ_WHOLE", 0)
    monkeypatch.setattr(mapping.tempfile, "TemporaryFile", refuse)
    assert project.load(project.entries[0]).vectors.matrix.sum() == 2


@pytest.mark.skipif(sys.platform == "win32", reason="it mocks a call that Windows lacks")
@pytest.mark.parametrize("code", [errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_share_without_locks_is_writable_by_one_window(project, monkeypatch, code):
    def refuse(*_arguments):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr("fcntl.flock", refuse)
    (project.folder / ".owner").write_text(f"a computer that crashed 1 {os.getpid()}")
    first = Project.open(project.folder)
    ws.run(first.add(MODEL, "third"))
    assert "another window" in Project.open(project.folder).why_read_only
    first.close()
    again = Project.open(project.folder)
    assert (again.why_read_only, len(again.entries)) == (None, 3)


def test_a_damaged_file_is_not_copied_as_if_it_were_whole(project, tmp_path):
    first, second = project.entries
    path = project.path(first.id)
    path.write_bytes(path.read_bytes()[:-1] + b"\xff")
    assert ws.run(save_as(project, tmp_path / "part")) == [first]
    assert Project.open(tmp_path / "part").entries == (second,)
    assert ws.run(save_as(project, tmp_path / "whole", {first.id: MODEL})) == []
    assert Project.open(tmp_path / "whole").load(first).vectors.words == ["a", "b"]
