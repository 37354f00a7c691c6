"""What was guessed, replaced or left out while files were read."""

from collections.abc import Iterable
from pathlib import Path

from explorer.model.base.language import _


class Notes:
    """Says each kind of thing once, however many files of a folder it holds for."""

    def __init__(self, earlier: Iterable[str] = (), encoding_flag: str = "--encoding") -> None:
        self.encoding_flag = encoding_flag
        self._first = {each: each for each in earlier}
        self._files: dict[str, set[Path]] = {}

    def add(self, path: Path, message: str, kind: str = "", **facts: object) -> None:
        """`message` may hold {name}. `kind` keeps apart notes that share their message."""
        self._first.setdefault(message + kind, message.format(name=printable(path.name), **facts))
        self._files.setdefault(message + kind, set()).add(path)

    def lines(self) -> list[str]:
        more = " " + _("Other files like it: {count:,}.")
        return [
            line + more.format(count=others) * (others > 0)
            for kind, line in self._first.items()
            for others in [len(self._files.get(kind, ())) - 1]
        ]


def printable(name: str) -> str:
    """A file name need not be valid Unicode, but whatever is saved and shown must be."""
    return name.encode(errors="replace").decode()
