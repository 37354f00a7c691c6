"""Subtitles that say who is speaking, as Zoom's and Teams' do: a row for each cue."""

import re

from explorer.model.base.language import _
from explorer.model.text.readers.documents.subtitles import cues
from explorer.model.text.readers.reading import Reading
from explorer.model.text.readers.tables.table import SourceTable

_FIRST_LINE = re.compile(r"--> [^\n]*\n([^\n]+)")
_NAMED = re.compile(r"([^\s:：<>，。!?]{1,30}(?:\s[^\s:：<>，。!?]{1,30}){0,4})(?::\s|：)")
_VOICE = re.compile(r"<v(?:\.[\w.]+)? ([^<>\n]{1,60})>")
_START, _END = "\ufdd0", "\ufdd1"  # noncharacters


def names_speakers(head: str) -> bool:
    """Return whether most of the first cues start with a name."""
    lines = _FIRST_LINE.findall(head)
    return 2 * sum(bool(_VOICE.match(line) or _NAMED.match(line)) for line in lines) > len(lines)


def read(reading: Reading) -> list[SourceTable]:
    # A voice's tag becomes a mark of our own, since the tags of subtitles are dropped.
    source = _VOICE.sub(lambda voice: f"{_START}{voice[1]}{_END}", reading.text())
    speakers, texts = [], []
    for cue in cues(source, reading):
        for said in filter(str.strip, cue.split(_START)):
            speaker, _mark, text = said.rpartition(_END)
            if not speaker and (found := _NAMED.match(said)):
                speaker, text = found[1], said[found.end() :]
            speakers.append(speaker.strip())
            texts.append(text.strip())
    reading.left_out(_("speakers' names"))
    lines = list(range(1, len(texts) + 1))
    return [SourceTable({"text": texts, "speaker": speakers}, lines, has_header=True)]
