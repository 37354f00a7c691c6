"""How long the lookups behind the Counts and Concordance panels take, once all is counted."""

import re
import time

import numpy as np

from explorer.model import count_cooccurrence, count_tfidf, read_corpus, run
from explorer.model.counts.distances import pair_cosines
from explorer.model.counts.keywords import compare_slices
from explorer.model.counts.ratios import ratios
from explorer.model.counts.shared_contexts import pairs_with
from explorer.model.counts.slices import frequency_by_group, groupings
from explorer.model.text.search.concordance import hits, quotations, word_occurrences
from explorer.model.text.search.finding import find
from tests.benchmarks.measuring import parser_with_data, report


def timed(call, *arguments):
    started = time.perf_counter()
    result = call(*arguments)
    return result, time.perf_counter() - started


def main():
    data = parser_with_data(__doc__).parse_args().data
    corpus = run(read_corpus(data / "corpora" / "en-wiki.txt.xz"))
    tfidf, seconds = timed(run, count_tfidf(corpus))
    report("counting TF-IDF", f"{seconds:.1f} s")
    x, seconds = timed(run, count_cooccurrence(corpus))
    report("counting co-occurrence", f"{seconds:.1f} s")
    words = corpus.lexicon.words
    by = groupings(tfidf)[0]
    lookups = {
        "a document's terms": lambda i: tfidf.top_terms(i, 200),
        "a term's documents": lambda i: tfidf.top_documents(i, 50),
        "similar documents": lambda i: tfidf.similar_documents(i, 50),
        "search": lambda i: tfidf.search(f"the history of {words[i]}", 50),
        "distances of 8 words": lambda i: pair_cosines(
            [tfidf.word_vector(i + n) for n in range(8)]
        ),
        "heat map of 60 words": lambda i: x.table(np.arange(i, i + 60), "ppmi"),
        "ratios": lambda i: ratios(x, i, i + 1, as_centres=True),
        "frequency by slice": lambda i: frequency_by_group(tfidf, by, i),
        "keywords": lambda i: compare_slices(tfidf, "document < 100000", ""),
        "a word's sentences": lambda i: quotations(word_occurrences(corpus, words[i]), 0, 25),
        "a cell's sentences": lambda i: quotations(pairs_with(corpus, x._counter, [i], 0), 0, 25),
    }
    for name, lookup in lookups.items():  # from the most frequent word to a rare one
        slowest = max(timed(lookup, i)[1] for i in (0, 1, 10, 100, 1000, 50_000))
        report(name, f"at most {slowest * 1000:.0f} ms")
    _found, seconds = timed(find, corpus, "first search")
    report("the first phrase, with its index", f"{seconds * 1000:.0f} ms")
    text = corpus.text.tobytes().decode().lower()
    for phrase in ("united states", "of the", "the end of the second world war"):
        found, seconds = timed(find, corpus, phrase)
        seconds += timed(list, hits(found[:50]))[1]
        # Between words, an apostrophe joins.
        pattern = r"(?<!\w)(?<!\w['’]){}(?!['’]?\w)".format(phrase.replace(" ", r"[^\S\n]+"))
        scanned = len(re.findall(pattern, text))
        report(phrase, f"{len(found):,} in {seconds * 1000:.0f} ms; a plain scan finds {scanned:,}")


if __name__ == "__main__":
    main()
