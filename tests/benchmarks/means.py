"""CBOW and subwords: speed and quality beside gensim, and what subwords do for Chinese."""

import lzma
import multiprocessing
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from scipy.stats import spearmanr

from explorer import model as ws
from tests.benchmarks.measuring import (
    THREADS,
    chosen_parts,
    quality,
    report,
    wordscope,
    write_tokens,
)

WIKI = "corpora/en-wiki.txt.xz"
RATES = {"cbow": 0.05, "skipgram": 0.025}


def gensim_seconds(kind, has_subwords, epochs, tokens, output):
    """Training alone, from `corpus_file`. Wordscope's time includes finding the subwords."""
    from gensim.models import FastText, Word2Vec

    shape = {"vector_size": 100, "window": 5, "negative": 5, "sample": 1e-3, "alpha": RATES[kind]}
    model = (FastText if has_subwords else Word2Vec)(sg=kind != "cbow", workers=THREADS, **shape)
    model.build_vocab(corpus_file=str(tokens))
    started = time.perf_counter()
    model.train(corpus_file=str(tokens), total_words=model.corpus_total_words, epochs=epochs)
    seconds = time.perf_counter() - started
    model.wv.save_word2vec_format(output, binary=True)
    return seconds


def train(name, data, kind, has_subwords, epochs, *options):
    with tempfile.TemporaryDirectory() as folder:
        vectors = Path(folder, "v.bin")
        options += ("--epochs", epochs, "--threads", THREADS, *["--subwords"] * has_subwords)
        result, memory = wordscope(
            "train", kind, data / WIKI, "-o", vectors, "--device=cpu", *options
        )
        report(name, f"{result['seconds']:.1f} s, {memory:.0f} MB, {quality(vectors, data)}")
    return result["seconds"]


def beside_gensim(data, *task):
    ours = train(f"{task}, kernel", data, *task)
    with tempfile.TemporaryDirectory() as folder:
        tokens, vectors = Path(folder, "t.txt"), Path(folder, "v.bin")
        write_tokens(data / WIKI, tokens)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            theirs = pool.submit(gensim_seconds, *task, tokens, vectors).result()
        times = f"{theirs:.1f} s, {theirs / ours:.1f} times as long"
        report(f"{task}, gensim", f"{times}, {quality(vectors, data)}")


def cbow(data):
    beside_gensim(data, "cbow", False, 3)


def subwords(data):
    for kind in ("skipgram", "cbow"):
        beside_gensim(data, kind, True, 1)
    train("CBOW at gensim's rate", data, "cbow", True, 1, "--rate", RATES["cbow"])
    beside_gensim(data, "cbow", True, 5)  # the automatic number of epochs for this corpus


def chinese(data):
    with tempfile.TemporaryDirectory() as folder:
        both = Path(folder, "zh.txt")
        files = (data / f"corpora/{name}.txt.xz" for name in ("zh-hans", "zh-wiki"))
        lines = (line for each in files for line in lzma.decompress(each.read_bytes()).splitlines())
        both.write_bytes(b"\n".join(dict.fromkeys(lines)))  # the two have some in common
        corpus = ws.run(ws.read_corpus(both, ws.CorpusSettings(simplify=True)))
    for method in (ws.SkipGram, ws.CBOW):
        for has_subwords in (False, True):
            settings = method.settings_type(subwords=has_subwords, threads=THREADS, device="cpu")
            vectors = ws.run(method(corpus, settings).run()).vectors
            analogies, pairs = (
                ws.run(ws.evaluate(vectors, data / "eval" / name))
                for name in ("zh-ca-translated.txt", "zh-wordsim-240.txt")
            )
            ranking = [word for word, _cosine in ws.analogy(vectors, "男人", "国王", "女人", 10**6)]
            report(
                f"{method.kind}, subwords {has_subwords}",
                f"analogies {analogies.score:.1%} ({analogies.covered}), "
                f"pairs {pairs.score:.3f} ({pairs.covered}), "
                f"with a rare word {rare_pairs(vectors, data)}, "
                f"女王 at rank {1 + ranking.index('女王')}",
            )


def rare_pairs(vectors, data):
    """Spearman's ρ over the pairs of known words of which one was seen under 50 times."""
    lines = (data / "eval/zh-wordsim-240.txt").read_text("utf-8").splitlines()
    rated = [line.split() for line in lines if all(word in vectors for word in line.split()[:2])]
    counts = vectors.lexicon.counts
    rare = [each for each in rated if min(counts[vectors.lexicon.row(w)] for w in each[:2]) < 50]
    cosines = [vectors.vector_for(a).unit @ vectors.vector_for(b).unit for a, b, _score in rare]
    return f"{spearmanr(cosines, [float(each[2]) for each in rare])[0]:.3f} ({len(rare)})"


if __name__ == "__main__":
    chosen_parts(__doc__, cbow, subwords, chinese)
