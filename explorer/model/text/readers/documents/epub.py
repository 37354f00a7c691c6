"""EPUB books: the pages of the spine, in its order."""

import posixpath
import zipfile
from dataclasses import replace
from urllib.parse import unquote

from explorer.model.base.files import NotTextError
from explorer.model.base.language import _
from explorer.model.text.readers.archives import understood_as
from explorer.model.text.readers.documents.web import visible_text
from explorer.model.text.readers.reading import Reading


def read(reading: Reading) -> str:
    from lxml import etree

    with understood_as(reading.file, "EPUB"):
        book = zipfile.ZipFile(reading.zipped())

        def found(name: str, tag: str) -> list[dict[str, str]]:
            root = etree.fromstring(book.read(name), etree.XMLParser(resolve_entities=False))
            return [dict(element.attrib) for element in root.iter(f"{{*}}{tag}")]

        package = found("META-INF/container.xml", "rootfile")[0]["full-path"]
        places = {
            item["id"]: posixpath.normpath(
                posixpath.join(posixpath.dirname(package), unquote(item["href"]))
            )
            for item in found(package, "item")
            if "html" in item["media-type"] and "nav" not in item.get("properties", "").split()
        }
        spine = (item["idref"] for item in found(package, "itemref"))
        pages = dict.fromkeys(places[item_id] for item_id in spine if item_id in places)
        locks = "META-INF/encryption.xml"
        locked = found(locks, "CipherReference") if locks in book.namelist() else []
        if any(unquote(reference["URI"]) in pages for reference in locked):
            message = _("{path} is locked by its seller (DRM). Use a copy without that lock.")
            raise NotTextError(message.format(path=reading.file.path))
        return "\n".join(visible_text(_source(book, page, reading)) for page in pages)


def _source(book: zipfile.ZipFile, name: str, reading: Reading) -> str:
    """Return the markup of a page, which has an encoding of its own."""
    info = book.getinfo(name)
    file = reading.file
    page = replace(file, size=info.file_size, packed=(book, info), shared=file.allowance)
    return Reading(page, reading.settings, reading.notes, reading.is_alone).text()
