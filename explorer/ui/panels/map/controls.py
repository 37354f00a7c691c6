"""The controls that say what the map shows, and how."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QPushButton

from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.map.choices import colours_for, scopes_for, usual_axes
from explorer.model.analyses.map.map import MapAnalysis
from explorer.model.analyses.map.senses import sense_column
from explorer.model.base.language import _
from explorer.model.maps.manifold import TITLES
from explorer.model.maps.projection import Scope
from explorer.model.project.entries import EMBEDDING
from explorer.ui.state.analysis_view import AnalysisView
from explorer.ui.state.new_columns import add_column
from explorer.ui.widgets.basics import (
    STRETCH,
    boxed,
    button,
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


class MapControls:
    """The map's controls, bound to its settings. Only those that the projection uses show."""

    def __init__(self, view: AnalysisView[MapAnalysis]) -> None:
        self._view = view
        workspace = view.workspace
        self.method = view.choice_for("method")
        self.scope = narrow(choice(_("What to show"), {}), 18)
        self.colour = narrow(choice(_("Colour"), {}), 10)
        self.clusters = view.number_box_for("clusters")
        self.clusters.setPrefix("k = ")
        self.in_space = toggle("3D", tip=_("Drag to turn it. Ctrl and drag moves it."))
        self.in_space.toggled.connect(lambda is_on: view.edit(dims=3 if is_on else 2))
        self.components = [number_box(_("Component"), 1, 3) for _axis in "xyz"]
        self.seed = view.number_box_for("seed")
        self.neighbours = view.number_box_for("neighbours")
        self.neighbours.setToolTip(tooltip(_(MapAnalysis.options()["neighbours"].help)))
        self.axes = [WordBox(name, "", workspace.completions) for name in "xyz"]
        x, y, z = (boxed(row(label(box.accessibleName(), "muted"), box)) for box in self.axes)
        tip = _("Score words between the two ends of the axis x, and test two groups by WEAT.")
        self.scores = QPushButton(_("Scores…"))
        self.scores.setToolTip(tooltip(tip))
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
            ("axes",): boxed(row(x, y, z, self.scores)),
        }
        tip = _(
            "Give each document that has the word its sense, for conditions, tables and export."
        )
        self.keep_senses = button(_("Keep as Column"), self._keep_senses, tip=tip)
        self.options = boxed(row(*self._options.values(), self.clusters))
        self.word = WordBox(_("The word to map"), _("Which word?"), workspace.corpus_completions)
        self.layer = number_box(_("Layer"), 1, 1)
        self.senses = view.number_box_for("senses")
        self.senses.setSpecialValueText(_("Auto"))
        names = (label(_("Layer"), "muted"), self.layer, label(_("Senses"), "muted"), self.senses)
        self.of_occurrences = boxed(row(self.word, *names, self.keep_senses, grow=self.word))
        view.bind(scope=self.scope, colour=self.colour, components=self.components)
        view.bind(axes=self.axes, word=self.word, layer=self.layer)
        workspace.columns_changed.connect(view.invalidate)  # they are among the colours

    def offer(self, settings: MapAnalysis, inputs: Inputs) -> None:
        """Offer the choices that the resolved settings allow, and hide unused controls."""
        scope = Scope(settings.scope)
        set_options(self.scope, scopes_for(inputs, has_isolated=bool(settings.isolated)))
        set_options(self.colour, colours_for(inputs, scope, settings.method))
        if EMBEDDING in inputs.items:
            for line, hint in zip(self.axes, usual_axes(inputs.embedding.lexicon), strict=True):
                line.setPlaceholderText(hint)
            for box in self.components:
                with QSignalBlocker(box):
                    box.setMaximum(max(inputs.embedding.vectors.dim, 3))
        if scope is Scope.OCCURRENCES:
            with QSignalBlocker(self.layer):
                self.layer.setMaximum(inputs.network.layers)
        with QSignalBlocker(self.in_space):
            self.in_space.setChecked(settings.dims == 3)
        for methods, options in self._options.items():
            options.setVisible(settings.method in methods)
        self._options["pca",].setVisible(settings.method == "pca" and not settings.analogy)
        for third in self._third:
            third.setVisible(settings.dims == 3)
        self.clusters.setVisible(settings.colour == "cluster")
        self.of_occurrences.setVisible(scope is Scope.OCCURRENCES)
        self.keep_senses.setVisible(scope is Scope.OCCURRENCES and bool(settings.word.strip()))

    def _keep_senses(self) -> None:
        view = self._view
        if inputs := view.workspace.inputs(()):
            work = partial(sense_column, view.settings.resolved(inputs).request(inputs), inputs)
            add_column(view.workspace, work, _("Finding the senses"), view.notice.say)

    @property
    def first_axis(self) -> str:
        """The sum of words that the axis x stands for."""
        return self.axes[0].text().strip() or self.axes[0].placeholderText()

    def name_plane(self, *, is_of_analogy: bool) -> None:
        """Label the first method Analogy while an analogy's plane replaces PCA's."""
        self.method.setItemText(0, _("Analogy") if is_of_analogy else "PCA")
