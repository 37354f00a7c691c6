"""Check This Computer: a short run of every kind of training, on a device and on the CPU."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work, relayed, uninterruptible
from explorer.model.catalogue import KINDS, TASKS
from explorer.model.compute import gpus
from explorer.model.embedding.queries import neighbours
from explorer.model.text.corpus import Corpus
from explorer.model.text.readers.reader import read_corpus
from explorer.model.text.samples.bundled import PAIR_SAMPLES, TOPICS
from explorer.model.text.samples.made_up import topic_of
from explorer.model.training.placement import forget_speeds

_NETWORK = {"hidden": 64, "dim": 32, "epochs": 1, "dropout": 0, "rate": 0.005}
_TRANSFORMER = _NETWORK | {"architecture": "transformer", "hidden": 32}
# A kind that is not here is tried with its defaults. Every task is tried with every architecture,
# and between them the networks use every cell.
_TRIALS: dict[str, dict[str, dict[str, Any]]] = {
    "skipgram": {"skipgram": {"epochs": 20}, "subwords": {"epochs": 10, "subwords": True}},
    "cbow": {"cbow": {"epochs": 20}},
    "glove": {"glove": {"epochs": 40}},
    "ppmi": {"ppmi": {"dim": 20}},
    "lm": {
        "lm": _NETWORK | {"cell": "lstm", "vocabulary": 500},
        "lm-rnn": _NETWORK | {"cell": "rnn", "vocabulary": 500},
        "lm-transformer": _TRANSFORMER | {"vocabulary": 500},
    },
    "classifier": {
        "classifier": _NETWORK | {"cell": "gru-torch"},
        "classifier-transformer": _TRANSFORMER | {"hidden": 16},
    },
    "recall": {
        "recall": _NETWORK | {"cell": "gru", "distance": 10, "epochs": 2},
        "recall-transformer": _TRANSFORMER | {"distance": 10, "epochs": 2},
    },
    "seq2seq": {
        "seq2seq": _NETWORK | {"cell": "lstm", "batch": 128, "hidden": 32},
        "seq2seq-transformer": _TRANSFORMER | {"batch": 128},
    },
}
_SCORED_WORDS = 300
_TOLERANCE = 0.05  # the most by which the two runs' scores may differ


class Check(NamedTuple):
    name: str
    passed: bool
    seconds: float | None
    cpu_seconds: float | None
    score: float | None  # 0 for guessing, 1 for perfect
    cpu_score: float | None
    problem: str


@dataclass(frozen=True)
class Report:
    device: str
    name: str
    checks: list[Check]

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    def rows(self) -> list[list[str]]:
        beside = _("One thread") if self.device == "cpu" else _("CPU")
        pairs = ((heading, f"{heading} ({beside})") for heading in (_("Seconds"), _("Score")))
        rows = [[_("Training"), _("Result"), *(title for pair in pairs for title in pair)]]
        for check in self.checks:
            numbers = (check.seconds, check.cpu_seconds, check.score, check.cpu_score)
            shown = ["—" if number is None else f"{number:.2f}" for number in numbers]
            rows.append([check.name, _("passed") if check.passed else _("FAILED"), *shown])
        return rows

    def legend(self) -> str:
        return _(
            "Each model is trained twice, on the same made-up text and from the same seed. "
            "It passes if it learns something, and the scores, out of 1, agree within {tolerance}."
        ).format(tolerance=_TOLERANCE)

    def verdict(self) -> list[str]:
        if self.passed:
            return [_("Every kind of training works on {device}.").format(device=self.name)]
        names: dict[str, list[str]] = {}
        for check in self.checks:
            if not check.passed:
                names.setdefault(check.problem, []).append(check.name)
        return [f"{', '.join(failed)}: {problem}" for problem, failed in names.items()]


class _Outcome(NamedTuple):
    seconds: float | None = None
    score: float | None = None
    problem: str = ""


def check_computer(asked: str = "auto") -> Work[Report]:
    """Run every kind of training on a device and on the CPU, and return a report.

    Without a GPU, the CPU with automatic threads is compared with one thread.
    """
    device = yield from uninterruptible(lambda: _device_for(asked), _("Trying the GPU"))
    forget_speeds()
    corpora: dict[str | None, Corpus | None] = {None: None}
    corpora["text"] = corpora["labelled"] = yield from read_corpus(TOPICS)
    corpora["pairs"] = yield from read_corpus(PAIR_SAMPLES["dates"])
    trials = [(kind, *trial) for kind in KINDS for trial in _TRIALS.get(kind, {kind: {}}).items()]
    checks = []
    for at, (kind, name, settings) in enumerate(trials):
        work = _check(name, kind, corpora[KINDS[kind].reads], settings, device)
        checks.append((yield from _as_part(work, at / len(trials))))
    return Report(device, gpus.describe_device(device), checks)


def _as_part(work: Work[Check], fraction: float) -> Work[Check]:
    return relayed(work, lambda _own: [Progress(_("Checking"), fraction)])


def _device_for(asked: str) -> str:
    if asked == "cpu" or (asked == "auto" and not gpus.found_gpus()):
        return "cpu"
    try:
        return gpus.working_gpu(asked)
    except WordscopeError:
        if not (suitable := gpus.suitable_gpus(asked)):
            raise
        return suitable[0]  # it is there but broken, and the report will say how


def _check(
    name: str, kind: str, corpus: Corpus | None, settings: dict[str, Any], device: str
) -> Work[Check]:
    has_device = "device" in KINDS[kind].settings_type.options()
    there = settings | ({"device": device} if has_device else {})
    beside = settings | ({"device": "cpu"} if has_device else {})
    if device == "cpu":
        beside["threads"] = 1
    cpu = yield from _train(kind, corpus, beside)
    own = yield from _train(kind, corpus, there)
    if device != "cpu" and has_device and not own.problem:  # the first run started its libraries
        own = yield from _train(kind, corpus, there)
    problem = own.problem or cpu.problem
    if own.score is not None and cpu.score is not None:
        if not own.score > 2 * _TOLERANCE:
            problem = _("It ran, but learnt nothing.")
        elif not abs(own.score - cpu.score) < _TOLERANCE:
            problem = _("Its result differs from the CPU's.")
    return Check(name, not problem, own.seconds, cpu.seconds, own.score, cpu.score, problem)


def _train(kind: str, corpus: Corpus | None, settings: dict[str, Any]) -> Work[_Outcome]:
    method = KINDS[kind]
    try:
        model = yield from method.make(corpus, method.settings_type(**settings)).run()
    except WordscopeError as error:
        return _Outcome(problem=str(error))
    except Exception as error:  # a report is wanted most where something unforeseen is wrong
        return _Outcome(problem=f"{type(error).__name__}: {error}")
    if model.record.diverged:
        return _Outcome(model.record.seconds, 0.0)
    return _Outcome(model.record.seconds, (_loss_saved if kind in TASKS else _purity)(model))


def _loss_saved(network: Any) -> float:
    """Return the share by which the validation loss is below that of uniform guessing."""
    return 1 - network.record.validation[-1]["loss"] / math.log(len(network.target))


def _purity(model: Any) -> float:
    """Return the share of frequent words' neighbours that have the same topic as the word."""
    words = model.vectors.lexicon.words[:_SCORED_WORDS]
    pairs = ((word, near) for word in words for near, _cosine in neighbours(model.vectors, word, 5))
    return float(np.mean([topic_of(word) == topic_of(near) for word, near in pairs]))
