"""How words differ among the periods or groups of a corpus, or between two models."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar

import numpy as np

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.inputs import LIBRARY, QUERY, Inputs, methods_of
from explorer.model.analyses.studies.chosen_word import company_of, word_drift_in
from explorer.model.analyses.studies.periods import Study, periods_of, require_periods
from explorer.model.analyses.studies.word_path import course_of, path_of, spelled_in, verdict_on
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.numbers import fixed
from explorer.model.base.progress import Work
from explorer.model.base.settings import Option, setting
from explorer.model.embedding.analysis.comparison import compare
from explorer.model.embedding.analysis.drift import Drift
from explorer.model.embedding.analysis.periods import MOST_PERIODS
from explorer.model.embedding.analysis.word_drift import WordDrift
from explorer.model.project.entries import CORPUS, EMBEDDING
from explorer.model.results.result import Result, ResultPart, Statement
from explorer.model.results.table import Column, Table
from explorer.model.text.columns import divided, divisions, offers, open_questions
from explorer.model.text.corpus import DOCUMENT
from explorer.model.text.guesses import classifier_cautions
from explorer.model.write_up import methods_paragraph

_SUBJECTS = {"models": N_("Two models"), "periods": N_("Periods or groups")}
_OF_VECTORS = ("verdict", "path", "course", "neighbours")
_COUNT = Option(int, N_("Number of periods or groups"), limits=(2, MOST_PERIODS))


@dataclass(frozen=True, eq=False)
class ComparisonResult(Result):
    study: Study | None = None  # the aligned models, if there are any
    conditions: Sequence[str] = ()  # of the periods
    word_drift: WordDrift | None = None


@dataclass(frozen=True, kw_only=True)
class ComparisonAnalysis(Analysis):
    """The table `changed`, and one word's `path` and `neighbours` through the compared models.

    With a `second` word, the chart `course` of the two words' cosine replaces the path.
    Among periods, the word also gets its own `test`, which needs no training. Until there is one,
    or if `company` is set, the table `company` and the chart `peers` stand in place of the path.
    """

    name = "compare-vectors"
    uses = (CORPUS, EMBEDDING, QUERY, LIBRARY)
    word_fields = ("word", "second")
    resets: ClassVar = {
        **dict.fromkeys(("subject", "a", "b", "periods"), ("word",)),
        "second": ("company",),
    }

    # By default periods, if the corpus has a column and no two models wait to be compared
    subject: str | None = setting(None, Option(str, N_("What to compare"), choices=_SUBJECTS))
    a: str = setting("", Option(str, N_("Model A")))  # entries' ids; by default the two newest
    b: str = setting("", Option(str, N_("Model B")))
    # These two give the periods, unless `conditions` or `periods` does.
    by: str = setting("", Option(str, N_("Divide the corpus by")))
    count: int = setting(2, _COUNT)
    conditions: tuple[str, ...] = ()  # of the periods, if they are not those that were trained
    periods: dict[str, Any] | None = None  # the "kind" of method, its "settings", and "conditions"
    word: str = ""  # by default the selected word, or else the most changed
    second: str = ""
    company: bool = setting(False, Option(bool, N_("Show its company")))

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
        has_groups = columns.keys() - {DOCUMENT} and (
            len(models) < 2 or _is_newer_than_the_vectors(inputs)
        )
        subject = self.subject or ("periods" if has_groups else "models")
        by = self.by if self.by in columns else next(iter(columns), "")
        chosen = {"subject": subject, "a": a, "b": b, "by": by}
        options = {"a": names, "b": names, "by": columns}

        def align() -> Work[Study]:
            both = [models[a], models[b]]
            found = yield from compare([model.load().vectors for model in both])
            titles = [f"A: {names[a]}", f"B: {names[b]}"]
            return Study(found, titles, f"{names[a]} / {names[b]}", methods_of(both))

        try:
            if subject == "periods" and columns:
                found = yield from self._of_periods(inputs, by)
            elif subject == "models" and a and a != b:
                study = yield from inputs.memos[LIBRARY].work(self.name, (a, b, names), align)
                found = self._of_study(inputs, study)
            else:
                advice = _("Open some text, to compare its periods or groups.")
                if subject == "models":
                    advice = _(
                        "Choose two models of the same language. To make another, press Training "
                        "above. Or compare the periods or groups of one corpus."
                    )
                found = ComparisonResult({"caption": Statement("", advice)})
        except WordscopeError as error:
            found = ComparisonResult({"problem": error.with_traceback(None)})
        return replace(found, chosen={**chosen, **found.chosen}, options=options)

    def _of_periods(self, inputs: Inputs, by: str) -> Work[ComparisonResult]:
        """Return the trained comparison if there is one of these periods, and the word's test."""
        corpus = inputs.corpus
        trained = tuple(self.periods["conditions"]) if self.periods else ()
        conditions = self.conditions or trained
        if self.periods and conditions == trained:
            # In a project, a training is a job that a person starts.
            study = yield from periods_of(inputs, self.periods, may_train=not inputs.project)
            found = self._of_study(inputs, study)
        else:
            advice = _("To search all the words for changes, press Train.")
            parts: dict[str, ResultPart] = {"caption": Statement("", advice)}
            found = ComparisonResult(parts, cautions=open_questions(corpus))
        guessed = classifier_cautions(corpus, conditions, *([] if conditions else [by]))
        found = replace(found, cautions=[*guessed, *found.cautions])
        selected = inputs.word or ""
        selected = "" if corpus.lexicon.find(selected) is None else selected
        word = self.word.strip() or found.chosen.get("word") or selected
        invitation = _("Type a word of “{corpus}”, to test whether its groups use it differently.")
        asking = Statement("", invitation.format(corpus=inputs.names[CORPUS]))
        waiting = replace(found, parts={"grounds": asking, **found.parts})
        if not word:
            return waiting
        try:
            conditions = conditions or tuple(divided(corpus, by, self.count))
            test = yield from word_drift_in(inputs, conditions, word)
        except WordscopeError as error:
            return replace(found, parts={**found.parts, "problem": error.with_traceback(None)})
        if test.p is None and not (self.word.strip() or found.study):
            return waiting  # the word was selected for another view
        parts = {"test": Statement(test.verdict), **found.parts}
        if self.company or not found.study:
            parts = {name: part for name, part in parts.items() if name not in _OF_VECTORS}
            parts = {"test": parts["test"], **company_of(test), **parts}
        if found.study:
            methods = f"{found.study.methods} {test.methods}".strip()
        else:
            sizes = "; ".join(str(use.size) for use in test.periods)
            methods = methods_paragraph(corpus, f"{sizes}. {test.methods} {test.summary}".strip())
        return replace(
            found,
            parts=parts,
            conditions=conditions,
            word_drift=test,
            cautions=[*found.cautions, *filter(None, [test.caution])],
            chosen={"word": test.word},
            write_methods=partial(str, methods),
        )

    def _of_study(self, inputs: Inputs, study: Study) -> ComparisonResult:
        changed, caption = inputs.memos[CORPUS].value("changed", study, partial(_changes, study))
        parts: dict[str, ResultPart] = {"changed": changed}
        chosen = {}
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
            write_methods=partial(str, study.methods),
        )

    def _word_in(self, study: Study, selected: str | None) -> str:
        if self.word.strip():
            return spelled_in(study, self.word.strip())
        if selected and any(selected in model for model in study.comparison.models):
            return spelled_in(study, selected)
        return study.comparison.words[0]


def _is_newer_than_the_vectors(inputs: Inputs) -> bool:
    entries = inputs.project.entries if inputs.project else []
    ids = [entry.id for entry in entries]
    if CORPUS not in inputs.entries or inputs.entries[CORPUS].id not in ids:
        return bool(entries)  # it has yet to be saved
    return all(e.content != EMBEDDING for e in entries[ids.index(inputs.entries[CORPUS].id) :])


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
