"""SubRip, WebVTT and SubStation subtitles: a line for each cue."""

import html

from explorer.model.base.language import _
from explorer.model.text.readers.archives import understood_as
from explorer.model.text.readers.documents.web import on_one_line
from explorer.model.text.readers.reading import Reading


def read(reading: Reading) -> str:
    from pysubs2 import SSAFile

    with understood_as(reading.file, _("subtitles")):
        cues = SSAFile.from_string(reading.text())
    reading.left_out(_("cue numbers, time codes and styles"))
    # What follows a blank line is WebVTT's comment, or the name of the next cue.
    said = (each.plaintext.partition("\n\n")[0] for each in cues if each.is_text)
    return "".join(f"{on_one_line(html.unescape(each))}\n" for each in said)
