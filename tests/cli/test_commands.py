import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from gensim.models import KeyedVectors

from explorer.cli.output import run_with_bar
from explorer.model.base.progress import Progress
from tests.corpora import TOPICS

MAIN = Path(__file__).parents[2] / "main.py"


@pytest.fixture
def text(tmp_path):
    path = tmp_path / "text.txt"
    path.write_text("The cat, the dog.\n\n孔明曰：國王\n", "utf-8")
    return path


def test_corpus(wordscope, text):
    result = wordscope("corpus", text, "--min-count", 2, "--top", 2, "--json")
    assert result == {
        "documents": 2,
        "tokens": 6,
        "vocabulary": 5,
        "min_count": 2,
        "kept": 1,
        "top": [["the", 2], ["cat", 1]],
    }
    assert "國王        1" in wordscope("corpus", text)


def test_tokenize(wordscope, text, tmp_path):
    (tmp_path / "names.txt").write_text("孔明\n", "utf-16")
    assert wordscope("tokenize", text) == "the cat the dog\n孔明曰 國王\n"
    assert wordscope("tokenize", text, "--min-count", 2, "--json") == [["the", "the"], []]
    options = ("--dictionary", tmp_path / "names.txt", "--stop-words", "built-in", "--simplify")
    assert wordscope("tokenize", text, *options, "--document", "file") == "cat dog 孔明 曰 国王\n"


def test_from_text_to_answers(wordscope, topics_file, tmp_path):
    model, exported, questions = (tmp_path / name for name in ("m.safetensors", "m.bin", "q.txt"))
    options = ("--dim", 16, "--epochs", 25, "--sample", 0, "--threads", 1, "--min-count", 5)
    trained = wordscope("train", "skipgram", topics_file, "-o", model, *options, "--json")
    assert len(trained["loss"]) == 25
    assert trained["seconds"] > 0
    near = wordscope("neighbours", model, "苹果", "--top", 5, "--json")
    assert {word for word, _ in near} == set(TOPICS[2][1:])
    assert wordscope("analogy", model, "man", "King", "woman").split()[2] == "queen"
    assert wordscope("convert", model, exported, "--json") == {"words": 40, "dim": 16}
    theirs = KeyedVectors.load_word2vec_format(exported, binary=True).most_similar("苹果", topn=5)
    assert dict(near) == pytest.approx(dict(theirs), abs=1e-6)
    questions.write_text(": people\nman king woman queen\nman king woman cat\na b c d\n")
    scored = wordscope("evaluate", exported, questions, "--json")
    assert scored.pop("sections") == [{"name": "people", "score": 0.5, "covered": 2, "total": 3}]
    assert scored == {"kind": "analogies", "score": 0.5, "covered": 2, "total": 3}
    assert "minimum count of 5" in wordscope("neighbours", model, "zebra", fails=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("corpus missing.txt", "missing.txt does not exist"),
        ("missing.txt", "no command, and no file"),
        ("corpus", "required: CORPUS"),
        ("corpus text.txt --top 0", "whole number from 1"),
        ("train skipgram text.txt -o out.bin --min-count 9", "Lower the minimum count"),
        ("train skipgram text.txt -o out.bin --dim 0", "between 1 and 2,000"),
        ("train skipgram text.txt -o out.pkl", "which format"),
        ("train skipgram text.txt -o nowhere/out.bin", "Cannot write"),
        ("train skipgram text.txt -o text.txt", "also the input"),
        ("neighbours text.txt cat", "no word vectors"),
        ("convert . out.bin", "is a folder"),
    ],
)
def test_a_failure_is_one_sentence_and_changes_nothing(
    wordscope, text, monkeypatch, arguments, message
):
    monkeypatch.chdir(text.parent)
    before = text.read_bytes()
    errors = wordscope(*arguments.split(), fails=True)
    assert message in errors
    assert errors.count("\n") == 1
    assert [each.read_bytes() for each in text.parent.iterdir()] == [before]


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_ends_quietly(topics_file):
    command = [sys.executable, MAIN, "train", "skipgram", topics_file, "--epochs", "100000"]
    with subprocess.Popen(
        [*command, "--device", "cpu"],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert "will not be saved" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.stderr.read() == "wordscope: Interrupted.\n"
        assert process.wait() == 130


def test_a_ctrl_c_that_a_library_swallows_still_ends_the_work():
    def work():
        with suppress(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
        yield Progress("working")

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        run_with_bar(work())
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


@pytest.mark.parametrize(
    ("module", "absent"),
    [
        ("explorer.cli.main", "PySide6 torch numba"),
        ("explorer.ui.shell.window", "torch numba sklearn"),
    ],
)
def test_slow_libraries_are_not_imported_up_front(module, absent):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=MAIN.parent)
    assert not set(loaded.split()) & set(absent.split())


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    "line",
    [
        "tokenize text.txt > /dev/full",
        "corpus text.txt --json > /dev/full",
        "--help > /dev/full",
        "tokenize text.txt >&-",
    ],
)
def test_output_that_cannot_be_written_is_one_sentence(text, line):
    command = ["sh", "-c", f'"$0" "$1" {line}', sys.executable, MAIN]
    done = subprocess.run(command, cwd=text.parent, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith("wordscope: Cannot write to standard output")
    assert done.stderr.count("\n") == 1


def test_a_reader_that_stops_early_is_no_failure(topics_file):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, MAIN, "tokenize", topics_file], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0
