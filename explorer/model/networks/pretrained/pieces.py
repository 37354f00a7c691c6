"""A pretrained model's subword tokens, in a form that people can read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import regex

from explorer.model.networks.data.vocabulary import TokenVocabulary, without_needless_spaces
from explorer.model.networks.pretrained.byte_tokens import as_text, with_whole_characters
from explorer.model.text.settings import CorpusSettings

BLANK = "___"
BLANKS = regex.compile(r"[_＿]{2,}|\[MASK\]|【MASK】|<mask>", regex.IGNORECASE)
# GPT-2 writes a byte as itself if that is printable, and the others as the characters from U+0100.
_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_OTHERS = sorted(set(range(256)).difference(_PRINTABLE))
_TO_LATIN_1 = {0x100 + at: byte for at, byte in enumerate(_OTHERS)}
_FALLBACK_BYTE = regex.compile("<0x([0-9A-F]{2})>")  # as SentencePiece spells one


@dataclass(frozen=True, eq=False)
class Pieces(TokenVocabulary):
    """A vocabulary of subword tokens.

    A token that follows a space starts with that space, and one that continues a word may start
    with ##.
    """

    tokenizer: Any = None
    spelled: Sequence[str] = ()  # as the tokenizer spells them
    is_of_bytes: bool = False  # a character that has no token is read as its bytes
    # A prompt is to be continued, so the [SEP] with which BERT's tokenizer ends a text is left off.
    separator: int | None = None
    # A classifier that reads the last token passes over any of these at a text's end.
    padding: int | None = None

    def split(self, text: str) -> list[str]:
        return self.read(text)[0]

    def read(self, text: str) -> tuple[list[str], np.ndarray]:
        """Return the text's tokens as they are shown, and their ids.

        An unknown token is shown as the text that it covers. A token that holds part of a character
        is shown with which of its bytes it holds, as in 苹¹⁻²⁄₃.
        """
        if not text.strip():
            return [], np.zeros(0, np.int32)
        if self.blank is not None:
            text = BLANKS.sub(self.spelled[self.blank], text)
        (encoding,) = self.encodings([text])
        ids = encoding.ids
        names = [self.tokens[token_id] for token_id in ids]
        if self.is_of_bytes and not text.isascii():
            names = with_whole_characters(names)
        for at, (start, end) in enumerate(encoding.offsets):
            if ids[at] == self.unknown:
                names[at] = text[start:end] or names[at]
        if ids and ids[-1] == self.separator and encoding.special_tokens_mask[-1]:
            ids.pop()
        while len(ids) > 1 and ids[-1] == self.padding:
            ids.pop()
        return names[: len(ids)], np.array(ids, np.int32)

    def truncated(self, ids: np.ndarray, length: int) -> np.ndarray:
        """Return at most `length` of a text's ids, with the special tokens that close it."""
        if len(ids) <= length:
            return ids
        closing = self.tokenizer.encode("a").special_tokens_mask[::-1].index(0)
        return np.delete(ids, np.s_[length - closing : len(ids) - closing])

    def encodings(self, texts: list[str]) -> list[Any]:
        """Return the tokenizer's encodings, with the special tokens and every token's offsets."""
        return self.tokenizer.encode_batch(
            [text.encode(errors="replace").decode() for text in texts]
        )

    def decode(self, ids: Iterable[int]) -> str:
        text = self.tokenizer.decode([int(token_id) for token_id in ids])
        return text if self.is_of_bytes else without_needless_spaces(text)

    def as_words(self) -> tuple[list[str], np.ndarray]:
        rows: dict[str, int] = {}
        for at, token in enumerate(self.tokens):
            if token.strip().isalnum() and (token[0] == " " or token not in rows):
                rows[token.strip()] = at
        return list(rows), np.array(list(rows.values()))


def _of_bytes(token: str) -> str:
    return as_text(token.translate(_TO_LATIN_1).encode("latin-1", "replace"))


def _of_characters(token: str) -> str:
    byte = _FALLBACK_BYTE.fullmatch(token)
    return as_text(bytes.fromhex(byte[1])) if byte else token.replace("▁", " ")


def pieces_of(tokenizer: Any, size: int) -> Pieces:
    """Return a tokenizer's vocabulary.

    `size` is the number of rows in the model's embedding, which may be more than it has tokens.
    """
    from tokenizers import decoders

    spelled = [tokenizer.id_to_token(token_id) or f"<{token_id}>" for token_id in range(size)]
    is_byte_level = isinstance(tokenizer.decoder, decoders.ByteLevel)
    tokens = list(map(_of_bytes if is_byte_level else _of_characters, spelled))
    for token_id in tokenizer.get_added_tokens_decoder():  # these are spelled as they are typed
        if token_id < size:
            tokens[token_id] = spelled[token_id]

    def first_of(*names: str) -> int | None:
        return next(
            (token_id for token_id in map(tokenizer.token_to_id, names) if token_id is not None),
            None,
        )

    unknown = first_of("[UNK]", "<unk>")
    blank = first_of("[MASK]", "<mask>")
    is_of_bytes = is_byte_level or getattr(tokenizer.model, "byte_fallback", False)
    return Pieces(
        "piece", CorpusSettings(), tokens, unknown, None, blank, tokenizer, spelled, is_of_bytes
    )
