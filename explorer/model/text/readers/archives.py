"""Files on the disk or inside a zip archive, and the limits on what they may expand to."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import (
    COMPRESSED,
    NotTextError,
    OpenText,
    Packed,
    detect_encoding,
    open_bytes,
    open_text,
)
from explorer.model.base.language import _
from explorer.model.compute.devices import byte_size

MOST_MEMBERS = 200_000
MOST_EXPANDED = 50 << 30
MOST_EXPANSION = 500  # times the packed size; text packs about four to one
MOST_READ_WHOLE = 1 << 30  # a table or a formatted document; plain text is streamed
MOST_NESTED = 3
_ALWAYS_ALLOWED = 64 << 20
_UTF8_NAMES = 0x800


@dataclass(frozen=True)
class Member:
    path: Path  # inside an archive, it names the archive and then the member, for messages
    name: str
    size: int
    packed: Packed | None = None

    @property
    def suffix(self) -> str:
        """Of the content, under any compression."""
        name = PurePosixPath(self.name.lower())
        return (name.with_suffix("") if name.suffix in COMPRESSED else name).suffix

    def open(self, encoding: str | None) -> AbstractContextManager[OpenText]:
        return open_text(self.path, encoding, self.packed)

    def read_bytes(self) -> bytes:
        with open_bytes(self.path, self.packed) as (stream, _fraction):
            data = io.BytesIO()
            while block := stream.read(1 << 20):
                self._require_room(data.tell() + data.write(block))
            return data.getvalue()

    def read_text(self, encoding: str | None) -> tuple[str, str]:
        with self.open(encoding) as opened:
            text = io.StringIO()
            while block := opened.stream.read(1 << 20):
                self._require_room(text.tell() + text.write(block))
            return text.getvalue(), opened.encoding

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
    expanded = sum(each.file_size for each in members)
    # Not the members' packed sizes, since members can be made to overlap.
    if expanded > min(max(MOST_EXPANSION * archive.start_dir, _ALWAYS_ALLOWED), MOST_EXPANDED):
        problem = _("would expand to {size}").format(size=byte_size(expanded))
    elif len(members) > MOST_MEMBERS:
        problem = _("holds {count:,} files").format(count=len(members))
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


def members_of(file: Member) -> list[Member]:
    """Nothing is unpacked to the disk, so a member's name can lead nowhere."""
    with understood_as(file, "zip"):
        archive = zipfile.ZipFile(io.BytesIO(file.read_bytes()) if file.packed else file.path)
    require_modest_zip(archive, file.path)
    infos = [each for each in archive.infolist() if not each.is_dir()]
    found = [
        Member(Path(f"{file.path}/{name}"), name, info.file_size, (archive, info))
        for info, name in zip(infos, _names(infos), strict=True)
    ]
    return [each for each in found if not is_hidden(each.name)]


def is_hidden(name: str) -> bool:
    """Also what macOS adds to an archive, and the lock files of Word and Excel."""
    parts = PurePosixPath(name).parts
    return any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in parts)


def _names(infos: list[zipfile.ZipInfo]) -> list[str]:
    """Windows stores them in its code page, which zipfile takes for cp437."""
    raw = {
        each.filename: each.filename.encode("cp437")
        for each in infos
        if not (each.flag_bits & _UTF8_NAMES or each.filename.isascii())
    }
    encoding = detect_encoding(b"\n".join(raw.values())) if raw else None
    return [
        raw[name].decode(encoding or "cp437", "replace") if name in raw else name
        for name in (each.filename for each in infos)
    ]
