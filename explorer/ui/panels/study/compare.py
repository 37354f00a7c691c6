"""Two models side by side, and two slices of a corpus trained into two such models."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QLineEdit

from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.base.progress import Work, uninterruptible
from explorer.model.catalogue import KINDS
from explorer.model.embedding.analysis.comparison import Comparison, compare
from explorer.model.embedding.methods.word2vec.settings import SkipGramSettings
from explorer.model.embedding.methods.word2vec.trainer import SkipGram
from explorer.model.embedding.queries import neighbours
from explorer.model.project.entries import CORPUS, EMBEDDING
from explorer.model.project.files.mapping import require_unchanged
from explorer.model.text.readers.filters import two_halves
from explorer.model.text.readers.reader import read_corpus
from explorer.ui.panel import Tab
from explorer.ui.state.cached import Cached
from explorer.ui.state.in_view import Added
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    boxed,
    button,
    choice,
    column,
    label,
    narrow,
    row,
    set_options,
    tooltip,
)
from explorer.ui.widgets.charts.point_cloud import PointCloud
from explorer.ui.widgets.charts.scene import Line, Scene
from explorer.ui.widgets.forms.word_box import WordBox
from explorer.ui.widgets.legend import Key
from explorer.ui.widgets.table import Column, Table

_NEIGHBOURS = 12


class CompareTab(Tab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("Compare"), workspace)
        self._comparison: Cached[Comparison] = Cached()
        self._listed: Comparison | None = None
        self._offered: object = None
        self._sliced: object = None
        self.models = [
            narrow(choice(name, {}, self.invalidate)) for name in (_("Model A"), _("Model B"))
        ]
        self.box = WordBox(_("Find a word"), _("Find a word"), workspace.completions)
        self.slices = [QLineEdit() for _each in self.models]
        for box, name in zip(self.slices, (_("Slice A"), _("Slice B")), strict=True):
            box.setAccessibleName(name)
            box.setToolTip(tooltip(_("A condition on the corpus's columns, such as: year < 1900")))
        self.slice_button = button(_("Train on both"), self._train_slices)
        self._slicing = boxed(
            row(label(_("Or two slices:"), "muted"), *self.slices, self.slice_button)
        )
        self.changed = Table(_("Most changed"))
        self.lists = Table(_("Neighbours side by side"))
        self.cloud = PointCloud(_("Both models, aligned"))
        self.caption = label(role="muted", wrap=True)
        self.changed.setFixedWidth(235)
        right = column(self.cloud, self.lists, grow=self.cloud)
        self.lists.limit_rows(6)
        both = row(column(self.box, self.changed), right, grow=right)
        a, b = (label(name, "heading") for name in "AB")
        choosing = row(a, self.models[0], b, self.models[1], grow=self.models[0])
        choosing.setStretchFactor(self.models[1], 1)
        self.set_content(choosing, self._slicing, self._comparison, both, self.caption, grow=both)
        self.keep(a=self.models[0], b=self.models[1], slices=self.slices)
        self.box.entered.connect(lambda text: self.selection.pick_word(text.strip()))
        self.changed.picked.connect(
            lambda at: self.selection.pick_word(self.changed.columns[0].values[at])
        )
        self.cloud.picked.connect(lambda key: self.selection.pick_word(self.cloud.scene.name(key)))
        for signal in (workspace.library_changed, self._comparison.ready, self.selection.picked):
            signal.connect(self.invalidate)

    def refresh(self) -> None:
        workspace = self.workspace
        project = self.workspace.project
        self._offer()
        a, b = (project.entry(box.currentData()) for box in self.models)
        found = None
        if a and b and a != b:
            loaders = (workspace.loader(a), workspace.loader(b))
            work = partial(
                uninterruptible,
                lambda: compare(*(load().vectors for load in loaders)),
                _("Aligning"),
            )
            found = self._comparison.get((a.id, b.id), work)
        if found is None:
            self._listed = None
            self.lane.forget()
            self.clear()
            self.changed.fill([])
            self.caption.setText(_("Choose two models of the same language."))
            return
        names = [box.currentText() for box in self.models]
        self.cloud.source = " / ".join(names)
        self.ask(
            partial(_side_by_side, found, self.selection.word, names),
            lambda result: self._show(found, *result),
        )

    def clear(self) -> None:
        self.lists.fill([])
        self.cloud.show_scene(Scene.empty(), refit=True)

    def _offer(self) -> None:
        """At first the two newest."""
        entries = self.workspace.project.listed(EMBEDDING)
        corpus = self.workspace.corpus
        if entries != self._offered:
            self._offered = entries
            for box, newest in zip(self.models, (entries[-2:][:1], entries[-1:]), strict=True):
                set_options(
                    box, {each.id: each.name for each in entries}, newest[0].id if newest else None
                )
        if corpus is not self._sliced:
            self._sliced = corpus
            halves = two_halves(corpus) if corpus else None
            self._slicing.setVisible(halves is not None)
            if halves and corpus and not (corpus.settings.where and self.slices[0].text()):
                for line, condition in zip(self.slices, halves, strict=True):
                    line.setText(condition)

    def _show(
        self, found: Comparison, changed: list[int], lists: list[Column], scene: Scene
    ) -> None:
        if found is not self._listed:
            self._listed = found
            words = Column(_("Most changed"), [found.words[at] for at in changed])
            distances = Column("1 − cos", found.distances[changed], partial(fixed, places=2))
            self.changed.fill(
                [words, distances, Column("z", found.surprises[changed], partial(fixed, places=1))]
            )
        caption = _(
            "Aligned on {words:,} shared words. z sets a word's change against that of words as "
            "frequent."
        )
        self.caption.setText(caption.format(words=len(found.words)))
        self.lists.fill(lists, even=True)
        self.cloud.show_scene(scene, refit=True)

    def _train_slices(self) -> None:
        workspace = self.workspace
        corpus = self.workspace.corpus
        settings = SkipGramSettings()
        conditions = [box.text().strip() for box in self.slices]
        if corpus is None or workspace.entry(CORPUS) is None:
            return

        def work() -> Work[Added]:
            parts = []
            for where in conditions:
                parts.append(
                    (yield from read_corpus(corpus, replace(corpus.settings, where=where or None)))
                )
            for where, part in zip(conditions, parts, strict=True):
                model = yield from SkipGram(part, settings).run()
                entry = (yield from workspace.add(part, f"{corpus.name} · {where}", None))[1]
                added = yield from workspace.add(
                    model, KINDS[model.kind].model_name(settings, where), entry
                )
            return added

        workspace.trainings.other(
            SkipGram.kind, _("Two slices") + f" · {corpus.name}", "study", work
        )


def _side_by_side(
    found: Comparison, typed: str | None, models: list[str]
) -> tuple[list[int], list[Column], Scene]:
    """For the selected word if both models have it, or else the one that changed most."""
    require_unchanged(each.matrix for each in found.models)
    changed = found.most_changed(len(found.words))
    word = (
        typed if typed and all(typed in each for each in found.models) else found.words[changed[0]]
    )
    own = [[each.words[each.lexicon.row(word)]] for each in found.models]
    near = [neighbours(each, word, _NEIGHBOURS) for each in found.models]
    rows = min(map(len, near))
    first, second = (
        start + [name for name, _cosine in each] for start, each in zip(own, near, strict=True)
    )
    columns = []
    for side, ranking in zip("AB", near, strict=True):
        names, cosines = zip(*ranking[:rows], strict=True)
        columns += [Column(f"{side}: {own[0][0]}", names), Column(_("Cosine"), cosines, fixed)]
    names = (*first, *second)
    lit = {0: "highlight", len(first): "highlight"}
    lit |= {
        at: "accent" if at < len(first) else "green" for at in range(len(names)) if at not in lit
    }
    lines = [Line(0, len(first), "arrow")]
    keys = [
        Key(f"A: {models[0]}", "accent"),
        Key(f"B: {models[1]}", "green"),
        Key(_("{word}, from A to B").format(word=word), "highlight", "arrow"),
    ]
    return (
        changed,
        columns,
        Scene(
            found.positions(first, second),
            np.arange(len(names)),
            names.__getitem__,
            lit,
            lines=lines,
            explained=keys,
            tags={0: "A", len(first): "B"},
        ),
    )
