"""word2vec's text and binary formats. Text without the header line, as GloVe writes, opens too."""

import codecs
import io
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np
import regex

from explorer.model.embedding.vectors import Vectors
from explorer.model.errors import WordscopeError
from explorer.model.files import open_bytes, open_text, replacing
from explorer.model.progress import Progress, Ticker, Work
from explorer.model.translation import _

_HEADER = regex.compile(r"\s*([0-9]+)[ \t]+([0-9]+)\s*")
_FIELD = regex.compile(r"[^ \t\n]+")  # only ASCII blanks separate: a word may hold U+3000
_NUMBER = rb"[ \t]+[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_CONTROL_BYTE = regex.compile(rb"[\x00-\x08\x0e-\x1f]")
_HEAD_BYTES = 1 << 16

Row = tuple[str, np.ndarray]


def write_word2vec(vectors: Vectors, path: Path, binary: bool) -> Work[None]:
    stage, ticker = _("Writing {name}").format(name=path.name), Ticker()
    numbers = " ".join(["%.9g"] * vectors.dim)  # nine digits bring every float32 back exactly
    with replacing(path) as file:
        file.write(f"{len(vectors)} {vectors.dim}\n".encode())
        for row, (word, vector) in enumerate(zip(vectors.words, vectors.matrix, strict=True)):
            values = (
                vector.astype("<f4").tobytes()
                if binary
                else (numbers % (*vector.tolist(),)).encode()
            )
            # A space ends the word in both formats.
            file.write(b"%s %s\n" % (word.replace(" ", "_").encode(), values))
            if ticker.due():
                yield Progress(stage, row / len(vectors))


def looks_like_word2vec(path: Path) -> bool:
    """Tells vectors from a corpus, as both may be called .txt."""
    head = _head(path)
    lines = head.splitlines()[:3]
    ends_in_numbers = regex.compile(rb"(?r)(?:%s){%d}\s*$" % (_NUMBER, _declared(head)[1] or 10))
    rows = lines[1:] if _declared(head)[1] else lines
    return _is_binary(head) or (bool(rows) and all(map(ends_in_numbers.search, rows)))


def read_word2vec(path: Path) -> Work[Vectors]:
    head = _head(path)
    if _is_binary(head):
        with open_bytes(path) as (stream, fraction_read):
            count, dim = map(int, stream.readline().split())
            return (yield from _collect(path, _binary_rows(stream, dim), count, fraction_read))
    if _CONTROL_BYTE.search(head) and not head.startswith((codecs.BOM_LE, codecs.BOM_BE)):
        raise _not_vectors(path)
    with open_text(path) as opened:
        lines: Iterator[str] = (line for line in opened.stream if line.strip())
        first = next(lines, "")
        if header := _HEADER.fullmatch(first):
            declared, dim = int(header[1]), int(header[2])
        else:
            declared, dim, lines = None, len(_FIELD.findall(first)) - 1, chain([first], lines)
        rows = _text_rows(path, lines, dim)
        return (yield from _collect(path, rows, declared, opened.fraction_read))


def _head(path: Path) -> bytes:
    with open_bytes(path) as (stream, _fraction):
        return stream.read(_HEAD_BYTES).removeprefix(codecs.BOM_UTF8)


def _declared(head: bytes) -> tuple[int, int]:
    header = _HEADER.fullmatch(head.partition(b"\n")[0].decode("latin-1"))
    return (int(header[1]), int(header[2])) if header else (0, 0)


def _is_binary(head: bytes) -> bool:
    """A header, and then a first word that is followed by something other than digits."""
    dim = _declared(head)[1]
    body = head.partition(b"\n")[2].lstrip(b"\r\n")
    if not dim or regex.match(rb"[^\n]*?(?:%s)(?:[ \t\r]*\n|[ \t]*$)" % _NUMBER, body):
        return False
    values = body.partition(b" ")[2][: 4 * dim]
    is_text = (
        not _CONTROL_BYTE.search(values) and "\ufffd" not in values.decode(errors="replace")[:-1]
    )
    return not is_text


def _binary_rows(stream: IO[bytes], dim: int) -> Iterator[Row]:
    buffer, start = b"", 0
    while block := stream.read(1 << 18):
        buffer, start = buffer[start:] + block, 0
        while 0 <= (space := buffer.find(b" ", start)) < len(buffer) - 4 * dim:
            word = buffer[start:space].lstrip(b"\n").decode(errors="replace")
            yield word, np.frombuffer(buffer, "<f4", dim, space + 1)
            start = space + 1 + 4 * dim


def _text_rows(path: Path, lines: Iterator[str], dim: int) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        # Counted from the right, since the word itself may hold spaces.
        word, *values = line.rstrip(" \t\n").replace("\t", " ").rsplit(" ", max(dim, 1))
        try:
            vector = np.array(values, np.float32)
        except ValueError:
            vector = np.empty(0, np.float32)
        if len(vector) != dim or not dim:
            if number == 1:
                raise _not_vectors(path)
            raise WordscopeError(
                _(
                    "Row {number} of {path} is not a word followed by {dim} numbers. "
                    "Mend that row, or export the vectors again."
                ).format(number=number, path=path, dim=dim)
            )
        yield word, vector


def _collect(
    path: Path, rows: Iterator[Row], declared: int | None, fraction_read: Callable[[], float]
) -> Work[Vectors]:
    stage, ticker = _("Reading {name}").format(name=path.name), Ticker()
    words: dict[str, None] = {}
    numbers, count = io.BytesIO(), 0
    for word, vector in rows:
        count += 1
        if word not in words:  # of a repeated word, the first stands
            words[word] = None
            numbers.write(vector.data)
        if ticker.due():
            yield Progress(stage, fraction_read())
    if declared not in (None, count):
        raise WordscopeError(
            _(
                "{path} announces {declared:,} words but holds {count:,}. "
                "It may have been cut off; get a fresh copy."
            ).format(path=path, declared=declared, count=count)
        )
    if not words:
        raise _not_vectors(path)
    matrix = np.frombuffer(numbers.getbuffer(), np.float32).reshape(len(words), -1)
    vectors = Vectors(list(words), matrix)
    broken = np.flatnonzero(~np.isfinite(matrix.sum(axis=1)))
    if len(broken):
        raise WordscopeError(
            _(
                "The vector of “{word}” in {path} holds NaN or infinity. "
                "Remove that row, or export the vectors again."
            ).format(word=vectors.words[broken[0]], path=path)
        )
    return vectors


def _not_vectors(path: Path) -> WordscopeError:
    return WordscopeError(
        _(
            "{path} holds no word vectors that Wordscope can read. "
            "Choose a Wordscope model, or a file in word2vec's text or binary format."
        ).format(path=path)
    )
