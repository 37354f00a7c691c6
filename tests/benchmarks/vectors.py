"""Importing, reopening, querying and scoring vectors, beside gensim."""

import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

from explorer import model as ws
from explorer.model.project.demos import demo_path
from explorer.model.project.project import Project
from tests.benchmarks.measuring import chosen_parts, report, wordscope

WORDS = 400_000
DIM = 300
MEGABYTES = WORDS * DIM * 4 / 2**20


def timed(call):
    started = time.perf_counter()
    return call(), time.perf_counter() - started


def median_of_five(call):
    return sorted((timed(call) for _ in range(5)), key=lambda each: each[1])[2]


def write_published_style(path, words):
    """Five decimals, as in GloVe's files."""
    random = np.random.default_rng(0)
    numbers = np.array([f"{each:.5f}" for each in random.normal(0, 0.4, 100_000)], object)
    with path.open("w") as file:
        file.write(f"{words} {DIM}\n")
        for row in range(words):
            file.write(f"word{row} {' '.join(numbers[random.integers(len(numbers), size=DIM)])}\n")


def large(_data):
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder, "large.txt")
        tiny = Path(folder, "tiny.txt")
        write_published_style(text, WORDS)
        write_published_style(tiny, 20)
        # First, since a child's peak starts from its parent's size.
        peak, floor = (wordscope("neighbours", each, "word1")[1] for each in (text, tiny))
        report(
            "memory growth",
            f"{peak - floor:.0f} MB, {(peak - floor) / MEGABYTES:.2f} times the matrix",
        )
        model, ours = timed(lambda: ws.run(ws.load_embedding(text)))
        gensim, theirs = timed(lambda: KeyedVectors.load_word2vec_format(text))
        assert np.array_equal(model.vectors.matrix, gensim.vectors)
        report("import", f"{ours:.1f} s, gensim {theirs:.1f} s: {theirs / ours:.1f} times")
        project = Project.open(Path(folder, "project"))
        entry = ws.run(project.add(model, "large"))
        vectors, opening = timed(lambda: project.load(entry).vectors)
        first = timed(lambda: ws.neighbours(vectors, "word1"))[1]
        report(
            "reopened",
            f"{opening:.2f} s, and {first:.2f} s for the first query",
        )
        times = []
        for word in vectors.words[:101]:
            (a, ours) = timed(lambda w=word: ws.neighbours(vectors, w))
            (b, theirs) = timed(lambda w=word: gensim.most_similar(w))
            assert [each[0] for each in a] == [each[0] for each in b]
            times.append((ours, theirs))
        report(
            "query",
            "{:.1f} ms, gensim {:.1f} ms".format(
                *(1000 * statistics.median(each) for each in zip(*times, strict=True))
            ),
        )


def analogies(data):
    questions = data / "eval/questions-words.txt"
    corpus = ws.run(ws.read_corpus(data / "corpora/en-wiki.txt.xz"))
    vectors = ws.run(ws.SkipGram(corpus, ws.SkipGramSettings(epochs=3)).run()).vectors
    gensim = KeyedVectors(vectors.dim)
    gensim.add_vectors(vectors.words, vectors.matrix)
    score, ours = median_of_five(lambda: ws.run(ws.evaluate(vectors, questions)).score)
    (their_score, _sections), theirs = median_of_five(
        lambda: gensim.evaluate_word_analogies(questions, restrict_vocab=30_000)
    )
    report(
        "Google analogies",
        f"{score:.4%} in {ours:.2f} s, "
        f"gensim {their_score:.4%} in {theirs:.1f} s: {theirs / ours:.0f} times",
    )


def demos(data):
    for name in ("chinese", "chinese-transformer"):
        vectors = ws.run(ws.load_embedding(demo_path(name))).vectors
        for each in ("zh-ca-translated", "zh-ca8-semantic", "zh-wordsim-240"):
            found = ws.run(ws.evaluate(vectors, data / "eval" / f"{each}.txt"))
            report(name, f"{each}: {found.score:.3f} ({found.covered} of {found.total})")


if __name__ == "__main__":
    chosen_parts(__doc__, large, analogies, demos)
