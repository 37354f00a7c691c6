"""Choosing points: by a click, the lasso, a search, a region or a cluster."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from explorer.model.analyses.map.map import MapAnalysis
from explorer.model.analyses.map.subject import Subject
from explorer.model.base.language import _
from explorer.model.maps.scene import Scene
from explorer.model.text.search.browsing import words_matching
from explorer.ui.panel import AnalysisPanel
from explorer.ui.panels.map.documents import DocumentPane
from explorer.ui.panels.map.members import Members
from explorer.ui.state.jobs import Lane
from explorer.ui.widgets.basics import toggle, tooltip
from explorer.ui.widgets.charts.point_cloud import PointCloud
from explorer.ui.widgets.forms.word_box import WordBox


class Picking(QObject):
    def __init__(
        self,
        panel: AnalysisPanel[MapAnalysis],
        cloud: PointCloud,
        members: Members,
        documents: DocumentPane,
    ) -> None:
        super().__init__(panel)
        self._panel = panel
        self._cloud = cloud
        self._lane = Lane(self)
        self.subject: Subject | None = None
        self.scene = Scene.empty()  # of the map, though the cloud may be showing its replay
        self.search = WordBox(_("Find a word"), _("Find a word"), self._completions)
        self.search.setToolTip(tooltip(_("A word; or /pattern/, to select all that match it.")))
        tip = _("Draw around words. Shift and drag does too.")
        self.lasso = toggle(_("Lasso"), self._toggle_lasso, tip)
        self.search.entered.connect(self._search)
        cloud.picked.connect(lambda key: self.pick_word(self.scene.name(key)))
        cloud.lassoed.connect(self._select_keys)
        cloud.region_picked.connect(self._take_region)
        members.picked.connect(self.pick_word)
        documents.picked.connect(self.pick_word)
        members.cleared.connect(lambda: self.pick_group([]))
        members.cluster_picked.connect(self._take_cluster)

    def pick_word(self, name: str) -> None:
        """Ask for a point's neighbours. A document opens to be read."""
        if self._is_of_documents:
            self._panel.edit(document=name)
        else:
            self._panel.selection.pick_word(name)

    def pick_group(self, names: list[str]) -> None:
        """Select these points. Words are selected in every view, and documents in the map alone."""
        if self._is_of_documents:
            self._panel.edit(document="", documents=tuple(names))
        else:
            self._panel.selection.pick_group(names)

    @property
    def _is_of_documents(self) -> bool:
        return bool(self.subject and self.subject.documents)

    def _completions(self, start: str) -> list[str]:
        workspace = self._panel.workspace
        complete = workspace.corpus_completions if self._is_of_documents else workspace.completions
        return complete(start)

    def _search(self, text: str) -> None:
        """Query a word, or select the matches of a /pattern/ or the documents with the words."""
        text = text.strip()
        subject = self.subject
        if subject and len(text) > 2 and text[0] == text[-1] == "/":
            lexicon = subject.points.lexicon
            keeps_case = lexicon.tokenizer.settings.keep_case
            work = partial(words_matching, lexicon.words, text[1:-1], keeps_case)
            self._lane.ask(work, self._select, self._panel.notice.say)
        elif subject and subject.documents and text:
            self._lane.ask(
                partial(subject.documents.having, text), self._select, self._panel.notice.say
            )
        elif subject and subject.documents:
            self.pick_group([])
        else:
            self._panel.selection.pick_expression(text)

    def _select(self, names: list[str]) -> None:
        self._panel.notice.caution(None if names else _("Nothing matches."))
        self.pick_group(names)

    def _toggle_lasso(self) -> None:
        self._cloud.is_lassoing = self.lasso.isChecked()

    def _select_keys(self, keys: np.ndarray) -> None:
        names = map(self.scene.name, keys)
        self._lane.ask(lambda: list(names), self.pick_group, self._panel.notice.say)

    def _take_region(self, scale: int, region: int) -> None:
        scene = self.scene
        if scene.regions:
            keys = scene.keys[scene.regions.of_points(scale) == region]
            self._select_keys(keys)
            if self._cloud.viewpoint:  # or its members' table might cover it
                self._cloud.look_at(scene.regions.scales[scale].centres[region], self._cloud.scale)

    def _take_cluster(self, name: str) -> None:
        if colouring := self.scene.colouring:
            self._select_keys(self.scene.keys[colouring.values == name])
