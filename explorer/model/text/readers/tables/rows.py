"""A table's rows as the parts of a corpus."""

from collections.abc import Sequence
from functools import partial

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import NotTextError
from explorer.model.base.language import _
from explorer.model.text.readers.lines.markup import without_web_markup
from explorer.model.text.readers.reading import Reading
from explorer.model.text.readers.tables.columns import find_column, guess_text_column, unified
from explorer.model.text.readers.tables.table import Table, most_columns
from explorer.model.text.sources import Contents, Part, text_part

_CELLS_OF_A_SOURCE = 10_000_000  # that are always allowed, however many are empty


def require_shared_columns(parts: Sequence[Part], name: str) -> None:
    """Every column of any file becomes a column of every document."""
    columns = len({title for part in parts for title in part.metadata})
    given = sum(len(part.metadata) for part in parts)
    if columns > most_columns(len(parts), given, _CELLS_OF_A_SOURCE):
        message = _(
            "The files of {name} have {count:,} different columns, and share almost none. "
            "Give them the same columns, or open them one at a time."
        )
        raise WordscopeError(message.format(name=name, count=columns))


def rows_of(table: Table, reading: Reading, is_pairs: bool) -> Contents:
    file = reading.file
    settings = reading.settings
    if not table.lines or not table.columns:
        message = _("{name} is empty. Choose a file with text in it.")
        raise NotTextError(message.format(name=file.path))
    find = partial(find_column, table.columns, owner=str(file.path))
    label = settings.label_column and find(settings.label_column, flag="--label-column")
    if settings.text_column:
        column = find(settings.text_column, flag="--text-column")
    else:
        column = guess_text_column(table, label, is_pairs)
    columns = dict(table.columns)
    for title, cells in () if settings.keep_markup else table.columns.items():
        # Beside the text, an address alone is a label like any other.
        columns[title] = [
            without_web_markup(each).strip() or each * (title != column) for each in cells
        ]
        if columns[title] != cells:
            reading.left_out(_("tags, entities and web addresses"))
    texts = columns.pop(column)
    others = {title: unified(cells) for title, cells in columns.items()}
    name = _("{file}, row {line}")
    parts = [
        text_part(
            name.format(file=file.name, line=line),
            text + "\n",
            {title: values[at] for title, values in others.items()},
            reading.encoding,
        )
        for at, (line, text) in enumerate(zip(table.lines, texts, strict=True))
        if text
    ]
    return Contents(parts, "file", column, empty_rows=len(texts) - len(parts))
