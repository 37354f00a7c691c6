"""One draw of a language model, as a table of candidates, a line from 0 to 1 and a sentence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.networks.generation import Draw
from explorer.model.results.figures import FigureData
from explorer.model.results.result import Statement
from explorer.model.results.table import Column, Table

Names = Mapping[int, str]  # the candidates as they are shown, by rank


@dataclass(frozen=True, eq=False)
class DrawLine(FigureData):
    """The numbers from 0 to 1, shared out among the tokens that were kept, and the random one."""

    tokens: Sequence[str]  # the likeliest first; a gap between spans is that of unlisted tokens
    spans: Sequence[tuple[float, float]]
    number: float


def draw_line(draw: Draw, names: Names) -> DrawLine:
    kept = {rank: token.span for rank, token in draw.candidates.items() if token.span}
    spans = {rank: (low, high) for rank, (low, high) in kept.items() if low < high}
    tokens = [names[rank] for rank in spans]
    return DrawLine(tokens, list(spans.values()), draw.number, title=_("The draw"))


def candidate_table(draw: Draw, names: Names) -> Table:
    ranks, tokens = list(draw.candidates), list(draw.candidates.values())
    shares = [token.span[1] - token.span[0] if token.span else 0.0 for token in tokens]
    rescaled = [
        token.probability / draw.held_by_top_k if rank < draw.within_top_k else 0.0
        for rank, token in draw.candidates.items()
    ]
    columns = [
        Column(_("Rank"), [rank + 1 for rank in ranks], "{:,}".format),
        Column(_("Token"), [names[rank] for rank in ranks]),
        Column(_("Logit"), [token.logit for token in tokens], lambda logit: fixed(logit, 2)),
        Column(_("Probability"), [token.probability for token in tokens], fixed, full_bar=1),
        Column(_("After top-k"), rescaled, fixed, full_bar=1),
        Column(_("After top-p"), shares, fixed, full_bar=1),
        Column(_("Outcome"), [_outcome(draw, rank) for rank in ranks]),
    ]
    kept = sum(rank < draw.within_top_p for rank in ranks)
    marked = ranks.index(draw.taken)
    return Table(_("Candidates"), columns, marked=marked, muted_from=kept, widths="even")


def _outcome(draw: Draw, rank: int) -> str:
    if rank == draw.drawn:
        return _("drawn")
    if rank == draw.taken:
        return _("picked by hand")
    if rank >= draw.within_top_k:
        return _("cut by top-k")
    return _("cut by top-p") if rank >= draw.within_top_p else ""


def draw_in_words(draw: Draw, names: Names, step: int, is_end: bool) -> Statement:
    message = _(
        "Step {step}: of {tokens:,} tokens, top-k keeps {k:,}, and divides by their sum, "
        "{by_k:.3f}. Top-p keeps {p:,} of those, and divides by their new sum, {by_p:.3f}. The "
        "random number {number:.3f} falls on “{token}”."
    )
    if draw.within_top_p == draw.tokens:
        message = _(
            "Step {step}: none of the {tokens:,} tokens is cut. The random number {number:.3f} "
            "falls on “{token}”."
        )
    counts = {"tokens": draw.tokens, "k": draw.within_top_k, "p": draw.within_top_p}
    sums = {"by_k": draw.held_by_top_k, "by_p": draw.held_by_top_p}
    token = names[draw.drawn]
    text = message.format(step=step + 1, number=draw.number, token=token, **counts, **sums)
    if is_end:
        return Statement(text, _("The answer ends here. Click another candidate to go on."))
    return Statement(text, _("Click another candidate to see where it leads."))
