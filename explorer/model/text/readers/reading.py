"""One file that is being read, with the settings and the notes that every reader needs."""

import io

from explorer.model.base.decoding import detect_encoding
from explorer.model.base.language import _
from explorer.model.base.notes import Notes
from explorer.model.text.readers.archives import Member, opened_zip
from explorer.model.text.settings import CorpusSettings

_HEAD = 1 << 16


class Reading:
    def __init__(
        self, file: Member, settings: CorpusSettings, notes: Notes, is_alone: bool = True
    ) -> None:
        self.is_alone = is_alone  # not one of several files
        self.file = file
        self.settings = settings
        self.notes = notes
        self.encoding = file.suffix.lstrip(".")  # until it is read as text

    def named_encoding(self) -> str | None:
        """Return the encoding that the user named for this file, or None to detect it.

        A folder often mixes UTF-8 with an older encoding, and naming the older one must not garble
        the UTF-8 files.
        """
        named = self.settings.encoding
        if not named or self.is_alone or named.lower().startswith("utf"):
            return named
        head = self.file.head(_HEAD)
        is_unicode = not head.isascii() and (detect_encoding(head) or "").startswith("utf")
        return None if is_unicode else named

    def text(self) -> str:
        text, self.encoding = self.file.read_text(self.named_encoding(), self.notes)
        return text

    def zipped(self) -> io.BytesIO:
        """Return the bytes of a format that is a zip archive inside, after checking its limits."""
        data = self.file.read_bytes()
        opened_zip(self.file, data, is_document=True)
        return io.BytesIO(data)

    def note(self, message: str, **facts: object) -> None:
        self.notes.add(self.file.path, message, "", **facts)

    def left_out(self, what: str) -> None:
        message = _("Left out of {name}: {what}. To count them, keep markup (--keep-markup).")
        self.notes.add(self.file.path, message, what, what=what)
