"""OpenDocument text, as LibreOffice saves it."""

from explorer.model.base.language import _
from explorer.model.text.readers.archives import understood_as
from explorer.model.text.readers.reading import Reading


def _any_of(names: str) -> str:
    """Return an XPath for these elements. libxml2 takes quadratic time over a union with |."""
    return f"//*[{' or '.join(f'self::{name}' for name in names.split())}]"


_UNSEEN = _any_of("text:tracked-changes text:note-citation svg:title svg:desc dc:*")
_ASIDE = _any_of("text:note office:annotation text:ruby-text")
_PARAGRAPHS = _any_of("text:p text:h") + "[not(ancestor::text:p or ancestor::text:h)]"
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
            reading.left_out(_("notes, comments and pronunciation guides"))
        for element in body.get_elements(_UNSEEN) + aside:
            element.delete()
        for name, most in _REPEATS.items():
            for element in body.get_elements(f"//*[@{name}][not(@{name} <= {most})]"):
                element.set_attribute(name, str(most))
        return "".join(f"{each.inner_text}\n\n" for each in body.get_elements(_PARAGRAPHS))
