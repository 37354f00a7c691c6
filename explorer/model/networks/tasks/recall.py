"""Remembering a cue across distractors. The loss is on the answer alone."""

import json
from collections import Counter
from typing import Any, Self

import numpy as np

from explorer.model.base.language import N_, _
from explorer.model.base.paths import RESOURCES
from explorer.model.base.progress import Progress, Work
from explorer.model.networks.data.dataset import Dataset, Recipe, Split
from explorer.model.networks.data.ragged import Ragged
from explorer.model.networks.data.splits import without_overlap, without_test_copies
from explorer.model.networks.data.vocabulary import TokenVocabulary
from explorer.model.networks.network import Example, Network
from explorer.model.networks.tasks.classifier import LabellingTrainer, answered
from explorer.model.networks.tasks.scores import confusion_matrix, label_scores
from explorer.model.networks.training.settings import RecallSettings
from explorer.model.networks.training.trainer import TrainingState, with_results
from explorer.model.text.corpus import Corpus
from explorer.model.text.settings import CorpusSettings

_CUES = "abcdefgh"
_DISTRACTORS = "0123456789"
_TRAIN = 16_000
_VALIDATION = 400
_TEST = 1000
_EPOCH = 1600


class Recall(LabellingTrainer[RecallSettings]):
    """A trainer of a network that recalls a cue across distractors, on generated examples."""

    kind = "recall"
    title = N_("Recall")
    summary = N_("remember a cue across distractors")
    settings_type = RecallSettings
    reads = None

    def __init__(self, settings: RecallSettings | None = None) -> None:
        super().__init__(None, settings)

    @classmethod
    def make(cls, corpus: Corpus | None, settings: RecallSettings, vectors: Any = None) -> Self:
        return cls(settings)

    @classmethod
    def _what(cls, settings: RecallSettings, corpus: str | None) -> str:
        wording = _(settings.options()["wording"].choices[settings.wording])
        return super()._what(settings, f"{wording} {settings.distance}")

    def _prepare(self) -> Work[tuple[Dataset, Recipe]]:
        settings = self.settings.shaped(hidden=32, layers=1, rate=0.005)
        self.settings = settings = settings.filled(
            hidden=32, dim=16, epochs=20, batch=32, rate=0.01, dropout=0, gates="long"
        )
        random = np.random.default_rng(settings.seed)
        count = _TEST + _VALIDATION + _TRAIN
        yield Progress(_("Preparing"))
        make = _symbols if settings.wording == "symbols" else _sentences
        made = make(settings, random, count, sort_ties=not self._has_first_split)
        source, answers, inputs, cues, word_dropout = made
        classes = TokenVocabulary("class", source.reading, answers)
        split = _first_split(inputs) if self._has_first_split else _split(inputs)
        examples = [Example(source.decode(inputs[row]), answers[cues[row]]) for row in split.test]
        targets = Ragged(cues, np.arange(count), np.ones(count, np.int64))
        dataset = Dataset(
            source, classes, inputs, targets, split, examples, _EPOCH, word_dropout=word_dropout
        )
        # A cell without gates would meet the penalty on restless states by storing nothing.
        has_gates = settings.cell != "rnn" and not settings.is_transformer
        return dataset, Recipe(spread=1, calm=has_gates and settings.wording != "symbols")

    def _is_mastered(self, scores: dict[str, float]) -> bool:
        return scores["accuracy"] == 1 and scores["loss"] < 0.02

    def _test(self, state: TrainingState, network: Network) -> Work[Network]:
        scored = yield from self._score(network, state.dataset, state.dataset.split.test)
        counts = confusion_matrix(scored.labels, scored.logits.argmax(axis=1), len(network.target))
        results = {**label_scores(counts), "chance": 1 / len(network.target)}
        return with_results(network, results, answered(network, scored.logits))


def _split(inputs: Ragged) -> Split:
    """Return a split that holds out the rarest examples, and trains on no copy of them.

    There are copies because short examples are drawn many times.
    """
    copies: dict[bytes, list[int]] = {}
    for row in range(len(inputs)):
        copies.setdefault(inputs[row].tobytes(), []).append(row)
    groups = sorted(copies.values(), key=len)
    test = min(_TEST, len(groups) // 8)
    held = test + min(_VALIDATION, len(groups) // 8)
    firsts = np.array([group[0] for group in groups[:held]])
    return Split(np.sort(np.concatenate(groups[held:])), firsts[test:], firsts[:test])


def _first_split(inputs: Ragged) -> Split:
    test, validation, train = np.split(np.arange(len(inputs)), [_TEST, _TEST + _VALIDATION])
    keys = [inputs[row].tobytes() for row in range(len(inputs))]
    return without_test_copies(without_overlap(Split(train, validation, test), keys), keys)


_Made = tuple[TokenVocabulary, list[str], Ragged, np.ndarray, np.ndarray | None]


def _symbols(
    settings: RecallSettings, random: np.random.Generator, count: int, *, sort_ties: bool
) -> _Made:
    """Generate examples in symbols, such as "c 4 0 7 ?" with the answer "c"."""
    tokens = _CUES + _DISTRACTORS + "?"
    reader = TokenVocabulary("word", CorpusSettings())
    source = reader.knowing(Counter(tokens), len(tokens), sort_ties=sort_ties)
    cues = random.integers(len(_CUES), size=count)
    length = settings.distance + 2
    rows = random.choice(source.encode(_DISTRACTORS), (count, length))
    rows[:, 0] = source.encode(_CUES)[cues]
    rows[:, -1] = source.ids["?"]
    inputs = Ragged(rows.ravel(), np.arange(count) * length, np.full(count, length))
    return source, list(_CUES), inputs, cues, None


def _sentences(
    settings: RecallSettings, random: np.random.Generator, count: int, *, sort_ties: bool
) -> _Made:
    """Generate examples such as "I was born in France. I like tea. I speak" → "French"."""
    story = json.loads((RESOURCES / "recall.json").read_text("utf-8"))[settings.wording]
    places = list(story["languages"])
    answers = list(story["languages"].values())
    reader = TokenVocabulary("word", CorpusSettings(dictionary=tuple(places), simplify=True))
    texts = (
        [story["cue"].format(place) for place in places] + story["fillers"] + [story["question"]]
    )
    pieces = list(map(reader.split, texts))
    counts = Counter(token for piece in pieces for token in piece)
    source = reader.knowing(counts, 1000, sort_ties=sort_ties)
    *openings, question = map(source.encode, pieces[: len(places)] + pieces[-1:])
    fillers = Ragged.of(list(map(source.encode, pieces[len(places) : -1])))
    cues = random.integers(len(places), size=count)
    rows = []
    for cue in cues:
        drawn = random.integers(len(fillers), size=settings.distance // fillers.lengths.min() + 1)
        fitting = drawn[fillers.lengths[drawn].cumsum() <= random.integers(settings.distance + 4)]
        between = np.concatenate([question[:0], *(fillers[filler] for filler in fitting)])
        rows.append(np.concatenate([openings[cue], between[: settings.distance], question]))
    word_dropout = np.full(len(source), 0.1)  # so that sentences of one's own do not upset it
    word_dropout[source.encode(map(source.plain, places))] = 0
    return source, answers, Ragged.of(rows), cues, word_dropout
