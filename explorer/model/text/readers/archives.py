"""Files on the disk or inside an archive."""

import io
import shutil
import struct
import tarfile
import tempfile
import weakref
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO, TextIO, cast

from explorer.model.base.decoding import OpenText, detect_encoding, open_text, with_line_feeds
from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import COMPRESSED, NotTextError, Packed, open_bytes, reading, writing
from explorer.model.base.language import _
from explorer.model.base.notes import Notes
from explorer.model.compute.devices import byte_size
from explorer.model.text.readers.limits import (
    BLOCK,
    Allowance,
    MeteredBytes,
    MeteredText,
    require_shallow,
)
from explorer.model.text.readers.zip_methods import require_unpackable

TAR_SUFFIXES = (".tar", ".tgz", ".tbz", ".tbz2", ".txz")
ARCHIVE_SUFFIXES = (".zip", *TAR_SUFFIXES)
MOST_READ_WHOLE = 1 << 30  # a table or a formatted document; plain text is streamed
MOST_NESTED = 3
_ZIP_ENTRY = b"PK\1\2"
_UTF8_NAMES = 0x800
_UNICODE_PATH = 0x7075


@dataclass(frozen=True)
class Member:
    """A file on the disk or inside an archive."""

    path: Path  # inside an archive, it names the archive and then the member, for messages
    name: str
    size: int
    packed: Packed | None = None
    shared: Allowance | None = field(
        default=None, compare=False
    )  # the limit that it shares with the rest of its source

    @cached_property
    def allowance(self) -> Allowance:
        with reading(self.path):
            return self.shared or Allowance(self.path, self.path.stat().st_size)

    def expands_to(self, size: int, members: int = 0) -> None:
        """Count the file's expanded size against its source's limit, and raise if that is passed.

        A size no larger than the file's own is not counted.
        """
        if size > self.size or members:
            # Two members of a zip archive may have one name.
            self.allowance.claim(self.packed[1] if self.packed else self.path, size, members)

    def meter(self) -> Callable[[int], None]:
        """Return a function to call with the size of each piece that is made from the file."""
        total = 0

        def add(size: int) -> None:
            nonlocal total
            total += size
            self.expands_to(total)

        return add

    @cached_property
    def suffix(self) -> str:
        """The suffix of the file's content, without that of any compression."""
        name = PurePosixPath(self.name.lower())
        return (name.with_suffix("") if name.suffix in COMPRESSED else name).suffix

    def head(self, size: int) -> bytes:
        with open_bytes(self.path, self.packed) as (stream, _fraction):
            return stream.read(size)

    @contextmanager
    def open_bytes(self) -> Iterator[tuple[IO[bytes], Callable[[], float]]]:
        with open_bytes(self.path, self.packed) as (stream, fraction_read):
            yield io.BufferedReader(MeteredBytes(stream, self.meter())), fraction_read

    @contextmanager
    def open_text(
        self,
        encoding: str | None,
        notes: Notes | None = None,
        errors: str = "strict",
        newline: str | None = None,
    ) -> Iterator[OpenText]:
        with open_text(self.path, encoding, self.packed, notes, errors, newline) as opened:
            yield replace(opened, stream=cast(TextIO, MeteredText(opened.stream, self.meter())))

    def read_bytes(self) -> bytes:
        with self.open_bytes() as (stream, _fraction):
            data = io.BytesIO()
            while block := stream.read(BLOCK):
                self._require_room(data.tell() + data.write(block))
            return data.getvalue()

    def read_text(self, encoding: str | None, notes: Notes) -> tuple[str, str]:
        """Return the file's whole text, and its encoding."""
        with self.open_text(encoding, notes, newline="") as opened:
            text = io.StringIO()
            while block := opened.stream.read(BLOCK):
                self._require_room(text.tell() + text.write(block))
        return with_line_feeds(text.getvalue().lstrip("\ufeff")), opened.encoding

    def _require_room(self, size: int) -> None:
        if max(size, self.size) > MOST_READ_WHOLE:
            raise WordscopeError(
                _(
                    "{path} is larger than {limit}, the limit for a table or a formatted document. "
                    "Split it, or save its text as plain text, which has no limit."
                ).format(path=self.path, limit=byte_size(MOST_READ_WHOLE))
            )


@contextmanager
def understood_as(file: Member, kind: str) -> Iterator[None]:
    """Turn a library's failure to read a file as `kind` into a `NotTextError` that explains it."""
    try:
        yield
    except (WordscopeError, MemoryError):
        raise
    except RecursionError:
        message = _("{path} is nested too deeply to be read as {kind}. Save it as plain text.")
        raise NotTextError(message.format(path=file.path, kind=kind)) from None
    except Exception as error:  # each library has its own many ways to fail
        raise NotTextError(
            _(
                "{path} cannot be read as {kind}: {reason}. "
                "It may be damaged, or protected by a password. Save it again."
            ).format(path=file.path, kind=kind, reason=str(error)[:200] or type(error).__name__)
        ) from error


def require_modest_zip(archive: zipfile.ZipFile, path: Path) -> None:
    """Refuse an archive that is a source by itself, if it is too large or cannot be unpacked."""
    # Not the members' packed sizes, since members can be made to overlap.
    Allowance(path, archive.start_dir).claim(path, _declared_size(archive), len(archive.filelist))
    require_unpackable(archive, path)


def opened_zip(file: Member, data: bytes | None, is_document: bool = False) -> zipfile.ZipFile:
    """Open `data`, or else the file on the disk. A document's parts do not count as files."""
    if data is not None:  # listing a million entries would itself take a gigabyte
        Allowance(file.path, len(data)).claim(file.path, 0, data.count(_ZIP_ENTRY))
    archive = zipfile.ZipFile(file.path if data is None else io.BytesIO(data))
    file.expands_to(_declared_size(archive), 0 if is_document else len(archive.filelist))
    require_unpackable(archive, file.path)
    return archive


def _declared_size(archive: zipfile.ZipFile) -> int:
    return sum(info.file_size for info in archive.infolist())


def members_of(file: Member, most: int | None = None) -> list[Member]:
    """Return the files of a zip or tar archive, without the hidden ones.

    No member is written to the disk under its own name, so a name cannot lead outside a folder. A
    tar archive is slow to read, so only its first `most` files are taken.
    """
    if file.head(262).endswith(b"ustar") or file.suffix in TAR_SUFFIXES:
        archive, raw_names = _tar_as_zip(file, most)
        infos = archive.infolist()
    else:
        with understood_as(file, "zip"):
            archive = opened_zip(file, file.read_bytes() if file.packed else None)
        infos = [info for info in archive.infolist() if not info.filename.endswith("/")]
        raw_names = list(map(_zip_name, infos))
    names = _decoded(raw_names)
    for name in names:
        require_shallow(name, file.path)
    found = [
        Member(Path(f"{file.path}/{name}"), name, info.file_size, (archive, info), file.allowance)
        for info, name in zip(infos, names, strict=True)
    ]
    return [member for member in found if not is_hidden(member.name)]


def is_hidden(name: str) -> bool:
    """Return whether a path is hidden, added by macOS, or a lock file of Word or Excel."""
    parts = PurePosixPath(name).parts
    return any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in parts)


def _tar_as_zip(file: Member, most: int | None) -> tuple[zipfile.ZipFile, list[str | bytes]]:
    """Copy a tar archive into a temporary zip, and return that with the members' names.

    A compressed tar can be read only from start to end, whereas a zip can be read in any order.
    """
    names: list[str | bytes] = []
    expanded = 0
    with writing(Path(tempfile.gettempdir())):
        scratch = tempfile.TemporaryFile()  # noqa: SIM115
    copy = zipfile.ZipFile(scratch, "w")
    with (
        copy,
        understood_as(file, "tar"),
        file.open_bytes() as (stream, _fraction),
        tarfile.open(fileobj=stream, mode="r|", encoding="utf-8") as archive,
    ):
        for count, info in enumerate(archive, 1):
            expanded += info.size
            file.expands_to(expanded, count)
            if len(names) == most:
                break
            if info.isfile() and (content := archive.extractfile(info)):
                with copy.open(str(count), "w", force_zip64=True) as target:
                    shutil.copyfileobj(content, target)
                names.append(info.name.removeprefix("./").encode(errors="surrogateescape"))
    readable = zipfile.ZipFile(scratch)
    weakref.finalize(readable, scratch.close)
    return readable, names


def _zip_name(info: zipfile.ZipInfo) -> str | bytes:
    """Return a zip member's name, as bytes if its encoding is unknown.

    Windows stores the name in its code page, which zipfile takes for cp437. WinRAR adds the name in
    Unicode, which zipfile heeds only from Python 3.12.
    """
    extra = info.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        if kind == _UNICODE_PATH and size > 5:
            return extra[9 : 4 + size].decode(errors="replace")
        extra = extra[4 + size :]
    return info.filename if info.flag_bits & _UTF8_NAMES else info.orig_filename.encode("cp437")


def _decoded(names: list[str | bytes]) -> list[str]:
    raw = b"\n".join(name for name in names if isinstance(name, bytes) and not name.isascii())
    encoding = detect_encoding(raw) or "cp437"
    decoded = (
        name.decode(encoding, "replace") if isinstance(name, bytes) else name for name in names
    )
    return [name.replace("\\", "/") for name in decoded]
