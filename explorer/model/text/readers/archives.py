"""Files on the disk or inside an archive, and the limits on what they may expand to."""

import io
import shutil
import struct
import tarfile
import tempfile
import weakref
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from explorer.model.base.decoding import detect_encoding, open_text, with_line_feeds
from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import COMPRESSED, NotTextError, Packed, open_bytes, writing
from explorer.model.base.language import _
from explorer.model.base.notes import Notes
from explorer.model.compute.devices import byte_size

TAR_SUFFIXES = (".tar", ".tgz", ".tbz", ".tbz2", ".txz")
ARCHIVE_SUFFIXES = (".zip", *TAR_SUFFIXES)
MOST_MEMBERS = 200_000
MOST_EXPANDED = 50 << 30
MOST_EXPANSION = 500  # times the packed size; text packs about four to one
MOST_READ_WHOLE = 1 << 30  # a table or a formatted document; plain text is streamed
MOST_NESTED = 3
_ALWAYS_ALLOWED = 64 << 20
_UTF8_NAMES = 0x800
_UNICODE_PATH = 0x7075


@dataclass(frozen=True)
class Member:
    path: Path  # inside an archive, it names the archive and then the member, for messages
    name: str
    size: int
    packed: Packed | None = None

    @cached_property
    def suffix(self) -> str:
        """Of the content, under any compression."""
        name = PurePosixPath(self.name.lower())
        return (name.with_suffix("") if name.suffix in COMPRESSED else name).suffix

    def head(self, size: int) -> bytes:
        with open_bytes(self.path, self.packed) as (stream, _fraction):
            return stream.read(size)

    def read_bytes(self) -> bytes:
        with open_bytes(self.path, self.packed) as (stream, _fraction):
            data = io.BytesIO()
            while block := stream.read(1 << 20):
                self._require_room(data.tell() + data.write(block))
            return data.getvalue()

    def read_text(self, encoding: str | None, notes: Notes) -> tuple[str, str]:
        """Also returns the encoding."""
        with open_text(self.path, encoding, self.packed, notes, newline="") as opened:
            text = io.StringIO()
            while block := opened.stream.read(1 << 20):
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
    """A library's failure on a file that is not what its name says."""
    try:
        yield
    except (WordscopeError, MemoryError):
        raise
    except Exception as error:  # each library has its own many ways to fail
        raise NotTextError(
            _(
                "{path} cannot be read as {kind}: {reason}. "
                "It may be damaged, or protected by a password. Save it again."
            ).format(path=file.path, kind=kind, reason=str(error)[:200] or type(error).__name__)
        ) from error


def require_modest_zip(archive: zipfile.ZipFile, path: Path) -> None:
    """By the declared sizes, beyond which zipfile never reads."""
    members = archive.infolist()
    # Not the members' packed sizes, since members can be made to overlap.
    _require_modest(path, len(members), sum(each.file_size for each in members), archive.start_dir)


def _require_modest(path: Path, count: int, expanded: int, packed: int) -> None:
    if expanded > min(max(MOST_EXPANSION * packed, _ALWAYS_ALLOWED), MOST_EXPANDED):
        problem = _("would expand to {size}").format(size=byte_size(expanded))
    elif count > MOST_MEMBERS:
        problem = _("holds {count:,} files").format(count=count)
    else:
        return
    raise WordscopeError(
        _(
            "{path} {problem}. An archive may hold {files:,} files, and expand {times} times, up "
            "to {size}. If you trust it, unpack it and open the folder."
        ).format(
            path=path,
            problem=problem,
            files=MOST_MEMBERS,
            times=MOST_EXPANSION,
            size=byte_size(MOST_EXPANDED),
        )
    )


def members_of(file: Member, most: int | None = None) -> list[Member]:
    """No member is written under its own name, so that name can lead nowhere.

    Of a tar archive, which takes a while, `most` files are enough.
    """
    if file.head(262).endswith(b"ustar") or file.suffix in TAR_SUFFIXES:
        archive, raw_names = _tar_as_zip(file, most)
        infos = archive.infolist()
    else:
        with understood_as(file, "zip"):
            archive = zipfile.ZipFile(io.BytesIO(file.read_bytes()) if file.packed else file.path)
        require_modest_zip(archive, file.path)
        infos = [each for each in archive.infolist() if not each.is_dir()]
        raw_names = list(map(_zip_name, infos))
    found = [
        Member(Path(f"{file.path}/{name}"), name, info.file_size, (archive, info))
        for info, name in zip(infos, _decoded(raw_names), strict=True)
    ]
    return [each for each in found if not is_hidden(each.name)]


def is_hidden(name: str) -> bool:
    """Also what macOS adds to an archive, and the lock files of Word and Excel."""
    parts = PurePosixPath(name).parts
    return any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in parts)


def _tar_as_zip(file: Member, most: int | None) -> tuple[zipfile.ZipFile, list[str | bytes]]:
    """A compressed tar can be read only from start to end, and a temporary zip in any order."""
    names: list[str | bytes] = []
    expanded = 0
    with writing(Path(tempfile.gettempdir())):
        scratch = tempfile.TemporaryFile()  # noqa: SIM115
    copy = zipfile.ZipFile(scratch, "w")
    with (
        understood_as(file, "tar"),
        open_bytes(file.path, file.packed) as (stream, _fraction),
        tarfile.open(fileobj=stream, mode="r|", encoding="utf-8") as archive,
        copy,
    ):
        packed = file.size or file.path.stat().st_size
        for count, info in enumerate(archive, 1):
            expanded += info.size
            _require_modest(file.path, count, expanded, packed)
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
    """Windows stores it in its code page, which zipfile takes for cp437.

    WinRAR adds the name in Unicode, which zipfile heeds only from Python 3.12.
    """
    extra = info.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        if kind == _UNICODE_PATH and size > 5:
            return extra[9 : 4 + size].decode(errors="replace")
        extra = extra[4 + size :]
    return info.filename if info.flag_bits & _UTF8_NAMES else info.orig_filename.encode("cp437")


def _decoded(names: list[str | bytes]) -> list[str]:
    raw = b"\n".join(each for each in names if isinstance(each, bytes) and not each.isascii())
    encoding = detect_encoding(raw)[0] or "cp437"
    decoded = (e.decode(encoding, "replace") if isinstance(e, bytes) else e for e in names)
    return [each.replace("\\", "/") for each in decoded]
