"""Showing the tokens that a model writes, some of which hold only part of a character."""

from collections.abc import Sequence

import regex

from explorer.model.networks.pretrained.pieces import as_text, fraction

_IN_HEX = regex.compile("‹([89A-F][0-9A-F](?: [89A-F][0-9A-F])*)›")  # as `as_text` writes bytes


def with_whole_characters(tokens: Sequence[str]) -> list[str]:
    """Return consecutive tokens, with each character that several share shown as in 苹¹⁄₂.

    The bytes of a character that is never completed stay in hexadecimal.
    """
    data = list(map(_bytes_of, tokens))
    owners = [at for at, token in enumerate(data) for _byte in token]
    names = [b""] * len(tokens)
    start = 0
    for character in b"".join(data).decode(errors="surrogateescape"):
        encoded = character.encode(errors="surrogateescape")
        sharing = sorted(set(owners[start : start + len(encoded)]))
        for part, at in enumerate(sharing, 1):
            names[at] += encoded + fraction(part, len(sharing)).encode()
        start += len(encoded)
    return list(map(as_text, names))


def _bytes_of(token: str) -> bytes:
    parts = enumerate(_IN_HEX.split(token))
    return b"".join(bytes.fromhex(part) if at % 2 else part.encode() for at, part in parts)
