"""Speed by the number of cores, and on cores that another program is using."""

import os
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

from explorer import model as ws
from tests.benchmarks.measuring import chosen_parts, report, thread_counts

ROUNDS = 3


def timed(work):
    started = time.perf_counter()
    result = ws.run(work)
    return time.perf_counter() - started, result


def scaling(data):
    every_core = sorted(os.sched_getaffinity(0))
    for count in thread_counts():
        os.sched_setaffinity(0, every_core[:count])
        chinese, _corpus = timed(ws.read_corpus(data / "corpora/zh-hans.txt.xz"))
        english, corpus = timed(ws.read_corpus(data / "corpora/en-wiki.txt.xz"))
        counting, _matrix = timed(ws.count_cooccurrence(corpus))
        found = f"reading {english:.1f} s and {chinese:.1f} s, counting {counting:.1f} s"
        for method, unit in ((ws.SkipGram, "words"), (ws.GloVe, "pairs")):
            seen = []
            ws.run(method(corpus, method.settings_type(epochs=2, device="cpu")).run(), seen.append)
            found += f", {method.kind} {seen[-1].per_second / 1e6:.1f}M {unit}/s"
        report(f"{count} cores", found)
    os.sched_setaffinity(0, every_core)


@contextmanager
def other_programs(count):
    with ExitStack() as running:
        for _program in range(count):
            spinning = subprocess.Popen([sys.executable, "-c", "while True: pass"])
            running.enter_context(spinning)
            running.callback(spinning.kill)
        yield


def busy(data):
    """The median of three whole runs of a classifier, with each setting of its threads in turn."""
    corpus = ws.run(ws.read_corpus(data / "labelled/en-polarity.tsv"))

    def classifier(threads):
        return ws.Classifier(corpus, ws.ClassifierSettings(threads=threads, epochs=3, device="cpu"))

    ws.run(classifier(1).estimate())  # loads torch
    for others in (0, thread_counts()[-1] // 2):
        seconds = {threads: [] for threads in (*thread_counts(), None)}
        with other_programs(others):
            for _round in range(ROUNDS):
                for threads, found in seconds.items():
                    found.append(timed(classifier(threads).run())[0])
            estimate = ws.run(classifier(None).estimate())
        *fixed, automatic = map(statistics.median, seconds.values())
        found = ", ".join(f"{n}: {each:.1f} s" for n, each in zip(seconds, fixed, strict=False))
        found += f"; automatic {automatic:.1f} s, {automatic / min(fixed):.2f} times the best"
        report(f"{others} cores busy", f"{found}, estimated at {estimate:.1f} s")


if __name__ == "__main__":
    chosen_parts(__doc__, scaling, busy)
