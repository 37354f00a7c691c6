"""The passages of the corpus that drive a unit, or whose states match those of a span."""

from collections.abc import Iterator

from PySide6.QtGui import QColor

from explorer.model.analyses.networks.passages import LIKE_THE_SPAN, PassagesAnalysis, PassageTable
from explorer.model.base.language import _
from explorer.model.base.numbers import fixed
from explorer.model.base.progress import Progress
from explorer.ui.panels.inspector.base import TraceTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import ElidedLabel, row
from explorer.ui.widgets.shading import shades_of
from explorer.ui.widgets.text.quotations import ColouredText, Quotations
from explorer.ui.widgets.theme import colours, named


class PassagesTab(TraceTab[PassagesAnalysis]):
    """The passages that are found for the cursor's unit, or for a span of the text."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(PassagesAnalysis(), workspace)
        self._spanned_text = ""  # the text in which the span was chosen
        self.search = self.choice_for("search")
        self.caption = ElidedLabel("muted")
        self.text = _PassageList(_("Passages"))
        self.display(caption=self.caption, passages=self.text)
        top = row(self.search, self.caption, grow=self.caption)
        self.set_content(top, self.text, grow=self.text)
        self.inspection.traced.connect(self._drop_a_stale_span)

    def match(self, span: slice) -> None:
        """Search for states like those of these tokens."""
        self.edit(search=LIKE_THE_SPAN, span=(span.start, span.stop - 1))

    def use_settings(self, settings: PassagesAnalysis) -> None:
        self._spanned_text = self.inspection.get_state()["text"]
        super().use_settings(settings)

    def show_progress(self, progress: Progress) -> None:
        self.text.show_part(None)
        self.caption.setText(f"{progress.stage}… {progress.fraction or 0:.0%}")

    def _drop_a_stale_span(self) -> None:
        if self.settings.span and self.inspection.text != self._spanned_text:
            self.edit(span=None)


class _PassageList(Quotations):
    _table: PassageTable | None = None
    _theme: object = None

    def show_part(self, table: PassageTable | None) -> None:
        """Show the passages, keeping the scroll position if they have not changed."""
        if (table, colours()) != (self._table, self._theme):
            self._table, self._theme = table, colours()
            self.show_passages(_coloured(table) if table else ())

    def rows(self) -> Iterator[list[object]]:
        """Return the titles, and then each passage's score and text."""
        return self._table.rows() if self._table else iter(())


def _coloured(table: PassageTable) -> Iterator[tuple[str, list[ColouredText]]]:
    """Yield each score with its tokens, shaded by the unit or else with the match marked."""
    for number, passage in enumerate(table.passages):
        fills: list[QColor | None] = [None for _token in passage.tokens]
        if table.states:
            fills[:] = shades_of(table.scale, table.states[number])
        else:
            fills[passage.found] = [named("highlight") for _token in passage.tokens[passage.found]]
        pairs = zip(passage.tokens, fills, strict=True)
        pieces = [piece for pair in pairs for piece in (pair, (table.separator, None))]
        yield f"{table.columns[0].title} = {fixed(passage.score)}", pieces
