"""Skip-gram's speed, quality and memory, beside gensim on the same tokens."""

import lzma
import multiprocessing
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.benchmarks.measuring import (
    THREADS,
    parser_with_data,
    quality,
    report,
    wordscope,
    write_tenfold,
    write_tokens,
)

EPOCHS = 3
SETTINGS = f"--dim 100 --window 5 --negatives 5 --sample 1e-3 --epochs {EPOCHS} --threads {THREADS}"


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


def main():
    parser = parser_with_data(__doc__)
    parser.add_argument("--device", default="cpu", help="where the torch back end runs")
    arguments = parser.parse_args()
    corpus = arguments.data / "corpora" / "en-wiki.txt.xz"
    with tempfile.TemporaryDirectory() as folder:
        tokens, vectors, tenfold = (Path(folder, name) for name in ("t.txt", "v.bin", "ten.txt"))
        write_tokens(corpus, tokens)
        words = EPOCHS * wordscope("corpus", corpus)[0]["tokens"]

        def train(name, text, words, *options):
            result, memory = wordscope(
                "train", "skipgram", text, "-o", vectors, *SETTINGS.split(), *options
            )
            speed = f"{result['seconds']:.1f} s, {words / result['seconds'] / 1e6:.2f}M words/s"
            report(name, f"{speed}, {memory:.0f} MB, {quality(vectors, arguments.data)}")
            return result["seconds"]

        theirs = []
        ours = []
        for seed, (name, from_file) in enumerate({"corpus_file": True, "in memory": False}.items()):
            ours.append(train("kernel", corpus, words, "--device", "cpu", "--seed", seed))
            # In a process of its own, or its memory would count towards our later peaks.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                theirs.append(pool.submit(gensim_seconds, tokens, vectors, from_file).result())
            report(f"gensim, {name}", f"{theirs[-1]:.1f} s, {quality(vectors, arguments.data)}")
        ours.append(train("kernel", corpus, words, "--device", "cpu", "--seed", 2))
        report("median against gensim's best", f"{min(theirs) / statistics.median(ours):.1f} times")
        train("device auto (imports torch)", corpus, words)
        train(
            f"torch on {arguments.device}",
            corpus,
            words,
            "--backend",
            "torch",
            "--device",
            arguments.device,
        )
        write_tenfold(corpus, tenfold)
        train("ten times the corpus", tenfold, 10 * words, "--min-count", 50)
        with lzma.open(corpus) as original, tenfold.open("wb") as file:
            file.writelines(line.replace(b"\n", b" ") for line in original)
        train("the corpus on one line", tenfold, words)


if __name__ == "__main__":
    main()
