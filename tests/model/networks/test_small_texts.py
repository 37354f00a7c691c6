"""A language model's defaults for a text in which most tokens are rare."""

import numpy as np
import pytest
import torch
from scipy.special import log_softmax

from explorer import model as ws
from explorer.model.networks.data.batches import IGNORED
from explorer.model.networks.tasks.language_defaults import recipe_for, with_defaults
from explorer.model.networks.training.learner import smoothed_loss
from explorer.model.networks.training.trainer import NetworkProgress
from tests.corpora import corpus_of
from tests.networks import language_trainer


def defaults(tokens, vocabulary, **asked):
    settings = ws.LanguageModelSettings(length=32, **asked)
    return with_defaults(settings, tokens, vocabulary, int(0.9 * tokens / 32))


@pytest.mark.parametrize(
    ("tokens", "vocabulary", "discount", "dropout", "epochs", "batch"),
    [
        (40_000, 9000, 0.75, 0.5, 12, 8),
        (60_000, 2600, 0.75, 0.3, 12, 8),
        (150_000, 4000, 0.75, 0.3, 7, 8),
        (60_000, 70, 0, 0.3, 20, 32),
        (2_000_000, 10_000, 0, 0, 2, 32),
    ],
)
def test_they_follow_the_size_of_the_text(tokens, vocabulary, discount, dropout, epochs, batch):
    got = defaults(tokens, vocabulary)
    assert (got.discount, got.dropout, got.epochs, got.batch) == (discount, dropout, epochs, batch)


def test_a_transformer_takes_only_the_discount():
    sparse, dense = (defaults(40_000, size, architecture="transformer") for size in (9000, 1800))
    assert sparse.to_json() == dense.to_json() | {"discount": 0.75} and not dense.discount


def test_what_is_asked_for_is_kept():
    asked = {"discount": 0, "dropout": 0.1, "epochs": 30, "batch": 64}
    assert asked.items() <= defaults(40_000, 9000, **asked).to_json().items()


def test_each_token_gives_up_the_same_part_of_its_count():
    counts = np.array([1, 3, 100])
    recipe, word_dropout = recipe_for(defaults(40_000, 9000), 40_000, counts)
    assert recipe.smoothing * counts == pytest.approx(0.75)
    assert word_dropout * counts == pytest.approx(0.75)


def test_the_smoothed_loss_by_hand():
    log_p = log_softmax(np.random.default_rng(0).normal(size=(3, 4)), axis=1)
    wanted = np.array([[0.7, 0.1, 0.1, 0.1], [0, 0, 0, 0], [0.05, 0.05, 0.85, 0.05]])
    shares = torch.tensor([0.4, 0.9, 0.2, 0.9], dtype=torch.float64)
    loss = smoothed_loss(torch.tensor(log_p), torch.tensor([0, IGNORED, 2]), shares)
    assert loss.item() == pytest.approx(-(wanted * log_p).sum() / 2)


def test_the_discount_beats_bigrams_where_many_test_words_are_new():
    random = np.random.default_rng(0)
    names = ("".join(letters) for letters in random.choice(list("bcdfghklmnpr"), (600, 6)))
    corpus = corpus_of(" ".join(f"a {name} ran and the {next(names)} sat" for name in names))

    def results(**asked):
        settings = ws.LanguageModelSettings(hidden=16, rate=0.03, threads=1, device="cpu", **asked)
        return ws.run(ws.LanguageModel(corpus, settings).run()).record.results

    discounted, plain = results(epochs=3), results(epochs=3, discount=0)
    assert discounted["baseline"] == plain["baseline"]
    assert discounted["perplexity"] < 0.8 * min(plain["perplexity"], plain["baseline"])


def test_a_checkpoint_from_before_the_discount_goes_on_without_it():
    whole = ws.run(language_trainer(epochs=2, batch=16, discount=0).run())
    first = language_trainer(epochs=2, batch=16, discount=0)
    saved = next(first.checkpoint() for each in first.run() if isinstance(each, NetworkProgress))
    settings = {name: value for name, value in saved.settings.items() if name != "discount"}
    second = ws.LanguageModel(first.corpus, ws.LanguageModel.settings_again(settings))
    second.resume_from = saved._replace(settings=settings)
    assert np.array_equal(ws.run(second.run()).weights["W_y"], whole.weights["W_y"])
    assert ws.run(language_trainer(batch=16).run()).record.settings["discount"] == 0.75
