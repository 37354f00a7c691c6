"""Showing the tokens that a model writes, some of which hold only part of a character."""

from collections.abc import Sequence

import regex

_LOOSE_BYTES = regex.compile("[\udc80-\udcff]+")
_IN_HEX = regex.compile("‹([89A-F][0-9A-F](?: [89A-F][0-9A-F])*)›")  # as `as_text` writes bytes


def as_text(data: bytes) -> str:
    """Return a token's bytes as text, with those of incomplete characters in hexadecimal."""

    def in_hex(found: regex.Match[str]) -> str:
        return f"‹{found[0].encode(errors='surrogateescape').hex(' ').upper()}›"

    return _LOOSE_BYTES.sub(in_hex, data.decode(errors="surrogateescape"))


def with_whole_characters(tokens: Sequence[str]) -> list[str]:
    """Return consecutive tokens, with each character that several share shown as in 苹¹⁻²⁄₃.

    That token holds the first two of the character's three bytes.
    The bytes of a character that is never completed stay in hexadecimal.
    """
    data = list(map(_bytes_of, tokens))
    owners = [at for at, token in enumerate(data) for _byte in token]
    names = [b""] * len(tokens)
    start = 0
    for character in b"".join(data).decode(errors="surrogateescape"):
        encoded = character.encode(errors="surrogateescape")
        sharing = owners[start : start + len(encoded)]
        for at in set(sharing):
            names[at] += (
                encoded + _part(sharing.index(at), sharing.count(at), len(sharing)).encode()
            )
        start += len(encoded)
    return list(map(as_text, names))


def _part(first: int, count: int, whole: int) -> str:
    if count == whole:
        return ""
    held = "¹²³⁴"[first : first + count]
    return f"{held if count == 1 else f'{held[0]}⁻{held[-1]}'}⁄{'₁₂₃₄'[whole - 1]}"


def _bytes_of(token: str) -> bytes:
    parts = enumerate(_IN_HEX.split(token))
    return b"".join(bytes.fromhex(part) if at % 2 else part.encode() for at, part in parts)
