"""SubRip, WebVTT and SubStation subtitles: a line for each cue."""

import html
import re
from itertools import pairwise

from explorer.model.base.language import _
from explorer.model.text.readers.archives import understood_as
from explorer.model.text.readers.documents.web import on_one_line
from explorer.model.text.readers.reading import Reading

_WORD_TIME = re.compile(r"<(?:\d+:)?\d\d:\d\d\.\d{3}>")
_PADDING = re.compile(r"(--> [^\n]*\n)[ \t]+\n")  # YouTube's empty first line of a cue


def read(reading: Reading) -> str:
    return "".join(f"{cue}\n" for cue in cues(reading.text(), reading))


def cues(source: str, reading: Reading) -> list[str]:
    """Return what each cue says, on one line."""
    from pysubs2 import SSAFile

    with understood_as(reading.file, _("subtitles")):
        events = SSAFile.from_string(_PADDING.sub(r"\1", _WORD_TIME.sub("", source)))
    reading.left_out(_("cue numbers, time codes and styles"))
    # What follows a blank line is WebVTT's comment, or the name of the next cue.
    texts = (event.plaintext.partition("\n\n")[0] for event in events if event.is_text)
    shown = [
        lines for text in texts if (lines := [*filter(None, map(str.strip, text.split("\n")))])
    ]
    return [on_one_line(html.unescape("\n".join(cue))) for cue in _unrolled(shown) if cue]


def _unrolled(shown: list[list[str]]) -> list[list[str]]:
    """Return the cues without repeated lines, if they are rolling captions.

    Rolling captions, such as YouTube's, show each line again above the next.
    """
    repeats = [False, *(before[-1] == after[0] for before, after in pairwise(shown))]
    several = [repeat for repeat, lines in zip(repeats, shown, strict=False) if len(lines) > 1]
    if 2 * sum(several) <= len(several):
        return shown
    return [lines[repeat:] for repeat, lines in zip(repeats, shown, strict=True)]
