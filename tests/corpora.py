"""Small corpora whose right answers are known by construction."""

import random
from itertools import product

import numpy as np

from explorer.model import CorpusSettings, read_corpus, run
from explorer.model.text.sources import TypedText

TOPICS = [
    ["cat", "dog", "horse", "sheep", "goat", "rabbit"],
    ["piano", "violin", "flute", "drum", "guitar", "harp"],
    ["苹果", "香蕉", "葡萄", "西瓜", "橘子", "梨"],
    ["火車", "飛機", "輪船", "汽車", "火箭", "電車"],
]
PEOPLE = {
    "king": ("he his", "crown throne"),
    "queen": ("she her", "crown throne"),
    "man": ("he his", "street work"),
    "woman": ("she her", "street work"),
    "boy": ("he his", "school play"),
    "girl": ("she her", "school play"),
}


def topic_text(lines=1200):
    """Each line keeps to one topic, or describes one person by sex and station."""
    chance = random.Random(0)
    made = []
    for _ in range(lines):
        made.append(" ".join(chance.choices(chance.choice(TOPICS), k=8)))
        person = chance.choice(list(PEOPLE))
        sex, station = (chance.choice(words.split()) for words in PEOPLE[person])
        made.append(f"{sex} {person} {station}.")
    return "\n".join([*made, "zebra zebra zebra"]) + "\n"


def corpus_of(text, **options):
    return run(read_corpus(TypedText("test", text), CorpusSettings(**options)))


def documents_of(corpus):
    """Each document's words, rare ones included."""
    words = corpus.vocabulary.words
    rows = corpus.vocabulary_rows(len(words))[corpus.token_ids]
    starts = corpus.document_tokens
    return [
        [words[row] for row in rows[starts[at] : starts[at + 1]] if row >= 0]
        for at in range(corpus.documents)
    ]


def naive_counts(corpus, window, side="both", weighting="flat"):
    """X by its definition."""
    rows = corpus.lexicon.rows
    x = np.zeros((len(rows), len(rows)))
    for document in documents_of(corpus):
        kept = [rows[word] for word in document if word in rows]
        for (p, i), (q, j) in product(enumerate(kept), repeat=2):
            is_on_its_side = {"both": q != p, "left": q < p, "right": q > p}[side]
            if is_on_its_side and abs(p - q) <= window:
                x[i, j] += 1 if weighting == "flat" else 1 / abs(p - q)
    return x
