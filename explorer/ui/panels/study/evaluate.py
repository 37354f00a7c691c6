"""Every model of the Library, scored on one set."""

from functools import partial
from pathlib import Path
from typing import Any

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.paths import RESOURCES
from explorer.model.base.progress import Work
from explorer.model.embedding.analysis.evaluation import Score, Section, evaluate
from explorer.model.project.entries import EMBEDDING, Entry
from explorer.model.results.table import Column
from explorer.ui.panel import Tab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import button, choice, column, label, narrow, row, set_options
from explorer.ui.widgets.forms.dialogs import ask_for_files
from explorer.ui.widgets.notice import without_flags
from explorer.ui.widgets.table import TableView

STARTER_SETS = {
    "en-analogies": N_("English analogies (starter set)"),
    "en-pairs": N_("English word pairs (starter set)"),
    "zh-analogies": N_("Chinese analogies (starter set)"),
    "zh-pairs": N_("Chinese word pairs (starter set)"),
}


class EvaluateTab(Tab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("Evaluate"), workspace)
        self._sets = {name: _(title) for name, title in STARTER_SETS.items()}  # and then paths
        self._scores: dict[str, Score | WordscopeError] = {}  # by the models' ids, on that set
        self._scored: list[tuple[Entry, Score]] = []
        self._section = ""
        self.set = narrow(choice(_("Evaluation set"), self._sets, self._start_over))
        choose = partial(
            ask_for_files, self, _("Open analogies or word pairs"), Path.home(), self.use_files
        )
        self.caption = label(role="muted", wrap=True)
        self.table = TableView(_("Scores"))
        self.model = narrow(choice(_("Whose failures"), {}, self._show_failures))
        self.failures = TableView(_("Failures"))
        heading = row(label(_("Failures"), "heading"), self.model, grow=self.model)
        both = column(self.table, heading, self.failures)
        self.set_content(
            row(self.set, button(_("Open a file…"), choose), grow=self.set),
            self.caption,
            both,
            grow=both,
        )
        self.keep(set=self.set, model=self.model)
        self.table.picked.connect(self._pick_section)
        self.failures.picked.connect(self._ask_again)
        workspace.library_changed.connect(self.invalidate)

    def use_files(self, paths: list[Path]) -> None:
        self._sets |= {str(each): each.name for each in paths}
        set_options(self.set, self._sets, str(paths[0]))
        self._start_over()

    def get_state(self) -> dict[str, Any]:
        """A project holds no paths of the user's files."""
        return super().get_state() if self.set.currentData() in STARTER_SETS else {}

    def refresh(self) -> None:
        key = self.set.currentData()
        path = RESOURCES / "evaluation" / f"{key}.txt" if key in STARTER_SETS else Path(key)
        scores = self._scores
        entries = self.workspace.project.listed(EMBEDDING)
        loaders = {each.id: self.workspace.loader(each) for each in entries}

        def work() -> Work[list[tuple[Entry, Score | WordscopeError]]]:
            for model in (each for each in loaders if each not in scores):
                try:
                    scores[model] = yield from evaluate(loaders[model]().vectors, path)
                except WordscopeError as error:
                    scores[model] = WordscopeError(str(error))
            return [(entry, scores[entry.id]) for entry in entries]

        self.caption.setText(_("Scoring") + "…")
        self.ask(work, self._show)

    def _start_over(self) -> None:
        self._scores = {}
        self._section = ""
        self.invalidate()

    def _show(self, found: list[tuple[Entry, Score | WordscopeError]]) -> None:
        self._scored = [(entry, each) for entry, each in found if isinstance(each, Score)]
        self.notice.say(found[0][1] if found and not self._scored else None)
        caption = _(
            "Accuracy, or Spearman's ρ for pairs, and how many items the model has the words for."
        )
        caption = " ".join([caption, *(self._scored[0][1].notes if self._scored else ())])
        unscored = ", ".join(entry.name for entry, each in found if not isinstance(each, Score))
        self.caption.setText(
            without_flags(caption)
            + (" " + _("Could not be scored: {names}").format(names=unscored)) * bool(unscored)
        )
        columns: list[Column] = []
        for entry, score in self._scored:
            whole = Section(_("All"), score.score, score.covered, score.total)
            sections = [whole, *(each for each in score.sections if each.name)]
            columns = columns or [Column(_("Section"), [each.name for each in sections])]
            form = "{:.1%}" if score.kind == "analogies" else "{:.3f}"
            written = partial(
                lambda form, value: "—" if value is None else form.format(value), form
            )
            columns.append(Column(entry.name, [each.score for each in sections], written))
            columns.append(
                Column(_("Covered"), [f"{each.covered} / {each.total}" for each in sections], str)
            )
        self.table.fill(columns)
        set_options(self.model, {entry.id: entry.name for entry, _score in self._scored})
        self._show_failures()

    def _pick_section(self, at: int) -> None:
        self._section = self.table.columns[0].values[at] if at else ""
        if clicked := self.table.currentIndex().column():
            self.model.setCurrentIndex((clicked - 1) // 2)
        self._show_failures()

    def _show_failures(self) -> None:
        failures = self._scored[self.model.currentIndex()][1].failures if self._scored else []
        shown = [each for each in failures if self._section in ("", each.section)]
        titles = (_("Section"), _("Question"), _("Expected"), _("Given"))
        self.failures.fill(
            [Column(title, [each[at] for each in shown]) for at, title in enumerate(titles)],
            even=True,
        )

    def _ask_again(self, at: int) -> None:
        question = self.failures.columns[1].values[at].partition(" ~ ")[0]
        entry = self._scored[self.model.currentIndex()][0]
        self.workspace.open_entry(entry, partial(self.selection.pick_expression, question))
