"""Text classification, from the last hidden state or from the mean over the tokens."""

from collections import Counter
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.progress import Progress, Work, relayed, uninterruptible
from explorer.model.networks.data.dataset import Dataset, Recipe, Split, with_others
from explorer.model.networks.data.ragged import Ragged
from explorer.model.networks.data.repeats import repeat_key
from explorer.model.networks.data.splits import (
    other_folds,
    split_groups,
    without_overlap,
    without_test_copies,
)
from explorer.model.networks.data.vocabulary import TokenVocabulary, is_mostly_han, usual_unit
from explorer.model.networks.network import Example, Network
from explorer.model.networks.tasks.baselines import tfidf_predictions
from explorer.model.networks.tasks.calibration import Scored, at_temperature, fold_temperatures
from explorer.model.networks.tasks.scores import confusion_matrix, label_scores
from explorer.model.networks.tasks.validation_baselines import frequency_baseline
from explorer.model.networks.training.preparation import (
    answer_column,
    answered_rows,
    columns_note,
    split_all,
)
from explorer.model.networks.training.settings import ClassifierSettings, NetworkSettings
from explorer.model.networks.training.trainer import NetworkTrainer, TrainingState, with_results
from explorer.model.text.columns import labels_in

S = TypeVar("S", bound=NetworkSettings)

_MOST_CLASSES = 500
_MOST_HELD_OUT = 5000  # rows
_FEW_TEXTS = 1000  # with fewer texts, a tenth is too small a test, so they are cross-validated
_FOLDS = 5


class LabellingTrainer(NetworkTrainer[S]):
    def _validate(self, state: TrainingState) -> Work[dict[str, float]]:
        return state.learner.score(state.dataset.split.validation)

    def _baselines(self, dataset: Dataset) -> dict[str, float]:
        return frequency_baseline(dataset)

    def _merit(self, scores: dict[str, float]) -> tuple[float, ...]:
        return scores["accuracy"], -scores["loss"]

    def _score(self, network: Network, dataset: Dataset, rows: np.ndarray) -> Work[Scored]:
        from explorer.model.networks.forward import final_logits

        texts = Ragged.of([dataset.inputs[row] for row in rows])
        logits = yield from final_logits(self._runner(network), texts)
        return Scored(logits, dataset.targets.ids[rows])


def answered(network: Network, logits: np.ndarray) -> list[Example]:
    """Return the network's first examples, with the label and the confidence of these logits."""
    from explorer.model.networks.forward import surest

    chosen, confidences = (array.tolist() for array in surest(logits))
    return [
        example._replace(predicted=network.target.tokens[label], confidence=confidence)
        for example, label, confidence in zip(network.examples, chosen, confidences, strict=False)
    ]


class _LabelledRows(NamedTuple):
    """The rows of the table that have both a text and a label."""

    texts: list[str]
    tokens: list[list[str]]
    labels: list[str]
    classes: TokenVocabulary
    documents: np.ndarray  # each row's document in the corpus


class _CrossValidationFold(NamedTuple):
    network: Network
    rows: np.ndarray  # the rows that it is tested on
    validation: Scored
    test: Scored
    baseline: np.ndarray  # TF-IDF's label for each of those rows


class Classifier(LabellingTrainer[ClassifierSettings]):
    """A trainer of a network that predicts the labels of a corpus's documents.

    With few rows it cross-validates: further networks are trained only to test the rows that the
    first one learnt from.
    """

    kind = "classifier"
    title = N_("Classifier")
    summary = N_("give each text of a table its label")
    settings_type = ClassifierSettings
    reads = "labelled"
    _rows: _LabelledRows
    _splits: list[Split]  # the first is that of the network that is kept
    _tfidf: np.ndarray  # TF-IDF's label for each test row of that split

    @classmethod
    def _what(cls, settings: ClassifierSettings, corpus: str | None) -> str:
        if not settings.label_column:
            return super()._what(settings, corpus)
        return _("Classifier of “{column}”").format(column=settings.label_column) + f" · {corpus}"

    def _trainings(self) -> int:
        return len(self._splits)

    def _prepare(self) -> Work[tuple[Dataset, Recipe]]:
        corpus = self.corpus
        settings = self.settings
        column = answer_column(corpus, settings.label_column, as_text=False)
        cells = labels_in(corpus, column)
        texts, labels, lacking = yield from answered_rows(corpus, cells)
        by_word = (
            self.vectors is not None or not texts or (is_mostly_han(texts) and len(texts) > 20_000)
        )
        settings = settings.filled(unit="word" if by_word else usual_unit(texts), length=400)
        vocabulary = TokenVocabulary(settings.unit or "", corpus.settings)
        longest = settings.length or 0
        tokens = yield from split_all(vocabulary, texts, longest)
        cut = sum(len(text_tokens) > longest for text_tokens in tokens)
        rows = [at for at, text_tokens in enumerate(tokens) if text_tokens]
        lacking += len(texts) - len(rows)
        documents = np.flatnonzero(list(map(bool, cells)))[rows]
        texts = [texts[at] for at in rows]
        labels = [labels[at] for at in rows]
        tokens = [tokens[at][:longest] for at in rows]
        classes = TokenVocabulary("class", corpus.settings, _classes(labels, column, corpus.name))
        self._rows = _LabelledRows(texts, tokens, labels, classes, documents)
        deal = partial(_splits, self._rows, settings.seed, self._has_first_split)
        self._splits = yield from uninterruptible(deal, _("Preparing"))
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
        notes = {
            _("Rows skipped for lack of a text or a label: {count:,}."): lacking,
            _("Texts cut to their first {length:,} tokens: {count:,}."): cut,
        }
        dataset = self._dataset(self._splits[0])
        dataset.notes.extend(columns_note(corpus, column, as_text=False))
        dataset.notes.extend(
            text.format(count=count, length=longest) for text, count in notes.items() if count
        )
        return dataset, Recipe(spread=0.02, decay=0.01)

    def _dataset(self, split: Split) -> Dataset:
        """Return the rows as a dataset, with the vocabulary of this split's training part."""
        texts, tokens, labels, classes, _documents = self._rows
        settings = self.settings
        reading = self.corpus.settings
        counts = Counter(token for row in split.train for token in tokens[row])
        vocabulary = TokenVocabulary(settings.unit or "", reading).knowing(
            counts,
            settings.vocabulary or 0,
            reading.min_count or 1,
            sort_ties=not self._has_first_split,
        )

        def example(row: int) -> Example:
            is_whole = len(tokens[row]) < (settings.length or 0)
            return Example(texts[row] if is_whole else vocabulary.join(tokens[row]), labels[row])

        return Dataset(
            vocabulary,
            classes,
            Ragged.of([vocabulary.encode(text_tokens) for text_tokens in tokens]),
            Ragged.of(list(classes.encode(labels)[:, None])),
            split,
            with_others(list(map(example, split.test)), map(example, split.train)),
            len(split.train),
            word_dropout=np.full(
                len(vocabulary), (settings.dropout or 0) * (0.4 if self.vectors else 1)
            ),
        )

    def _baselines(self, dataset: Dataset) -> dict[str, float]:
        """Add TF-IDF's accuracy. The same fit labels the test rows, so that it is made once."""
        split, labels = dataset.split, dataset.targets.ids
        rows = np.concatenate([split.validation, split.test])
        predicted = tfidf_predictions(self._rows.tokens, labels, split.train, rows)
        validated, self._tfidf = np.split(predicted, [len(split.validation)])
        accuracy = float(np.mean(validated == labels[split.validation]))
        return super()._baselines(dataset) | {"tfidf": accuracy}

    def _test(self, state: TrainingState, network: Network) -> Work[Network]:
        folds = [(yield from self._tested(network, state.dataset))]
        if not network.record.diverged:
            folds += yield from self._cross_validate(state)
        tests = [fold.test for fold in folds]
        fit = partial(fold_temperatures, [fold.validation for fold in folds], tests)
        temperatures = yield from uninterruptible(fit, _("Testing"))
        classes = network.target.tokens
        examples = []
        for fold, temperature in zip(folds, temperatures, strict=True):
            answers = answered(fold.network, fold.test.logits / temperature)
            for example, row, baseline in zip(answers, fold.rows, fold.baseline, strict=True):
                source = self.corpus.document_name(self._rows.documents[row])
                examples.append(example._replace(baseline=classes[baseline], source=source))
        labels = np.concatenate([test.labels for test in tests])
        predicted = np.concatenate([test.logits.argmax(axis=1) for test in tests])
        results = {
            **label_scores(confusion_matrix(labels, predicted, len(classes))),
            "baseline": float(np.mean(np.concatenate([fold.baseline for fold in folds]) == labels)),
            "folds": len(folds),
            "temperature": temperatures[0],
            "label_column": network.label_column,
        }
        if len(folds) > 1:  # its other examples are among those of the folds
            network = replace(network, examples=[])
        return with_results(at_temperature(network, temperatures[0]), results, examples)

    def _cross_validate(self, state: TrainingState) -> Work[list[_CrossValidationFold]]:
        """Return the further folds, or those that were finished when the run was stopped."""
        folds: list[_CrossValidationFold] = []
        splits = self._splits[1:]
        done = 0.0

        def as_a_share(progress: Progress) -> list[Progress]:
            nonlocal done
            done = max(done, (len(folds) + (progress.fraction or 0)) / len(splits))
            return [Progress(_("Cross-validating"), done)]

        for split in splits:
            if self._stopping:
                break
            dataset = self._dataset(split)
            network = yield from relayed(self._train_another(state, dataset), as_a_share)
            if not self._stopping:
                folds.append((yield from relayed(self._tested(network, dataset), as_a_share)))
        return folds

    def _tested(self, network: Network, dataset: Dataset) -> Work[_CrossValidationFold]:
        split = dataset.split
        validation = yield from self._score(network, dataset, split.unseen_validation)
        test = yield from self._score(network, dataset, split.test)
        if split is self._splits[0]:
            return _CrossValidationFold(network, split.test, validation, test, self._tfidf)
        labels = dataset.targets.ids
        predict = partial(tfidf_predictions, self._rows.tokens, labels, split.train, split.test)
        baseline = yield from uninterruptible(predict, _("Testing"))
        return _CrossValidationFold(network, split.test, validation, test, baseline)


def _splits(rows: _LabelledRows, seed: int, is_first_split: bool) -> list[Split]:
    groups = list(map(repeat_key, rows.tokens))
    held = min(max(len(groups) // 10, 1), _MOST_HELD_OUT)
    dealt = list(map(tuple, rows.tokens)) if is_first_split else groups
    splits = [without_overlap(split_groups(dealt, seed, held, held, rows.labels), groups)]
    if len(set(groups)) < _FEW_TEXTS:
        splits += other_folds(splits[0], _FOLDS - 1, groups, seed, rows.labels)
    keys = list(zip(groups, rows.labels, strict=True))
    return [without_test_copies(split, keys) for split in splits]


def _classes(labels: list[str], column: str, name: str) -> list[str]:
    classes = sorted(set(labels), key=lambda label: (len(label) if label.isdecimal() else 0, label))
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
