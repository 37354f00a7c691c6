"""The characters of a PDF's page, gathered into lines and blocks."""

from itertools import pairwise
from typing import Any

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LAParams, LTChar, LTTextBox, LTTextBoxVertical

from explorer.model.text.readers.documents.pdf_margins import Block


class PageLayout(PDFPageAggregator):
    """A pdfminer device that keeps only the text.

    The text of a form object joins that of its page, so that it is read in place.
    """

    def _ignore(self, *arguments: Any, **named: Any) -> None:
        pass

    begin_figure = end_figure = render_image = paint_path = _ignore

    def blocks(self) -> list[Block]:
        """Return the blocks of the page that was last drawn."""
        page = self.get_result()
        characters = [item for item in page if isinstance(item, LTChar)]
        # On any other page, a column of digits would pass for vertical, and reverse the columns.
        is_vertical = 2 * sum(_is_below(b, a) for a, b in pairwise(characters)) > len(characters)
        page.analyze(LAParams(detect_vertical=is_vertical))
        height, width = page.height or 1, page.width or 1
        return [
            Block(
                box.get_text().strip(),
                min(min(line.width, line.height) for line in box),
                top=1 - box.y1 / height,
                bottom=1 - box.y0 / height,
                left=box.x0 / width,
                right=box.x1 / width,
                is_vertical=isinstance(box, LTTextBoxVertical),
            )
            for box in page
            if isinstance(box, LTTextBox)
        ]


def _is_below(character: LTChar, last: LTChar) -> bool:
    return character.y1 < last.y1 and 2 * character.hoverlap(last) > character.width
