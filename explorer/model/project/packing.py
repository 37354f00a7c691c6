"""A project packed into one archive for someone else. It holds only what the person ticked."""

import zipfile
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import reading, replacing
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work, relayed, uninterruptible
from explorer.model.embedding.embedding import Embedding
from explorer.model.networks.network import Network
from explorer.model.project.copies import is_stored_intact
from explorer.model.project.entries import Entry, Item, pack
from explorer.model.project.files.columns_file import COLUMNS, pack_columns
from explorer.model.project.files.network_file import without_folder
from explorer.model.project.files.sharing import (
    corpus_to_share,
    embedding_to_share,
    network_to_share,
)
from explorer.model.project.files.tensor_file import TensorFile, read_description, write_tensors
from explorer.model.project.manifest import MANIFEST, Manifest, own_files
from explorer.model.project.notes import LESSONS, notes_to_share
from explorer.model.project.project import Project, with_entry
from explorer.model.text.corpus import Corpus


def write_archive(
    project: Project,
    path: Path,
    in_memory: Mapping[str, Item] | None = None,
    left_out: Collection[str] = (),
    lessons: Callable[[], Mapping[str, str]] = dict,
) -> Work[None]:
    """Write all that the project lists but for `left_out`, or write nothing.

    `left_out` has ids of entries, and keys from `choices_among`. `in_memory`, by id, stands in for
    files that are missing or damaged. `lessons` gives texts that travel with the project's own.
    """
    manifest = project.manifest
    entries = tuple(entry for entry in manifest.entries if entry.id not in left_out)
    items = yield from _items_without_files(project, entries, in_memory or {})
    notes = manifest.notes | {LESSONS: {**lessons(), **manifest.notes.get(LESSONS, {})}}
    ids = {entry.id: entry.name for entry in entries}
    packing = (zipfile.ZIP_DEFLATED, True, 1)
    with replacing(path) as file, zipfile.ZipFile(file, "w", *packing) as archive:
        listed = Manifest(entries, notes=notes_to_share(notes, ids, left_out))
        archive.writestr(MANIFEST, listed.encoded())
        for at, entry in enumerate(entries):
            stage = _("Packing {name}").format(name=entry.name)
            sharing = partial(_to_share, project, entry, items.get(entry.id), ids)
            shared, caches = yield from uninterruptible(sharing, stage, at / len(entries))
            for suffix, contents in shared.items():
                with archive.open(f"{entry.id}.{suffix}", "w", force_zip64=True) as member:
                    yield from relayed(write_tensors(member, contents), partial(_renamed, stage))
            for cache in caches:
                yield Progress(stage, 1)
                with reading(cache):
                    content = cache.read_bytes()
                archive.writestr(cache.name, content)


def _renamed(stage: str, progress: Progress) -> list[Progress]:
    return [Progress(stage, progress.fraction)]


def _items_without_files(
    project: Project, entries: Collection[Entry], in_memory: Mapping[str, Item]
) -> Work[dict[str, Item]]:
    """Return the items that must come from memory, or raise if one is not there either."""
    items = {**in_memory, **project.unsaved}
    absent = []
    for entry in entries:
        if not (yield from is_stored_intact(project, entry)):
            absent.append(entry)
    if lost := [entry.name for entry in absent if entry.id not in items]:
        message = _(
            "Nothing was packed, as these are missing from {folder}, or damaged: {names}. "
            "If the folder was renamed or moved, open it with File → Open Project. "
            "Otherwise put them back, or use File → Save Project As to keep the rest."
        )
        raise WordscopeError(message.format(folder=project.folder, names=", ".join(lost)))
    return {entry.id: items[entry.id] for entry in absent}


def _to_share(
    project: Project, entry: Entry, item: Any, packed: Collection[str]
) -> tuple[dict[str, TensorFile], list[Path]]:
    """Return the entry's files as they are to be packed, by suffix, and the caches that suit."""
    if item is None and "folder" in (described := read_description(project.path(entry.id))):
        file = without_folder(TensorFile(described, {}))  # its folder need not be at hand
        return {"safetensors": with_entry(entry, file)}, []
    own = item = project.load(entry) if item is None else project.up_to_date(item, entry)
    is_open = entry.corpus in packed or entry.id in project.notes("demos").values()
    # Someone who has renamed a text does not expect its old name to travel.
    if isinstance(item, Corpus):
        item = replace(corpus_to_share(item), name=entry.name)
    elif isinstance(item, Embedding | Network):
        if item.record and (corpus := project.entry(entry.corpus)):
            record: Any = replace(item.record, corpus_name=corpus.name)
            item = replace(item, record=record)
        if not is_open:
            is_network = isinstance(item, Network)
            item = network_to_share(item) if is_network else embedding_to_share(item)
    is_reordered = isinstance(item, Embedding) and item.lexicon.words != own.lexicon.words
    # A network's caches hold what it made of some text, which may be one that stays behind.
    files = [] if is_reordered or isinstance(item, Network) else own_files(project.folder)
    caches = [path for path in files if path.suffix == ".cache" and path.name.startswith(entry.id)]
    shared = {"safetensors": with_entry(entry, without_folder(pack(item)))}
    if isinstance(item, Corpus) and item.added:
        shared[COLUMNS] = pack_columns(item.added, item.text_hash)
    return shared, caches
