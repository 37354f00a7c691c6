"""The rows of a source's tables as the parts of a corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import NotTextError
from explorer.model.base.language import _
from explorer.model.base.numerals import BLANKS
from explorer.model.text.readers.lines.markup import without_web_markup
from explorer.model.text.readers.reading import Reading
from explorer.model.text.readers.tables.columns import (
    find_column,
    guess_text_column,
    text_length,
    unified,
)
from explorer.model.text.readers.tables.header import SAMPLE
from explorer.model.text.readers.tables.names import TEXT
from explorer.model.text.readers.tables.table import SourceTable, most_columns
from explorer.model.text.sources import Part, SourceRow, text_part
from explorer.model.text.values.notation import key

_CELLS_OF_A_SOURCE = 10_000_000  # that are always allowed, however many are empty


def require_shared_columns(parts: Sequence[Part], name: str) -> None:
    """Refuse files that share almost no columns.

    Every column of any file becomes a column of every document.
    """
    columns = len({title for part in parts for title in part.metadata})
    given = sum(len(part.metadata) for part in parts)
    if columns > most_columns(len(parts), given, _CELLS_OF_A_SOURCE):
        message = _(
            "The files of {name} have {count:,} different columns, and share almost none. "
            "Give them the same columns, or open them one at a time."
        )
        raise WordscopeError(message.format(name=name, count=columns))


def with_rows(tables: Sequence[SourceTable], reading: Reading) -> list[SourceTable]:
    """Return those of a file's tables that are not empty. Raise if there is none."""
    if found := [table for table in tables if table.lines and table.columns]:
        return found
    message = _("{name} is empty. Choose a file with text in it.")
    raise NotTextError(message.format(name=reading.file.path))


class SourceTables:
    """All the tables of a source, taken together so that they agree on their columns."""

    def __init__(self, files: Mapping[Reading, list[SourceTable]], is_pairs: bool) -> None:
        self._is_pairs = is_pairs
        files = _with_shared_names(files)
        guesses = self._guesses(files)
        self._chosen = {
            reading: self._choose(reading, files[reading], guesses) for reading in files
        }
        chosen = list(chain.from_iterable(self._chosen.values()))
        largest = max(chosen, key=lambda pair: len(pair[0].lines), default=None)
        self.text_column = largest[1] if largest else None
        self.header = list(dict.fromkeys(name for table, _text in chosen for name in table.columns))
        self.empty_rows = 0
        self._columns = {
            table: self._cleaned(table, column, reading)
            for reading, tables in self._chosen.items()
            for table, column in tables
        }
        self._unify(chosen)

    def parts_of(self, reading: Reading, labels: Mapping[str, str]) -> list[Part]:
        """Return a part for each row of a file that has a text. `labels` hold for all of them."""
        file = reading.file.name
        tables = self._chosen[reading]
        parts = []
        stretches: list[list[SourceRow]] = [[]]  # the rows before the first part, and each part's
        for table, column in tables:
            written = table.with_merged_labels(column)
            others = dict(self._columns[table])
            texts = others.pop(column)
            place = dict([table.part]) if table.part and len(tables) > 1 else {}
            added = {
                title: label
                for title, label in (place | dict(labels)).items()
                if title not in others
            }
            name = partial(_("{file}, row {line}").format, file=", ".join([file, *place.values()]))
            for at, (line, text) in enumerate(zip(table.lines, texts, strict=True)):
                row = {title: values[at] for title, values in written.items()}
                blank_above = table.blank_above.get(line, 0)
                if not text or (text in BLANKS and not self._is_pairs):
                    self.empty_rows += 1
                    whence = {} if reading.is_alone else {"file": file}
                    stretches[-1].append(SourceRow(whence | added | row, False, blank_above))
                    continue
                cells = {title: values[at] for title, values in others.items()} | added
                held = {self.text_column: text} | cells
                changed = {title: cell for title, cell in row.items() if cell != held.get(title)}
                stretches.append([SourceRow(changed, True, blank_above)])
                part = text_part(name(line=line), text + "\n", cells, reading.encoding)
                parts.append(part if reading.is_alone else replace(part, file=file))
            if column != self.text_column:
                message = _("The text of {name} was taken from its column “{column}”.")
                reading.note(message, column=column)
        stretches[:2] = [list(chain.from_iterable(stretches[:2]))]
        return [
            part if rows == [SourceRow({})] else replace(part, rows=tuple(rows))
            for part, rows in zip(parts, stretches, strict=False)
        ]

    def _guesses(self, files: Mapping[Reading, list[SourceTable]]) -> dict[frozenset[str], str]:
        """Return the text column for each set of names, from all the tables that have that set."""
        alike: dict[frozenset[str], list[tuple[SourceTable, Reading]]] = {}
        for reading, tables in files.items():
            for table in () if reading.settings.text_column else tables:
                alike.setdefault(frozenset(table.columns), []).append((table, reading))
        found = {}
        sizes = {}
        for names, group in alike.items():
            first, reading = group[0]
            share = SAMPLE // len(group) + 1
            sample = {
                name: [
                    cell for table, _reading in group for cell in islice(table.columns[name], share)
                ]
                for name in first.columns
            }
            label = _named(first, reading.settings.label_column)
            found[names] = guess_text_column(sample, label, self._is_pairs)
            sizes[names] = text_length(sample[found[names]])
        # A later wave of a survey may add a question, and still be about the same one.
        usual = found[max(sizes, key=sizes.__getitem__)] if sizes else ""
        return {
            names: usual
            if usual in names and not usual.isdecimal() and key(own) not in TEXT
            else own
            for names, own in found.items()
        }

    def _choose(
        self, reading: Reading, tables: list[SourceTable], guesses: Mapping[frozenset[str], str]
    ) -> list[tuple[SourceTable, str]]:
        """Return the tables of a file that are read, each with its text column."""
        settings = reading.settings
        find = partial(find_column, owner=str(reading.file.path))
        if wanted := settings.text_column:
            found = [(table, name) for table in tables if (name := _named(table, wanted))]
            if not found:
                names = dict.fromkeys(name for table in tables for name in table.columns)
                found = [(tables[0], find(names, wanted, flag="--text-column"))]
        else:
            found = [(table, guesses[frozenset(table.columns)]) for table in tables]
        if len(found) > 1:
            main, column = max(found, key=lambda pair: text_length(pair[0].columns[pair[1]]))
            found = [
                (table, name)
                for table, name in found
                if table.columns.keys() == main.columns.keys()
                or (table.has_header and (name == column or key(name) in TEXT))
            ]
        if settings.label_column:
            names = dict.fromkeys(name for table, _column in found for name in table.columns)
            places = [table.part[0] for table, _column in found[1:2] if table.part]
            if reading.is_alone or key(settings.label_column) not in ("file", "folder"):
                find([*names, *places], settings.label_column, flag="--label-column")
        kept = {table for table, _column in found}
        if others := [table.part[1] for table in tables if table not in kept and table.part]:
            message = _(
                "Sheets or lists of {name} that have other columns, and were left out: {parts}. "
                "To read one, name a column of its own as the text column (--text-column)."
            )
            reading.note(message, parts=", ".join(others[:20]))
        return found

    @staticmethod
    def _cleaned(table: SourceTable, column: str, reading: Reading) -> dict[str, list[str]]:
        columns = table.with_merged_labels(column)
        for title, cells in () if reading.settings.keep_markup else list(columns.items()):
            # Beside the text, an address alone is a label like any other.
            columns[title] = [
                without_web_markup(cell).strip() or ("" if title == column else cell)
                for cell in cells
            ]
            if columns[title] != cells:
                reading.left_out(_("tags, entities and web addresses"))
        return columns

    def _unify(self, chosen: list[tuple[SourceTable, str]]) -> None:
        """Give each label one spelling in all the tables."""
        holders: dict[str, list[dict[str, list[str]]]] = {}
        for table, column in chosen:
            for name in table.columns.keys() - {column}:
                holders.setdefault(name, []).append(self._columns[table])
        for name, tables in holders.items():
            cells = iter(unified([cell for columns in tables for cell in columns[name]]))
            for columns in tables:
                columns[name] = list(islice(cells, len(columns[name])))


def _named(table: SourceTable, wanted: str | None) -> str | None:
    try:
        return find_column(table.columns, wanted, "", "") if wanted else None
    except WordscopeError:
        return None


def _with_shared_names(
    files: Mapping[Reading, list[SourceTable]],
) -> dict[Reading, list[SourceTable]]:
    """Spell each name one way, and lend a header to the tables of its width that lack one."""
    spellings: dict[str, str] = {}
    headers: dict[int, set[tuple[str, ...]]] = {}

    def respelled(table: SourceTable) -> SourceTable:
        if not table.has_header:
            return table
        names = tuple(spellings.setdefault(key(name), name) for name in table.columns)
        if len(set(names)) < len(names):
            return table
        headers.setdefault(len(names), set()).add(names)
        return table.renamed(names)

    def headed(table: SourceTable) -> SourceTable:
        offered = () if table.has_header else headers.get(len(table.columns), ())
        for names in offered:
            if [key(cells[0]) for cells in table.columns.values()] == list(map(key, names)):
                return table.renamed(names, skipped=1)
        return table.renamed(min(offered)) if len(offered) == 1 < len(table.columns) else table

    files = {reading: list(map(respelled, tables)) for reading, tables in files.items()}
    return {reading: list(map(headed, tables)) for reading, tables in files.items()}
