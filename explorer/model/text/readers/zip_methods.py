"""Which members of a zip archive can be unpacked, in no more memory than they declare."""

import bz2
import copy
import lzma
import zipfile
from pathlib import Path

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import reading
from explorer.model.base.language import _
from explorer.model.text.readers.limits import BLOCK

_BOUNDED = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_UNBOUNDED = (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)  # zipfile unpacks all that it has read
_NAMES = {1: "Shrink", 6: "Implode", 9: "Deflate64", 93: "Zstandard", 95: "XZ", 98: "PPMd"}
_ENCRYPTED = 0x41  # in the usual way, or strongly
_PATCHED = 0x20


def require_unpackable(archive: zipfile.ZipFile, path: Path) -> None:
    for info in archive.infolist():
        method = info.compress_type
        if info.filename.endswith("/"):
            continue
        if info.flag_bits & _ENCRYPTED:
            message = _(
                "{path} is protected by a password. Unpack the archive, and open the folder."
            )
            raise WordscopeError(message.format(path=path))
        if info.flag_bits & _PATCHED:
            raise _unsupported(path, "PKWARE PatchMaker")
        if method not in _BOUNDED + _UNBOUNDED:
            raise _unsupported(path, _NAMES.get(method, _("method {number}").format(number=method)))
        if method in _UNBOUNDED and _is_understated(archive, info, path):
            message = _("{path} holds more than it declares. It may be damaged; get a fresh copy.")
            raise WordscopeError(message.format(path=path))


def _unsupported(path: Path, method: str) -> WordscopeError:
    message = _(
        "{path} is compressed with {method}, which Wordscope cannot unpack. "
        "Unpack the archive and open the folder, or save the document again."
    )
    return WordscopeError(message.format(path=path, method=method))


def _is_understated(archive: zipfile.ZipFile, info: zipfile.ZipInfo, path: Path) -> bool:
    as_stored = copy.copy(info)
    as_stored.compress_type = zipfile.ZIP_STORED
    as_stored.file_size = info.compress_size
    del as_stored.CRC  # which is that of the unpacked bytes
    unpacker: bz2.BZ2Decompressor | lzma.LZMADecompressor = bz2.BZ2Decompressor()
    most = info.file_size + 4096  # LZMA without an end marker may give a few stray bytes
    size = 0
    with reading(path), archive.open(as_stored) as raw:
        if info.compress_type == zipfile.ZIP_LZMA:
            # After four bytes of zip's own, this is a .lzma file but for its field of size.
            unpacker = lzma.LZMADecompressor(lzma.FORMAT_ALONE)
            unpacker.decompress(raw.read(9)[4:] + b"\xff" * 8)
        while size <= most and not unpacker.eof:
            block = raw.read(BLOCK) if unpacker.needs_input else b""
            if unpacker.needs_input and not block:
                break
            size += len(unpacker.decompress(block, BLOCK))
    return size > most
