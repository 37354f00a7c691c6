"""Giving a text a label, from its last state or the mean of them all."""

from collections import Counter
from dataclasses import replace
from typing import TypeVar

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.networks.data.dataset import Dataset, Recipe, split_groups, with_others
from explorer.model.networks.data.ragged import Ragged
from explorer.model.networks.data.vocabulary import Vocabulary, is_mostly_han, usual_unit
from explorer.model.networks.network import Example, Network
from explorer.model.networks.tasks.baselines import tfidf_predictions
from explorer.model.networks.training.preparation import (
    answer_column,
    answered_rows,
    columns_note,
    split_all,
)
from explorer.model.networks.training.settings import ClassifierSettings, NetworkSettings
from explorer.model.networks.training.trainer import NetworkTrainer, Run, Tested

S = TypeVar("S", bound=NetworkSettings)

_MOST_CLASSES = 500
_MOST_HELD_OUT = 5000  # rows


class LabellingTrainer(NetworkTrainer[S]):
    def _validate(self, state: Run) -> Work[dict[str, float]]:
        return state.learner.score(state.dataset.split.validation)

    def _merit(self, scores: dict[str, float]) -> tuple[float, ...]:
        return scores["accuracy"], -scores["loss"]

    def _test(self, state: Run, network: Network) -> Work[Tested]:
        from explorer.model.networks.forward import final_logits, surest

        dataset = state.dataset
        rows = state.dataset.split.test
        texts = Ragged.of([dataset.inputs[row] for row in rows])
        logits = yield from final_logits(self._runner(network), texts)
        chosen, confidences = surest(logits)
        results = {"accuracy": float(np.mean(chosen == dataset.targets.ids[rows]))}
        pairs = zip(chosen.tolist(), confidences.tolist(), strict=True)
        return results, [{"predicted": dataset.target.tokens[n], "confidence": p} for n, p in pairs]


class Classifier(LabellingTrainer[ClassifierSettings]):
    kind = "classifier"
    title = N_("Classifier")
    summary = N_("give each text of a table its label")
    settings_type = ClassifierSettings
    reads = "labelled"
    _tokens: list[list[str]]
    _documents: np.ndarray  # of the corpus, for each row

    def _prepare(self) -> Work[tuple[Dataset, Recipe]]:
        corpus = self.corpus
        settings = self.settings
        column = answer_column(corpus, settings.label_column, as_text=False)
        texts, labels, lacking = yield from answered_rows(corpus, column)
        by_word = (
            self.vectors is not None or not texts or (is_mostly_han(texts) and len(texts) > 20_000)
        )
        settings = settings.filled(unit="word" if by_word else usual_unit(texts), length=400)
        vocabulary = Vocabulary(settings.unit or "", corpus.settings)
        longest = settings.length or 0
        tokens = yield from split_all(vocabulary, texts, longest)
        cut = sum(len(each) > longest for each in tokens)
        rows = [at for at, e in enumerate(tokens) if e]
        lacking += len(texts) - len(rows)
        self._documents = np.flatnonzero(list(map(bool, corpus.column(column))))[rows]
        texts = [texts[at] for at in rows]
        labels = [labels[at] for at in rows]
        tokens = self._tokens = [tokens[at][:longest] for at in rows]
        classes = Vocabulary("class", corpus.settings, _classes(labels, column, corpus.name))
        held = min(max(len(rows) // 10, 1), _MOST_HELD_OUT)
        split = split_groups(list(map(tuple, tokens)), settings.seed, held, held, labels)
        counts = Counter(token for row in split.train for token in tokens[row])
        settings = settings.shaped(hidden=64, layers=1, rate=0.001, dropout=0.3)
        self.settings = settings = replace(settings, label_column=column).filled(
            vocabulary=30_000,
            hidden=64,
            dim=64,
            epochs=min(max(round(85_000 / len(rows)), 4), 40),
            batch=32 if len(rows) > 1000 else 8,
            rate=0.002,
            dropout=0.5,
            gates="long",
        )
        vocabulary = vocabulary.knowing(
            counts, settings.vocabulary or 0, corpus.settings.min_count or 1
        )
        notes = {
            _("Rows skipped for lack of a text or a label: {count:,}."): lacking,
            _("Texts cut to their first {length:,} tokens: {count:,}."): cut,
        }

        def example(row: int) -> Example:
            is_whole = len(tokens[row]) < longest
            return Example(texts[row] if is_whole else vocabulary.join(tokens[row]), labels[row])

        dataset = Dataset(
            vocabulary,
            classes,
            Ragged.of([vocabulary.encode(each) for each in tokens]),
            Ragged.of(list(classes.encode(labels)[:, None])),
            split,
            with_others(list(map(example, split.test)), map(example, split.train)),
            len(split.train),
            columns_note(corpus, column, as_text=False)
            + [text.format(count=count, length=longest) for text, count in notes.items() if count],
            word_dropout=np.full(
                len(vocabulary), (settings.dropout or 0) * (0.4 if self.vectors else 1)
            ),
        )
        return dataset, Recipe(spread=0.02, decay=0.01)

    def _test(self, state: Run, network: Network) -> Work[Tested]:
        results, predictions = yield from super()._test(state, network)
        labels = state.dataset.targets.ids
        split = state.dataset.split
        baseline = yield from uninterruptible(
            lambda: tfidf_predictions(self._tokens, labels, split.train, split.test), _("Testing")
        )
        for fields, row, answer in zip(predictions, split.test, baseline, strict=True):
            fields["baseline"] = state.dataset.target.tokens[answer]
            fields["source"] = self.corpus.document_name(self._documents[row])
        return {**results, "baseline": float(np.mean(baseline == labels[split.test]))}, predictions


def _classes(labels: list[str], column: str, name: str) -> list[str]:
    classes = sorted(set(labels), key=lambda each: (len(each) * each.isdecimal(), each))
    if len(classes) < 2:
        message = _(
            "The column {column} of {name} has only one class ({classes}), and a classifier needs "
            "two. Choose another (--label-column), or add rows."
        )
    elif len(classes) > _MOST_CLASSES or len(classes) == len(labels) >= 10:
        message = _(
            "The column {column} of {name} has {count:,} different values, too many for classes. "
            "Choose the column with the labels (--label-column)."
        )
    else:
        return classes
    found = {"classes": "".join(classes[:1]) or "—", "count": len(classes)}
    raise WordscopeError(message.format(column=column, name=name, **found))
