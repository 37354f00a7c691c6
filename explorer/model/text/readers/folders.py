"""The columns that a text gets from the folders that it lies in."""

from collections.abc import Iterable
from pathlib import Path

from explorer.model.base.notes import printable
from explorer.model.text.readers.tables.names import SPLITS
from explorer.model.text.values.notation import key


def folder_labels(folders: Iterable[Path]) -> dict[Path, dict[str, str]]:
    """Return each folder's columns. Texts are often sorted into a folder for each class.

    The class is the first level at which the folders part, below any such as train and test.
    A read-me above that level has none.
    """
    places = {folder: tuple(map(printable, folder.parts)) for folder in folders}
    found: dict[Path, dict[str, str]] = {folder: {} for folder in places}
    deepest = max(map(len, places.values()), default=0)
    for level in range(deepest):
        below = {folder: parts[level:] for folder, parts in places.items() if parts[level:]}
        names = {parts[0] for parts in below.values()}
        if len(names) < 2:
            continue
        if SPLITS.issuperset(map(key, names)) and level + 1 < deepest:
            for folder, parts in below.items():
                found[folder]["split"] = parts[0]
            continue
        for folder, (top, *rest) in below.items():
            found[folder] = {"folder": top, **found[folder]}
            found[folder] |= {"subfolder": "/".join(rest)} if rest else {}
        break
    return found
