"""Reading `king - man + 0.5 * "new york"` as weighted words. Nothing is evaluated as code."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import regex

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.embedding.queries import Term

_SIGNS = {**dict.fromkeys("+＋", +1), **dict.fromkeys("-−－–—", -1)}
_TIMES = "*＊×·"
_OPERATORS = regex.escape("".join(_SIGNS) + _TIMES)
_AT_OPERATORS = regex.compile(f"([{_OPERATORS}])")
# Inside straight quotation marks, two of them stand for one.
_CHUNK = regex.compile(r'"((?:[^"]|"")+)"|“([^”]+)”|「([^」]+)」|[^\s"“「]+|\S')
_WEIGHT = regex.compile(r"\d{1,6}\.?\d*|\.\d+")
_NEEDS_QUOTES = regex.compile(rf'[\s"“「{_OPERATORS}]')


class _Lexeme(NamedTuple):
    text: str
    is_operator: bool = False


def parse_expression(text: str, is_word: Callable[[str], bool]) -> list[Term]:
    """Return the weighted words of an expression.

    Spaces around operators are optional. A known word keeps the signs inside it, as in `c++` or
    `x-ray`.
    """
    if is_word(text):
        return [Term(+1, text.strip() or text)]
    groups: list[tuple[int, list[_Lexeme]]] = []
    for piece in _pieces(text, is_word):
        if piece.is_operator and piece.text in _SIGNS:
            groups.append((_SIGNS[piece.text], []))
        elif groups:
            groups[-1][1].append(piece)
        else:
            groups.append((+1, [piece]))
    return [_term(*group) for group in groups or [(+1, [])]]


def format_expression(terms: Sequence[Term]) -> str:
    def written(term: Term) -> str:
        size = f"{abs(term.weight):.12f}".rstrip("0").rstrip(".")
        word = (
            '"{}"'.format(term.word.replace('"', '""'))
            if _NEEDS_QUOTES.search(term.word)
            else term.word
        )
        return f"{'−' if term.weight < 0 else '+'} " + ("" if size == "1" else f"{size} × ") + word

    return " ".join(map(written, terms)).removeprefix("+ ")


def _term(sign: int, pieces: list[_Lexeme]) -> Term:
    weight = 1.0
    if len(pieces) > 2 and pieces[1].is_operator and _WEIGHT.fullmatch(pieces[0].text):
        weight = float(pieces[0].text)
        pieces = pieces[2:]
    elif len(pieces) > 2 and pieces[-2].is_operator and _WEIGHT.fullmatch(pieces[-1].text):
        weight = float(pieces[-1].text)
        pieces = pieces[:-2]
    if not pieces or any(piece.is_operator for piece in pieces):
        message = _(
            "Each + and − needs a word after it, and each * a number and a word, "
            'as in: king - man + 0.5 * woman. Put a word with such signs in "quotation marks".'
        )
        raise WordscopeError(message)
    return Term(sign * weight, " ".join(piece.text for piece in pieces))


def _pieces(text: str, is_word: Callable[[str], bool]) -> Iterator[_Lexeme]:
    for chunk in _CHUNK.finditer(text):
        if chunk.lastindex:
            yield _Lexeme(chunk[chunk.lastindex].replace('""', '"'))
        elif is_word(chunk[0]) and not _AT_OPERATORS.fullmatch(chunk[0]):
            yield _Lexeme(chunk[0])
        else:
            pieces = _AT_OPERATORS.split(chunk[0])
            yield from (_Lexeme(piece, bool(at % 2)) for at, piece in enumerate(pieces) if piece)
