"""Showing a study's table together with the sizes and the caution that belong to it."""

from argparse import Namespace
from collections.abc import Sequence

from explorer.cli.output import show_lines, show_result, warn
from explorer.model.base.language import _
from explorer.model.embedding.analysis.drift import Drift, changes_in
from explorer.model.embedding.analysis.periods import size_lines
from explorer.model.embedding.analysis.word_drift import WordDrift


def show_study(
    arguments: Namespace,
    values: object,
    table: Sequence[Sequence[str]],
    facts: Sequence[str],
    caution: str,
) -> None:
    """Show the facts above the table. Under --json they go to standard error, like the caution."""
    facts = list(filter(None, facts))
    if arguments.json:
        for fact in facts:
            warn(fact)
    else:
        show_lines([*facts, ""])
    show_result(arguments, values, table)
    if caution:
        warn(caution)


def show_drift(arguments: Namespace, found: Drift) -> None:
    changes = changes_in(found)[: arguments.top]
    rows = [
        (word, f"{z:.1f}", f"{far:.2f}", "✓" if is_beyond else "")
        for word, z, far, is_beyond in changes
    ]
    table = [(_("Word"), "z", "1 − cos", _("Beyond chance")), *rows]
    values = [change._asdict() for change in changes]
    show_study(arguments, values, table, [*found.sizes, found.summary], found.caution)


def show_word_drift(arguments: Namespace, found: WordDrift) -> None:
    names = ("word", "p", "beyond_chance", "change", "passages", "verdict", "caution")
    values = {name: getattr(found, name) for name in names}
    values["periods"] = [use._asdict() for use in found.periods]
    rows = [
        (use.name, f"{use.occurrences:,}", " ".join(use.before), " ".join(use.after))
        for use in found.periods
    ]
    table = [(_("Group"), _("Count"), _("Words before it"), _("Words after it")), *rows]
    sizes = size_lines([use.size for use in found.periods], found.left_out)
    show_study(arguments, values, table, [*sizes, found.verdict, found.summary], found.caution)
