"""The passages of the corpus that drive a unit, or whose states match those of a span."""

from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.networks.analysis.passages import MatchingPassage, Passages, read_passages
from explorer.model.networks.network import Network
from explorer.model.networks.trace import Trace
from explorer.model.results.colours import Scale
from explorer.ui.panels.inspector.base import InspectorTab
from explorer.ui.state.cached import Cached
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import ElidedLabel, choice, row
from explorer.ui.widgets.shading import shades_of
from explorer.ui.widgets.text.quotations import ColouredText, Quotations
from explorer.ui.widgets.theme import colours, named

_PASSAGES = 20


class PassagesTab(InspectorTab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("Passages"), workspace)
        self._span: slice | None = None
        self._read: Cached[Passages] = Cached()
        searches = {
            1: _("Where this unit is highest"),
            -1: _("Where this unit is lowest"),
            0: _("With states like the selection's"),
        }
        self.search = choice(_("Which passages"), searches, self.invalidate)
        self.caption = ElidedLabel("muted")
        self.text = Quotations(self.title)
        top = row(self.search, self.caption, grow=self.caption)
        self.set_content(top, self._read, self.text, grow=self.text)
        self.keep(search=self.search)
        self._read.ready.connect(self.invalidate)
        workspace.corpus_changed.connect(self.invalidate)  # a model may borrow its passages
        self.inspection.traced.connect(lambda: setattr(self, "_span", None))

    def suits(self, network: Network) -> bool:
        """A published model would take minutes over the passages."""
        return not network.is_pretrained

    def match(self, span: slice) -> None:
        self._span = span
        self.search.setCurrentIndex(self.search.findData(0))
        self.invalidate()

    def show_trace(self, trace: Trace) -> None:
        at = self.inspection
        network = trace.network
        sign = self.search.currentData()
        layer = at.layer
        unit = at.unit
        span = self._span or slice(at.step, at.step + 1)
        if at.stack != trace.input_stack:
            self.is_new()
            self.clear()
            self.caption.setText(_("Passages are searched with the encoder. Choose it above."))
            return
        corpus = self.workspace.corpus
        passages = self._read.get(
            (network, layer, corpus), lambda: read_passages(network, layer, corpus)
        )
        if not self.is_new(
            passages, sign, unit if sign else (trace, span.start, span.stop), colours()
        ):
            return
        self.clear()
        if passages is None:
            return
        if not passages.tokens:
            self.caption.setText(_("Its passages did not come with it. Open a text like its own."))
            return
        states = at.track.layers[layer]["h"][span]

        def show(found: list[MatchingPassage]) -> None:
            caption = _("Among {tokens:,} tokens. Drag over the text above to match a span.")
            parts = (passages.borrowed_from, caption.format(tokens=len(passages.tokens)))
            self.caption.setText(" · ".join(filter(None, parts)))
            name = "h" if sign else _("Cosine")
            self.text.show_passages(
                (f"{name} = {fixed(each.score)}", _pieces(passages, each, unit if sign else None))
                for each in found
            )

        if sign:
            self.ask(lambda: passages.driving(unit, sign, _PASSAGES), show)
        else:
            self.ask(lambda: passages.matching(states, _PASSAGES), show)

    def clear(self) -> None:
        self.lane.forget()
        self.text.clear()
        self.caption.clear()


def _pieces(passages: Passages, passage: MatchingPassage, unit: int | None) -> list[ColouredText]:
    """Coloured by the unit, or else with the match marked."""
    found = range(len(passage.tokens))[passage.found]
    gap = " " * (passages.unit == "word")
    fills = [named("highlight") if at in found else None for at in range(len(passage.tokens))]
    if unit is not None:
        scale = Scale(max(float(abs(passages.states[:, unit]).max()), 1), True)
        fills = [*shades_of(scale, passages.states[passage.places, unit])]
    pairs = zip(passage.tokens, fills, strict=True)
    return [piece for token, fill in pairs for piece in ((token, fill), (gap, None))]
