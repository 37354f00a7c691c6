"""How often a cross-table raises an alarm on unrelated columns, and how long a large one takes."""

import time

import numpy as np
from scipy.stats.contingency import crosstab

from explorer import model as ws
from explorer.model.counts.contingency import independence_test
from tests.benchmarks.measuring import chosen_parts, report
from tests.tables import corpus_with

SHUFFLES = 400
SHAPES = ((3000, 20, 6), (3000, 20, 24), (300, 10, 4), (40, 3, 3))  # documents, values, groups


def uneven(random, documents, count):
    """Categories whose sizes fall as 1, 1/2, 1/3 and so on."""
    weights = 1 / np.arange(1, count + 1)
    return random.choice(count, documents, p=weights / weights.sum())


def shuffled(_data):
    random = np.random.default_rng(0)
    for documents, *counts in SHAPES:
        first, second = (uneven(random, documents, count) for count in counts)
        tables = (crosstab(first, random.permutation(second)).count for _ in range(SHUFFLES))
        tests = list(map(independence_test, tables))
        overall = np.mean([test.is_significant for test in tests])
        marked = np.mean([test.directions.any() for test in tests])
        name = "{:,} documents, {} × {}".format(documents, *counts)
        report(name, f"significant {overall:.1%}; any cell marked {marked:.1%}")


def speed(_data):
    random = np.random.default_rng(0)
    size = 100_000
    corpus = corpus_with(
        topic=[f"topic {at}" for at in uneven(random, size, 50)],
        airline=[f"airline {at}" for at in uneven(random, size, 6)],
        user=[f"user {at}" for at in uneven(random, size, 20_000)],
        date=np.datetime64("2022-01-01") + random.integers(0, 1000, size),
    )
    ws.run(ws.analyse(ws.CrosstabAnalysis(), corpus))  # types the columns
    for by in ("airline", "user", "date:month", "date:day"):
        started = time.perf_counter()
        ws.run(ws.analyse(ws.CrosstabAnalysis(column="topic", by=by), corpus))
        report(f"{size:,} documents by {by}", f"{time.perf_counter() - started:.2f} s")


if __name__ == "__main__":
    chosen_parts(__doc__, shuffled, speed, needs_data=False)
