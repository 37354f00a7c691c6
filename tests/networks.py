"""Small networks, and tables to train them on."""

import random
from functools import cache

from explorer import model as ws
from explorer.model.catalogue import KINDS
from explorer.model.text.sources import Contents, text_part
from tests.corpora import TOPICS, corpus_of, topic_text

CELLS = ("rnn", "lstm", "gru", "gru-torch")
SMALL = {"hidden": 12, "dim": 8, "epochs": 1, "threads": 1, "device": "cpu"}


class Rows:
    name = "rows"
    paths = ()

    def __init__(self, rows):
        self.rows = rows

    def contents(self, settings):
        parts = [text_part(str(at), a + "\n", {"label": b}) for at, (a, b) in enumerate(self.rows)]
        return Contents(parts, "file")


def table_of(rows):
    return ws.run(ws.read_corpus(Rows(rows)))


def labelled_rows(count=400):
    """Sorted by label, as such files often are."""
    chance = random.Random(0)
    return [
        (" ".join(chance.choices(words, k=chance.randint(3, 9))), label)
        for words, label in zip(TOPICS, ("animals", "music", "水果", "交通"), strict=True)
        for _ in range(count // 4)
    ]


def reversal_rows(count=1500, longest=6):
    chance = random.Random(0)
    words = (
        "".join(chance.choices("abcdefgh", k=chance.randint(2, longest))) for _ in range(count)
    )
    return [(word, word[::-1]) for word in words]


@cache
def corpus_for(reads):
    if reads == "text":
        return corpus_of(topic_text(80))
    return reads and table_of(labelled_rows(1120) if reads == "labelled" else reversal_rows(120))


def small_trainer(kind, **changed):
    made = KINDS[kind]
    own = {
        n: v
        for n, v in (SMALL | {"epochs": 4, "distance": 3} | changed).items()
        if n in made.settings_type.options()
    }
    return made.make(corpus_for(made.reads), made.settings_type(**own))


def language_trainer(**settings):
    return ws.LanguageModel(corpus_of(topic_text(60)), ws.LanguageModelSettings(**SMALL | settings))


def reversal_trainer(**settings):
    return ws.Seq2Seq(table_of(reversal_rows(300)), ws.Seq2SeqSettings(**SMALL | settings))


@cache
def reverser():
    settings = ws.Seq2SeqSettings(hidden=48, epochs=12, threads=1, device="cpu")
    return ws.run(ws.Seq2Seq(table_of(reversal_rows()), settings).run())


@cache
def recaller(wording="zh", cell="lstm"):
    settings = ws.RecallSettings(cell=cell, wording=wording, threads=1, device="cpu")
    return ws.run(ws.Recall(settings).run())


def with_its_module(trainer):
    """The trained network, and the learner that holds the torch module it was trained as."""
    learners = []
    network = ws.run(
        trainer.run(), lambda _progress: trainer._run and learners.append(trainer._run.learner)
    )
    learners[-1].module.eval()
    return network, learners[-1]
