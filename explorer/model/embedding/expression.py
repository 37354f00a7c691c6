"""Reading `king - man + woman` as signed words."""

from collections.abc import Callable, Iterator, Sequence

import regex

from explorer.model.embedding.queries import Term
from explorer.model.errors import WordscopeError
from explorer.model.translation import _

_SIGNS = {**dict.fromkeys("+＋", +1), **dict.fromkeys("-−－–—", -1)}
_AT_SIGNS = regex.compile(f"([{regex.escape(''.join(_SIGNS))}])")


def parse_expression(text: str, is_word: Callable[[str], bool]) -> list[Term]:
    """Spaces are optional. A known word keeps the signs inside it, as in `c++` or `x-ray`."""
    if is_word(text):
        return [Term(+1, text.strip())]
    groups: list[tuple[int, list[str]]] = []
    for piece in _pieces(text, is_word):
        if piece in _SIGNS:
            groups.append((_SIGNS[piece], []))
        elif groups:
            groups[-1][1].append(piece)
        else:
            groups.append((+1, [piece]))
    if not groups or not all(words for _sign, words in groups):
        raise WordscopeError(_("Each + and − needs a word after it, as in: king - man + woman"))
    return [Term(sign, " ".join(words)) for sign, words in groups]


def format_expression(terms: Sequence[Term]) -> str:
    text = " ".join(f"{'+' if sign > 0 else '−'} {word}" for sign, word in terms)
    return text.removeprefix("+ ")


def _pieces(text: str, is_word: Callable[[str], bool]) -> Iterator[str]:
    for chunk in text.split():
        yield from [chunk] if is_word(chunk) else filter(None, _AT_SIGNS.split(chunk))
