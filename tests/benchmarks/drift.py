"""What drift flags: by period, by party, and where the truth is known.

With --second-novel PATH, the text of 水浒传, some parts set it beside 红楼梦.
"""

import lzma
import shutil
import sys
import time
from argparse import ArgumentParser
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from explorer import model as ws
from explorer.model.embedding.analysis.contexts import count_periods
from explorer.model.embedding.analysis.periods import conditions_by, document_periods
from explorer.model.embedding.analysis.word_drift import find_word_drift
from tests.benchmarks.halves import dealt, joined, novel, speeches, swapped
from tests.benchmarks.measuring import chosen_parts, report

DEALINGS = 10
WORDS = 10  # of each dealing
PAIRS = 25
FEWEST = 20  # times that a drawn word is in every group
# Model-labelled as meaning the same in both novels, and all through the speeches
STEADY = {
    "two novels": "今日 明日 银子 吃 酒 门 看 知道 不敢 如何 两个 一个 心中 出来 回来 母亲 父亲 "
    "衣服 茶 哭 笑 走 坐 问 听 手 头 死 去 来 买 钱 水 马 睡 晚 昨日 女儿 儿子 欢喜 商议 吩咐 "
    "不知 东西 一面 只见 里面 外面 饭 写",
    "speeches": "water year years war peace nation people money law army navy children land "
    "president congress two three first new great must should without between during world "
    "country time day life men tax debt treaty trade power duty hope believe because after "
    "before against never many small large good state public",
}
second_novel = None
SWAPPED = {
    "speeches": (("navy", "education"), ("treaty", "children")),
    "novel": (("银子", "屋里"), ("吃", "哭")),
}


def corpora(data):
    """The novel needs the folder of data."""
    return {**({"novel": novel(data)} if data else {}), "speeches": speeches()}


def flag(name, corpus, by, periods=2):
    changes = ws.run(ws.drift(corpus, by, periods, ws.SkipGramSettings(device="cpu")))
    flagged = [each.word for each in changes if each.beyond_chance]
    power = "no test" if changes.power is None else f"power {changes.power:.0%}"
    report(name, f"{len(flagged)} of {len(changes)}, {power}: {' '.join(flagged)}")


def planted(data):
    for name, corpus in corpora(data).items():
        flag(f"{name}, two pairs swapped", swapped(*dealt(corpus, 5), SWAPPED[name]), "lot")


def shuffled(data):
    for name, corpus in corpora(data).items():
        for seed in range(3):
            flag(f"{name}, halves, seed {seed}", dealt(corpus, seed)[0], "lot")


def real(_data):
    flag("four periods", speeches(), "year", 4)
    flag("two parties", speeches(), "party")


@cache
def two_novels(data):
    with TemporaryDirectory() as folder:
        shutil.copy(second_novel, Path(folder) / "水浒传.txt")
        first = lzma.decompress((data / "corpora" / "zh-novel.txt.xz").read_bytes())
        (Path(folder) / "红楼梦.txt").write_bytes(first)
        return ws.run(ws.read_corpus(Path(folder)))


def with_short_documents(data):
    """The test's constants were not chosen on these two."""
    files = {"reviews": "labelled/en-polarity.tsv", "Chinese Wikipedia": "corpora/zh-wiki.txt.xz"}
    more = {name: ws.run(ws.read_corpus(data / file)) for name, file in files.items() if data}
    return corpora(data) | more


def styles(data):
    """Groups that differ in style, each with its corpus's name."""
    for count in (2, 4):
        yield "speeches", counted(speeches(), "year", count)
    if data and second_novel:
        yield "two novels", counted(two_novels(data), "file", 2)


def counted(corpus, by, count):
    return ws.run(count_periods(corpus, conditions_by(corpus, by, count)))


def frequent(counts):
    words = counts.corpus.vocabulary.words
    return [words[row] for row in np.flatnonzero(counts.counts[:, :-1].min(axis=0) >= FEWEST)]


def tested(counts, words):
    return [ws.run(find_word_drift(counts, word)) for word in words]


def tally(tests):
    flagged = sum(test.beyond_chance for test in tests)
    untested = sum(test.p is None for test in tests)
    return f"{flagged} of {len(tests)} ({flagged / len(tests):.1%}), {untested} untested"


def pairs_of(counts):
    """Random pairs of words that are neighbours in order of frequency."""
    words = frequent(counts)
    pairs = list(zip(words[::2], words[1::2], strict=False))
    return np.random.default_rng(0).permutation(pairs)[:PAIRS].tolist()


def last_group(counts):
    return document_periods(counts.corpus, counts.conditions) == len(counts.conditions) - 1


def after_swaps(counts, share=1):
    """The tests of both words of each pair, with one pair at a time swapped in the last group."""
    lots, tests = last_group(counts), []
    for pair in pairs_of(counts):
        changed = swapped(counts.corpus, lots, [pair], share)
        tests += tested(ws.run(count_periods(changed, counts.conditions)), pair)
    return tests


def word_alarms(data):
    for name, corpus in with_short_documents(data).items():
        ways = [(2, "lots"), (4, "lots"), (2, "long files")]
        for count, kind in ways if name in SWAPPED else ways[:1]:
            tests = []
            for seed in range(DEALINGS):
                lotted, lots = dealt(corpus, seed, count)
                both = (lotted, "lot") if kind == "lots" else (joined(corpus, lots), "document")
                counts = counted(*both, count)
                words = np.random.default_rng(seed).choice(frequent(counts), WORDS, replace=False)
                tests += tested(counts, words.tolist())
            report(f"{name}, {count} {kind}", tally(tests))


def word_power(data):
    for name, corpus in with_short_documents(data).items():
        for count in (2, 4) if name in SWAPPED else (2,):
            counts = counted(dealt(corpus, 0, count)[0], "lot", count)
            report(f"{name}, {count} lots, swapped", tally(after_swaps(counts)))
            if count == 2 and name in SWAPPED:
                report("  half swapped", tally(after_swaps(counts, 0.5)))


def word_styles(data):
    for name, counts in styles(data):
        steady = tested(counts, STEADY[name].split())
        flagged = " ".join(test.word for test in steady if test.beyond_chance)
        report(f"{name}, {len(counts.sizes)} groups, steady", f"{tally(steady)}: {flagged}")
        report("  swapped", tally(after_swaps(counts)))
        if len(counts.sizes) == 2:
            report("  half swapped", tally(after_swaps(counts, 0.5)))


def word_beside_vectors(data):
    """The same swaps as `word_styles` makes, judged by their z among the other words' vectors."""
    if not (data and second_novel):
        return
    corpus = two_novels(data)
    started = time.perf_counter()
    found = ws.run(ws.word_drift(corpus, "file", "将来"))
    report("将来, by counts", f"p = {found.p:.3f} in {time.perf_counter() - started:.1f} s")
    counts = counted(corpus, "file", 2)
    pairs = pairs_of(counts)
    started = time.perf_counter()
    changed = swapped(corpus, last_group(counts), pairs)
    changes = ws.run(ws.drift(changed, "file", 2, ws.SkipGramSettings(device="cpu")))
    z = {change.word: change.change for change in changes}
    planted = [z.pop(word) for pair in pairs for word in pair if word in z]
    high = sum(planted > np.quantile(list(z.values()), 0.95))
    seconds = time.perf_counter() - started
    report("swaps, by vectors", f"{high} of {len(planted)} in the top 5%, in {seconds:.0f} s")


if __name__ == "__main__":
    parser = ArgumentParser(add_help=False)
    parser.add_argument("--second-novel", type=Path)
    given, sys.argv[1:] = parser.parse_known_args()
    second_novel = given.second_novel
    of_a_word = (word_alarms, word_power, word_styles, word_beside_vectors)
    chosen_parts(__doc__, planted, shuffled, real, *of_a_word, needs_data=False)
