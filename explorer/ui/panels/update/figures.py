"""Skip-gram's network, GloVe's fit and weighting function, and vectors against frequency."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSlider

from explorer.model.analyses.learning.fit import GloVeFitAnalysis
from explorer.model.analyses.learning.frequency import QUANTITIES, VectorFrequencyAnalysis
from explorer.model.analyses.learning.network import SkipGramNetworkAnalysis
from explorer.model.analyses.learning.weighting import WeightingAnalysis
from explorer.model.base.language import _
from explorer.model.project.entries import EMBEDDING
from explorer.model.results.result import Result
from explorer.ui.panels.update.base import LearningTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import boxed, column, label, row
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.diagrams.formula import FormulaView
from explorer.ui.widgets.diagrams.two_matrices import TwoMatricesView
from explorer.ui.widgets.forms.word_box import WordBox
from explorer.ui.widgets.legend import Legend
from explorer.ui.widgets.table import TableView


class NetworkTab(LearningTab[SkipGramNetworkAnalysis]):
    """Skip-gram drawn as a network for the selected word, beside the softmax of its scores."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(SkipGramNetworkAnalysis(), workspace)
        about = label(role="muted", wrap=True)
        self.diagram = TwoMatricesView(_("Skip-gram's network"))
        self.legend = Legend()
        self.formula = FormulaView(2)
        self.context = WordBox(_("Context word"), _("Context word"), workspace.completions)
        self.bind(context=self.context)
        self.forget_unknown(EMBEDDING, self.context)
        self.probabilities = TableView("P(o | c)")
        self.softmax = FormulaView(2)
        sampling = label(role="muted", wrap=True)
        self.display(caption=about, diagram=self.diagram, formula=self.formula)
        self.display(probabilities=self.probabilities, softmax=self.softmax, sampling=sampling)
        top = row(about, self.legend, grow=about)
        # Each is one box, which a lesson that points at the diagram hides whole.
        choosing = row(label("P(o | c)", "heading"), self.context, grow=self.context)
        beside = boxed(column(choosing, self.probabilities, grow=self.probabilities))
        below = boxed(column(self.formula, self.softmax, sampling))
        middle = row(self.diagram, beside)
        middle.setStretch(0, 5)
        middle.setStretch(1, 3)
        self.set_content(top, middle, below, grow=middle)
        self.diagram.picked.connect(self.selection.pick_word)
        self.probabilities.picked.connect(self._pick_context)

    def _pick_context(self, at: int) -> None:
        self.edit(context=self.probabilities.columns[0].values[at])

    def show_result(self, result: Result | None) -> None:
        super().show_result(result)
        drawing = self.diagram.drawing()
        self.legend.show_entries(drawing.legend() if drawing else [])
        if layout := self.layout():  # the text below may have taken the marked row's room
            layout.activate()
        self.probabilities.scrollTo(self.probabilities.currentIndex())


class FitTab(LearningTab[GloVeFitAnalysis]):
    """GloVe's co-occurrence counts, and how well the model fits them."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(GloVeFitAnalysis(), workspace)
        self.counts, self.fit = Plot(), Plot()
        self.counts_note = label(role="muted", wrap=True)
        self.fit_note = label(role="muted", wrap=True)
        self.boxes = self.word_boxes(_("Centre word i"), _("Context word j"), _("Context word k"))
        self.formula = FormulaView(3)
        self.display(counts=self.counts, counts_note=self.counts_note, fit=self.fit)
        self.display(fit_note=self.fit_note, formula=self.formula)
        plots = row(
            boxed(column(self.counts, self.counts_note, grow=self.counts)),
            boxed(column(self.fit, self.fit_note, grow=self.fit)),
        )
        plots.setStretch(0, 1)
        plots.setStretch(1, 1)
        ratio = row(label(_("A ratio"), "heading"), *self.boxes)
        self.set_content(plots, ratio, self.formula, grow=plots)


class FrequencyTab(LearningTab[VectorFrequencyAnalysis]):
    """Vector length, and GloVe's biases, against frequency."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(VectorFrequencyAnalysis(), workspace)
        caption = label(role="muted", wrap=True)
        self.display(caption=caption)
        self._frames = {}
        plots = row()
        for quantity in QUANTITIES:
            note, plot = label(role="heading", wrap=True), Plot()
            self.widgets |= {f"{quantity}_r": note, quantity: plot}
            self._frames[quantity] = boxed(column(note, plot, grow=plot))
            plots.addWidget(self._frames[quantity], 1)
        self.set_content(caption, plots, grow=plots)

    def show_result(self, result: Result | None) -> None:
        super().show_result(result)
        for quantity, frame in self._frames.items():
            frame.setVisible(result is not None and quantity in result.parts)


class WeightingTab(LearningTab[WeightingAnalysis]):
    """GloVe's weighting function, with a slider for each of its numbers."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(WeightingAnalysis(), workspace)
        caption = label(role="muted", wrap=True)
        self.plot = Plot()
        self.formula = FormulaView(2)
        self.display(caption=caption, chart=self.plot, formula=self.formula)
        self.sliders = {}
        self._numbers = {name: label(text) for name, text in self.settings.written.items()}
        grid = QGridLayout()
        for at, (name, option) in enumerate(self.settings.options().items()):
            slider = self.sliders[name] = QSlider(Qt.Orientation.Horizontal)
            slider.setRange(*map(int, option.limits or (0, 0)))
            slider.setAccessibleName(option.label)
            grid.addWidget(self._numbers[name], 0, at)
            grid.addWidget(slider, 1, at)
            grid.setColumnStretch(at, 1)
        self.bind(**self.sliders)
        self.set_content(caption, grid, self.plot, self.formula, grow=self.plot)

    def use_settings(self, settings: WeightingAnalysis) -> None:
        super().use_settings(settings)
        for name, text in settings.written.items():
            self._numbers[name].setText(text)
