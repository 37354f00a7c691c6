"""A word's senses as a column, also for the occurrences that its map has no room for."""

import numpy as np

from explorer import model as ws
from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.map import documents, senses
from explorer.model.maps import occurrences
from explorer.model.maps.projection import Scope
from tests.corpora import corpus_of
from tests.networks import language_trainer

RIVER, MONEY = "muddy river bank.", "rich money bank."


def by_the_word_before(_network, sentences):
    yield ws.Progress("Reading")
    vectors = np.random.default_rng(0).normal(0, 0.1, (1, len(sentences), 8)).astype(np.float32)
    vectors[0, :, 0] += [3 * before.strip().endswith("money") for before, *_rest in sentences]
    return vectors


def test_every_document_with_the_word_gets_its_commonest_sense(monkeypatch):
    for module in (documents, senses):
        monkeypatch.setattr(module, "vectors_in_context", by_the_word_before)
    for module in (occurrences, senses):
        monkeypatch.setattr(module, "MOST_OCCURRENCES", 20)
    lines = [*[RIVER, MONEY, RIVER] * 20, "no such word", f"{RIVER} {MONEY} {MONEY}"]
    corpus = corpus_of("\n".join(lines))
    network = ws.run(language_trainer().untrained())
    inputs = Inputs(items={"corpus": corpus, "network": network}, names={"network": "GRU"})
    request = documents.DocumentRequest(Scope.OCCURRENCES, corpus, network, "bank", 1, 2)
    column = ws.run(senses.sense_column(request, inputs))
    cells = corpus.with_column(**column).column("sense of bank")
    river, money = cells[:2]
    assert "river" in river.split() and "money" in money.split()
    assert cells == [*[river, money, river] * 20, "", money]
    assert "63 occurrences" in column["methods"] and "fitted to 20" in column["methods"]
