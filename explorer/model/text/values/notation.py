"""How names, values and conditions are written, and when two names are the same."""

import regex

from explorer.model.base.scripts import simplified
from explorer.model.text.tokenizing.spelling import normalise

CONDITION = regex.compile(r"(.+?)\s*(<=|>=|!=|==|[=<>≤≥≠＝])\s*(.*)", regex.DOTALL)
# A value in quotation marks may hold a separator. Two marks inside it stand for one.
_QUOTED = r'(?<=(?:^|[=≠＝|])\s*)"(?:[^"]|"")*"(?=\s*(?:$|[;；|]))'


def key(text: str) -> str:
    """Return a name or a label normalised in case, spacing and script, for comparing."""
    return simplified(" ".join(normalise(text).split()))


def plain_name(name: str) -> str:
    """Return a column's name without the signs that a condition would take for its own."""
    return " ".join(regex.sub('[=<>≤≥≠＝;；|"]', " ", name).split())


def columns_named(conditions: str | None) -> set[str]:
    """Return the `key` of each column that the conditions name."""
    matches = map(CONDITION.fullmatch, split(conditions or "", ";；"))
    return {key(found[1]) for found in matches if found}


def split(text: str, separators: str) -> list[str]:
    """Return the parts of the text between those separators that are outside quotation marks."""
    return [part.strip() for part in regex.split(f"{_QUOTED}(*SKIP)(*FAIL)|[{separators}]", text)]


def quoted(value: str) -> str:
    is_plain = value == value.strip() and not regex.search('[;；|"]', value)
    return value if is_plain else '"{}"'.format(value.replace('"', '""'))


def unquoted(value: str) -> str:
    return value[1:-1].replace('""', '"') if regex.fullmatch(_QUOTED, value) else value
