"""A project: a folder with a manifest, and one file for each corpus or model."""

import dataclasses
import json
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import regex

from explorer.model.embedding.embedding import Embedding
from explorer.model.files import replacing, writing
from explorer.model.progress import Work
from explorer.model.project.corpus_file import read_corpus_file, write_corpus_file
from explorer.model.project.embedding_file import load_embedding, save_embedding
from explorer.model.project.tensor_file import FORMAT_VERSION, require_known_format, understood
from explorer.model.text.corpus import Corpus

MANIFEST = "wordscope-project.json"
CORPUS, EMBEDDING = "corpus", "embedding"


@dataclass(frozen=True)
class Entry:
    id: str
    content: str  # CORPUS or EMBEDDING
    name: str
    summary: Mapping[str, Any]  # enough to list it without opening its file
    corpus: str | None = None  # the id of the corpus that a model was trained on

    def __post_init__(self) -> None:
        if not regex.fullmatch(r"[0-9a-f]+", self.id):  # it becomes part of a path
            raise ValueError(f"not an id: {self.id}")


class Project:
    """The folder is made when the first thing is saved."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.entries: tuple[Entry, ...] = ()

    @classmethod
    def open(cls, folder: Path) -> "Project":
        project = cls(folder)
        project.entries = project._read_manifest()
        return project

    def entry(self, entry_id: str | None) -> Entry | None:
        return next((each for each in self.entries if each.id == entry_id), None)

    def add_corpus(self, corpus: Corpus, instead_of: Entry | None = None) -> Work[Entry]:
        """`instead_of`, an earlier reading of the same text, goes unless a model depends on it."""
        vocabulary = corpus.vocabulary
        summary = {"tokens": vocabulary.tokens, "words": vocabulary.size}
        entry = Entry(_new_id(), CORPUS, corpus.name, summary)
        return self._add(entry, lambda path: write_corpus_file(corpus, path), instead_of)

    def add_embedding(self, model: Embedding, name: str, corpus: Entry | None) -> Work[Entry]:
        summary = {"kind": model.kind, "words": len(model.vectors), "dim": model.vectors.dim}
        entry = Entry(_new_id(), EMBEDDING, name, summary, corpus.id if corpus else None)
        return self._add(entry, lambda path: save_embedding(model, path))

    def open_corpus(self, entry: Entry) -> Corpus:
        return read_corpus_file(self._path(entry))

    def open_embedding(self, entry: Entry) -> Work[Embedding]:
        return load_embedding(self._path(entry))

    def _path(self, entry: Entry) -> Path:
        return self.folder / f"{entry.id}.safetensors"

    def _add(
        self, entry: Entry, write: Callable[[Path], Work[None]], instead_of: Entry | None = None
    ) -> Work[Entry]:
        self._read_manifest()  # nothing is added to a project that cannot be understood
        with writing(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
        # The file is whole before the manifest names it.
        yield from write(self._path(entry))
        entries = list(self._read_manifest())  # another window may have added to it
        in_use = instead_of and any(each.corpus == instead_of.id for each in entries)
        replaced = instead_of if instead_of in entries and not in_use else None
        if replaced:
            entries.remove(replaced)
        entry = dataclasses.replace(entry, name=_unused_name(entry.name, entries))
        self._write_manifest((*entries, entry))
        if replaced:
            with suppress(OSError):  # Windows will not delete a file that is still mapped
                self._path(replaced).unlink()
        return entry

    def _read_manifest(self) -> tuple[Entry, ...]:
        path = self.folder / MANIFEST
        with understood(path):
            if not path.exists():
                return ()
            manifest = json.loads(path.read_bytes())
            require_known_format(path, manifest["format"])
            return tuple(Entry(**each) for each in manifest["entries"])

    def _write_manifest(self, entries: tuple[Entry, ...]) -> None:
        manifest = {"format": FORMAT_VERSION, "entries": list(map(dataclasses.asdict, entries))}
        with replacing(self.folder / MANIFEST) as file:
            file.write(json.dumps(manifest, indent=1, ensure_ascii=False).encode(errors="replace"))
        self.entries = entries


def _new_id() -> str:
    return uuid.uuid4().hex[:16]


def _unused_name(wanted: str, entries: list[Entry]) -> str:
    taken = {each.name for each in entries}
    names = (wanted if number == 1 else f"{wanted} ({number})" for number in count(1))
    return next(name for name in names if name not in taken)
