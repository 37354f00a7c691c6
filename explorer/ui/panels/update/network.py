"""Skip-gram drawn as the network that it is."""

from explorer.model.base.language import _
from explorer.model.base.numbers import fixed, sum_of_products
from explorer.model.embedding.analysis.forward_pass import ForwardPass, forward_pass
from explorer.model.embedding.embedding import Embedding
from explorer.model.text.tokenizing.content_words import content_rows
from explorer.ui.panel import Tab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import label, row
from explorer.ui.widgets.diagrams.formula import FormulaView
from explorer.ui.widgets.diagrams.two_matrices import TwoMatrices, TwoMatricesView
from explorer.ui.widgets.legend import Legend


class NetworkTab(Tab):
    """Its centre word is the selected one."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("The network"), workspace)
        self.diagram = TwoMatricesView(_("Skip-gram's network"))
        self.legend = Legend()
        self.formula = FormulaView(2)
        caption = _(
            "W holds each word's vector as a centre, and U as a context. Drawn are the rows of the "
            "selected word, and of those that score highest and lowest."
        )
        about = label(caption, "muted", wrap=True, advice=_("Click a word."))
        top = row(about, self.legend, grow=about)
        self.set_content(top, self.diagram, self.formula, grow=self.diagram)
        self.diagram.picked.connect(self.selection.pick_word)

    def refresh(self) -> None:
        model = self.workspace.model_in_view
        word = self.selection.word
        if model is None or "context" not in model.weights:
            return

        def work() -> ForwardPass:
            found = model.lexicon.find(word) if word else None
            usual = int(content_rows(model.lexicon.words, 1)[0])
            return forward_pass(model, usual if found is None else found)

        self.ask(work, lambda found: self._show(model, found))

    def _show(self, model: Embedding, found: ForwardPass) -> None:
        words = [model.lexicon.words[each] for each in found.rows]
        size = len(model.lexicon.words)
        shown = TwoMatrices(words, found.centre, size, found.w, found.u, found.scores)
        self.diagram.show_matrices(shown)
        self.legend.show_entries(shown.legend())
        self.formula.write(
            _(
                "v = x · W = row {row} of W, the vector of {centre}\n"
                "The highest score is that of {best}: u · v = {terms} = *{score}*"
            ),
            row=found.rows[found.centre],
            centre=words[found.centre],
            best=words[found.best],
            terms=sum_of_products(found.u[found.best], found.w[found.centre]),
            score=fixed(found.scores[found.best]),
        )
