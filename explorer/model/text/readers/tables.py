"""Rows as a table: finding its header, its text and its labels."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import regex

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.scripts import simplified
from explorer.model.text.readers.delimited import Row
from explorer.model.text.tokenizing.chinese import HAN
from explorer.model.text.tokenizing.spelling import normalise

_TEXT_NAMES = {
    *("text", "content", "body", "sentence", "review", "comment", "message", "tweet"),
    *("source", "src", "input", "文本", "内容", "正文", "句子", "评论", "原文"),
}
_LABEL_NAMES = {
    *("label", "class", "category", "sentiment", "target", "tgt", "output", "translation"),
    *("标签", "类别", "分类", "情感", "译文"),
}
_OTHER_NAMES = {
    *("id", "title", "year", "date", "author", "rating", "stars", "topic", "question", "answer"),
    *("english", "chinese", "en", "zh", "编号", "标题", "年份", "日期", "作者", "中文", "英文"),
}
_NUMBER = regex.compile(r"[-+]?[0-9]+(?:[.,][0-9]+)?")
_NAME = regex.compile(r"[^.!?。！？，]{0,30}")
_SAMPLE = 2000
_MOST_TITLE_ROWS = 10


@dataclass(frozen=True, eq=False)
class Table:
    columns: dict[str, list[str]]  # without a header, they are named by their numbers from 1
    lines: list[int]
    has_header: bool


def key(text: str) -> str:
    """What stays the same when a name or a label is typed another way."""
    return simplified(" ".join(normalise(text).split()))


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def table_of(rows: Iterable[Row], header: str | None, named: Iterable[str | None]) -> Table:
    """`header` is "names" or "data" if the user has said. `named` are columns that they expect."""
    kept = [(line, [cell.strip() for cell in cells]) for line, cells in rows]
    kept = [row for row in kept if any(row[1])]
    expected = {key(name) for name in named if name and not name.strip().isdecimal()}
    at = None if header == "data" else _header_row(kept, expected, header == "names")
    titles, body = ([], kept) if at is None else (kept[at][1], kept[at + 1 :])
    width = max((len(cells) for _line, cells in kept), default=0)
    columns: dict[str, list[str]] = {}
    for index in range(width):
        values = [cells[index] if index < len(cells) else "" for _line, cells in body]
        title = " ".join(titles[index].split()) if index < len(titles) else ""
        if title or any(values):
            name = title or str(index + 1 if titles else len(columns) + 1)
            columns[f"{name} ({index + 1})" if name in columns else name] = values
    return Table(columns, [line for line, _cells in body], at is not None)


def find_column(names: Iterable[str], wanted: str, owner: str, flag: str) -> str:
    """By its name in any case, or else by its number."""
    names = list(names)
    by_key = {str(at): name for at, name in enumerate(names, 1) if not names[0].isdecimal()}
    by_key |= {key(name): name for name in reversed(names)}
    if key(wanted) not in by_key:
        raise WordscopeError(
            _("{name} has no column “{wanted}”. Choose one of: {columns} ({flag}).").format(
                name=owner, wanted=wanted, columns=", ".join(names) or "—", flag=flag
            )
        )
    return by_key[key(wanted)]


def guess_text_column(table: Table, label: str | None) -> str:
    columns = {name: each[:_SAMPLE] for name, each in table.columns.items() if name != label}
    columns = columns or dict(table.columns)
    prose = [name for name, values in columns.items() if _is_prose(values)] or list(columns)
    for name in prose:
        if key(name) in _TEXT_NAMES:
            return name
    lengths = {name: sum(len(each.encode()) for each in columns[name]) for name in prose}
    longest = max(lengths.values())
    # Of a sentence and its translation, the first; of a title and an article, the article.
    return next(name for name in prose if lengths[name] * 6 >= longest)


def guess_label_column(columns: Mapping[str, Sequence[str]], as_text: bool) -> str | None:
    """The column of classes, or with `as_text` the column of target sentences."""
    for name in columns:
        if key(name) in _LABEL_NAMES:
            return name
    if as_text:
        return next(
            (name for name in columns if _is_prose(columns[name])), next(iter(columns), None)
        )
    kinds = {name: len(set(values) - {""}) for name, values in columns.items()}
    return min(kinds, key=lambda name: (kinds[name] < 2, kinds[name]), default=None)


def unified(values: list[str]) -> list[str]:
    """In a column of categories, Pos and POS become whichever spelling is commonest."""
    counts = Counter(values)
    keys = {value: key(value) for value, _count in counts.most_common(_SAMPLE)}
    if len(keys) < len(counts) or max(map(len, counts), default=0) > 60:
        return values
    usual = {keys[value]: value for value in reversed(keys)}
    return [usual[keys[value]] for value in values]


def _is_prose(values: Sequence[str]) -> bool:
    filled = [each for each in values if each]
    words = sum(" " in each or bool(HAN.search(each)) or len(each) > 20 for each in filled)
    is_varied = len(set(filled)) > min(len(filled) * 0.75, 100)
    # Attributions and addresses all start alike.
    ordered = sorted(filled) or [""]
    is_boilerplate = (
        len(filled) > 9 and ordered[len(filled) // 10][:12] == ordered[-len(filled) // 10][:12]
    )
    return (
        is_varied
        and not is_boilerplate
        and (words * 5 > len(filled) or all(each.isalpha() for each in filled[:50]))
    )


def _header_row(rows: list[Row], expected: set[str], is_certain: bool) -> int | None:
    """A title may stand above it. None where the table seems to start with data."""
    filled = [sum(map(bool, cells)) for _line, cells in rows[:_SAMPLE]]
    if not filled:
        return None
    usual = Counter(filled[::-1]).most_common(1)[0][0]
    top = [at for at, count in enumerate(filled[:_MOST_TITLE_ROWS]) if count >= min(usual, 2)]
    known = _TEXT_NAMES | _LABEL_NAMES | _OTHER_NAMES
    for at in top:
        names = [key(cell) for cell in rows[at][1] if cell]
        hits = [name in known for name in names]
        if expected & set(names) or (len(hits) > 1 and all(hits)):
            return at
    first = next((at for at in top if filled[at] >= usual - (usual > 2)), 0)
    cells = rows[first][1]
    below = [each for _line, each in rows[first + 1 : _SAMPLE]]
    if is_certain or not all(map(_NAME.fullmatch, cells)):
        return first if is_certain else None
    for index, cell in enumerate(cells):
        values = [each[index] for each in below if index < len(each) and each[index]]
        if values and cell and key(cell) not in map(key, values):
            is_odd_one = len(values) >= 8 * len(set(map(key, values)))
            if key(cell) in known or (
                not is_number(cell) and (is_odd_one or all(map(is_number, values)))
            ):
                return first
    return None
