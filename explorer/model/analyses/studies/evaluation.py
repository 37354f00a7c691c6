"""Every model of the Library, scored on one set of analogies or word pairs."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Self

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.inputs import LIBRARY, Inputs, NothingToAnalyseError, methods_of
from explorer.model.base.errors import WordscopeError, without_flags
from explorer.model.base.language import N_, _
from explorer.model.base.paths import RESOURCES
from explorer.model.base.progress import Work
from explorer.model.base.settings import Option, setting
from explorer.model.embedding.analysis.evaluation import Score, Section, evaluate
from explorer.model.project.entries import EMBEDDING
from explorer.model.results.result import Result, Statement
from explorer.model.results.table import Column, Table

STARTER_SETS = {
    "en-analogies": N_("English analogies (starter set)"),
    "en-pairs": N_("English word pairs (starter set)"),
    "zh-analogies": N_("Chinese analogies (starter set)"),
    "zh-pairs": N_("Chinese word pairs (starter set)"),
}
_OWN = "own"
_SET = Option(str, N_("Evaluation set"), choices=STARTER_SETS, pattern=f"^({_OWN})?$")


@dataclass(frozen=True, kw_only=True)
class EvaluationAnalysis(Analysis):
    """The table `scores`, with columns for each model, and one model's `failures`."""

    name = "evaluate"
    uses = (LIBRARY, EMBEDDING)
    resets: ClassVar = {"set": ("section",), "file": ("section",)}

    set: str = setting("", _SET)  # a starter set, or "own" for the `file`; "" prefers the file
    file: str = ""
    model: str = setting("", Option(str, N_("Whose failures")))  # an entry's id
    section: str = ""  # whose failures are listed; "" for all

    def to_json(self) -> dict[str, Any]:
        """Return the values without the file, since a project holds no path of the user's."""
        values = super().to_json()
        if values.pop("file") and not self.set:
            values["set"] = _OWN
        return values

    def with_value(self, name: str, value: Any) -> Self:
        """Refuse a path, since a project or a lesson must not make the program read a file."""
        if name == "file":
            raise KeyError(name)
        return super().with_value(name, value)

    def compute(self, inputs: Inputs) -> Work[Result]:
        models = inputs.embeddings()
        if not models:
            raise NothingToAnalyseError(_("Train a model, or choose one in the Library."))
        sets = {key: _(title) for key, title in STARTER_SETS.items()}
        key = self.set or (_OWN if self.file else next(iter(sets)))
        if self.file:
            sets[_OWN] = Path(self.file).name
        elif key == _OWN:
            sets[_OWN] = _("Your own file")
            problem = WordscopeError(
                _("These scores need a file of your own, which a project does not keep. Open it.")
            )
            return Result({"problem": problem}, chosen={"set": key}, options={"set": sets})
        path = Path(self.file) if key == _OWN else RESOURCES / "evaluation" / f"{key}.txt"
        known: dict[str, Score | WordscopeError] = inputs.memos[LIBRARY].value(
            self.name, (path, _changed_at(path)), dict
        )
        for model_id in [model_id for model_id in models if model_id not in known]:
            try:
                known[model_id] = yield from evaluate(models[model_id].load().vectors, path)
            except WordscopeError as error:
                known[model_id] = WordscopeError(str(error))
        scores = {at: score for at in models if isinstance(score := known[at], Score)}
        options = {"set": sets, "model": {at: models[at].name for at in scores}}
        if not scores:
            problem = WordscopeError(str(known[next(iter(models))]))
            return Result({"problem": problem}, chosen={"set": key}, options=options)
        whose = self.model if self.model in scores else next(iter(scores))
        unscored = ", ".join(model.name for at, model in models.items() if at not in scores)
        columns = [c for at, score in scores.items() for c in _columns(models[at].name, score)]
        sections = [section.name for section in _sections(scores[whose])]
        marked = sections.index(self.section) if self.section in sections else None
        failures = [f for f in scores[whose].failures if not marked or f.section == self.section]
        titles = (_("Section"), _("Question"), _("Expected"), _("Given"))
        listed = [Column(title, [row[at] for row in failures]) for at, title in enumerate(titles)]
        return Result(
            {
                "caption": _caption(scores[whose], unscored),
                "scores": Table(
                    f"{_('Scores')}: {sets[key]}",
                    [Column(_("Section"), sections), *columns],
                    marked=marked,
                ),
                "failures": Table(f"{_('Failures')}: {models[whose].name}", listed, widths="even"),
            },
            chosen={"set": key, "model": whose},
            options=options,
            write_methods=partial(methods_of, [models[at] for at in scores]),
        )


def _changed_at(path: Path) -> float | None:
    with suppress(OSError):  # reading it will say what is wrong
        return path.stat().st_mtime
    return None


def _sections(score: Score) -> list[Section]:
    whole = Section(_("All"), score.score, score.covered, score.total)
    return [whole, *(section for section in score.sections if section.name)]


def _columns(name: str, score: Score) -> list[Column]:
    sections = _sections(score)
    written = partial(_written, "{:.1%}" if score.kind == "analogies" else "{:.3f}")
    covered = [f"{section.covered} / {section.total}" for section in sections]
    return [
        Column(name, [section.score for section in sections], written),
        Column(_("Covered"), covered, str),
    ]


def _written(form: str, score: float | None) -> str:
    return "—" if score is None else form.format(score)


def _caption(score: Score, unscored: str) -> Statement:
    sentences = [
        _("Accuracy, or Spearman's ρ for pairs, and how many items the model has the words for."),
        *map(without_flags, score.notes),
    ]
    if unscored:
        sentences.append(_("Could not be scored: {names}").format(names=unscored))
    return Statement(" ".join(sentences))
