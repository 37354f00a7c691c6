"""Saving vectors for other programs. The extension picks the format."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import replacing
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Ticker, Work
from explorer.model.embedding.embedding import Embedding

EXTENSIONS = (".txt", ".vec", ".bin", ".glove", ".tsv")


def metadata_path(tensor: Path) -> Path:
    return tensor.with_name(f"{tensor.stem}_metadata.tsv")


def require_free_metadata_path(path: Path) -> None:
    """Refuse to replace a file that nobody named, unless an earlier export wrote it."""
    metadata = metadata_path(path)
    if path.suffix.lower() == ".tsv" and metadata.exists() and not _are_a_pair(path, metadata):
        message = _(
            "Saving {path} would also replace {other}, which holds something else. "
            "Choose another name."
        )
        raise WordscopeError(message.format(path=path, other=metadata))


def _are_a_pair(tensor: Path, metadata: Path) -> bool:
    """Return whether one file has rows of numbers, and the other a word for each of those."""
    try:
        with tensor.open("rb") as rows, metadata.open("rb") as words:
            np.array(next(rows).split(b"\t"), float)
            has_header = next(words).startswith(b"word\t")
            return sum(1 for _row in rows) + has_header == sum(1 for _word in words)
    except (OSError, ValueError, StopIteration):
        return False


def write_vectors(model: Embedding, path: Path) -> Work[None]:
    require_free_metadata_path(path)
    vectors = model.vectors
    suffix = path.suffix.lower()
    ticker = Ticker()
    line = _line_writer(suffix, vectors.dim)
    with ExitStack() as files:
        if suffix == ".tsv":
            files.enter_context(replacing(metadata_path(path))).write(_metadata(model))
        file = files.enter_context(replacing(path))
        if suffix not in (".glove", ".tsv"):
            file.write(f"{len(vectors)} {vectors.dim}\n".encode())
        for row, (word, vector) in enumerate(zip(vectors.words, vectors.matrix, strict=True)):
            file.write(line(word, vector))
            if ticker.due():
                yield Progress(_("Writing {name}").format(name=path.name), row / len(vectors))


def _line_writer(suffix: str, dim: int) -> Callable[[str, np.ndarray], bytes]:
    # Nine digits bring every float32 back exactly.
    numbers = (b"\t" if suffix == ".tsv" else b" ").join([b"%.9g"] * dim)

    def line(word: str, vector: np.ndarray) -> bytes:
        values = (
            vector.astype("<f4").tobytes() if suffix == ".bin" else numbers % (*vector.tolist(),)
        )
        # Other programs end the word at its first space.
        return (
            (b"" if suffix == ".tsv" else word.replace(" ", "_").encode() + b" ") + values + b"\n"
        )

    return line


def _metadata(model: Embedding) -> bytes:
    """Return the Projector's metadata file, which has a header only if it has several columns."""
    counts = model.lexicon.counts
    counted = {} if counts is None else {"count": list(map(str, counts.tolist()))}
    columns: Mapping[str, Sequence[str]] = {"word": model.lexicon.words, **counted, **model.columns}
    rows = [*([columns] if len(columns) > 1 else []), *zip(*columns.values(), strict=True)]
    return "".join(
        "\t".join(cell.replace("\t", " ") for cell in row) + "\n" for row in rows
    ).encode()
