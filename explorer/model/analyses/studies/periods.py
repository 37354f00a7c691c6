"""A corpus's periods or groups, trained with their control, and kept in its project."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from explorer.model.analyses.inputs import TEXT, Inputs
from explorer.model.base.errors import WordscopeError, without_flags
from explorer.model.base.language import _
from explorer.model.base.progress import Work
from explorer.model.catalogue import METHODS
from explorer.model.embedding.analysis.comparison import Comparison
from explorer.model.embedding.analysis.drift import (
    N_PERMUTATIONS,
    Drift,
    compare_periods,
    settled,
    train_periods,
)
from explorer.model.embedding.methods.word2vec.settings import SkipGramSettings
from explorer.model.project.entries import CORPUS
from explorer.model.project.files.shapes import require_shape
from explorer.model.project.files.tensor_file import TensorFile
from explorer.model.text.columns import documents_meeting
from explorer.model.write_up import methods_paragraph, training_sentence

_ASKED = {"kind": frozenset(METHODS), "settings": dict, "conditions": [str]}


@dataclass(frozen=True, eq=False)
class Study:
    """Aligned models, with their names and how they were made."""

    comparison: Comparison
    names: list[str]
    source: str
    methods: str = ""  # as a paragraph
    drift: Drift | None = None  # of periods


def require_periods(asked: Mapping[str, Any]) -> None:
    """Raise an error unless these name a method, its settings and a condition for each period."""
    require_shape(dict.fromkeys(_ASKED) | dict(asked), _ASKED)
    METHODS[asked["kind"]].settings_again(asked["settings"])


def periods_of(inputs: Inputs, asked: Mapping[str, Any], *, may_train: bool) -> Work[Study]:
    """Return the comparison of the periods. Vectors that the project has kept are used again."""
    key = json.dumps(asked, sort_keys=True)
    # The documents that meet a condition on an added column may have changed since.
    for condition in filter(inputs.corpus.added_in, asked["conditions"]):
        key += hashlib.sha256(documents_meeting(inputs.corpus, condition).tobytes()).hexdigest()
    # They are kept in memory too, since the project may be one that cannot be written to.
    studies: dict[str, Study] = inputs.memos[TEXT].value("periods", None, dict)
    found = studies.get(key) or (yield from _study(inputs, asked, key, may_train))
    studies.clear()
    studies[key] = found
    return found


def _study(inputs: Inputs, asked: Mapping[str, Any], key: str, may_train: bool) -> Work[Study]:
    corpus = inputs.corpus
    method = METHODS[asked["kind"]]
    settings = method.settings_again(asked["settings"])
    conditions = asked["conditions"]

    def train() -> Work[TensorFile]:
        if not may_train and corpus.added_in(*conditions):
            raise WordscopeError(_("These periods are not trained as they are now. Press Train."))
        if not may_train:
            raise WordscopeError(_("These periods are not trained on this computer. Press Train."))
        arrays = yield from train_periods(corpus, conditions, method, settings)
        used = settled(settings, corpus, conditions)
        return TensorFile({"content": "periods", "settings": used.to_json()}, arrays)

    project, entry = inputs.project, inputs.entries.get(CORPUS)
    file = yield from (project.cached(entry, key, train) if project else train())
    found = yield from compare_periods(corpus, conditions, file.arrays)
    control = _(
        "This was done for each of: {periods}; and, as a control, {count} times more with "
        "their documents dealt at random. Models were aligned by orthogonal Procrustes."
    ).format(periods=", ".join(f"“{period}”" for period in conditions), count=N_PERMUTATIONS)
    # A file that does not name its settings was trained with those for the whole corpus.
    is_word2vec = isinstance(settings, SkipGramSettings)
    whole = settings.for_corpus(corpus.vocabulary.kept_tokens) if is_word2vec else settings
    trained = training_sentence(method.kind, file.description.get("settings", whole.to_json()))
    told = f"{trained} {control} {'; '.join(found.sizes)}. {found.summary} {found.caution}".strip()
    return Study(
        found.comparison,
        [period.name for period in found.periods],
        f"{inputs.names[CORPUS]} · {_(method.title)}",
        methods_paragraph(corpus, without_flags(told), corpus.added_in(*conditions)),
        found,
    )
