"""What keywords flags between random lots of documents, with and without a planted change."""

from dataclasses import replace

import numpy as np

from explorer import model as ws
from explorer.model.counts.keywords import compare_slices
from tests.benchmarks.halves import dealt, joined, novel, speeches
from tests.benchmarks.measuring import chosen_parts, report

SEEDS = range(20)
USUAL_G2 = 15.13  # p < 0.0001, were tokens independent
PLANTED = 10  # words, from those of rank 100 to 500
KEPT = 1 / 3  # of their occurrences


def corpora(data):
    """The novel needs the folder of data."""
    return {"speeches": speeches(), **({"novel": novel(data)} if data else {})}


def compared(corpus):
    return compare_slices(ws.run(ws.count_tfidf(corpus)), "lot = 1", "")


def thinned(corpus, lots, words, random):
    """In lot 1, most occurrences of these words become a full stop."""
    rows = [corpus.lexicon.rows[word] for word in words]
    is_chosen = np.isin(corpus.vocabulary_rows(), rows)[corpus.token_ids]
    is_chosen &= np.repeat(lots == 1, np.diff(corpus.document_tokens))
    is_chosen &= random.random(len(is_chosen)) > KEPT
    stop = corpus.types.index("。" if "。" in corpus.types else ".")
    return replace(corpus, token_ids=np.where(is_chosen, stop, corpus.token_ids))


def shuffled(data):
    for name, corpus in corpora(data).items():
        for count in (2, 10):
            runs = [compared(dealt(corpus, seed, count)[0]) for seed in SEEDS]
            usual = [int((abs(each.g2) > USUAL_G2).sum()) for each in runs]
            flagged = [int(each.beyond_chance.sum()) for each in runs]
            text = f"{min(usual)} to {max(usual)} pass G² = {USUAL_G2}; flagged {flagged}"
            report(f"{name}, 1/{count} against the rest", text)


def long_files(data):
    """Each lot is one file, so that passages are the unit."""
    for name, corpus in corpora(data).items():
        files = (joined(corpus, dealt(corpus, seed)[1]) for seed in SEEDS)
        runs = [compare_slices(ws.run(ws.count_tfidf(two)), "document = 1", "") for two in files]
        assert all(run.passages for run in runs)
        report(f"{name}, two files", f"flagged {[int(run.beyond_chance.sum()) for run in runs]}")


def planted(data):
    for name, corpus in corpora(data).items():
        found = others = 0
        for seed in SEEDS:
            random = np.random.default_rng(seed)
            words = set(random.choice(corpus.lexicon.words[100:500], PLANTED, replace=False))
            result = compared(thinned(*dealt(corpus, seed), words, random))
            flagged = set(np.array(result.words)[result.beyond_chance])
            found += len(flagged & words)
            others += len(flagged - words)
        report(f"{name}, planted", f"{found} of {PLANTED * len(SEEDS)} found, and {others} others")


if __name__ == "__main__":
    chosen_parts(__doc__, shuffled, long_files, planted, needs_data=False)
