import shlex

import numpy as np
import pytest

from explorer import model as ws
from explorer.model.project.project import Project
from explorer.model.provenance import command_again
from tests.corpora import corpus_of, topic_text
from tests.networks import labelled_rows, reversal_rows
from tests.published import publish

pytestmark = pytest.mark.slow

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
    rows = "".join(f"{label}\t{text}\n" for text, label in labelled_rows(1200))
    (tmp_path / "table.txt").write_text(rows, "utf-8")
    assert wordscope("train", "classifier", "table.txt", "--epochs", 5, "--json")["accuracy"] > 0.8
    assert wordscope("train", "recall", "--distance", 3, *SMALL)["chance"] == 0.125
    assert ".safetensors" in wordscope("train", "recall", "-o", "m.txt", fails=True)


def test_a_classifier_names_its_column_and_its_baselines(wordscope, tmp_path):
    rows = [
        f"{text},{'ab'[at % 2]},{label * (at % 5 == 0)}\n"
        for at, (text, label) in enumerate(labelled_rows())
    ]
    (tmp_path / "t.csv").write_text("text,wave,topic\n" + "".join(rows), "utf-8")
    result = wordscope("train", "classifier", "t.csv", "-o", "m.safetensors", *SMALL)
    assert (result["label_column"], result["tested"], result["majority"]) == ("topic", 80, 0.25)
    assert result["interval"][0] < result["accuracy"] < result["interval"][1]
    assert 0 < result["macro_f1"] < 1
    assert wordscope("explain", "m.safetensors", "cat dog", "--json")["converged"] is True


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
    assert "holds no network" in wordscope("trace", "a.txt", "abc", fails=True)


def test_a_transformer_of_pairs(wordscope, tmp_path):
    (tmp_path / "pairs.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in reversal_rows(200)))
    shape = ("--architecture", "transformer", "--heads", 2, "--layers", 2)
    assert "bleu" in wordscope(
        "train", "seq2seq", "pairs.tsv", *shape, "-o", "m.safetensors", *SMALL
    )
    traced = wordscope("trace", "m.safetensors", "abc", "--json")
    steps = len(traced["target"])
    assert [np.shape(each["cross"]) for each in traced["layers"]] == [(2, steps, 3)] * 2
    assert np.shape(traced["encoder"][1]["output"]) == (3, 8)


def test_a_published_model(wordscope, topics_file, tmp_path):
    folder = publish("BertForMaskedLM", tmp_path / "bert")
    traced = wordscope("trace", folder, "cats", "--json")
    assert traced["tokens"] == ["[CLS]", "cat", "##s", "[SEP]"]
    assert np.shape([each["alpha"] for each in traced["layers"]]) == (2, 3, 4, 4)
    assert "##s" in wordscope("trace", folder, "cats")
    made = wordscope("embed", folder, topics_file, "--dim", 5, "-o", "words.vec", "--json")
    assert (made["words"], made["dim"]) == (len(corpus_of(topic_text()).lexicon.words), 5)
    assert len(wordscope("neighbours", "words.vec", "苹果", "--json")) == 10
    (tmp_path / "few.txt").write_text("cat dog\npiano\n苹果\n", "utf-8")
    made = wordscope("embed", folder, "few.txt", "--documents", "-o", "few.tsv", "--json")
    assert (made["words"], made["dim"]) == (3, 24)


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
