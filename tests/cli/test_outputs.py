"""No command replaces a file that it reads, or that nobody named."""

from pathlib import Path

import numpy as np
import pytest

from explorer.launch import main
from tests.corpora import topic_text


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("texts").mkdir()
    np.save("m.npy", np.eye(2))
    for name, text in {
        "texts/a.txt": topic_text(40),
        "texts/b.txt": topic_text(30),
        "stop.txt": "he\n",
        "vocab.txt": "cat\ndog\n",
        "v.vec": "2 2\ncat 1 0\ndog 0 1\n",
        "novel_metadata.tsv": "chapter\ttitle\n1\tThe storm\n",
    }.items():
        Path(name).write_text(text, "utf-8")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*.*")}


@pytest.mark.parametrize(
    "command",
    [
        "train ppmi texts -o texts/a.txt",
        "train ppmi texts/../texts -o ./texts/b.txt",
        "train ppmi texts --stop-words stop.txt -o stop.txt",
        "convert v.vec v.vec",
        "convert m.npy vocab.txt",
        "convert v.vec novel.tsv",
        "train ppmi texts -o novel.tsv",
    ],
)
def test_it_is_refused_and_nothing_changes(command, capsys):
    before = contents()
    assert main(command.split()) == 1
    assert "Choose another name" in capsys.readouterr().err and contents() == before


@pytest.mark.parametrize(
    "command",
    [
        "train ppmi texts --dim 3 -o texts/v.txt",
        "train ppmi texts --dim 3 -o texts/v.tsv",
        "convert v.vec out.tsv",
        "map v.vec --method pca -o map.csv",
    ],
)
def test_running_again_over_its_own_output_gives_the_same(command):
    assert main(command.split()) == 0
    first = contents()
    assert main(command.split()) == 0
    assert contents() == first
