"""The file that says which word each row of a matrix stands for."""

import io
import json
import math
import tokenize
from typing import IO, Any

import numpy as np
import regex

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import open_bytes
from explorer.model.base.language import _
from explorer.model.base.notes import Notes
from explorer.model.embedding.exchange.formats import Opening, VectorFormat
from explorer.model.text.readers.archives import Member, understood_as
from explorer.model.text.readers.tables.delimited import delimited_rows
from explorer.model.text.readers.tables.table import written

INDEX_TITLES = ("index", "idx", "id", "row", "token_id", "word_id", "索引", "编号", "序号")
_LONGEST_HEADER = 1 << 16  # bytes, of a .npy file
_WITH_A_NUMBER = (regex.compile(r"(\S.*?) +([0-9]+) *"), regex.compile(r"([0-9]+) +(\S+) *"))


def word_table(words: Member, encoding: str | None, notes: Notes) -> list[list[str]]:
    """Return a word list's cells, line by line. A blank line gives a blank label."""
    if Opening(words).format is VectorFormat.NUMPY_WORDS:
        return [[word] for word in _array_of_words(words)]
    text = words.read_text(encoding, notes)[0]
    if words.suffix == ".json":
        with understood_as(words, "JSON"):
            return _vocabulary(json.loads(text))
    if words.suffix == ".csv":
        rows = delimited_rows(text, str(words.path), prefers_tabs=False)[0]
        return [cells or [""] for _line, cells in rows] or [[""]]
    lines = text.removesuffix("\n").split("\n")
    filled = text.rstrip().split("\n")
    for pattern in () if "\t" in text else _WITH_A_NUMBER:
        if all(map(pattern.fullmatch, filled)):
            return [list(found.groups()) for found in map(pattern.fullmatch, filled) if found]
    return [line.split("\t") for line in lines]


def array_in(file: Member) -> np.ndarray | None:
    """Return the array in a .npy file, or None if the file is a pickle or is damaged."""
    with open_bytes(file.path, file.packed) as (stream, _fraction):
        try:
            file.expands_to(_declared_size(stream))
            stream.seek(0)
            return np.lib.format.read_array(stream, allow_pickle=False)
        except (ValueError, TypeError, SyntaxError, RecursionError, tokenize.TokenError):
            return None


def _declared_size(stream: IO[bytes]) -> int:
    """Return the bytes that a .npy header declares, which numpy allocates before it reads."""
    npy = np.lib.format
    is_first = npy.read_magic(stream) == (1, 0)
    header = io.BytesIO(stream.read(_LONGEST_HEADER))
    try:
        shape, _order, dtype = (
            npy.read_array_header_1_0(header) if is_first else npy.read_array_header_2_0(header)
        )
    except MemoryError as error:  # which is how Python's parser refuses deep nesting
        raise RecursionError from error
    return math.prod(shape) * max(dtype.itemsize, 1)


def _array_of_words(words: Member) -> list[str]:
    if (array := array_in(words)) is None:
        message = _(
            "{path} holds Python objects, as a pickle, which Wordscope never opens. "
            "Save the words as text, one a line, or with numpy.array(words, dtype=str)."
        )
        raise WordscopeError(message.format(path=words.path))
    with understood_as(words, "NumPy"):
        found = array.ravel().tolist() or [""]
        return [
            word.decode(errors="replace") if isinstance(word, bytes) else written(word)
            for word in found
        ]


def _vocabulary(value: Any) -> list[list[str]]:
    """Return the rows of a JSON vocabulary: a list of words, word → index or index → word.

    It may be nested under one of the usual keys, as in a tokenizer's file.
    """
    for name in ("model", "vocab", "word_index", "word2id", "word2idx", "stoi", "itos"):
        if isinstance(value, dict) and isinstance(value.get(name), dict | list):
            value = value[name]
    if isinstance(value, list):
        return [[written(item[0] if isinstance(item, list) else item)] for item in value] or [[""]]
    is_by_word = not all(map(str.isdecimal, value)) or all(
        type(index) is int for index in value.values()
    )
    pairs = value.items() if is_by_word else ((word, at) for at, word in value.items())
    rows = [[written(word), written(at)] for word, at in pairs]
    for word, at in rows:
        if not at.removeprefix("-").isdecimal():
            raise ValueError(_("“{word}” has no whole number for its row").format(word=word))
    return [["word", "index"], *rows]
