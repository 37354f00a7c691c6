"""OpenDocument text, as LibreOffice saves it."""

from typing import Any

from explorer.model.base.language import _
from explorer.model.text.readers.archives import understood_as
from explorer.model.text.readers.reading import Reading


def _any_of(names: str) -> str:
    """Return an XPath for these elements. libxml2 takes quadratic time over a union with |."""
    return f"//*[{' or '.join(f'self::{name}' for name in names.split())}]"


_UNSEEN = _any_of("text:tracked-changes text:note-citation svg:title svg:desc dc:*")
_ASIDE = _any_of("office:annotation text:ruby-text")
_PARAGRAPHS = _any_of("text:p text:h") + "[not(ancestor::text:p or ancestor::text:h)]"
_OF_A_NOTE = "text:note-body//text:p[not(ancestor::text:p[ancestor::text:note])]"
# Attributes that repeat their element, and the most that each is taken to say
_REPEATS = {
    "text:c": 40,  # spaces
    "table:number-columns-repeated": 1,
    "table:number-rows-repeated": 1,
}


def read(reading: Reading) -> str:
    from odfdo import Document

    with understood_as(reading.file, "ODT"):
        body = Document(reading.zipped()).body
        aside = [] if reading.settings.keep_markup else body.get_elements(_ASIDE)
        if aside:
            reading.left_out(_("comments and pronunciation guides"))
        for element in body.get_elements(_UNSEEN) + aside:
            element.delete()
        for name, most in _REPEATS.items():
            for element in body.get_elements(f"//*[@{name}][not(@{name} <= {most})]"):
                element.set_attribute(name, str(most))
        texts = (
            text for paragraph in body.get_elements(_PARAGRAPHS) for text in _with_notes(paragraph)
        )
        return "".join(f"{text}\n\n" for text in texts)


def _with_notes(paragraph: Any) -> list[str]:
    """Return the text of a paragraph, and then that of its footnotes and endnotes."""
    notes = paragraph.get_elements(".//text:note[not(ancestor::text:note)]")
    texts = [inner.inner_text for note in notes for inner in note.get_elements(_OF_A_NOTE)]
    for note in notes:
        note.delete()
    return [paragraph.inner_text, *texts]
