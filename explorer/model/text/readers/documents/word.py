"""Word's docx."""

from collections.abc import Iterator
from typing import Any

from explorer.model.base.language import _
from explorer.model.text.readers.archives import understood_as
from explorer.model.text.readers.reading import Reading

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MARKS = {
    **dict.fromkeys((f"{_W}tab", f"{_W}ptab"), "\t"),
    **dict.fromkeys((f"{_W}br", f"{_W}cr"), "\n"),
    f"{_W}noBreakHyphen": "-",
}
_OLDER_COPY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"


def read(reading: Reading) -> str:
    import docx

    def pieces(element: Any) -> Iterator[str]:
        """python-docx's own `text` leaves out tables, text boxes and tracked insertions."""
        if element.tag == f"{_W}t":
            yield element.text or ""
        elif element.tag == f"{_W}rt" and not reading.settings.keep_markup:
            reading.left_out(_("pronunciation guides"))
        elif element.tag not in (_OLDER_COPY, f"{_W}pPr", f"{_W}moveFrom"):
            yield _MARKS.get(element.tag, "")
            for child in element:
                yield from pieces(child)
            yield {f"{_W}p": "\n\n", f"{_W}rt": " "}.get(element.tag, "")

    with understood_as(reading.file, "docx"):
        return "".join(pieces(docx.Document(reading.zipped()).element.body))
