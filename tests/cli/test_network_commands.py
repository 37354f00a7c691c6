import shlex

import numpy as np
import pytest

from explorer import model as ws
from explorer.model.project.project import Project
from explorer.model.provenance import command_again
from tests.corpora import corpus_of, topic_text
from tests.networks import labelled_rows, reversal_rows

SMALL = ("--hidden", 8, "--epochs", 1, "--json")


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_language_model(wordscope, topics_file, tmp_path):
    result = wordscope(
        "train", "lm", topics_file, "--cell", "gru", "--layers", 2, "-o", "m.safetensors", *SMALL
    )
    assert 1 < result["perplexity"] < 43 and result["seconds"] > 0
    traced = wordscope("trace", "m.safetensors", "Cat dog", "--weights", "--layer", 2, "--json")
    assert (traced["cell"], traced["tokens"]) == ("gru", ["cat", "dog"])
    assert set(traced["steps"][0]) == {"x", "z", "r", "candidate", "h"}
    assert set(traced["weights"]) == {"W_z", "W_r", "W", "b_z", "b_r", "b"}
    assert "no 3" in wordscope("trace", "m.safetensors", "cat", "--layer", 3, fails=True)
    assert len(wordscope("neighbours", "m.safetensors", "cat", "--json")) == 10
    (tmp_path / "in.txt").write_text("cat\n\nhe king\n")
    assert [
        bool(each)
        for each in wordscope("predict", "m.safetensors", "in.txt", "--temperature", 3).splitlines()
    ] == [1, 0, 1]


def test_a_classifier_and_recall(wordscope, tmp_path):
    rows = "".join(f"{label}\t{text}\n" for text, label in labelled_rows())
    (tmp_path / "table.txt").write_text(rows, "utf-8")
    assert wordscope("train", "classifier", "table.txt", "--epochs", 5, "--json")["accuracy"] > 0.8
    assert wordscope("train", "recall", "--distance", 3, *SMALL)["chance"] == 0.125
    assert ".safetensors" in wordscope("train", "recall", "-o", "m.txt", fails=True)


def test_parallel_files(wordscope, tmp_path):
    """Only lines that are paired rightly, and from a.txt to b.txt, can teach this."""
    rows = [(a, b.translate(str.maketrans("abcdefgh", "stuvwxyz"))) for a, b in reversal_rows()]
    for name, side in zip(("a.txt", "b.txt"), zip(*rows, strict=True), strict=True):
        (tmp_path / name).write_text("\n".join(side))
    learning = ("--hidden", 32, "--epochs", 12, "--threads", 1, "--device", "cpu", "--json")
    results = wordscope("train", "seq2seq", "a.txt", "b.txt", "-o", "m.safetensors", *learning)
    assert results["bleu"] > 60
    traced = wordscope("trace", "m.safetensors", "abc", "--weights", "--json")
    assert (traced["source"], len(traced["steps"]), np.shape(traced["W_a"])) == (
        list("abc"),
        len(traced["target"]),
        (32, 32),
    )
    (tmp_path / "some.txt").write_text("\n".join(source for source, _target in rows[:50]))
    answers = wordscope("predict", "m.safetensors", "some.txt", "--beam", 2, "--json")
    assert sum(given == row[1] for given, row in zip(answers, rows[:50], strict=True)) > 30
    (tmp_path / "b.txt").write_text("one\ntwo")
    assert "1,500 lines, but b.txt has 2" in wordscope(
        "train", "seq2seq", "a.txt", "b.txt", fails=True
    )
    assert "no recurrent network" in wordscope("trace", "a.txt", "abc", fails=True)


def test_a_copied_command_trains_the_same_model(wordscope, tmp_path):
    project = Project.open(tmp_path / "a project")
    corpus = corpus_of(topic_text(50), stop_words=["cat"])
    model = ws.run(
        ws.SkipGram(corpus, ws.SkipGramSettings(dim=7, epochs=2, threads=1, device="cpu")).run()
    )
    entry = ws.run(project.add(model, "model", ws.run(project.add(corpus, "text"))))
    wordscope(*shlex.split(command_again(project, entry, model))[1:])
    assert np.array_equal(
        ws.run(ws.load_embedding("skipgram.safetensors")).vectors.matrix, model.vectors.matrix
    )
