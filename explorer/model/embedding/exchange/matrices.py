"""A matrix, from the Projector, numpy or a spreadsheet, with its words beside or within it."""

from collections.abc import Sequence
from functools import partial
from itertools import islice

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.notes import Notes
from explorer.model.base.numerals import is_number
from explorer.model.base.progress import Progress, Work, uninterruptible
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.exchange.formats import Opening, VectorFormat
from explorer.model.embedding.exchange.rows import WRONG_LENGTH, VectorRows
from explorer.model.embedding.exchange.sheets import SheetLayout
from explorer.model.embedding.exchange.word_files import INDEX_TITLES, array_in, word_table
from explorer.model.text.readers.archives import Member
from explorer.model.text.readers.tables.table import most_columns, width_of
from explorer.model.text.values.notation import key

_BLOCK = 2048
_WORD_TITLES = ("word", "words", "token", "term", "label", "name", "词", "词语")
_MOST_UNNAMED = 4  # rows that a vocabulary with indices may leave to padding and unknown words


def read_matrix(
    file: Member, opening: Opening, words: Member | None, first: int | None, encoding: str | None
) -> Work[Embedding]:
    stage = _("Reading {name}").format(name=file.name)
    notes = Notes()
    table: list[list[str]] = []
    if words:
        table = yield from uninterruptible(partial(word_table, words, encoding, notes), stage)
    misfits: set[int] = set()
    if layout := opening.layout:
        # A spreadsheet saves in the computer's code page, where other tools write UTF-8.
        chosen = encoding if layout.labels else opening.encoding
        matrix, own = yield from _sheet(file, layout, chosen, misfits, notes)
        if layout.labels:
            words = file
            table = own
    else:
        matrix = yield from uninterruptible(lambda: _array(file, opening, table), stage)
    if layout:
        matrix = _without_row_numbers(matrix, file, notes, may_sort=not layout.labels)
    if words and words is not file:
        table = _in_order_of_index(table, len(matrix), words, notes)
    labels, columns = _labelled(table, len(matrix), file, words, notes)
    rows = VectorRows(file.path, matrix.shape[1], first)
    rows.notes += notes.lines()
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


def _sheet(
    file: Member, layout: SheetLayout, encoding: str | None, misfits: set[int], notes: Notes
) -> Work[tuple[np.ndarray, list[list[str]]]]:
    """Return a sheet's matrix of numbers, and its text cells below a row of titles.

    The indices of rows that cannot be read as numbers are added to `misfits`.
    """
    dim = layout.width - len(layout.labels)
    found = list[np.ndarray]()
    table = [[layout.titles[at] if layout.titles else "" for at in layout.labels]]
    given = 0
    with file.open_text(encoding, notes) as opened:
        rows = islice(layout.rows(opened.stream), layout.skipped, None)
        while block := list(islice(rows, _BLOCK // 8)):
            yield Progress(_("Reading {name}").format(name=file.name), opened.fraction_read())
            given += sum(map(len, block))
            if dim > most_columns(len(found) + len(block), given):
                message = _(
                    "Most rows of {path} have far fewer than the {dim:,} numbers of its first. "
                    "Give every row the same length."
                )
                raise WordscopeError(message.format(path=file.path, dim=dim))
            for cells in block:
                table.append([cells[at] if at < len(cells) else "" for at in layout.labels])
                try:
                    found.append(np.array(layout.numbers(cells), np.float32).reshape(dim))
                except ValueError:
                    misfits.add(len(found))
                    found.append(np.full(dim, np.nan, np.float32))
    if layout.skipped:
        notes.add(file.path, _("The numbers of {name} start below its row of titles."))
    return np.array(found).reshape(-1, dim), table


def _without_row_numbers(
    matrix: np.ndarray, file: Member, notes: Notes, may_sort: bool
) -> np.ndarray:
    numbers = matrix[:, 0]
    order = np.argsort(numbers, kind="stable")
    is_whole = np.isnan(numbers) | (numbers == np.floor(numbers))
    if len(matrix) < 3 or not is_whole.all() or matrix.shape[1] < 3:
        return matrix
    steps = np.arange(len(matrix))
    in_sequence = any(((numbers == steps + at) | np.isnan(numbers)).all() for at in (0, 1))
    is_shuffled = any(np.array_equal(numbers[order], steps + at) for at in (0, 1))
    has_fractions = (matrix[:, 1:] != np.floor(matrix[:, 1:])).any()
    if not (has_fractions and (in_sequence or is_shuffled)):
        return matrix
    notes.add(file.path, _("The first column of {name} counts its rows, and was left out."))
    return matrix[order if may_sort and not in_sequence else slice(None), 1:]


def _in_order_of_index(
    table: list[list[str]], count: int, words: Member, notes: Notes
) -> list[list[str]]:
    """Return the word table in the matrix's order, if it gives each word's row index.

    The number beside a word may be its index or its frequency. Indices are recognised by being
    distinct and within the matrix.
    """
    body = [cells for cells in table if any(cells)]
    if not body or any(len(cells) != 2 for cells in body):
        return table
    for column in (1, 0):
        title = key(body[0][column])
        listed = body[1:] if title in INDEX_TITLES else body
        if not (listed and all(cells[column].strip().isdecimal() for cells in listed)):
            continue
        places = [int(cells[column][:18]) for cells in listed]
        is_falling = min(places) > 0 and places == sorted(places, reverse=True)
        start = int(min(places) == 1 and max(places) == count == len(places))
        fits = (
            len(set(places)) == len(places) >= count - _MOST_UNNAMED and max(places) < count + start
        )
        if fits and (listed is not body or not is_falling):
            named = {
                at - start: cells[1 - column] for at, cells in zip(places, listed, strict=True)
            }
            if list(named) != list(range(count)):
                notes.add(
                    words.path, _("The words of {name} were matched to rows by their indices.")
                )
            return [["word"], *([named.get(at, "")] for at in range(count))]
        if words.suffix == ".json":
            message = _(
                "The indices in {path} do not match the matrix's {rows:,} rows. "
                "Open the two files that belong together."
            )
            raise WordscopeError(message.format(path=words.path, rows=count))
    return table


def _array(file: Member, opening: Opening, table: list[list[str]]) -> np.ndarray:
    if opening.format is VectorFormat.BYTES:
        with file.open_bytes() as (stream, _fraction):
            return _shaped(stream.read(), table, file)
    matrix = array_in(file)
    if matrix is None or matrix.ndim != 2 or matrix.dtype.kind not in "fiu" or not matrix.size:
        message = _(
            "{path} is no whole matrix of numbers. If it holds Python objects, it is a pickle, "
            "which Wordscope never opens. Save a two-dimensional array with numpy.save."
        )
        raise WordscopeError(message.format(path=file.path))
    return matrix


def _shaped(data: bytes, table: list[list[str]], file: Member) -> np.ndarray:
    """Return raw float32 bytes as a matrix, taking the number of rows from the metadata."""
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
    """Return whether the metadata's first line looks like a header.

    By the Projector's rule, metadata has a header exactly when it has several columns.
    """
    return len(table[0]) > 1 or key(table[0][0]) in _WORD_TITLES


def _labelled(
    table: list[list[str]], count: int, file: Member, words: Member | None, notes: Notes
) -> tuple[list[str], dict[str, Sequence[str]]]:
    """Return a label for each row of the matrix, and the table's other columns."""
    if words is None:
        return [f"#{at}" for at in range(count)], {}
    width = width_of(list(enumerate(table, 1)), words.path)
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
    if width > 1:
        notes.add(words.path, _("The words are from the column “{column}” of {name}."), column=best)
    # A tokenizer's “ the” and “the” are two words.
    trimmed = [label.strip(" ") or label for label in columns[best]]
    if len(set(trimmed)) == len(set(columns[best])):
        columns[best] = trimmed
    if 2 * len(set(columns[best])) <= count:  # classes rather than words
        return [f"{label} #{at}".strip() for at, label in enumerate(columns[best])], columns
    return [label or f"#{at}" for at, label in enumerate(columns.pop(best))], columns
