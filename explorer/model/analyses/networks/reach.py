"""How far back an output reaches, for one network and for several side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from explorer.model.analyses.inputs import LIBRARY, READING, Inputs
from explorer.model.analyses.trace.base import NetworkAnalysis
from explorer.model.base.language import N_, _
from explorer.model.base.ranking import top_rows
from explorer.model.base.settings import Option, setting
from explorer.model.networks.analysis.comparison import NetworkReading, compare_networks
from explorer.model.networks.architectures.architecture import InspectorView
from explorer.model.networks.data.vocabulary import shown
from explorer.model.networks.inference import gradient_reach
from explorer.model.networks.pretrained.folder import name_of
from explorer.model.networks.trace import Trace
from explorer.model.networks.training.settings import TITLES
from explorer.model.project.entries import NETWORK, Entry
from explorer.model.results.colours import Scale, network_colours
from explorer.model.results.figures import Chart, ChartAxis, Series
from explorer.model.results.result import Result, ResultPart, Statement
from explorer.model.results.tokens import ShadedTokens

SIDES = ("first", "second", "third")
OFFERED_OUTPUTS = 12  # of the likeliest tokens
MOST_MARKED = 59  # points of a line that each get a dot

_LIKELIEST = -1
_OTHER_NETWORK = Option(str, N_("Network to compare with"))


@dataclass(frozen=True, kw_only=True)
class ReachAnalysis(NetworkAnalysis):
    """The norm of one output's gradient at each token, as shaded `tokens` and as a `chart`.

    `output` is the id of one of the twelve likeliest outputs, or −1 for the likeliest of all.
    """

    name = "reach"
    view = InspectorView.REACH

    output: int = setting(_LIKELIEST, Option(int, N_("Output")))

    def compute(self, inputs: Inputs) -> Result:
        trace, step = inputs.reading.trace, inputs.reading.step
        key = (trace, step, self.output)
        return inputs.memos[NETWORK].value(self.name, key, partial(self._result, trace, step))

    def _result(self, trace: Trace, step: int) -> Result:
        likeliest = top_rows(trace.probabilities(step), OFFERED_OUTPUTS).tolist()
        names = {output: shown(trace.network.target.tokens[output]) for output in likeliest}
        first = _("The likeliest: {token}").format(token=names[likeliest[0]])
        is_named = self.output in names
        reach = gradient_reach(trace, step, self.output if is_named else likeliest[0])
        (colour,) = network_colours([trace.network.cell])
        return Result(
            {
                "tokens": _shaded(trace, reach, colour),
                "chart": _chart([_curve(trace, step, reach, colour)]),
            },
            chosen={"output": self.output if is_named else _LIKELIEST},
            options={"output": {_LIKELIEST: first, **names}},
        )


@dataclass(frozen=True, kw_only=True)
class CompareNetworksAnalysis(NetworkAnalysis):
    """What up to three networks predict for one text, and a `chart` of their gradients.

    Each side has the parts `first_name`, `first_size`, `first_answer` and `first_tokens`, and so
    on. `second` and `third` are the ids of entries of the project, or "" for none. Left open, they
    are the networks that were made for the same task just before or after the first.
    """

    name = "compare-networks"
    uses = (NETWORK, READING, LIBRARY)

    second: str | None = setting(None, _OTHER_NETWORK)
    third: str | None = setting(None, _OTHER_NETWORK)

    def compute(self, inputs: Inputs) -> Result:
        cursor = inputs.reading
        own = inputs.entries.get(NETWORK)
        listed = inputs.listed(NETWORK)
        others = {entry.id: entry for entry in listed if entry != own}
        usual = [*(entry.id for entry in nearest_alike(own, listed)), "", ""]
        chosen = {
            side: wanted if wanted in ("", *others) else default
            for side, wanted, default in zip(
                SIDES[1:], (self.second, self.third), usual, strict=False
            )
        }
        entries = {side: others[key] for side, key in chosen.items() if key}
        names = {"first": inputs.names.get(NETWORK, "")}
        names |= {side: entry.name for side, entry in entries.items()}

        def compare() -> dict[str, ResultPart]:
            networks = [
                inputs.memos[LIBRARY].value(
                    f"{side} network", entry.id, partial(inputs.load, entry)
                )
                for side, entry in entries.items()
            ]
            readings = compare_networks([inputs.network, *networks], cursor.text, cursor.step)
            return _side_by_side(names, readings)

        key = (cursor.original, cursor.step, entries, names)
        offered = {"": "—", **{entry.id: entry.name for entry in others.values()}}
        return Result(
            inputs.memos[NETWORK].value(self.name, key, compare),
            chosen=chosen,
            options=dict.fromkeys(chosen, offered),
        )


def nearest_alike(own: Entry | None, entries: list[Entry]) -> list[Entry]:
    """Return the other networks for the same task, nearest in the list first."""
    if own not in entries or own is None or own.summary.get("hash"):  # pretrained: slow to open
        return []
    kind = own.summary.get("kind")
    alike = (entry for entry in entries if entry != own and entry.summary.get("kind") == kind)
    return sorted(alike, key=lambda entry: abs(entries.index(entry) - entries.index(own)))


def _side_by_side(
    names: dict[str, str], readings: Sequence[NetworkReading]
) -> dict[str, ResultPart]:
    parts: dict[str, ResultPart] = {}
    curves = []
    colours = network_colours([reading.network.cell for reading in readings])
    for (side, name), reading, colour in zip(names.items(), readings, colours, strict=True):
        network = reading.network
        size = _("{parameters:,} parameters").format(parameters=network.parameters)
        likeliest = "   ".join(f"{shown(token)} ({p:.0%})" for token, p in reading.likeliest)
        answer = reading.problem or likeliest or reading.output or "—"
        parts[f"{side}_name"] = Statement(name)
        parts[f"{side}_size"] = Statement(size)
        parts[f"{side}_answer"] = Statement(f"→ {answer}")
        if reading.trace and reading.reach is not None:
            shaded = _shaded(reading.trace, reading.reach, colour)
            parts[f"{side}_tokens"] = replace(shaded, source=name)
            kind = name_of(network.folder) if network.folder else _(TITLES[network.cell])
            curves.append(_curve(reading.trace, reading.step, reading.reach, colour, kind))
    if not curves:
        return parts
    return {"chart": replace(_chart(curves), source=" / ".join(names.values())), **parts}


def _shaded(trace: Trace, reach: np.ndarray, colour: str) -> ShadedTokens:
    return ShadedTokens(
        _("gradient"),
        trace.names()[: len(reach)],
        reach,
        Scale.fitting(reach, colour),
        trace.unknown().tolist(),
        title=_("Tokens, coloured by their gradient"),
    )


def _curve(trace: Trace, step: int, reach: np.ndarray, colour: str, name: str = "") -> Series:
    """Return the gradients against distance, which is negative for a later token.

    Zeros are left out, since they have no place on a logarithmic axis.
    """
    end = len(reach) - 1 if trace.network.is_classifier else step
    places = np.flatnonzero(reach)[::-1]
    style = "marked" if len(reach) <= MOST_MARKED else "line"
    return Series(end - places, reach[places], colour, style, name)


def _chart(curves: Sequence[Series]) -> Chart:
    """Return a chart with the first token on the left, as it is in the text."""
    distance = ChartAxis(_("distance in tokens"), is_reversed=True)
    return Chart(curves, distance, ChartAxis(_("gradient"), is_log=True))
