"""The added columns of a project's corpora, as they are now, whether or not they are saved yet."""

from collections.abc import Collection, Mapping
from pathlib import Path

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import rename, writing
from explorer.model.base.language import _
from explorer.model.base.progress import Work
from explorer.model.project.entries import Entry
from explorer.model.project.files.columns_file import COLUMNS, pack_columns, read_columns
from explorer.model.project.files.tensor_file import write_tensor_file
from explorer.model.project.manifest import own_files
from explorer.model.text.added_columns import AddedColumn

Columns = Mapping[str, AddedColumn]


class ColumnStore:
    """One thread may set columns while another saves them, since a set of them never changes."""

    def __init__(self) -> None:
        self.now: dict[str, Columns] = {}  # by the ids of the corpora
        self._saved: dict[str, Columns] = {}
        self._damaged: set[str] = set()

    def of(self, entry: Entry) -> Columns:
        return self.now.get(entry.id, {})

    def is_saved(self, entry: Entry) -> bool:
        now, saved = self.of(entry), self._saved.get(entry.id)
        return now is saved or not (now or saved)

    def read(self, folder: Path, entries: Collection[Entry]) -> list[str]:
        """Read the folder's files of columns, and return a message for each that is damaged."""
        listed = {entry.id: entry for entry in entries}
        problems = []
        for path in (path for path in own_files(folder) if path.suffix == f".{COLUMNS}"):
            entry = listed.get(path.stem)  # one that was deleted may yet be restored
            try:
                found = read_columns(path, entry.summary.get("hash") if entry else None)
                self.now[path.stem] = self._saved[path.stem] = found
            except WordscopeError as error:
                self._damaged.add(path.stem)
                message = _("“{name}” opens without its added columns. {problem}")
                problems += [message.format(name=entry.name, problem=error)] if entry else []
        return problems

    def save(self, entry: Entry, folder: Path) -> Work[None]:
        """Write a corpus's columns to the project's folder. A damaged file is first set aside."""
        path = folder / f"{entry.id}.{COLUMNS}"
        if entry.id in self._damaged and path.exists():
            with writing(path):
                rename(path, path.with_name(f"{path.name}.damaged"))
        self._damaged.discard(entry.id)
        self._saved[entry.id] = yield from self.write(entry, folder)

    def write(self, entry: Entry, folder: Path) -> Work[Columns]:
        """Write a corpus's columns to any folder, and return those that were written."""
        path = folder / f"{entry.id}.{COLUMNS}"
        if added := self.of(entry):
            yield from write_tensor_file(path, pack_columns(added, entry.summary["hash"]))
        else:
            with writing(path):
                path.unlink(missing_ok=True)
        return added

    def forget(self, entry_id: str) -> None:
        self.now.pop(entry_id, None)
        self._saved.pop(entry_id, None)
