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
            return [dict(each.attrib) for each in root.iter(f"{{*}}{tag}")]

        package = found("META-INF/container.xml", "rootfile")[0]["full-path"]
        places = {
            each["id"]: posixpath.normpath(
                posixpath.join(posixpath.dirname(package), unquote(each["href"]))
            )
            for each in found(package, "item")
            if "html" in each["media-type"] and "nav" not in each.get("properties", "").split()
        }
        spine = (each["idref"] for each in found(package, "itemref"))
        pages = dict.fromkeys(places[each] for each in spine if each in places)
        locks = "META-INF/encryption.xml"
        locked = found(locks, "CipherReference") if locks in book.namelist() else []
        if any(unquote(each["URI"]) in pages for each in locked):
            message = _("{path} is locked by its seller (DRM). Use a copy without that lock.")
            raise NotTextError(message.format(path=reading.file.path))
        return "\n".join(visible_text(_source(book, each, reading)) for each in pages)


def _source(book: zipfile.ZipFile, name: str, reading: Reading) -> str:
    """Return the markup of a page, which has an encoding of its own."""
    info = book.getinfo(name)
    file = reading.file
    page = replace(file, size=info.file_size, packed=(book, info), shared=file.allowance)
    return Reading(page, reading.settings, reading.notes, reading.is_alone).text()
