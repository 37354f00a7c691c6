"""What was guessed, replaced or left out while files were read."""

from collections.abc import Iterable
from pathlib import Path

from explorer.model.base.language import _


class Notes:
    """The notes made while reading. Each kind is given once, however many files it applies to."""

    def __init__(self, earlier: Iterable[str] = (), encoding_flag: str = "--encoding") -> None:
        self.encoding_flag = encoding_flag
        self._first = {line: line for line in earlier}
        self._files: dict[str, set[Path]] = {}

    def add(self, path: Path, message: str, kind: str = "", **facts: object) -> None:
        """Add a note about a file.

        `message` may hold {name}, for the file's name. `kind` keeps apart notes that share their
        message.
        """
        self._first.setdefault(message + kind, message.format(name=printable(path.name), **facts))
        self._files.setdefault(message + kind, set()).add(path)

    def lines(self) -> list[str]:
        more = " " + _("Other files like it: {count:,}.")
        return [
            line + more.format(count=others) if others > 0 else line
            for kind, line in self._first.items()
            for others in [len(self._files.get(kind, ())) - 1]
        ]


def printable(name: str) -> str:
    """Return a file name as valid Unicode, which it must be before it is saved or shown."""
    return name.encode(errors="replace").decode()
