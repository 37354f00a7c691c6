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
_REFERENCES = {f"{_W}{kind}Reference": f"{_W}{kind}" for kind in ("footnote", "endnote")}


def read(reading: Reading) -> str:
    """Return the text, with each footnote and endnote after the paragraph that cites it."""
    import docx

    def pieces(element: Any, cited: list[Any]) -> Iterator[str]:
        """Yield the text of an element, in pieces.

        python-docx's own `text` leaves out tables, text boxes and tracked insertions.
        """
        if element.tag == f"{_W}t":
            yield element.text or ""
        elif element.tag == f"{_W}rt" and not reading.settings.keep_markup:
            reading.left_out(_("pronunciation guides"))
        elif element.tag in _REFERENCES:
            key = (_REFERENCES[element.tag], element.get(f"{_W}id"))
            cited += [notes.pop(key)] if key in notes else []
        elif element.tag not in (_OLDER_COPY, f"{_W}pPr", f"{_W}moveFrom"):
            yield _MARKS.get(element.tag, "")
            for child in element:
                yield from pieces(child, cited)
            yield {f"{_W}p": "\n\n", f"{_W}rt": " "}.get(element.tag, "")
            if element.tag == f"{_W}p":
                yield "".join(piece for note in cited for piece in pieces(note, []))
                cited.clear()

    with understood_as(reading.file, "docx"):
        document = docx.Document(reading.zipped())
        notes = {
            (note.tag, note.get(f"{_W}id")): note
            for part in _parts(document, "footnotes", "endnotes")
            for note in part
            if note.get(f"{_W}type", "normal") == "normal"  # the others are rules on the page
        }
        text = "".join(pieces(document.element.body, []))
        rest = list(notes.values())
        notes.clear()
        aside = _parts(document, "comments", "header", "footer")
        if reading.settings.keep_markup:
            rest += aside
        elif any(node.text for part in aside for node in part.iter(f"{_W}t")):
            reading.left_out(_("comments, headers and footers"))
        return text + "".join(piece for element in rest for piece in pieces(element, []))


def _parts(document: Any, *kinds: str) -> list[Any]:
    """Return the XML of the document's parts of these kinds."""
    from docx.oxml import parse_xml

    found = (
        relation.target_part
        for relation in document.part.rels.values()
        if relation.reltype.rpartition("/")[2] in kinds and not relation.is_external
    )
    return [parse_xml(part.blob) for part in dict.fromkeys(found)]
