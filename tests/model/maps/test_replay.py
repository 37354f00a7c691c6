import numpy as np
import pytest

from explorer import model as ws
from explorer.model.embedding import timeline
from explorer.model.embedding.queries import Term, ask
from explorer.model.maps.manifold import lay_out
from explorer.model.maps.projection import MapSettings, Scope, WordMap, word_map
from explorer.model.maps.replay import answers_along, replay_on
from tests.corpora import TOPICS


@pytest.fixture
def model(topics):
    settings = ws.SkipGramSettings(dim=16, epochs=20, sample=0, threads=1, device="cpu")
    return ws.run(ws.SkipGram(topics, settings).run())


@pytest.mark.parametrize(
    ("method", "options"),
    [(ws.GloVe, {}), (ws.CBOW, {"subwords": True}), (ws.SkipGram, {"backend": "torch"})],
)
def test_a_timeline_keeps_to_its_size_ends_at_the_result_and_is_saved(
    topics, tmp_path, monkeypatch, method, options
):
    monkeypatch.setattr(timeline, "MOST_BYTES", 10_000)
    trained = ws.run(method(topics, method.settings_type(dim=8, epochs=6, **options)).run())
    ws.run(ws.save_embedding(trained, tmp_path / "m.safetensors"))
    epochs, unit = ws.run(ws.load_embedding(tmp_path / "m.safetensors")).timeline
    assert (epochs[0], epochs[-1]) == (0, 6) and (np.diff(epochs) > 0).all() and len(epochs) > 5
    assert unit.nbytes <= 10_000 and unit.shape[1:] == (31, 8)
    np.testing.assert_allclose(unit[-1], trained.vectors.unit(slice(31)), atol=1e-3)


def test_it_starts_from_the_random_vectors(model):
    start = ws.SkipGram.starting_weights(len(model.vectors), 16, 1)["centre"]
    unit = start / np.linalg.norm(start, axis=1, keepdims=True)
    np.testing.assert_allclose(model.timeline.unit[0], unit, atol=1e-3)


@pytest.mark.parametrize("method", ["pca", "tsne"])
def test_topics_gather_and_end_where_the_map_has_them(model, method):
    vectors = model.vectors
    settings = MapSettings(Scope.ALL, method)
    rows = np.arange(len(vectors))
    shown = word_map(vectors, settings)
    if method == "tsne":
        shown = WordMap(vectors, settings, rows, ws.run(lay_out(vectors, rows, settings)))
    replay = ws.run(replay_on(shown, model.timeline))
    np.testing.assert_allclose(replay.at(len(replay.epochs) - 1), shown.positions, atol=2e-3)
    np.testing.assert_allclose(replay.at(2.5), replay.positions[2:4].mean(axis=0), atol=1e-5)
    topic = [vectors.lexicon.rows[word] for word in TOPICS[0]]
    first, *_between, last = (e[topic].std(0).sum() / e.std(0).sum() for e in replay.positions)
    assert first > 0.5 > 0.25 > last


def test_the_final_answers_rank_at_each_moment(model):
    answer = ask(model.vectors, [Term(1, "king"), Term(-1, "man"), Term(1, "woman")])
    moments = ws.run(answers_along(model.timeline, model.lexicon, answer))
    assert (moments[-1].answer.ranking[0][0], moments[-1].rank) == ("queen", 1)
    king, man, woman, queen = map(model.lexicon.row, ("king", "man", "woman", "queen"))
    for moment, unit in zip(moments, model.timeline.unit.astype(float), strict=True):
        unit /= np.linalg.norm(unit, axis=1, keepdims=True)
        scores = unit @ (unit[king] - unit[man] + unit[woman])
        assert moment.rank == 1 + (np.delete(scores, [king, man, woman]) > scores[queen]).sum()
