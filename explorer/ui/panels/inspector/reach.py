"""How far back an output reaches, for one network and for several side by side."""

import numpy as np
from PySide6.QtWidgets import QWidget

from explorer.model.base.language import _
from explorer.model.base.ranking import top_rows
from explorer.model.networks.analysis.comparison import NetworkReading, compare_networks
from explorer.model.networks.architectures.architecture import InspectorView
from explorer.model.networks.data.vocabulary import shown
from explorer.model.networks.inference import gradient_reach
from explorer.model.networks.network import Network
from explorer.model.networks.pretrained.folder import name_of
from explorer.model.networks.trace import Trace
from explorer.model.networks.training.settings import TITLES
from explorer.model.project.entries import NETWORK
from explorer.model.results.colours import SERIES, Ramp, Scale
from explorer.model.results.figures import Series
from explorer.model.results.tokens import ShadedTokens
from explorer.ui.panels.inspector.base import InspectorTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import (
    STRETCH,
    ElidedLabel,
    boxed,
    choice,
    column,
    label,
    narrow,
    row,
    scrolled,
    set_options,
)
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.legend import Legend
from explorer.ui.widgets.text.token_strip import TokenStrip
from explorer.ui.widgets.theme import colours


def _shade(strip: TokenStrip, traced: Trace, reach: np.ndarray, colour: str) -> Ramp:
    tokens = traced.names()[: len(reach)]
    unknown = traced.unknown().tolist()
    shaded = ShadedTokens(_("gradient"), tokens, reach, Scale.fitting(reach, colour), unknown)
    strip.show_part(shaded)
    return shaded.ramp()


def _curve(traced: Trace, step: int, reach: np.ndarray, colour: str, name: str = "") -> Series:
    """Zero has no place on a logarithmic axis. A later token is at a negative distance."""
    end = len(reach) - 1 if traced.network.is_classifier else step
    places = np.flatnonzero(reach)[::-1]
    return Series(
        end - places, reach[places], colour, "marked" if len(reach) < 60 else "line", name
    )


def _plot() -> Plot:
    plot = Plot(_("distance in tokens"), _("gradient"), log_y=True)
    plot.invertX(True)  # the first token on the left, as in the text
    return plot


class ReachTab(InspectorTab):
    view = InspectorView.REACH

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("Reach"), workspace)
        self.output = narrow(choice(_("Output"), {}, self.invalidate), 14)
        self.strip = TokenStrip(_("Tokens, coloured by their gradient"))
        self.plot = _plot()
        self.keep(output=self.output)
        self.reach = np.zeros(0)
        self.legend = Legend()
        both = column(scrolled(self.strip), self.plot)
        both.setStretch(0, 1)
        both.setStretch(1, 3)
        question = label(
            _("How strongly does this output depend on each token?"), "muted", wrap=True
        )
        self.set_content(row(self.output, question, self.legend, grow=question), both, grow=both)

    def show_trace(self, traced: Trace) -> None:
        step = self.inspection.step
        names = traced.network.target.tokens
        likeliest = top_rows(traced.probabilities(step), 12).tolist()
        first = _("The likeliest: {token}").format(token=shown(names[likeliest[0]]))
        set_options(self.output, {-1: first, **{each: shown(names[each]) for each in likeliest}})
        output = likeliest[0] if self.output.currentData() < 0 else self.output.currentData()

        def show(reach: np.ndarray) -> None:
            self.reach = reach
            self.legend.show_entries([_shade(self.strip, traced, reach, "accent")])
            self.plot.draw(_curve(traced, step, reach, "accent"))

        if self.is_new(traced, step, output, colours()):
            self.ask(lambda: gradient_reach(traced, step, output), show)

    def clear(self) -> None:
        self.strip.show_chips([])
        self.legend.show_entries([])
        self.plot.draw()


class _NetworkRow:
    def __init__(self, title: QWidget) -> None:
        self.size = label(role="muted")
        self.answer = label(wrap=True)
        self.strip = TokenStrip(_("Tokens, coloured by their gradient"))
        self.legend = Legend()
        answer = row(self.answer, self.legend, grow=self.answer)
        self.layout = column(row(title, self.size, grow=title), answer, self.strip)
        self.layout.setSpacing(1)  # so that three fit above a lesson


class CompareNetworksTab(InspectorTab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("Compare"), workspace)
        self._opened: dict[str, Network] = {}
        self._own = ElidedLabel("heading")
        self.others = [
            narrow(choice(_("Network to compare with"), {}, self.invalidate)) for _n in range(2)
        ]
        self.sides = [_NetworkRow(each) for each in (self._own, *self.others)]
        self.plot = _plot()
        listed = scrolled(boxed(column(*(each.layout for each in self.sides), STRETCH)))
        both = row(listed, self.plot)
        both.setStretch(0, 3)
        both.setStretch(1, 2)
        self.set_content(both, grow=both)
        self.keep(second=self.others[0], third=self.others[1])
        self._offered_for: object = None
        workspace.library_changed.connect(self.invalidate)

    def show_trace(self, traced: Trace) -> None:
        workspace = self.workspace
        project = self.workspace.project
        self._offer_networks()
        entries = [project.entry(box.currentData()) for box in self.others]
        text = self.inspection.text
        step = self.inspection.step
        opened = self._opened = {
            e.id: self._opened[e.id] for e in entries if e and e.id in self._opened
        }

        def work() -> list[NetworkReading | None]:
            opened.update({e.id: project.load(e) for e in entries if e and e.id not in opened})
            networks = [traced.network, *(opened[each.id] for each in entries if each)]
            found = iter(compare_networks(networks, text, step))
            return [next(found) if each else None for each in (traced, *entries)]

        own = workspace.entry(NETWORK)
        self._own.setText(own.name if own else "")
        names = [each.name if each else "" for each in (own, *entries)]
        self.plot.source = " / ".join(filter(None, names))
        for side, name in zip(self.sides, names, strict=True):
            side.strip.source = name
        if self.is_new(self.inspection.original, step, entries, colours()):
            self.ask(work, self._show)

    def clear(self) -> None:
        self._show([None] * len(self.sides))

    def _offer_networks(self) -> None:
        """At first, those that were made for the same task just before or after it."""
        own = self.workspace.entry(NETWORK)
        entries = self.workspace.project.listed(NETWORK)
        if own and (own, entries) != self._offered_for:
            self._offered_for = (own, entries)
            others = [each for each in entries if each != own]
            alike = [e for e in others if e.summary.get("kind") == own.summary.get("kind")]
            alike = [] if own.summary.get("hash") else alike  # a published model is slow to open
            alike.sort(key=lambda each: abs(entries.index(each) - entries.index(own)))
            for box, chosen in zip(
                self.others, [*(each.id for each in alike), "", ""], strict=False
            ):
                set_options(box, {"": "—", **{each.id: each.name for each in others}}, chosen)

    def _show(self, readings: list[NetworkReading | None]) -> None:
        curves = []
        for side, found, colour in zip(self.sides, readings, SERIES, strict=False):
            count = _("{parameters:,} parameters")
            side.size.setText(count.format(parameters=found.network.parameters) if found else "")
            side.answer.setText(f"→ {_answer(found)}" if found else "")
            side.strip.show_chips([])
            side.legend.show_entries([])
            if found and found.trace and found.reach is not None:
                side.legend.show_entries([_shade(side.strip, found.trace, found.reach, colour)])
                folder = found.network.folder
                name = name_of(folder) if folder else _(TITLES[found.network.cell])
                curves.append(_curve(found.trace, found.step, found.reach, colour, name))
        self.plot.setVisible(bool(curves))
        self.plot.draw(*curves)


def _answer(found: NetworkReading) -> str:
    likeliest = "   ".join(f"{shown(token)} ({share:.0%})" for token, share in found.likeliest)
    return found.problem or likeliest or found.output or "—"
