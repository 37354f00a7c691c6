"""A bare matrix, from the Projector or numpy, with its words in a second file."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
import regex

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import open_bytes, open_text
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work, uninterruptible
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.exchange.formats import Format, Opening
from explorer.model.embedding.exchange.rows import WRONG_LENGTH, Rows
from explorer.model.text.readers.archives import Member
from explorer.model.text.readers.tables import is_number, key

_BLOCK = 2048
_WORD_TITLES = ("word", "words", "token", "label", "name", "词", "词语")
_WITH_A_COUNT = regex.compile(r"(\S+) ([0-9]+)")


def read_matrix(
    file: Member, opening: Opening, words: Member | None, first: int | None, encoding: str | None
) -> Work[Embedding]:
    stage = _("Reading {name}").format(name=file.name)
    table = _metadata(words, encoding) if words else []
    misfits: set[int] = set()
    if opening.format is Format.TABLE:
        matrix = yield from _numbers(file, opening, misfits)
    else:
        matrix = yield from uninterruptible(lambda: _array(file, opening, table), stage)
    labels, columns = _labelled(table, len(matrix), file, words)
    rows = Rows(file.path, matrix.shape[1], first)
    if words is None:
        rows.notes.append(
            _("No list of words was found, so the rows are numbered. Open both files together.")
        )
    for start in range(0, len(matrix), 1 if misfits else _BLOCK):
        part = slice(start, start + (1 if misfits else _BLOCK))
        if start in misfits:
            rows.leave_out(labels[start], WRONG_LENGTH)
        else:
            rows.add(labels[part], matrix[part])
        if start % _BLOCK == 0:
            yield Progress(stage, start / len(matrix))
    return rows.finish(columns=columns)


def _numbers(file: Member, opening: Opening, misfits: set[int]) -> Work[np.ndarray]:
    dim = opening.dim + 1 if opening.declared is None else 2
    found = list[np.ndarray]()
    with open_text(file.path, opening.encoding, file.packed, "replace") as opened:
        lines = filter(None, map(str.split, opened.stream))
        while block := list(islice(lines, _BLOCK // 8)):
            yield Progress(_("Reading {name}").format(name=file.name), opened.fraction_read())
            for fields in block:
                try:
                    found.append(np.array(fields, np.float32).reshape(dim))
                except ValueError:
                    misfits.add(len(found))
                    found.append(np.zeros(dim, np.float32))
    return np.array(found)


def _array(file: Member, opening: Opening, table: list[list[str]]) -> np.ndarray:
    with open_bytes(file.path, file.packed) as (stream, _fraction):
        if opening.format is Format.BYTES:
            return _shaped(stream.read(), table, file)
        try:
            matrix = np.lib.format.read_array(stream, allow_pickle=False)
        except ValueError:
            matrix = np.zeros(0)
    if matrix.ndim != 2 or matrix.dtype.kind not in "fiu" or not matrix.size:
        message = _(
            "{path} is no whole matrix of numbers. If it holds Python objects, it is a pickle, "
            "which Wordscope never opens. Save a two-dimensional array with numpy.save."
        )
        raise WordscopeError(message.format(path=file.path))
    return matrix


def _shaped(data: bytes, table: list[list[str]], file: Member) -> np.ndarray:
    """The bytes do not say how many rows they are, so the metadata must."""
    filled = len(table) - next(at for at, cells in enumerate([*table[::-1], ["x"]]) if any(cells))
    counts = [
        size - less
        for size in (len(table), filled)
        for less in ((1, 0) if _seems_headed(table) else (0, 1))
    ]
    for count in counts:
        if count > 0 and len(data) % (4 * count) == 0:
            return np.frombuffer(data, "<f4").reshape(count, -1)
    message = _(
        "{path} holds {numbers:,} numbers, which do not divide among {lines:,} lines of metadata."
    )
    raise WordscopeError(message.format(path=file.path, numbers=len(data) // 4, lines=len(table)))


def _seems_headed(table: list[list[str]]) -> bool:
    """By the Projector's rule, metadata has a header just when it has several columns."""
    return len(table[0]) > 1 or key(table[0][0]) in _WORD_TITLES


def _metadata(words: Member, encoding: str | None) -> list[list[str]]:
    """A blank line is a blank label."""
    lines = words.read_text(encoding)[0].lstrip("\ufeff").removesuffix("\n").split("\n")
    if all(map(_WITH_A_COUNT.fullmatch, lines)):
        return [line.split(" ") for line in lines]
    return [line.split("\t") for line in lines]


def _labelled(
    table: list[list[str]], count: int, file: Member, words: Member | None
) -> tuple[list[str], dict[str, Sequence[str]]]:
    """A name for each row, and the other columns."""
    if words is None:
        return [f"#{at}" for at in range(count)], {}
    width = max(map(len, table))
    while len(table) > count + _seems_headed(table) and not any(table[-1]):
        table = table[:-1]
    if len(table) - count not in (0, 1):
        message = _(
            "{path} has {rows:,} rows, but {words} has {lines:,} lines. "
            "They must match, but for a header. Open the two files that belong together."
        )
        raise WordscopeError(
            message.format(path=file.path, rows=count, words=words.path, lines=len(table))
        )
    titles = [*(table[0] if len(table) > count else []), *[""] * width]
    columns: dict[str, Sequence[str]] = {
        titles[at].strip() or str(at + 1): [
            row[at] if at < len(row) else "" for row in table[-count:]
        ]
        for at in range(width)
    }

    def fitness(name: str) -> tuple[bool, bool, bool]:
        is_varied = 2 * len(set(columns[name])) > count
        is_text = not all(map(is_number, columns[name][:200]))
        return is_text and is_varied, key(name) in _WORD_TITLES, is_text

    best = max(columns, key=fitness)
    if 2 * len(set(columns[best])) <= count:  # classes rather than words
        return [f"{each} #{at}".strip() for at, each in enumerate(columns[best])], columns
    return [each or f"#{at}" for at, each in enumerate(columns.pop(best))], columns
