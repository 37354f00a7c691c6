"""From text to tokens.

Text is normalised and split at white space into pieces. A piece's tokens depend on nothing
outside it, so whoever reads a large corpus can remember them for each distinct piece.
"""

from collections.abc import Iterator

import regex

from explorer.model.base.scripts import simplified
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.tokenizing.chinese import HAN, SURNAME, is_known_word, segment
from explorer.model.text.tokenizing.dictionary import LETTER, Dictionary
from explorer.model.text.tokenizing.spelling import is_punctuation, normalise
from explorer.model.text.word_lists import merge_group

# A run of Han; or a word, which may hold apostrophes (don't) and the marks of a number (3.14);
# or any other single character.
_TOKEN = regex.compile(
    rf"(\p{{Han}}+)|{LETTER}+(?:(?:'|(?<=\d)[.,](?=\d)|[\u200c\u200d]){LETTER}+)*|\X", regex.V1
)
_CHARACTER = regex.compile(r"\X")
_CLAUSE_ENDS = frozenset("，。、；：！？")


class Tokenizer:
    def __init__(self, settings: CorpusSettings) -> None:
        self.settings = settings
        groups = [group for line in settings.merges if (group := merge_group(line))]
        whole = [*settings.dictionary, *(entry for group in groups for entry in group)]
        self._dictionary = Dictionary(
            simplified(normalise(each, settings.keep_case)) for each in whole
        )
        self._clause_ends = _CLAUSE_ENDS.difference(*whole)
        self._stop_words = {simplified(self.spelled(word)) for word in settings.stop_words}
        self._merged = {
            simplified(self.spelled(entry)): self.spelled(group[0])
            for group in groups
            for entry in group
        }

    def spelled(self, typed: str) -> str:
        """As the text would have it, were it one token."""
        word = "_".join(normalise(typed, self.settings.keep_case).split())
        return simplified(word) if self.settings.simplify else word

    def merged(self, token: str) -> str:
        """The word that a token counts as. The corpus stores the token, as it was written."""
        return self._merged.get(simplified(token), token) if self._merged else token

    def tokenize(self, text: str) -> list[str]:
        """Every token, punctuation and stop words included."""
        return [token for piece in self.pieces(text) for token in self.split_piece(piece)]

    def can_cut(self, left: str, right: str) -> bool:
        """Whether these two have the same tokens apart as joined."""
        # Only one process cuts a text into passages, so the usual cases are spared the tokenizing.
        ends_clause = left[-1] in self._clause_ends and HAN.match(right)
        if ends_clause and self.settings.tokenizer != "whitespace":
            return True
        if self.pieces(left) + self.pieces(right) == self.pieces(left + right):
            return True
        return self.tokenize(left) + self.tokenize(right) == self.tokenize(left + right)

    def pieces(self, text: str) -> list[str]:
        text = normalise(text, self.settings.keep_case)
        if self._dictionary.has_phrases:
            text = " ".join(text.split())
            text = self._dictionary.join_phrases(text, simplified(text))
        return text.split()

    def split_piece(self, piece: str) -> list[str]:
        # The segmenter knows Simplified words far better, so it works on the folded text, and
        # the original is cut at the same offsets.
        folded = simplified(piece)
        spelled = folded if self.settings.simplify else piece
        tokens = []
        start = 0
        for word in self._split_folded(folded):
            tokens.append(spelled[start : start + len(word)])
            start += len(word)
        return tokens

    def drops_as_punctuation(self, token: str) -> bool:
        if self.settings.keep_punctuation or self.settings.tokenizer == "whitespace":
            return False
        return is_punctuation(token) and token not in self._dictionary.words

    def words_of(self, token: str) -> list[str]:
        """Those that the dictionary has joined into it."""
        is_joined = "_" in token and simplified(token) in self._dictionary.words
        return token.split("_") if is_joined else [token]

    def is_stop_word(self, token: str) -> bool:
        return bool(self._stop_words) and simplified(token) in self._stop_words

    def keeps(self, token: str) -> bool:
        return not (self.drops_as_punctuation(token) or self.is_stop_word(token))

    def _split_folded(self, piece: str) -> Iterator[str]:
        done = 0
        for start, end in self._entries_in(piece):
            yield from self._split_plain(piece[done:start])
            yield piece[start:end]
            done = end
        yield from self._split_plain(piece[done:])

    def _entries_in(self, piece: str) -> Iterator[tuple[int, int]]:
        """A given name takes in the surname before it, if the segmenter knows the two as one.

        Its other long words are not spared: it knows such as 贾母笑, which an entry should divide.
        """
        done = 0
        for start, end in self._dictionary.find(piece):
            surnames = (
                range(max(start - 2, done), start) if self.settings.tokenizer == "auto" else ()
            )
            whole = (at for at in surnames if SURNAME.fullmatch(piece, at, start))
            yield next((at for at in whole if is_known_word(piece[at:end])), start), end
            done = end

    def _split_plain(self, text: str) -> Iterator[str]:
        if self.settings.tokenizer == "characters":
            yield from _CHARACTER.findall(text)
        elif self.settings.tokenizer == "auto":
            for match in _TOKEN.finditer(text):
                # The segmenter would split café and Cyrillic words, so it sees only Han.
                yield from segment(match[0]) if match[1] else (match[0],)
        elif text:
            yield text
