"""How words differ among the periods or groups of a corpus, or between two models."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.base.progress import Work
from explorer.model.embedding.analysis.comparison import Course, compare
from explorer.model.embedding.analysis.drift import Drift
from explorer.model.maps.scene import Scene
from explorer.model.project.entries import EMBEDDING
from explorer.model.results.figures import Series
from explorer.model.results.table import Column
from explorer.ui.panel import Tab
from explorer.ui.panels.study.paths import path_of, spelled_in, verdict_on
from explorer.ui.panels.study.periods import Periods, Study
from explorer.ui.state.cached import Cached
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    STRETCH,
    boxed,
    button,
    choice,
    column,
    label,
    narrow,
    row,
    set_options,
)
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.charts.point_cloud import PointCloud
from explorer.ui.widgets.forms.dialogs import show_details
from explorer.ui.widgets.forms.word_box import WordBox
from explorer.ui.widgets.notice import Notice
from explorer.ui.widgets.table import TableView


class CompareTab(Tab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("Compare"), workspace)
        self._of_models: Cached[Study] = Cached()
        self.study: Study | None = None
        self._offered: object = None
        subjects = {"models": _("Two models"), "periods": _("Periods or groups")}
        self.subject = choice(_("What to compare"), subjects, self.invalidate)
        self.periods = Periods(workspace)
        self.models = [
            narrow(choice(name, {}, self.invalidate)) for name in (_("Model A"), _("Model B"))
        ]
        self.box = WordBox(_("Find a word"), _("Find a word"), self._completions)
        self.second = WordBox(_("Another word"), _("Its cosine with…"), self._completions)
        self.second.setClearButtonEnabled(True)
        self.details_button = button(_("Details"), self._show_details)
        self.changed = TableView(_("Most changed"))
        self.lists = TableView(_("Neighbours in each"))
        self.cloud = PointCloud(_("A word's path"))
        self.plot = Plot("", _("cosine"))
        self.verdict = label(role="heading", wrap=True)
        self.caution = Notice()
        self.caption = label(role="muted", wrap=True)
        self._lay_out()
        self.keep(subject=self.subject, a=self.models[0], b=self.models[1], by=self.periods.by)
        self.keep(count=self.periods.count, second=self.second)
        self.forget_unknown(EMBEDDING, self.second)
        self.box.entered.connect(lambda text: self.selection.pick_word(text.strip()))
        self.second.textChanged.connect(lambda text: None if text else self.invalidate())
        self.changed.picked.connect(
            lambda at: self.selection.pick_word(self.changed.columns[0].values[at])
        )
        self.cloud.picked.connect(lambda key: self.selection.pick_word(self.cloud.scene.name(key)))
        self.periods.failed.connect(self.notice.say)
        for signal in (
            workspace.library_changed,
            self._of_models.ready,
            self.periods.changed,
            self.selection.picked,
            self.second.entered,
        ):
            signal.connect(self.invalidate)

    def _lay_out(self) -> None:
        a, b = (label(name, "heading") for name in "AB")
        choosing = row(a, self.models[0], b, self.models[1], grow=self.models[0])
        choosing.setStretchFactor(self.models[1], 1)
        self._choosing = boxed(choosing)
        self._dividing = boxed(row(*self.periods.controls, STRETCH, self.details_button))
        top = row(self.subject, self._choosing, self._dividing, grow=self._choosing)
        top.setStretchFactor(self._dividing, 1)
        left = boxed(column(row(self.box, self.second), self.changed))
        left.setFixedWidth(255)
        right = column(self.verdict, self.cloud, self.plot, self.lists, grow=self.cloud)
        right.setStretchFactor(self.plot, 1)
        both = row(left, right, grow=right)
        self.plot.hide()
        self.set_content(
            top, self.periods, self._of_models, self.caution, both, self.caption, grow=both
        )

    def refresh(self) -> None:
        is_of_periods = self.subject.currentData() == "periods"
        for widget in (self._dividing, self.periods):
            widget.setVisible(is_of_periods)
        self._choosing.setVisible(not is_of_periods)
        study = self.periods.study if is_of_periods else self._two_models()
        self.details_button.setEnabled(study is not None)
        if study is not self.study:
            self.study = study
            self._list_changes(study)
        if study is None:
            self.lane.forget()
            self.clear()
            advice = _("Choose a column to divide the corpus by, and press Train.")
            self.caption.setText(
                advice if is_of_periods else _("Choose two models of the same language.")
            )
            return
        typed = self.selection.word
        other = self.second.text().strip()
        was_typed = bool(self.box.text().strip()) and self.box.hasFocus()

        def work() -> tuple[str, list[Column], Scene, tuple[str, Course] | None]:
            found = study.comparison
            is_known = typed and (was_typed or any(typed in each for each in found.models))
            word = spelled_in(study, typed) if typed and is_known else found.words[0]
            second = spelled_in(study, other) if other else None
            return (
                word,
                *path_of(study, word),
                (second, found.course(word, second)) if second else None,
            )

        self.ask(work, lambda result: self._show(study, *result))

    def clear(self) -> None:
        self.lists.fill([])
        self.verdict.clear()
        if self.study is None:
            self.box.clear()
        self.plot.draw()
        self.cloud.show_scene(Scene.empty(), refit=True)

    def get_state(self) -> dict[str, Any]:
        return super().get_state() | self.periods.get_state()

    def set_state(self, question: Mapping[str, Any]) -> None:
        super().set_state(question)
        self.periods.set_state(question)

    def _completions(self, start: str) -> list[str]:
        return self.study.comparison.models[-1].lexicon.completions(start) if self.study else []

    def _two_models(self) -> Study | None:
        """At first the two newest."""
        workspace = self.workspace
        entries = workspace.project.listed(EMBEDDING)
        if entries != self._offered:
            self._offered = entries
            for box, newest in zip(self.models, (entries[-2:][:1], entries[-1:]), strict=True):
                set_options(box, {e.id: e.name for e in entries}, newest[0].id if newest else None)
        a, b = (workspace.project.entry(box.currentData()) for box in self.models)
        if not (a and b and a != b):
            return None
        loaders = (workspace.loader(a), workspace.loader(b))

        def work() -> Work[Study]:
            found = yield from compare([load().vectors for load in loaders])
            return Study(found, [f"A: {a.name}", f"B: {b.name}"], f"{a.name} / {b.name}")

        return self._of_models.get((a.id, b.id), work)

    def _list_changes(self, study: Study | None) -> None:
        self.caution.caution(study and study.drift and study.drift.caution)
        if study is None:
            self.changed.fill([])
            return
        found = study.comparison
        columns = [
            Column(_("Most changed"), found.words),
            Column("1 − cos", found.distances, partial(fixed, places=2)),
            Column("z", found.z_scores, partial(fixed, places=1)),
        ]
        caption = _(
            "{words:,} words are compared. z sets a word's change against that of words as "
            "frequent. Any of these changes may be chance: Periods or groups has a control."
        ).format(words=len(found.words))
        if study.drift:
            caption = f"{_brief_sizes(study.drift)}\n{study.drift.summary}"
        if found.threshold is not None:
            columns.append(Column("✓", np.where(found.beyond_chance, "✓", ""), str))
        self.changed.fill(columns, muted_from=found.beyond_chance.sum() if study.drift else np.inf)
        self.caption.setText(caption)

    def _show(
        self,
        study: Study,
        word: str,
        lists: list[Column],
        scene: Scene,
        course: tuple[str, Course] | None,
    ) -> None:
        self.box.setText(word)
        words = study.comparison.words
        self.changed.show_row(words.index(word) if word in words else None)
        self.verdict.setText(verdict_on(study, word))
        self.cloud.source = self.plot.source = study.source
        self.lists.limit_rows(min(len(study.names), 5))
        self.lists.fill(lists)
        self.cloud.setVisible(course is None)
        self.plot.setVisible(course is not None)
        self.cloud.show_scene(scene, refit=True)
        if course:
            second, (cosines, spreads, usual) = course
            x = np.arange(len(cosines))
            name = f"{word} – {second}" + ("" if spreads is None else " " + _("(± 2 s.d.)"))
            shuffled = (
                []
                if usual is None
                else [Series(x, [usual] * len(x), "muted", "dashes", _("shuffled"))]
            )
            self.plot.setAccessibleName(
                _("Cosine of {one} and {other}").format(one=word, other=second)
            )
            self.plot.set_labels([each.partition(": ")[0] for each in study.names])
            self.plot.draw(Series(x, cosines, "accent", "marked", name, spreads), *shuffled)

    def _show_details(self) -> None:
        if self.study:
            show_details(self, self.study.methods, self.study.methods)


def _brief_sizes(found: Drift) -> str:
    """Return the periods' sizes in few words, so that a dozen leave room for the picture."""
    sizes = [f"{name}: {documents:,} / {tokens:,}" for name, documents, tokens in found.periods]
    return " · ".join([_("Documents / tokens"), *sizes, *found.sizes[len(sizes) :]])
