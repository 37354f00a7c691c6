"""What the map shows, and how: the controls, and their state as plain values."""

import dataclasses
from collections.abc import Container, Mapping, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from explorer.model.base.language import _
from explorer.model.embedding.expression import format_expression
from explorer.model.embedding.queries import Term
from explorer.model.maps.manifold import TITLES
from explorer.model.maps.projection import (
    COMMON_WORDS,
    FREQUENT_WORDS,
    MOST_WORDS,
    MapSettings,
    Scope,
)
from explorer.model.maps.regions import FEWEST_WORDS
from explorer.model.text.columns import SENSE, column_title, divisions
from explorer.model.text.lexicon import Lexicon
from explorer.model.text.tokenizing.content_words import content_rows
from explorer.model.text.typed_words import words_in
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    STRETCH,
    boxed,
    choice,
    label,
    narrow,
    number_box,
    row,
    set_options,
    toggle,
    tooltip,
)
from explorer.ui.widgets.forms.word_box import WordBox

_CLUSTERS = 8
_AXES = (
    *(("woman", "man"), ("rich", "poor"), ("old", "young")),
    *(("女人", "男人"), ("战争", "和平"), ("城市", "农村")),
)


class MapControls(QObject):
    """Until the user chooses a projection, it is the atlas wherever there is one to make."""

    changed = Signal()

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.isolated: tuple[str, ...] = ()
        self._chosen: tuple[str, Scope] | None = None
        self._is_on_an_analogy = False  # which has a plane of its own, for as long as it is asked
        changed = self.changed.emit
        methods = {"pca": "PCA", **TITLES, "axes": _("Word axes")}
        self.method = choice(_("Projection"), methods, self._method_changed)
        self.scope = narrow(choice(_("What to show"), {}, self._scope_changed), 18)
        self.colour = narrow(choice(_("Colour"), {}, changed), 10)
        self.clusters = number_box(_("Number of clusters"), 2, 200, changed)
        self.clusters.setPrefix("k = ")
        self.in_space = toggle("3D", changed, _("Drag to turn it. Ctrl and drag moves it."))
        self.components = [number_box(_("Component"), 1, 2, changed) for _axis in "xyz"]
        self.seed = number_box(_("Seed"), 0, 999_999, changed)
        self.neighbours = number_box(_("Neighbours"), 2, 200, changed)
        tip = _("t-SNE's perplexity, or UMAP's neighbours. More keep more of the overall shape.")
        self.neighbours.setToolTip(tooltip(tip))
        self.axes = [WordBox(name, "", workspace.completions) for name in "xyz"]
        self._hinted_for: object = None
        x, y, z = (boxed(row(label(e.accessibleName(), "muted"), e)) for e in self.axes)
        self._third = (self.components[2], z)
        manifold = (
            label(_("Seed"), "muted"),
            self.seed,
            label(_("Neighbours"), "muted"),
            self.neighbours,
        )
        self._options = {
            ("pca",): boxed(row(label(_("Components"), "muted"), *self.components, STRETCH)),
            tuple(TITLES): boxed(row(*manifold, STRETCH)),
            ("axes",): boxed(row(x, y, z)),
        }
        self.options = boxed(row(*self._options.values(), self.clusters))
        for box in self.axes:
            box.entered.connect(self.changed)
        self.restore({"automatic": True})

    @property
    def shown(self) -> Scope:
        return Scope(self.scope.currentData())

    def settings(self) -> MapSettings:
        """What does not concern the method keeps its default, so that equal maps compare equal."""
        method = self.method.currentData()
        dims = 3 if self.in_space.isChecked() else 2
        own: dict[str, Any] = {"isolated": self.isolated} if self.shown is Scope.ISOLATED else {}
        if method == "pca":
            own["components"] = tuple(box.value() for box in self.components[:dims])
        elif method == "axes":
            boxes = self.axes[:dims]
            own["axes"] = tuple(box.text().strip() or box.placeholderText() for box in boxes)
        else:
            own |= {"seed": self.seed.value(), "neighbours": self.neighbours.value()}
        return MapSettings(self.shown, method, **own, dims=dims)

    def values(self) -> dict[str, Any]:
        values = dataclasses.asdict(self.settings())
        if values["method"] != "axes":  # they score the selection
            values["axes"] = [box.text() for box in self.axes]
        colour = {"colour": self.colour.currentData(), "clusters": self.clusters.value()}
        return values | colour | {"automatic": self._chosen is None}

    def restore(self, values: Mapping[str, Any]) -> None:
        names = {each.name for each in dataclasses.fields(MapSettings)} & values.keys()
        settings = MapSettings(**{name: values[name] for name in names})
        scope = Scope(settings.scope) if settings.scope in list(Scope) else Scope.FREQUENT
        self.isolated = tuple(settings.isolated)
        self._chosen = None if values.get("automatic") else (settings.method, scope)
        self._is_on_an_analogy = self._chosen is None and scope is Scope.QUERY
        with QSignalBlocker(self):
            self.in_space.setChecked(settings.dims == 3)
            self.offer()
            self.colour.setCurrentIndex(max(self.colour.findData(values.get("colour")), 0))
            self.clusters.setValue(values.get("clusters", _CLUSTERS))
            self.seed.setValue(settings.seed)
            self.neighbours.setValue(settings.neighbours)
            for box, number in zip(
                self.components, _padded(settings.components, (1, 2, 3)), strict=True
            ):
                box.setValue(number)
            for line, text in zip(self.axes, _padded(settings.axes, ("", "", "")), strict=True):
                line.setText(text)
        self.changed.emit()

    def choose(self, method: str, scope: Scope) -> None:
        self._chosen = (method, scope)
        self._is_on_an_analogy = False
        self.offer()
        self.changed.emit()

    def go_back_to(self, before: MapSettings) -> None:
        """Leave a slow map for the one before it, or for PCA if that would be as slow."""
        scope = self.shown
        is_other = before.method != self.method.currentData()
        if is_other and before.scope.is_of_documents == scope.is_of_documents:
            self.choose(before.method, before.scope)
        else:
            self.choose("pca", scope if scope.is_of_documents else Scope.FREQUENT)

    def choose_automatically(self) -> None:
        self._chosen = None
        self.offer()
        self.changed.emit()

    def follow_the_query(self, is_analogy: bool) -> None:
        """Among hundreds of words, an analogy's shape would be a sliver."""
        is_free = self.method.currentData() != "axes" and not self.shown.is_of_documents
        self._is_on_an_analogy = is_analogy and is_free

    def forget_words_not_in(self, known: Container[str]) -> None:
        if not all(word in known for word in self.isolated):
            self.isolated = ()
        if self._workspace.trainings.watched:  # other models' words are looked up on a worker
            for box in self.axes:
                if not all(word in known for word in words_in(box.text())):
                    box.clear()

    def name_plane(self, is_of_analogy: bool) -> None:
        """An analogy's own plane stands in for PCA's first."""
        self.method.setItemText(0, _("Analogy") if is_of_analogy else "PCA")

    def isolate(self, words: list[str]) -> None:
        self.isolated = tuple(words)
        method = self.method.currentData()
        is_too_few = method in TITLES and len(words) < FEWEST_WORDS
        self.choose("pca" if is_too_few else method, Scope.ISOLATED)

    def offer(self) -> None:
        """Quietly bring the controls into line with what is in view."""
        workspace = self._workspace
        model = workspace.model_in_view
        size = len(model.vectors) if model else 0
        if model and model.lexicon is not self._hinted_for:
            self._hinted_for = model.lexicon
            for line, hint in zip(self.axes, _usual_axes(model.lexicon), strict=True):
                line.setPlaceholderText(hint)
        has_atlas = size >= FEWEST_WORDS and not workspace.trainings.watched
        usual = ("tsne", Scope.MOST) if has_atlas else ("pca", Scope.FREQUENT)
        scopes = self._scopes(size)
        if self._chosen and self._chosen[1] not in scopes:
            self._chosen = (self._chosen[0], Scope.MOST) if self._chosen[1] is Scope.ALL else None
        method, scope = ("pca", Scope.QUERY) if self._is_on_an_analogy else self._chosen or usual
        with QSignalBlocker(self.method):
            self.method.setCurrentIndex(max(self.method.findData(method), 0))
        set_options(self.scope, {str(each): title for each, title in scopes.items()}, str(scope))
        colours = {"": _("Regions") if method in TITLES else _("No colour")}
        colours |= {} if scope.is_of_documents else {"frequency": _("Frequency")}
        colours |= {"cluster": _("Clusters"), "similarity": _("Similarity")}
        own = model.columns if model else {}
        names = divisions(workspace.offers()) if scope.is_of_documents else own
        columns = {f"column:{name}": column_title(name) for name in names}
        if scope is Scope.OCCURRENCES:
            colours = {f"column:{SENSE}": _("Sense"), "similarity": _("Similarity")}
        set_options(self.colour, colours | columns)
        with QSignalBlocker(self):
            for box in self.components:
                box.setMaximum(max(model.vectors.dim if model else 0, 3))
        for methods, options in self._options.items():
            options.setVisible(self.method.currentData() in methods)
        self._options["pca",].setEnabled(not self._is_on_an_analogy)
        for third in self._third:
            third.setVisible(self.in_space.isChecked())
        self.clusters.setVisible(self.colour.currentData() == "cluster")

    def _scopes(self, size: int) -> dict[Scope, str]:
        frequent = _("{count:,} frequent words").format
        is_huge = size > MOST_WORDS
        has_text = self._workspace.corpus is not None
        by_vectors = has_text and self._workspace.model is not None
        by_network = {}
        if self._workspace.pretrained:
            by_network[Scope.DOCUMENT_MEANINGS] = _("Documents, by meaning")
        if self._workspace.reader:
            by_network[Scope.OCCURRENCES] = _("One word, many meanings")
        return {
            Scope.FREQUENT: frequent(count=FREQUENT_WORDS),
            Scope.COMMON: frequent(count=COMMON_WORDS),
            Scope.MOST: frequent(count=MOST_WORDS) if is_huge else _("Whole vocabulary"),
            **({Scope.ALL: _("Whole vocabulary")} if is_huge else {}),
            Scope.QUERY: _("Query and neighbours"),
            **({Scope.ISOLATED: _("Isolated words")} if self.isolated else {}),
            **({Scope.DOCUMENTS: _("Documents, by TF-IDF")} if has_text else {}),
            **({Scope.DOCUMENT_VECTORS: _("Documents, by vectors")} if by_vectors else {}),
            **(by_network if has_text else {}),
        }

    def _method_changed(self) -> None:
        method = self.method.currentData()
        is_few = method in TITLES and self.shown in (Scope.FREQUENT, Scope.QUERY)
        needs_words = method == "axes" and self.shown.is_of_documents
        self.choose(method, Scope.MOST if is_few or needs_words else self.shown)

    def _scope_changed(self) -> None:
        method = self.method.currentData()
        was_of_documents = self._chosen is not None and self._chosen[1].is_of_documents
        corpus = self._workspace.corpus
        is_new = not was_of_documents or self.shown is Scope.OCCURRENCES
        if self.shown.is_of_documents and is_new and corpus:
            method = method_for(self.shown, corpus.documents)
        self.choose("pca" if self.shown is Scope.QUERY and method in TITLES else method, self.shown)


def _usual_axes(lexicon: Lexicon) -> list[str]:
    """Three, of words that it has."""
    pairs = [pair for pair in _AXES if all(word in lexicon.rows for word in pair)]
    words = [lexicon.words[at] for at in np.resize(content_rows(lexicon.words, 6), 6).tolist()]
    pairs += zip(words[::2], words[1::2], strict=True)
    return [format_expression([Term(+1, a), Term(-1, b)]) for a, b in pairs[:3]]


def method_for(scope: Scope, documents: int) -> str:
    """Senses are few and large, and PCA keeps their distances."""
    return "tsne" if documents >= 40 and scope is not Scope.OCCURRENCES else "pca"


def _padded(values: Sequence[Any], usual: tuple[Any, ...]) -> tuple[Any, ...]:
    return (*values[: len(usual)], *usual[len(values) :])
