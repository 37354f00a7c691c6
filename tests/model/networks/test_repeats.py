"""No text is both learnt from and held out."""

import random
import textwrap

import numpy as np
import pytest

from explorer import model as ws
from explorer.model.networks.data import repeats
from explorer.model.networks.data.repeats import pair_groups, without_repeats
from tests.corpora import corpus_of
from tests.networks import language_trainer, table_of


def prose(lines, letters="abcdefgh", space=" "):
    chance = random.Random(0)
    words = ["".join(chance.choices(letters, k=3)) for _word in range(400)]
    return [space.join(chance.choices(words, k=chance.randint(12, 30))) for _line in range(lines)]


def prepared(lines, unit="word"):
    trainer = ws.LanguageModel(corpus_of("\n".join(lines)), ws.LanguageModelSettings(unit=unit))
    return ws.run(trainer._prepare())[0]


def test_repeats_by_hand():
    stream = np.array([0, 1, 2, 3, 4, 0, 5, 0, 6, 2, 3, 4, 7, 0, 5, 0, 1, 2, 0])
    assert ws.run(without_repeats(stream, 0, 3)).tolist() == [
        0,
        1,
        2,
        3,
        4,
        0,
        5,
        0,
        6,
        7,
        0,
        1,
        2,
        0,
    ]


def test_a_new_line_stays_whole_though_it_opens_as_another_did():
    stream = np.array([0, 1, 2, 0, 3, 4, 0, 1, 2, 0, 3, 5, 0])
    assert ws.run(without_repeats(stream, 0, 3)).tolist() == [0, 1, 2, 0, 3, 4, 0, 3, 5, 0]


def test_repeated_ngrams_are_those_that_a_set_finds(monkeypatch):
    monkeypatch.setattr(repeats, "_CHUNK", 100)
    tokens = np.random.default_rng(0).integers(1, 7, 1500)
    seen = set()
    is_kept = np.ones(len(tokens), bool)
    for at in range(len(tokens) - 4):
        ngram = tuple(tokens[at : at + 5])
        is_kept[at : at + 5] &= ngram not in seen
        seen.add(ngram)
    found = ws.run(without_repeats(np.pad(tokens, 1), 0, 5))
    assert found[1:-1].tolist() == tokens[is_kept].tolist() != tokens.tolist()


@pytest.mark.parametrize(
    ("unit", "lines"),
    [
        ("word", prose(3000)),  # twice this would pass the size that raises the minimum count
        ("character", prose(100)),
        ("character", prose(100, "天地玄黄宇宙洪荒日月", "")),
    ],
)
def test_a_second_copy_changes_nothing(unit, lines):
    once, twice = prepared(lines, unit), prepared(lines * 2, unit)
    assert once.source.tokens == twice.source.tokens
    assert np.array_equal(once.inputs.ids, twice.inputs.ids)
    assert np.array_equal(once.split.test, twice.split.test)
    assert not once.notes and "repeats" in twice.notes[0]


@pytest.mark.parametrize("unit", ["word", "character"])
def test_a_copy_is_found_though_its_lines_are_broken_anew_or_shuffled(unit):
    lines = prose(100)
    size = len(prepared(lines, unit).inputs.ids)
    rewrapped = textwrap.wrap(" ".join(lines).upper(), 25)
    assert len(prepared(lines + rewrapped + lines[::-1], unit).inputs.ids) == size


def test_a_corpus_of_nothing_but_repeats_is_too_short():
    with pytest.raises(ws.WordscopeError, match="without its repeats"):
        prepared(["all work and no play"] * 500)


def test_a_checkpoint_of_another_split_is_not_gone_on_from():
    other = language_trainer(epochs=2, seed=2)
    checkpoints = []
    ws.run(other.run(), lambda _progress: checkpoints.append(other.checkpoint()))
    resumed = language_trainer(epochs=2)
    resumed.resume_from = list(filter(None, checkpoints))[-1]
    fresh = ws.run(language_trainer(epochs=2).run())
    assert np.array_equal(ws.run(resumed.run()).weights["W_y"], fresh.weights["W_y"])


def test_pairs_are_linked_by_either_side_unless_the_targets_are_classes():
    assert pair_groups("aabcd", "vwwxy") == [0, 0, 0, 1, 2]
    assert pair_groups("aabcd", "yynyn") == [0, 0, 1, 2, 3]


def sides(split):
    return split.train, split.validation, split.test


def test_no_side_of_a_pair_is_both_learnt_and_held_out():
    lines = prose(300)
    pairs = list(zip(lines[:100], lines[100:200], strict=True))
    pairs += [(source + "!", target + ".") for source, target in pairs[:50]]
    pairs += list(zip(lines[200:250], lines[150:200], strict=True))
    dataset = ws.run(ws.Seq2Seq(table_of(pairs))._prepare())[0]
    learnt, *held = (
        {side.strip("!.") for row in rows for side in pairs[row]} for rows in sides(dataset.split)
    )
    assert all(each and not each & learnt for each in held)


@pytest.mark.parametrize(("wording", "distance"), [("symbols", 1), ("symbols", 3), ("en", 20)])
def test_no_example_of_recall_is_both_learnt_and_held_out(wording, distance):
    settings = ws.RecallSettings(wording=wording, distance=distance)
    dataset = ws.run(ws.Recall(settings)._prepare())[0]
    learnt, *held = (
        {dataset.inputs[row].tobytes() for row in rows} for rows in sides(dataset.split)
    )
    assert all(each and not each & learnt for each in held)
