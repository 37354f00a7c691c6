import dataclasses
import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer
from explorer.model import CorpusSettings, WordscopeError, read_corpus, run
from explorer.model.base.progress import Ticker
from explorer.model.compute.processes import Worker
from explorer.model.text.sources import TypedText
from explorer.model.text.tokenizing import numbering
from explorer.model.text.tokenizing.tokenizer import Tokenizer
from tests.corpora import corpus_of
from tests.model.text.readers.swollen import xlsx

WORDS = ["New York ", "don't ", "3.14 ", "我们在大学学习语言，", "林黛玉", "國王。", "café "]
SCRIPT = """
import sys
from explorer.model import read_corpus, run
from explorer.model.text.tokenizing import numbering
numbering._workers_for = lambda size: 2
print("started", flush=True)
work = read_corpus(sys.argv[1])
print(run(work).documents, flush=True)
kept = numbering.Numbering(numbering.CorpusSettings())
kept.put([b"word"], 0)
kept.take()
print("idle", flush=True)
input()
"""


def lines(count):
    """New words keep coming, so that each worker meets them in an order of its own."""
    chance = random.Random(0)
    return [
        "".join(chance.choices(WORDS, k=5)) + f" w{chance.randrange(at + 1)}" for at in range(count)
    ]


@pytest.fixture
def share(monkeypatch):
    """Call it to have workers take over after the first batch. It returns a list of them."""
    started = []

    def start(make):
        started.append(Worker(make))
        return started[-1]

    def begin():
        counts = iter([0])
        monkeypatch.setattr(numbering, "_workers_for", lambda _size: next(counts, 2))
        monkeypatch.setattr(numbering, "_SHARED_BATCH_BYTES", 4096)
        monkeypatch.setattr(numbering, "Worker", start)
        monkeypatch.setattr(Ticker, "due", lambda _self: True)
        return started

    return begin


def under_way(workers):
    work = read_corpus(TypedText("test", "\n".join(lines(4000))))
    while len(workers) < 2:
        next(work)
    return work


def have_ended(workers):
    return all(each._child.process.poll() is not None for each in workers)


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("lines.txt", "\n\n" + "\n".join(lines(3000)), {}),
        ("line.txt", " ".join(lines(3000)), {"dictionary": ["new york", "林黛玉", "學習語言"]}),
        (
            "table.csv",
            "text,year\n" + "\n".join(f"{each},{at % 3}" for at, each in enumerate(lines(3000))),
            {"where": "year < 2", "simplify": True},
        ),
    ],
    ids=["lines", "one line and a dictionary", "a filtered table"],
)
def test_workers_give_the_same_corpus(tmp_path, share, name, text, options):
    path = tmp_path / name
    path.write_text(text, "utf-8")
    alone = run(read_corpus(path, CorpusSettings(**options)))
    workers = share()
    shared = run(read_corpus(path, CorpusSettings(**options)))
    assert len(workers) == 2 and have_ended(workers)
    for field in dataclasses.fields(alone):
        expected = getattr(alone, field.name)
        if isinstance(expected, np.ndarray):
            np.testing.assert_array_equal(getattr(shared, field.name), expected, strict=True)
        else:
            assert getattr(shared, field.name) == expected


def test_only_a_large_text_starts_workers(monkeypatch):
    monkeypatch.setattr(numbering, "cpu_cores", lambda: 64)
    monkeypatch.setattr(numbering, "Worker", lambda _make: pytest.fail("a process was started"))
    corpus_of("\n".join(lines(3000)))
    monkeypatch.setattr(numbering, "_FEWEST_SHARED_BYTES", 100_000)
    monkeypatch.setattr(numbering, "_BYTES_PER_WORKER", 10_000)
    with pytest.raises(pytest.fail.Exception):
        corpus_of("\n".join(lines(3000)))


@pytest.mark.parametrize(
    ("cores", "gigabytes", "count"), [(1, 64, 0), (8, 64, 8), (64, 64, 16), (64, 2, 5)]
)
def test_workers_are_limited_by_cores_and_memory(monkeypatch, cores, gigabytes, count):
    memory = type("Memory", (), {"available": gigabytes << 30})
    monkeypatch.setattr("psutil.virtual_memory", lambda: memory)
    monkeypatch.setattr(numbering, "cpu_cores", lambda: cores)
    assert numbering._workers_for(1e9) == count


def test_stalled_workers_stop_the_reading_but_not_progress_or_cancelling(share):
    workers = share()
    work = under_way(workers)
    for worker in workers:
        psutil.Process(worker._child.process.pid).suspend()
    reports = [next(work) for _ in range(500) if sum(each.backlog for each in workers) < 9]
    waiting = {next(work).fraction for _ in range(5)}
    assert reports and len(waiting) == 1 and waiting.pop() < 0.5
    work.close()
    assert have_ended(workers)


def test_a_worker_that_dies_is_an_error(share):
    workers = share()
    work = under_way(workers)
    workers[0]._child.process.kill()
    with pytest.raises(WordscopeError, match="cutting the text into words has stopped"):
        run(work)
    assert have_ended(workers)


def test_a_worker_that_cannot_start_is_an_error(share, monkeypatch, tmp_path):
    share()
    monkeypatch.setattr(sys, "executable", str(tmp_path / "gone"))
    with pytest.raises(WordscopeError, match="cutting the text into words has stopped"):
        corpus_of("\n".join(lines(3000)))


def test_a_workbook_s_reader_that_cannot_start_is_named(monkeypatch, tmp_path):
    (tmp_path / "a.xlsx").write_bytes(xlsx("<row><c><v>1</v></c></row>"))
    monkeypatch.setattr(sys, "executable", str(tmp_path / "gone"))
    with pytest.raises(WordscopeError, match=r"^Cannot start .*gone: "):
        run(read_corpus(tmp_path / "a.xlsx"))


def test_a_script_needs_no_main_guard_and_its_workers_end_when_it_is_killed(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    (tmp_path / "text.txt").write_text("\n".join(lines(1000)), "utf-8")
    with subprocess.Popen(
        [sys.executable, "script.py", "text.txt"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(Path(explorer.__file__).parents[1])},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as script:
        said = [script.stdout.readline().strip() for _ in range(3)]
        workers = psutil.Process(script.pid).children(recursive=True)
        script.kill()
    assert said == ["started", "1000", "idle"] and workers
    for _ in range(100):
        workers = psutil.wait_procs(workers, 0.1)[1]
        if all(each.status() == psutil.STATUS_ZOMBIE for each in workers):
            return
    pytest.fail("a worker outlived its parent")


SIDES = st.lists(
    st.sampled_from(["new", "york", "3", ".", "大", "學", "，", "。", "\u0301", " ", "\n"]),
    min_size=1,
    max_size=4,
).map("".join)


@pytest.mark.parametrize("kind", ["auto", "whitespace", "characters"])
def test_the_short_cuts_to_a_safe_cut_agree_with_tokenizing(kind):
    tokenizer = Tokenizer(CorpusSettings(tokenizer=kind, dictionary=["new york", "，大"]))
    tokenize = tokenizer.tokenize

    @given(SIDES, SIDES)
    def check(left, right):
        is_safe = tokenize(left) + tokenize(right) == tokenize(left + right)
        assert tokenizer.can_cut(left, right) == is_safe

    check()
    assert not tokenizer.can_cut("大，", "大")
    assert tokenizer.can_cut("大。", "學") == (kind != "whitespace")
