"""The tokens that a network knows, and the way between text and their ids."""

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
    blank: int | None = None  # the token that a published model fills in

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
            ranked.sort(key=lambda each: (-each[1], each[0]))
        found = (each for each, count in ranked if count >= fewest)
        return replace(self, tokens=[*SPECIAL, *(each for each in found if each not in SPECIAL)])

    def split(self, text: str) -> list[str]:
        """Punctuation stays. Among characters, so does one space for each run of white space."""
        if self.unit == "character":
            return list(self.plain(text))
        tokenizer = self._tokenizer
        tokens = map(tokenizer.merged, tokenizer.tokenize(text))
        return [token for token in tokens if not tokenizer.is_stop_word(token)]

    def read(self, text: str) -> tuple[list[str], np.ndarray]:
        """Typed text, as tokens and their ids."""
        tokens = self.split(text)
        return tokens, self.encode_typed(tokens)

    def as_words(self) -> tuple[list[str], slice | np.ndarray]:
        """The tokens that are worth a place on a map, and their ids."""
        return list(self.tokens[len(SPECIAL) :]), slice(len(SPECIAL), None)

    def plain(self, text: str) -> str:
        """Normalised as its tokens are."""
        text = " ".join(normalise(text, self.reading.keep_case).split())
        return simplified(text) if self.reading.simplify else text

    def encode(self, tokens: Iterable[str]) -> np.ndarray:
        known = self.ids
        return np.array([known.get(token, UNKNOWN) for token in tokens], np.int32)

    def encode_typed(self, tokens: Iterable[str]) -> np.ndarray:
        """A token that is unknown may be known in the other Chinese script."""
        known = self.ids
        folded = self.simplified_ids
        found = [known.get(each) or folded.get(simplified(each), UNKNOWN) for each in tokens]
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
    return regex.sub("^ ", "␣", token).replace("\n", "⏎")


def is_mostly_han(texts: Sequence[str]) -> bool:
    sample = "".join(texts[:: len(texts) // 300 + 1])[:100_000]
    return 3 * len(regex.findall(r"\p{Han}", sample)) > len(regex.findall(r"\w", sample))


def usual_unit(texts: Sequence[str]) -> str:
    """Characters for Chinese, and for names, dates and other texts with too few words to learn."""
    sample = [text.split()[:200] for text in texts[:: len(texts) // 3000 + 1]]
    words = [word for text in sample for word in text]
    numbers = sum(any(map(str.isdigit, word)) for word in words)
    is_sparse = len(words) < 2 * len(sample) or numbers > len(words) / 4
    return "character" if is_mostly_han(texts) or is_sparse else "word"
