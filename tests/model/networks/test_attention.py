from itertools import product

import numpy as np
import pytest
import torch

from explorer.model import Seq2Seq, Seq2SeqSettings, predict, run, trace
from explorer.model.networks import decoding
from explorer.model.networks.analysis.experiments import bottleneck_experiment
from explorer.model.networks.analysis.results import scores_in_words
from explorer.model.networks.architectures.recurrent.notation import score_terms
from explorer.model.networks.architectures.registry import architecture_of
from explorer.model.networks.beam import best_branch, path_to
from explorer.model.networks.data.vocabulary import END
from explorer.model.networks.inference import beam_tree
from explorer.model.networks.tasks.scores import quality
from explorer.model.networks.trace import Change, read_input
from tests.networks import (
    SMALL,
    reversal_rows,
    reversal_trainer,
    reverser,
    table_of,
    with_its_module,
)


@pytest.fixture(
    scope="module",
    params=[
        {"attention": "general", "cell": "lstm", "layers": 2},
        {"attention": "dot", "cell": "gru", "one_way": True},
        {"attention": "concat", "cell": "rnn"},
        {"attention": "none", "cell": "gru-torch"},
    ],
    ids=lambda each: each["attention"],
)
def trained(request):
    return with_its_module(reversal_trainer(**request.param))


def test_scores_weights_and_context_recomputed_from_a_trace(trained):
    traced = trace(trained[0], "abcdeh")
    values = traced.to_json(with_weights=True)
    h = np.array(values["encoder"])
    kind = values["attention"]
    assert ("alpha" in values["steps"][0]) == (kind != "none")
    for at, step in enumerate(values["steps"] if kind != "none" else []):
        s = np.array(step["s"])
        if kind == "concat":
            scores = np.array(
                [values["v_a"] @ np.tanh(values["W_a"] @ np.r_[s, each]) for each in h]
            )
        else:
            scores = s @ np.array(values.get("W_a", np.eye(len(s)))) @ h.T
        alpha = np.exp(scores) / np.exp(scores).sum()
        for name, expected in (("scores", scores), ("alpha", alpha), ("context", alpha @ h)):
            np.testing.assert_allclose(step[name], expected, atol=1e-5)
        assert np.dot(*score_terms(traced, at, 2)) == pytest.approx(scores[2], abs=1e-5)


def test_a_padded_batch_gives_what_each_sentence_gives_alone(trained):
    network, learner = trained
    rows = np.arange(20)
    seen = {}
    with torch.no_grad():
        batch = learner.batch(rows)
        together = learner.module(batch, seen.setdefault)
        alone = torch.cat([learner.module(learner.batch(rows[at : at + 1])) for at in rows])
    np.testing.assert_allclose(together, alone, atol=1e-5)
    for weights, length in zip(seen.get("alpha", []), batch.lengths, strict=False):
        assert not weights[:, length:].any()
    texts = ["ab", "hgfedc", "cab"]
    assert run(predict(network, texts)) == [run(predict(network, [each]))[0] for each in texts]


def test_a_trace_equals_the_forward_pass_that_was_trained(trained):
    network, learner = trained
    batch = learner.batch(np.array([3]))
    forced = [
        Change("decoder", at, "token", each) for at, each in enumerate(batch.targets[0].tolist())
    ]
    traced = trace(network, network.source.decode(batch.inputs[0].tolist()), forced)
    with torch.no_grad():
        expected = learner.module(batch).softmax(dim=-1)
    np.testing.assert_allclose(
        list(map(traced.probabilities, range(len(forced)))), expected, atol=1e-5
    )


def test_a_beam_of_one_is_greedy(trained):
    for text in ("ab", "hgfedc", "cab"):
        tree = beam_tree(trained[0], text, 1)
        path = [tree[each].token for each in path_to(tree, best_branch(tree))]
        assert path == trace(trained[0], text).outputs.tolist()


def test_a_wide_beam_equals_exhaustive_search(trained, monkeypatch):
    """Every output of up to three tokens is scored by itself, sharing no state with another."""
    network = trained[0]
    longest = 3
    monkeypatch.setattr(decoding, "_LONGEST_OUTPUT", longest)
    runner = architecture_of(network).runner(network)
    source = read_input(network, "hgfedc")[1]
    memory = runner.encode(runner.tensor(source[None]), runner.tensor([len(source)]))

    def log_probability(output):
        states = memory.start
        total = 0
        for at, (previous, token) in enumerate(zip((END, *output), output, strict=False)):
            readout, states = runner.decode(at, runner.tensor([previous]), states, memory)
            total += runner.logits(readout).log_softmax(dim=-1)[0, token].item()
        return total

    size = len(network.target.tokens)
    others = [token for token in range(size) if token != END]
    outputs = [
        (*start, END) for length in range(longest) for start in product(others, repeat=length)
    ]
    expected = {output: log_probability(output) for output in outputs}
    tree = decoding.beam_search(runner, source, size**longest)

    def output_of(branch):
        return tuple(tree[each].token for each in path_to(tree, branch))

    ended = {output_of(at): each.score for at, each in enumerate(tree) if at and each.token == END}
    assert ended == pytest.approx(expected, abs=1e-4)
    assert output_of(best_branch(tree)) == max(outputs, key=lambda each: expected[each] / len(each))


def test_reversal_is_learnt_along_the_anti_diagonal():
    network = reverser()
    assert network.record.results["exact"] > 0.9
    assert run(predict(network, ["abcdef", "", "hag"], beam=4)) == ["fedcba", "", "gah"]
    places = trace(network, "abcdef").attention["alpha"][:6].argmax(axis=1)
    assert np.abs(places - np.arange(5, -1, -1)).max() <= 1
    assert any(not each.is_kept for each in beam_tree(network, "abcdef", 3))


def test_forcing_a_token_or_the_attention_decodes_the_rest_again():
    network = reverser()
    forced = trace(network, "abcdef", [Change("decoder", 1, "token", network.target.ids["h"])])
    assert network.target.decode(forced.outputs).startswith("fh")
    assert forced.tracks["decoder"].tokens[2] == "h"
    moved = trace(network, "abcdef", [Change("attention", 0, "alpha", 2)])
    np.testing.assert_allclose(moved.attention["context"][0], moved.memory[2])


def test_no_source_is_both_learnt_and_held_out_and_lacking_rows_are_counted():
    rows = [
        *reversal_rows(100),
        *((a.upper(), b + "a") for a, b in reversal_rows(100)),
        ("abc", ""),
    ]
    network, learner = with_its_module(Seq2Seq(table_of(rows), Seq2SeqSettings(**SMALL)))
    dataset = learner._dataset
    learnt, *held = (
        {tuple(dataset.inputs[row]) for row in each}
        for each in (dataset.split.train, dataset.split.validation, dataset.split.test)
    )
    assert all(each and not each & learnt for each in held)
    assert network.record.notes == ["Rows skipped for lack of a side: 1."]


def test_bleu_by_hand():
    # 4 of 5 characters, 3 of 4 pairs, 2 of 3 triples and 1 of 2 quadruples match.
    assert quality(["我爱学习啊"], ["我爱学习吗"]) == {
        "bleu": pytest.approx(100 * 0.2**0.25),
        "bleu_order": 4,
        "exact": 0,
    }


@pytest.mark.parametrize(
    ("targets", "order"),
    [(["你好", "谢谢你"], 3), (["7", "12"], 2), (["good day", "yes"], 2), (["是", "否"], 1)],
)
def test_perfect_output_has_a_bleu_of_100_however_short(targets, order):
    scores = quality(targets, targets)
    assert scores == {"bleu": pytest.approx(100), "bleu_order": order, "exact": 1}
    assert scores_in_words(scores)[0] == (f"BLEU-{order}", "100.0")


def test_bleu_of_short_targets_by_hand():
    # 3 of 4 characters and 1 of 2 pairs match.
    assert quality(["ab", "cx"], ["ab", "cd"])["bleu"] == pytest.approx(100 * (3 / 8) ** 0.5)
    # The one target of four characters gets three, and only the brevity penalty is paid.
    assert quality(["ab", "abc"], ["ab", "abcd"])["bleu"] == pytest.approx(100 * np.exp(-1 / 5))


def test_the_bottleneck_experiment_tests_both_on_the_same_pairs():
    found, networks = run(
        bottleneck_experiment(table_of(reversal_rows(300)), Seq2SeqSettings(**SMALL))
    )
    assert [each.record.settings["attention"] for each in networks] == list(found.plots["exact"])
    assert [each.text for each in networks[0].examples] == [
        each.text for each in networks[1].examples
    ]
    assert found.plots["bleu"]["none"].x == sorted(found.plots["bleu"]["general"].x)
