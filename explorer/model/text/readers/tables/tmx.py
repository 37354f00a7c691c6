"""TMX translation memories: a row for each unit, and a column for each language."""

from explorer.model.base.language import _
from explorer.model.text.readers.archives import understood_as
from explorer.model.text.readers.documents.web import on_one_line
from explorer.model.text.readers.documents.xml_text import parsed
from explorer.model.text.readers.reading import Reading
from explorer.model.text.readers.tables.table import SourceTable, table_of_records

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_FORMATTING = ("{*}bpt", "{*}ept", "{*}ph", "{*}it", "{*}ut")


def read(reading: Reading) -> list[SourceTable]:
    from lxml import etree

    with understood_as(reading.file, "TMX"):
        root = parsed(reading)
    etree.strip_elements(root, *_FORMATTING, with_tail=False)
    source = next((header.get("srclang", "").lower() for header in root.iter("{*}header")), "")
    records = []
    for unit in root.iter("{*}tu"):
        texts = {
            (variant.get(_LANGUAGE) or variant.get("lang") or "text").lower(): "".join(
                segment.itertext()
            )
            for variant in unit.iter("{*}tuv")
            for segment in variant.iter("{*}seg")
        }
        languages = sorted(texts, key=lambda language: language != source)
        records.append({language: on_one_line(texts[language]) for language in languages})
    reading.left_out(_("tags"))
    return [table_of_records(records, reading)]
