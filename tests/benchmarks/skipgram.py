"""Skip-gram's speed, quality and memory, beside gensim on the same tokens."""

import multiprocessing
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

from tests.benchmarks.measuring import (
    THREADS,
    chosen_parts,
    quality,
    report,
    wordscope,
    write_tokens,
)

WIKI = "corpora/en-wiki.txt.xz"
EPOCHS = 3
SETTINGS = f"--dim 100 --window 5 --negatives 5 --sample 1e-3 --epochs {EPOCHS}"


def gensim_seconds(tokens, output, from_file):
    """Training alone: building the vocabulary is left out, as reading is for Wordscope."""
    from gensim.models.word2vec import LineSentence, Word2Vec

    model = Word2Vec(sg=1, vector_size=100, window=5, negative=5, sample=1e-3, workers=THREADS)
    text = (
        {"corpus_file": str(tokens)}
        if from_file
        else {"corpus_iterable": list(LineSentence(tokens))}
    )
    model.build_vocab(**text)
    started = time.perf_counter()
    model.train(**text, total_words=model.corpus_total_words, epochs=EPOCHS)
    seconds = time.perf_counter() - started
    model.wv.save_word2vec_format(output, binary=True)
    return seconds


def train(name, data, text, *options, threads=THREADS):
    words = EPOCHS * tokens_in(text)
    with tempfile.TemporaryDirectory() as folder:
        vectors = Path(folder, "v.bin")
        options = ("-o", vectors, *SETTINGS.split(), "--threads", threads, *options)
        result, memory = wordscope("train", "skipgram", text, *options)
        speed = f"{result['seconds']:.1f} s, {words / result['seconds'] / 1e6:.2f}M words/s"
        report(name, f"{speed}, {memory:.0f} MB, {quality(vectors, data)}")
    return result["seconds"]


@cache
def tokens_in(text):
    return wordscope("corpus", text)[0]["tokens"]


def gensim(data):
    with tempfile.TemporaryDirectory() as folder:
        tokens, vectors = Path(folder, "t.txt"), Path(folder, "v.bin")
        write_tokens(data / WIKI, tokens)
        theirs = []
        ours = []
        for seed, (name, from_file) in enumerate({"corpus_file": True, "in memory": False}.items()):
            ours.append(train("kernel", data, data / WIKI, "--device", "cpu", "--seed", seed))
            # In a process of its own, or its memory would count towards our later peaks.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                theirs.append(pool.submit(gensim_seconds, tokens, vectors, from_file).result())
            report(f"gensim, {name}", f"{theirs[-1]:.1f} s, {quality(vectors, data)}")
    ours.append(train("kernel", data, data / WIKI, "--device", "cpu", "--seed", 2))
    report("median against gensim's best", f"{min(theirs) / statistics.median(ours):.1f} times")


if __name__ == "__main__":
    chosen_parts(__doc__, gensim)
