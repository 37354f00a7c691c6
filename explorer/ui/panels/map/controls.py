"""What the map shows, and how: the controls, and their state as plain values."""

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QObject, QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from explorer.model.base.language import _
from explorer.model.embedding.embedding import Embedding
from explorer.model.maps.manifold import TITLES
from explorer.model.maps.projection import (
    COMMON_WORDS,
    FREQUENT_WORDS,
    MOST_WORDS,
    MapSettings,
    Scope,
)
from explorer.ui.widgets.basics import (
    boxed,
    choice,
    label,
    narrow,
    number_box,
    row,
    set_options,
    tooltip,
)
from explorer.ui.widgets.forms.word_box import WordBox


class MapControls(QObject):
    changed = Signal()
    recoloured = Signal()

    def __init__(self, completions: Callable[[str], list[str]], parent: QWidget) -> None:
        super().__init__(parent)
        self.isolated: tuple[str, ...] = ()
        self._size = 0
        methods = {"pca": "PCA", **TITLES, "axes": _("Word axes")}
        self.method = choice(_("Projection"), methods, self._method_changed)
        self.scope = narrow(choice(_("Which words to project"), {}, self.changed.emit), 17)
        self.colour = narrow(choice(_("Colour"), {}, self.recoloured.emit), 10)
        self.components = [number_box(_("Component"), 1, 2, self.changed.emit) for _axis in "xy"]
        self.seed = number_box(_("Seed"), 0, 999_999, self.changed.emit)
        self.neighbours = number_box(_("Neighbours"), 2, 200, self.changed.emit)
        tip = _("t-SNE's perplexity, or UMAP's neighbours. More keep more of the overall shape.")
        self.neighbours.setToolTip(tooltip(tip))
        hints = (_("woman - man"), _("rich - poor"))
        self.axes = [
            WordBox(name, hint, completions) for name, hint in zip("xy", hints, strict=True)
        ]
        x, y = (lambda name=name: label(name, "muted") for name in "xy")
        manifold = (
            label(_("Seed"), "muted"),
            self.seed,
            label(_("Neighbours"), "muted"),
            self.neighbours,
        )
        self.options = {
            ("pca",): boxed(row(label(_("Components"), "muted"), *self.components, None)),
            tuple(TITLES): boxed(row(*manifold, None)),
            ("axes",): boxed(row(x(), self.axes[0], y(), self.axes[1])),
        }
        for box in self.axes:
            box.entered.connect(self.changed)
        self.offer(None)
        self.restore({})

    def settings(self) -> MapSettings:
        """What does not concern the method keeps its default, so that equal maps compare equal."""
        method = self.method.currentData()
        scope = Scope(self.scope.currentData())
        own: dict[str, Any] = {"isolated": self.isolated} if scope is Scope.ISOLATED else {}
        if method == "pca":
            own["components"] = tuple(box.value() for box in self.components)
        elif method == "axes":
            own["axes"] = tuple(box.text().strip() or box.placeholderText() for box in self.axes)
        else:
            own |= {"seed": self.seed.value(), "neighbours": self.neighbours.value()}
        return MapSettings(scope, method, **own)

    def restore(self, values: Mapping[str, Any]) -> None:
        """From the fields of `MapSettings`, and "colour"."""
        names = {each.name for each in dataclasses.fields(MapSettings)} & values.keys()
        settings = MapSettings(**{name: values[name] for name in names})
        with QSignalBlocker(self):
            self.isolated = tuple(settings.isolated)
            self.method.setCurrentIndex(max(self.method.findData(settings.method), 0))
            self.set_scope(settings.scope)
            self.colour.setCurrentIndex(max(self.colour.findData(values.get("colour")), 0))
            numbers = (*settings.components, settings.seed, settings.neighbours)
            for box, number in zip(
                (*self.components, self.seed, self.neighbours), numbers, strict=True
            ):
                box.setValue(number)
            for line, text in zip(self.axes, settings.axes, strict=True):
                line.setText(text)
            self._show_options()
        self.changed.emit()

    def set_scope(self, scope: str) -> None:
        set_options(self.scope, self._scopes(), str(scope))

    def name_plane(self, is_of_analogy: bool) -> None:
        """An analogy's own plane stands in for PCA's first."""
        self.method.setItemText(0, _("Analogy") if is_of_analogy else "PCA")

    def isolate(self, words: list[str]) -> None:
        self.isolated = tuple(words)
        self.set_scope(Scope.ISOLATED)
        self.changed.emit()

    def offer(self, model: Embedding | None) -> None:
        self._size = len(model.vectors) if model else 0
        set_options(self.scope, self._scopes())
        colours = {"": self._plain, "frequency": _("Frequency"), "cluster": _("Clusters")}
        columns = {f"column:{name}": name for name in (model.columns if model else ())}
        set_options(self.colour, {**colours, "similarity": _("Similarity"), **columns})
        with QSignalBlocker(self):
            for box in self.components:
                box.setMaximum(max(model.vectors.dim if model else 0, 2))

    def _scopes(self) -> dict[str, str]:
        frequent = _("{count:,} frequent words").format
        is_huge = self._size > MOST_WORDS
        scopes = {
            Scope.FREQUENT: frequent(count=FREQUENT_WORDS),
            Scope.COMMON: frequent(count=COMMON_WORDS),
            Scope.MOST: frequent(count=MOST_WORDS) if is_huge else _("Whole vocabulary"),
            **({Scope.ALL: _("Whole vocabulary")} if is_huge else {}),
            Scope.QUERY: _("Query and neighbours"),
            **({Scope.ISOLATED: _("Isolated words")} if self.isolated else {}),
        }
        return {str(scope): title for scope, title in scopes.items()}

    def _method_changed(self) -> None:
        if self.method.currentData() in TITLES and self.scope.currentData() in (
            Scope.FREQUENT,
            Scope.QUERY,
        ):
            self.set_scope(Scope.MOST)
        self._show_options()
        self.changed.emit()

    @property
    def _plain(self) -> str:
        return _("Regions") if self.method.currentData() in TITLES else _("No colour")

    def _show_options(self) -> None:
        self.colour.setItemText(0, self._plain)
        for methods, options in self.options.items():
            # Showing a widget that has no parent yet would open it as a window.
            if options.parent() or self.method.currentData() not in methods:
                options.setVisible(self.method.currentData() in methods)
