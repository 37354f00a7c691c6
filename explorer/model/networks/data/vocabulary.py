"""A network's vocabulary, which converts between text, tokens and ids."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import regex

from explorer.model.base.scripts import simplified
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.tokenizing.spelling import normalise
from explorer.model.text.tokenizing.tokenizer import Tokenizer

SPECIAL = ("<unk>", "<end>")
UNKNOWN, END = 0, 1  # END closes a document or an output, and is what a decoder starts from

_WIDE = r"[\p{Han}\u3000-\u303f\uff00-\uffef]"
_NEEDLESS_SPACE = regex.compile(rf" (?={_WIDE}|[.,!?;:%)\]])|(?<={_WIDE}|[(\[$]) ")


@dataclass(frozen=True, eq=False)
class TokenVocabulary:
    unit: str  # "word", "character", "piece"; or "class", for labels, with no special tokens
    reading: CorpusSettings
    tokens: Sequence[str] = SPECIAL
    unknown: int | None = UNKNOWN
    end: int | None = END
    blank: int | None = None  # the mask token, which a pretrained masked language model fills in

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def ids(self) -> dict[str, int]:
        return {token: number for number, token in enumerate(self.tokens)}

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(self.reading)

    def knowing(
        self, counts: Counter[str], most: int, fewest: int = 1, *, sort_ties: bool = True
    ) -> "TokenVocabulary":
        """Return the vocabulary of the `most` commonest tokens that occur `fewest` times."""
        ranked = counts.most_common(most)
        if sort_ties:  # in the order of the text, the rarest would spell out its sentences
            ranked.sort(key=lambda entry: (-entry[1], entry[0]))
        found = (token for token, count in ranked if count >= fewest)
        return replace(self, tokens=[*SPECIAL, *(token for token in found if token not in SPECIAL)])

    def split(self, text: str) -> list[str]:
        """Return the text's tokens, with its punctuation.

        If the tokens are characters, each run of white space becomes one space.
        """
        if self.unit == "character":
            return list(self.plain(text))
        tokenizer = self._tokenizer
        tokens = map(tokenizer.merged, tokenizer.tokenize(text))
        return [token for token in tokens if not tokenizer.is_stop_word(token)]

    def read(self, text: str) -> tuple[list[str], np.ndarray]:
        """Return the tokens of a typed text, and their ids."""
        tokens = self.split(text)
        return tokens, self.encode_typed(tokens)

    def as_words(self) -> tuple[list[str], slice | np.ndarray]:
        """Return the tokens that are worth a place on a map, and their ids."""
        return list(self.tokens[len(SPECIAL) :]), slice(len(SPECIAL), None)

    def plain(self, text: str) -> str:
        """Return the text normalised in the same way as the tokens."""
        text = " ".join(normalise(text, self.reading.keep_case).split())
        return simplified(text) if self.reading.simplify else text

    def encode(self, tokens: Iterable[str]) -> np.ndarray:
        known = self.ids
        return np.array([known.get(token, UNKNOWN) for token in tokens], np.int32)

    def encode_typed(self, tokens: Iterable[str]) -> np.ndarray:
        """Return the tokens' ids, looking an unknown token up in the other Chinese script too."""
        known = self.ids
        folded = self.simplified_ids
        found = [known.get(token) or folded.get(simplified(token), UNKNOWN) for token in tokens]
        return np.array(found, np.int32)

    @cached_property
    def simplified_ids(self) -> dict[str, int]:
        """The id of the first token that has each spelling in Simplified Chinese."""
        return {simplified(token): at for token, at in reversed(self.ids.items())}

    def join(self, tokens: Iterable[str]) -> str:
        if self.unit == "character":
            return "".join(tokens)
        text = " ".join(tokens)
        return text if self.reading.tokenizer == "whitespace" else without_needless_spaces(text)

    def decode(self, ids: Iterable[int]) -> str:
        return self.join(self.tokens[number] for number in ids if number != END)


def without_needless_spaces(text: str) -> str:
    return _NEEDLESS_SPACE.sub("", text)


def shown(token: str) -> str:
    """Return the token with any leading space and newlines made visible."""
    return regex.sub("^ ", "␣", token).replace("\n", "⏎")


def is_mostly_han(texts: Sequence[str]) -> bool:
    sample = "".join(texts[:: len(texts) // 300 + 1])[:100_000]
    return 3 * len(regex.findall(r"\p{Han}", sample)) > len(regex.findall(r"\w", sample))


def usual_unit(texts: Sequence[str]) -> str:
    """Return the default unit of tokens for the texts, "word" or "character".

    Characters suit Chinese, and names, dates and other texts with too few words to learn from.
    """
    sample = [text.split()[:200] for text in texts[:: len(texts) // 3000 + 1]]
    words = [word for text in sample for word in text]
    numbers = sum(any(map(str.isdigit, word)) for word in words)
    is_sparse = len(words) < 2 * len(sample) or numbers > len(words) / 4
    return "character" if is_mostly_han(texts) or is_sparse else "word"
