"""What drift flags in the State of the Union: by period, by party, and where the truth is known."""

import time
from dataclasses import replace

import numpy as np

from explorer import model as ws
from explorer.model.text.samples.bundled import SAMPLES
from tests.benchmarks.measuring import chosen_parts, report

SWAPPED = (("navy", "education"), ("treaty", "children"))


def speeches():
    return ws.run(ws.read_corpus(SAMPLES["sotu"]))


def flag(name, corpus, by, periods):
    started = time.perf_counter()
    changes = ws.run(ws.drift(corpus, by, periods, ws.SkipGramSettings(device="cpu")))
    flagged = [each.word for each in changes if each.beyond_chance]
    seconds = time.perf_counter() - started
    report(name, f"{len(flagged)} of {len(changes)} in {seconds:.0f} s: {' '.join(flagged)}")


def dealt(corpus, count, seed):
    """With a column of lots, and each document's."""
    lots = np.random.default_rng(seed).permutation(corpus.documents) % count
    records = [
        replace(e, metadata={"lot": str(n)}) for e, n in zip(corpus.records, lots, strict=True)
    ]
    return replace(corpus, records=records), lots


def real(_data):
    flag("four periods", speeches(), "year", 4)
    flag("two parties", speeches(), "party", 2)


def shuffled(_data):
    for seed, count in enumerate((2, 2, 4)):
        flag(f"{count} lots, seed {seed}", dealt(speeches(), count, seed)[0], "lot", count)


def planted(_data):
    corpus, lots = dealt(speeches(), 2, 5)
    other = np.arange(len(corpus.types), dtype=np.int32)
    for pair in SWAPPED:
        ids = list(map(corpus.types.index, pair))
        other[ids] = ids[::-1]
    is_changed = np.repeat(lots, np.diff(corpus.document_tokens))
    ids = np.where(is_changed, other[corpus.token_ids], corpus.token_ids)
    flag("two pairs of words swapped", replace(corpus, token_ids=ids), "lot", 2)


if __name__ == "__main__":
    chosen_parts(__doc__, real, shuffled, planted, needs_data=False)
