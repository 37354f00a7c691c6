"""Choosing points: by a click, the lasso, a search, a region or a cluster."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from explorer.model.base.language import _
from explorer.model.maps.scene import Scene
from explorer.model.text.search.browsing import words_matching
from explorer.ui.panel import Panel
from explorer.ui.panels.map.documents import DocumentPane
from explorer.ui.panels.map.members import Members
from explorer.ui.panels.map.subject import Subject
from explorer.ui.state.jobs import Lane
from explorer.ui.state.selection import Selection
from explorer.ui.widgets.basics import toggle, tooltip
from explorer.ui.widgets.charts.point_cloud import PointCloud
from explorer.ui.widgets.forms.word_box import WordBox


class Picking(QObject):
    def __init__(
        self, panel: Panel, cloud: PointCloud, members: Members, documents: DocumentPane
    ) -> None:
        super().__init__(panel)
        self._panel = panel
        self._cloud = cloud
        self._members = members
        self._documents = documents
        self._lane = Lane(self)
        self.subject: Subject | None = None
        self.scene = Scene.empty()  # of the map, though the cloud may be showing its replay
        self.search = WordBox(_("Find a word"), _("Find a word"), self._completions)
        self.search.setToolTip(tooltip(_("A word; or /pattern/, to select all that match it.")))
        tip = _("Draw around words. Shift and drag does too.")
        self.lasso = toggle(_("Lasso"), self._toggle_lasso, tip)
        self.search.entered.connect(self._search)
        cloud.picked.connect(lambda key: self._chooser.pick_word(self.scene.name(key)))
        cloud.lassoed.connect(self._select_keys)
        cloud.region_picked.connect(self._take_region)
        members.picked.connect(lambda name: self._chooser.pick_word(name))
        members.cleared.connect(lambda: self._chooser.pick_group([]))
        members.cluster_picked.connect(self._take_cluster)

    @property
    def _chooser(self) -> Selection | DocumentPane:
        return self._documents if self.subject and self.subject.documents else self._panel.selection

    def _completions(self, start: str) -> list[str]:
        workspace = self._panel.workspace
        is_of_documents = self._chooser is self._documents
        return (workspace.corpus_completions if is_of_documents else workspace.completions)(start)

    def _search(self, text: str) -> None:
        """Among documents, it selects those that have the words."""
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
            self._documents.pick_group([])
        else:
            self._panel.selection.pick_expression(text)

    def _select(self, names: list[str]) -> None:
        self._panel.notice.caution(None if names else _("Nothing matches."))
        self._chooser.pick_group(names)

    def _toggle_lasso(self) -> None:
        self._cloud.is_lassoing = self.lasso.isChecked()

    def _select_keys(self, keys: np.ndarray) -> None:
        names = map(self.scene.name, keys)
        self._lane.ask(lambda: list(names), self._chooser.pick_group, self._panel.notice.say)

    def _take_region(self, scale: int, region: int) -> None:
        scene = self.scene
        if scene.regions:
            keys = scene.keys[scene.regions.of_points(scale) == region]
            self._members.expect(scene.regions.scales[scale].names[region], keys, True)
            self._select_keys(keys)
            if self._cloud.viewpoint:  # or its members' table might cover it
                self._cloud.look_at(scene.regions.scales[scale].centres[region], self._cloud.scale)

    def _take_cluster(self, name: str) -> None:
        if colouring := self.scene.colouring:
            keys = self.scene.keys[colouring.values == name]
            self._members.expect(name, keys, False)
            self._select_keys(keys)
