"""OpenDocument text, as LibreOffice saves it."""

from explorer.model.base.language import _
from explorer.model.text.readers.archives import understood_as
from explorer.model.text.readers.reading import Reading

_UNSEEN = "//text:tracked-changes | //text:note-citation | //svg:title | //svg:desc | //dc:*"
_ASIDE = "//text:note | //office:annotation | //text:ruby-text"
_PARAGRAPHS = "(//text:p | //text:h)[not(ancestor::text:p or ancestor::text:h)]"


def read(reading: Reading) -> str:
    from odfdo import Document

    with understood_as(reading.file, "ODT"):
        body = Document(reading.zipped()).body
        aside = [] if reading.settings.keep_markup else body.get_elements(_ASIDE)
        if aside:
            reading.left_out(_("notes, comments and pronunciation guides"))
        for element in body.get_elements(_UNSEEN) + aside:
            element.delete()
        return "".join(f"{each.inner_text}\n\n" for each in body.get_elements(_PARAGRAPHS))
