"""How words differ among the periods or groups of a corpus, or between two models."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar

import numpy as np

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.inputs import LIBRARY, QUERY, Inputs, methods_of
from explorer.model.analyses.studies.periods import Study, periods_of, require_periods
from explorer.model.analyses.studies.word_path import course_of, path_of, spelled_in, verdict_on
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.numbers import fixed
from explorer.model.base.progress import Work
from explorer.model.base.settings import Option, setting
from explorer.model.embedding.analysis.comparison import compare
from explorer.model.embedding.analysis.drift import MOST_PERIODS, Drift
from explorer.model.project.entries import CORPUS, EMBEDDING
from explorer.model.results.result import Result, ResultPart, Statement
from explorer.model.results.table import Column, Table
from explorer.model.text.columns import divisions, offers, open_questions

_SUBJECTS = {"models": N_("Two models"), "periods": N_("Periods or groups")}
_COUNT = Option(int, N_("Number of periods or groups"), limits=(2, MOST_PERIODS))


@dataclass(frozen=True, eq=False)
class ComparisonResult(Result):
    study: Study


@dataclass(frozen=True, kw_only=True)
class ComparisonAnalysis(Analysis):
    """The table `changed`, and one word's `path` and `neighbours` through the compared models.

    With a `second` word, the chart `course` of the two words' cosine replaces the path.
    """

    name = "compare-vectors"
    uses = (CORPUS, EMBEDDING, QUERY, LIBRARY)
    word_fields = ("word", "second")
    resets: ClassVar = dict.fromkeys(("subject", "a", "b", "periods"), ("word",))

    subject: str = setting("models", Option(str, N_("What to compare"), choices=_SUBJECTS))
    a: str = setting("", Option(str, N_("Model A")))  # entries' ids; by default the two newest
    b: str = setting("", Option(str, N_("Model B")))
    # These two only suggest the conditions of the next training.
    by: str = setting("", Option(str, N_("Divide the corpus by")))
    count: int = setting(2, _COUNT)
    periods: dict[str, Any] | None = None  # the "kind" of method, its "settings", and "conditions"
    word: str = ""  # by default the selected word, or else the most changed
    second: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.periods is not None:
            require_periods(self.periods)

    def compute(self, inputs: Inputs) -> Work[Result]:
        models = inputs.embeddings()
        names = {key: model.name for key, model in models.items()}
        newest = ["", *models][-2:] if models else ["", ""]
        a, b = (
            key if key in models else usual
            for key, usual in zip((self.a, self.b), newest, strict=True)
        )
        columns = divisions(offers(inputs.corpus)) if CORPUS in inputs.items else {}
        chosen = {"a": a, "b": b, "by": self.by if self.by in columns else next(iter(columns), "")}
        options = {"a": names, "b": names, "by": columns}

        def align() -> Work[Study]:
            both = [models[a], models[b]]
            found = yield from compare([model.load().vectors for model in both])
            titles = [f"A: {names[a]}", f"B: {names[b]}"]
            return Study(found, titles, f"{names[a]} / {names[b]}", methods_of(both))

        is_of_periods = self.subject == "periods"
        parts: dict[str, ResultPart]
        try:
            if is_of_periods and self.periods and columns:
                # In a project, a training is a job that a person starts.
                study = yield from periods_of(inputs, self.periods, may_train=not inputs.project)
            elif not is_of_periods and a and a != b:
                study = yield from inputs.memos[LIBRARY].work(self.name, (a, b, names), align)
            else:
                advice = _("Choose a column to divide the corpus by, and press Train.")
                if not is_of_periods:
                    advice = _(
                        "Choose two models of the same language. To make another, press Training "
                        "above. Or compare the periods or groups of one corpus."
                    )
                asked = open_questions(inputs.corpus) if is_of_periods and columns else []
                parts = {"caption": Statement("", advice)}
                return Result(parts, cautions=asked, chosen=chosen, options=options)
        except WordscopeError as error:
            return Result({"problem": error.with_traceback(None)}, chosen=chosen, options=options)
        changed, caption = inputs.memos[CORPUS].value("changed", study, partial(_changes, study))
        parts = {"changed": changed}
        try:
            word = chosen["word"] = self._word_in(study, inputs.word)
            words = study.comparison.words
            parts["changed"] = replace(changed, marked=words.index(word) if word in words else None)
            parts["verdict"] = Statement(verdict_on(study, word))
            neighbours, path = path_of(study, word)
            if second := self.second.strip():
                parts["course"] = course_of(study, word, spelled_in(study, second))
            else:
                parts["path"] = path
            parts["neighbours"] = neighbours
        except WordscopeError as error:
            parts["problem"] = error.with_traceback(None)
        return ComparisonResult(
            parts | {"caption": caption},
            study,
            cautions=[study.drift.caution] if study.drift and study.drift.caution else [],
            source=study.source,
            chosen=chosen,
            options=options,
            write_methods=partial(str, study.methods),
        )

    def _word_in(self, study: Study, selected: str | None) -> str:
        if self.word.strip():
            return spelled_in(study, self.word.strip())
        if selected and any(selected in model for model in study.comparison.models):
            return spelled_in(study, selected)
        return study.comparison.words[0]


def _changes(study: Study) -> tuple[Table, Statement]:
    found = study.comparison
    columns = [
        Column(_("Most changed"), found.words),
        Column("1 − cos", found.distances, partial(fixed, places=2)),
        Column("z", found.z_scores, partial(fixed, places=1)),
    ]
    if found.threshold is not None:
        columns.append(Column("✓", np.where(found.beyond_chance, "✓", ""), str))
    table = Table(_("Most changed"), columns)
    if study.drift:
        caption = f"{_brief_sizes(study.drift)}\n{study.drift.summary}"
        return replace(table, muted_from=found.beyond_chance.sum()), Statement(caption)
    caption = _(
        "{words:,} words are compared. z sets a word's change against that of words as "
        "frequent. Any of these changes may be chance: Periods or groups has a control."
    )
    return table, Statement(caption.format(words=len(found.words)))


def _brief_sizes(found: Drift) -> str:
    """Return the periods' sizes in few words, so that a dozen leave room for the picture."""
    sizes = [f"{name}: {documents:,} / {tokens:,}" for name, documents, tokens in found.periods]
    return " · ".join([_("Documents / tokens"), *sizes, *found.sizes[len(sizes) :]])
