"""Gathering words and their vectors, and noting what had to be left out."""

import io
from collections.abc import Mapping, Sequence

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.compute.devices import require_memory
from explorer.model.embedding.embedding import Embedding
from explorer.model.text.lexicon import Lexicon

_NAMED = 5
_CHECKED_BYTES = 1 << 28
REPEATED = N_("Repeated tokens, of which the first was kept: {count:,} ({names}).")
NOT_FINITE = N_("Rows left out for holding NaN or infinity: {count:,} ({names}).")
WRONG_LENGTH = N_("Rows left out for not having {dim} numbers: {count:,} ({names}).")
NOT_TEXT = N_(
    "Tokens that are not valid text, and got a replacement mark: {count:,} ({names}). "
    "If they are many, name the file's encoding (--encoding)."
)


class VectorRows:
    def __init__(self, name: object, dim: int, first: int | None) -> None:
        self.name = name
        self.dim = dim
        self._first = first
        self.seen = 0  # rows of the file
        self.ended_in_a_short_row = False
        self.notes: list[str] = []
        self._rows: dict[str, int] = {}  # word → its row in the file
        self._numbers = io.BytesIO()  # it grows in place, where an array would be copied
        self._odd: dict[str, list[str]] = {}

    @property
    def is_full(self) -> bool:
        return len(self._rows) == self._first

    def add(self, words: Sequence[str], block: np.ndarray) -> None:
        with np.errstate(all="ignore"):  # a square that overflows is as good as infinite
            block = np.ascontiguousarray(block, np.float32)
            is_finite = np.isfinite(np.einsum("ij,ij->i", block, block)).tolist()
        kept = []
        for at, word in enumerate(words):
            if self.is_full:
                break
            if not is_finite[at] or word in self._rows:
                self.leave_out(word, REPEATED if is_finite[at] else NOT_FINITE)
                continue
            if "\ufffd" in word:
                self._odd.setdefault(NOT_TEXT, []).append(word)
            self._rows[word] = self.seen
            self.seen += 1
            kept.append(at)
        before = self._numbers.tell()
        self._numbers.write(block[kept].data)
        if before // _CHECKED_BYTES != self._numbers.tell() // _CHECKED_BYTES:
            remedy = _("Read only the first words (--first).")
            require_memory(2 * _CHECKED_BYTES, _("Reading further"), remedy)

    def leave_out(self, word: str, reason: str) -> None:
        self._odd.setdefault(reason, []).append(word)
        self.seen += 1

    def finish(
        self, declared: int | None = None, columns: Mapping[str, Sequence[str]] | None = None
    ) -> Embedding:
        notes = list(self.notes)
        whole = self.seen - self.ended_in_a_short_row
        if declared not in (None, whole) and not self.is_full:
            message = _(
                "The header announces {declared:,} rows, but {found:,} whole ones were found."
            )
            notes.append(message.format(declared=declared, found=whole))
        for reason, words in self._odd.items():
            names = ", ".join(f"“{word[:30]}”" for word in words[:_NAMED])
            if len(words) > _NAMED:
                names += " …"
            notes.append(_(reason).format(count=len(words), names=names, dim=self.dim))
        if not self._rows:
            raise WordscopeError(" ".join([str(no_vectors(self.name)), *notes]))
        matrix = np.frombuffer(self._numbers.getbuffer(), np.float32).reshape(-1, self.dim)
        kept = {
            name: [column[at] for at in self._rows.values()]
            for name, column in (columns or {}).items()
        }
        lexicon = Lexicon(list(self._rows))
        return Embedding("imported", lexicon, {"centre": matrix}, columns=kept, notes=notes)


def no_vectors(name: object) -> WordscopeError:
    message = _(
        "{path} holds no word vectors that Wordscope can read. Choose a Wordscope model, a "
        "word2vec, GloVe or fastText .vec file, a Projector tensor, or a .npy matrix."
    )
    return WordscopeError(message.format(path=name))
