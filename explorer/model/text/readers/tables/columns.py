"""Which column holds the text, and which its labels or translations."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.numerals import BLANKS, is_number
from explorer.model.text.readers.tables.header import SAMPLE, is_figure
from explorer.model.text.readers.tables.names import (
    ABOUT,
    LABEL,
    SOURCE,
    SURELY_TEXT,
    TEXT,
    ends_in,
)
from explorer.model.text.tokenizing.chinese import HAN
from explorer.model.text.values.notation import key

Columns = Mapping[str, Sequence[str]]

_PUNCTUATION = re.compile(r"[,.!?](?:\s|$)|[，。！？]")
_IDENTIFIER = re.compile(
    r"[A-Za-z_#.-]*\d[\da-f_.-]*|https?://\S+|[\d/: .T-]{10,}|[^\s@]+@[^\s@]+\.\w+"
    r"|\d+(?:\.\d+){3}.*|\d+[^\W\d]{1,2}|(?a:(?=\D*\d)[\w./-]{8,})"  # 192.0.2.1, 40秒, R_0aB3kQ9z
    r"|Mozilla/.*|.*┋.*"  # a browser, and the boxes that were ticked in a 问卷星 survey
)
# Where a row came from. Its class is rather in a column of its own, or else in its folder.
_PLACES = {"folder": 1, "sheet": 1, "list": 1, "subfolder": 2, "split": 2}


def find_column(names: Iterable[str], wanted: str, owner: str, flag: str) -> str:
    """Return the column that `wanted` names, in any case, or else that it numbers from 1."""
    names = list(names)
    if wanted in names:
        return wanted
    by_key = {str(at): name for at, name in enumerate(names, 1) if not names[0].isdecimal()}
    by_key |= {key(name): name for name in reversed(names)}
    if key(wanted) not in by_key:
        raise WordscopeError(
            _("{name} has no column “{wanted}”. Choose one of: {columns} ({flag}).").format(
                name=owner, wanted=wanted, columns=", ".join(names) or "—", flag=flag
            )
        )
    return by_key[key(wanted)]


def guess_text_column(sample: Columns, label: str | None, is_source: bool) -> str:
    """Return the column most likely to hold the text, or with `is_source` the text to translate.

    A column's name outweighs the length of its cells.
    """
    columns = {name: cells for name, cells in sample.items() if name != label} or dict(sample)
    columns = {
        name: [cell for cell in cells if cell not in BLANKS] for name, cells in columns.items()
    }
    if not is_source:
        columns = {
            name: cells for name, cells in columns.items() if key(name) not in LABEL
        } or columns
    candidates = _texts(columns, 2 if is_source and not label else 1)
    if sources := [name for name in candidates if is_source and key(name) in TEXT | SOURCE]:
        return sources[0]
    are_all_about = all(ends_in(name, ABOUT) for name in candidates)
    named = [
        name
        for name, cells in columns.items()
        if key(name) in TEXT
        and (name in candidates or are_all_about or key(name) in SURELY_TEXT)
        and 2 * sum(map(is_figure, cells[:100])) < len(cells[:100])
    ]
    if named:
        return max(named, key=lambda name: text_length(set(columns[name])))
    candidates = [name for name in candidates if not ends_in(name, ABOUT)] or candidates
    if is_source:
        return next((name for name in candidates if not ends_in(name, LABEL)), candidates[0])
    candidates = [name for name in candidates if ends_in(name, TEXT)] or candidates
    # An option that many have ticked counts once.
    columns = {name: list(dict.fromkeys(columns[name])) for name in candidates}
    lengths = {name: text_length(columns[name]) for name in candidates}
    longest = max(lengths, key=lengths.__getitem__)
    stops = {name: sum(map(bool, map(_PUNCTUATION.search, columns[name]))) for name in candidates}
    # Of a sentence and its translation, the first; of a title or a name and a text, the text.
    return next(
        name
        for name in candidates
        if 2 * lengths[name] >= lengths[longest]
        and (2 * stops[name] >= stops[longest] or lengths[name] >= 0.9 * lengths[longest])
    )


def guess_label_column(columns: Columns, as_text: bool) -> str | None:
    """Return the likeliest column of classes, or with `as_text` that of target sentences."""
    if not columns:
        return None
    if as_text:
        texts = _texts({name: cells[:SAMPLE] for name, cells in columns.items()}, 1)
        return min(texts, key=lambda name: (not ends_in(name, LABEL), ends_in(name, ABOUT)))

    def unfitness(name: str) -> tuple[int, ...]:
        filled = [cell for cell in columns[name] if cell not in BLANKS]
        kinds = set(filled)
        return (
            len(kinds) < 2,
            len(kinds) > max(len(filled) // 2, 2),
            key(name) not in LABEL,
            not ends_in(name, LABEL),
            2 * len(filled) < len(columns[name]) or ends_in(name, ABOUT),
            _PLACES.get(name, 0),
            len(kinds),
            all(map(is_number, kinds)),
        )

    return min(columns, key=unfitness)


def unified(values: list[str]) -> list[str]:
    """Return categories with one spelling each: Pos, POS and pos. become the commonest of them."""
    counts = Counter(values)
    keys = {
        value: key(value).rstrip(".。") or value for value, _count in counts.most_common(SAMPLE)
    }
    if len(keys) < len(counts) or max(map(len, counts), default=0) > 60:
        return values
    usual = {keys[value]: value for value in reversed(keys)}
    return [usual[keys[value]] for value in values]


def _texts(columns: Columns, needed: int) -> list[str]:
    """Return the columns that are most like text, trying looser tests until `needed` pass.

    The last test is loose because pairs may also be dates, sums or mere digits.
    """
    for is_fit in (_is_prose, _is_worded, lambda values: not _counts_up(values)):
        found = [name for name, values in columns.items() if is_fit(values)]
        if len(found) >= needed:
            return found
    return list(columns)


def text_length(values: Iterable[str]) -> float:
    """Return the total length of the cells, counting a Chinese character as three letters."""
    text = "".join(cell[:2000] for cell in values)
    return len(text) + 2 * (len(text) - len(HAN.sub("", text)))


def _is_worded(values: Sequence[str]) -> bool:
    """Return whether a column holds words, and not ids, dates, addresses or language codes."""
    filled = [cell for cell in values if cell]
    some = filled[:: len(filled) // 200 + 1]
    ids = sum(bool(_IDENTIFIER.fullmatch(cell[:200]) or is_figure(cell)) for cell in some)
    return 2 * ids < len(some) and len(set(filled)) > min(len(filled) // 10 + 1, len(filled) - 1)


def _counts_up(values: Sequence[str]) -> bool:
    numbers = [int(cell) for cell in values if cell.isdecimal() and len(cell) < 30]
    return len(numbers) == len(values) and numbers == sorted(set(numbers))


def _is_prose(values: Sequence[str]) -> bool:
    filled = [cell for cell in values if cell]
    words = sum(" " in cell or bool(HAN.search(cell)) or len(cell) > 20 for cell in filled)
    is_long = text_length(filled) > 20 * len(
        filled
    )  # a sentence may recur, with other translations
    is_varied = len(set(filled)) > min(len(filled) * (0.2 if is_long else 0.75), 100)
    # Attributions all start alike.
    ordered = sorted(filled) or [""]
    is_boilerplate = (
        len(filled) > 9 and ordered[len(filled) // 10][:12] == ordered[-len(filled) // 10][:12]
    )
    return (
        is_varied
        and not is_boilerplate
        and _is_worded(filled)
        and (words * 5 > len(filled) or all(cell.isalpha() for cell in filled[:50]))
    )
