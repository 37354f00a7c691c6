"""From text to tokens.

Text is normalised and split at white space into pieces. A piece's tokens depend on nothing
outside it, so whoever reads a large corpus can remember them for each distinct piece.

What was saved goes on being cut by the rules that it was made under, which its settings name. So a
change to any token needs a new `TOKENIZER_VERSION`, and must leave the earlier ones as they are.
"""

from collections.abc import Iterator

import regex

from explorer.model.base.scripts import simplified
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.tokenizing.chinese import (
    HAN,
    SURNAME,
    is_known_word,
    lettered_word,
    segment,
)
from explorer.model.text.tokenizing.dictionary import LETTER, Dictionary
from explorer.model.text.tokenizing.spaced_chinese import close_up
from explorer.model.text.tokenizing.spelling import is_punctuation, narrow_marks, normalise
from explorer.model.text.word_lists import merge_group

# A word may hold apostrophes (don't) and the marks of a number (3.14).
_WORD = rf"{LETTER}+(?:(?:'|(?<=\d)[.,](?=\d)|[\u200c\u200d]){LETTER}+)*"
_CASED = r"[\p{Lu}\p{Ll}]"
# U.S. and Ph.D., AT&T, C++ and C#. The parts are short, unlike those of end.Next and fish&chips.
_MARKED_WORD = (
    rf"(?:(?:{_CASED}|[Pp]h)\.(?:{_CASED}\.)+(?:{_CASED}(?!{LETTER}))?"
    rf"|{_CASED}{{1,2}}&{_CASED}{{1,2}}(?!{_CASED})"
    rf"|(?:{_CASED}+\+\+|{_CASED}#(?!\d))(?![{_CASED}+#]))"
    rf"(?:'s(?!{LETTER}))?"
)
# Each gives a run of Han, or else a word or any other single character.
_PLAIN_TOKEN = regex.compile(rf"(\p{{Han}}+)|({_WORD}|\X)", regex.V1)
_TOKEN = regex.compile(rf"(\p{{Han}}+)|({_MARKED_WORD}|{_WORD}|\X)", regex.V1)
_CHARACTER = regex.compile(r"\X")
_CLAUSE_ENDS = frozenset("，。、；：！？")


class Tokenizer:
    def __init__(self, settings: CorpusSettings) -> None:
        self.settings = settings
        is_automatic = settings.tokenizer == "auto"
        self._joins_surnames = is_automatic and settings.tokenizer_version >= 2
        self._narrows_marks = settings.tokenizer_version >= 3
        self._keeps_words_whole = is_automatic and settings.tokenizer_version >= 3
        groups = [group for line in settings.merges if (group := merge_group(line))]
        whole = [*settings.dictionary, *(entry for group in groups for entry in group)]
        self._dictionary = Dictionary(simplified(self._normalised(entry)) for entry in whole)
        self._clause_ends = _CLAUSE_ENDS.difference(*whole)
        self._stop_words = {simplified(self.spelled(word)) for word in settings.stop_words}
        self._merged = {
            simplified(self.spelled(entry)): self.spelled(group[0])
            for group in groups
            for entry in group
        }

    def spelled(self, typed: str) -> str:
        """Return typed text as the corpus would spell it if it were one token."""
        word = "_".join(self._normalised(typed).split())
        return simplified(word) if self.settings.simplify else word

    def merged(self, token: str) -> str:
        """Return the word that a token counts as. The corpus stores the token as it was written."""
        return self._merged.get(simplified(token), token) if self._merged else token

    def tokenize(self, text: str) -> list[str]:
        """Return every token of a text, including punctuation and stop words."""
        return [token for piece in self.pieces(text) for token in self.split_piece(piece)]

    def can_cut(self, left: str, right: str) -> bool:
        """Return whether two texts give the same tokens apart as they do joined."""
        # Only one process cuts a text into passages, so the usual cases are spared the tokenizing.
        ends_clause = left[-1] in self._clause_ends and HAN.match(right)
        if ends_clause and self.settings.tokenizer != "whitespace":
            return True
        if self.pieces(left) + self.pieces(right) == self.pieces(left + right):
            return True
        return self.tokenize(left) + self.tokenize(right) == self.tokenize(left + right)

    def pieces(self, text: str) -> list[str]:
        text = self._normalised(text)
        if self._keeps_words_whole and not text.isascii():
            text = close_up(text)
        if self._dictionary.has_phrases:
            text = " ".join(text.split())
            text = self._dictionary.join_phrases(text, simplified(text))
        return text.split()

    def split_piece(self, piece: str) -> list[str]:
        # The segmenter knows Simplified words far better, so it works on the folded text, and
        # the original is cut at the same offsets.
        folded = simplified(piece)
        words = self._split_folded(folded)
        if self.settings.simplify or folded == piece:
            return words
        tokens = []
        start = 0
        for word in words:
            tokens.append(piece[start : start + len(word)])
            start += len(word)
        return tokens

    def drops_as_punctuation(self, token: str) -> bool:
        if self.settings.keep_punctuation or self.settings.tokenizer == "whitespace":
            return False
        return is_punctuation(token) and token not in self._dictionary.words

    def words_of(self, token: str) -> list[str]:
        """Return the words that the dictionary has joined into a token, or else the token alone."""
        is_joined = "_" in token and simplified(token) in self._dictionary.words
        return token.split("_") if is_joined else [token]

    def is_stop_word(self, token: str) -> bool:
        return bool(self._stop_words) and simplified(token) in self._stop_words

    def keeps(self, token: str) -> bool:
        return not (self.drops_as_punctuation(token) or self.is_stop_word(token))

    def _normalised(self, text: str) -> str:
        if self._narrows_marks and not text.isascii():
            text = narrow_marks(text)
        return normalise(text, self.settings.keep_case)

    def _split_folded(self, piece: str) -> list[str]:
        words = []
        done = 0
        for start, end in self._entries_in(piece) if self._dictionary.words else ():
            words += [*self._split_plain(piece[done:start]), piece[start:end]]
            done = end
        return words + self._split_plain(piece[done:])

    def _entries_in(self, piece: str) -> Iterator[tuple[int, int]]:
        """Yield the spans of the user dictionary's entries in a piece.

        A given name takes in the surname before it, if the segmenter knows the two as one word. The
        segmenter's other long words are not kept whole: it knows some, such as 贾母笑, that an
        entry should divide.
        """
        done = 0
        for start, end in self._dictionary.find(piece):
            surnames = range(max(start - 2, done), start) if self._joins_surnames else ()
            whole = (at for at in surnames if SURNAME.fullmatch(piece, at, start))
            yield next((at for at in whole if is_known_word(piece[at:end])), start), end
            done = end

    def _split_plain(self, text: str) -> list[str]:
        if self.settings.tokenizer == "characters":
            return _CHARACTER.findall(text)
        if self.settings.tokenizer == "whitespace" or (text.isascii() and text.isalnum()):
            return [text] if text else []
        parts = (_TOKEN if self._keeps_words_whole else _PLAIN_TOKEN).findall(text)
        if self._keeps_words_whole and len(parts) > 1 and not text.isascii():
            _join_lettered_words(parts)
        words = []
        for han, other in parts:
            if han:  # the segmenter would split café and Cyrillic words, so it sees only Han
                words += segment(han)
            elif other:
                words.append(other)
        return words


def _join_lettered_words(parts: list[tuple[str, str]]) -> None:
    """Move Han characters into the lettered word that they belong with, as in T恤, in place."""
    for at, (_han, letters) in enumerate(parts):
        if letters.isalnum():
            before = parts[at - 1][0] if at else ""
            after = parts[at + 1][0] if at + 1 < len(parts) else ""
            left, right = lettered_word(before, letters, after) if before or after else (0, 0)
            if left:
                parts[at - 1] = (before[:-left], "")
                letters = before[-left:] + letters
            if right:
                parts[at + 1] = (after[right:], "")
            parts[at] = ("", letters + after[:right])
