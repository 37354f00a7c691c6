"""The topics as they were found, which their column keeps beside the person's names and merges.

Another processor rounds differently, and would find slightly other topics from the same seed. The
names that were given to these must not be lost by that.
"""

import base64
import hashlib
import zlib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from explorer.model.documents.space import DocumentSpace
from explorer.model.documents.topics import MOST_TOPICS, Topics

_TYPE = np.dtype("<i2")


class SavedTopics(NamedTuple):
    of_documents: np.ndarray
    names: list[str]


def key_of(space: DocumentSpace, *settings: object) -> str:
    """Return a digest of the text, of the way it was cut into words, and of these settings."""
    corpus = space.corpus
    facts = (corpus.text_hash, corpus.documents, int(corpus.vocabulary.tokens), *settings)
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def to_json(topics: Topics, key: str) -> dict[str, Any]:
    packed = zlib.compress(topics.of_documents.astype(_TYPE).tobytes())
    return {"key": key, "names": topics.names, "documents": base64.b64encode(packed).decode()}


def from_json(saved: Mapping[str, Any], key: str, space: DocumentSpace) -> SavedTopics | None:
    """Return the saved topics, or None if they are damaged, or answer another question."""
    with suppress(KeyError, TypeError, ValueError, zlib.error):
        if saved["key"] == key:
            size = _TYPE.itemsize * space.corpus.documents
            data = zlib.decompressobj().decompress(base64.b64decode(saved["documents"]), size)
            of_documents = np.frombuffer(data, _TYPE).astype(int)
            names = list(map(str, saved["names"]))
            is_whole = len(data) == size and len(names) <= MOST_TOPICS
            if is_whole and set(of_documents[space.numbers].tolist()) == set(range(len(names))):
                return SavedTopics(of_documents, names)
    return None
