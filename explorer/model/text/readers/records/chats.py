"""Exported chats, of WhatsApp, QQ, WeChat, Zoom and the like: a row for each written message."""

import re

from explorer.model.base.files import NotTextError
from explorer.model.base.language import _
from explorer.model.text.readers.reading import Reading
from explorer.model.text.readers.tables.table import SourceTable

_DAY = r"\d{1,4}[-/.年]\d\d?[-/.月]\d{1,4}日?"
_TIME = r"(?:[^\x00-\x7f]{1,6} ?)?\d\d?:\d\d(?::\d\d)?(?:[^\w\n]{0,3}[AaPp]\.? ?[Mm]\.?)?"
_WHEN = rf"(?P<date>{_DAY},? {_TIME})"
_CLOCK = r"(?P<time>\d\d:\d\d:\d\d)"
_SAID = r"(?:(?P<speaker>[^:\n]{1,60}): ?)?(?P<text>.*)"  # without a speaker, a notice of the app
_NAME = r"(?P<speaker>[^\s:][^:\n]{0,39}?)"
_ACCOUNT = r"\(\d{4,}\)|<[^<>\s]+@[^<>\s]+>"
_LAYOUTS = [
    re.compile(pattern)
    for pattern in (
        rf"{_WHEN} [-–—] {_SAID}",  # WhatsApp on Android
        rf"\[{_WHEN}\] {_SAID}",  # and on an iPhone
        rf"(?:{_WHEN}|{_CLOCK})\s+From\s+{_NAME}(?:\s+[Tt]o\s+[^:\n]{{1,60}}?)?\s*:(?P<text>.*)",
        # In the rest, the message starts on the next line.
        rf"{_WHEN} +(?P<speaker>[^\n]{{0,60}}?)(?:{_ACCOUNT})?",  # QQ
        rf"{_NAME}(?:\(\d+\))?:? +\(?{_WHEN}\)?:?",
        rf"\[{_NAME}\] {_CLOCK}",  # Zoom's saved captions
        rf"{_NAME}(?:  +(?P<time>(?:\d\d?:)?\d\d?:\d\d)|\((?P<clock>\d\d:\d\d:\d\d)\):)",
    )
]
_PLAINLY = str.maketrans("\xa0\u202f", "  ", "\u200e\u200f\ufeff")
_NOT_WRITTEN = re.compile(
    r"(?im)<[^<>\n]{0,20}(?:omit|omis|ausgeschlossen|省略|忽略|略去|attached|edited)[^<>\n]{0,80}>"
    r"|^(?:image|video|audio|sticker|GIF|document|Contact card) omitted$|^.* \(file attached\)$"
    r"|^(?:This message was deleted|You deleted this message|Missed (?:voice|video) call|null)\.?$"
    r"|^Messages and calls are end-to-end encrypted.*|^.{0,30}撤回了一[条條](?:消息|訊息).{0,12}$"
    r"|\[(?:图片|圖片|表情|动画表情|语音|語音|视频|影片|文件|貼圖|红包|QQ红包|链接|位置|闪照)\]"
    r"|^={20,}$|^消息(?:记录（|分组:|对象:).*"  # QQ's banner, which it repeats for each friend
)
_MOST_LINES_ABOVE = 12
_MOST_SPEAKERS = 0.8  # for each message


def layout_of(head: str) -> re.Pattern[str] | None:
    """Return the pattern of the line that starts a message, if these first lines are a chat's."""
    lines = [line.strip() for line in head.translate(_PLAINLY).split("\n") if line.strip()]
    for layout in _LAYOUTS:
        if not any(map(layout.fullmatch, lines[:_MOST_LINES_ABOVE])):
            continue
        found = [match for match in map(layout.fullmatch, lines) if match]
        speakers = [match["speaker"] for match in found if match["speaker"]]
        if "text" in layout.groupindex:
            is_chat = 4 * len(speakers) >= len(found) > 1  # the rest are notices
        else:
            # A log has a date on every line, and a timetable a new heading beside each time.
            do_recur = len(set(speakers)) <= max(_MOST_SPEAKERS * len(speakers), 2)
            has_accounts = any(re.search(_ACCOUNT, match[0]) for match in found)
            has_messages = 1 < len(speakers) <= len(found) <= 2 * len(lines) / 3
            is_chat = has_messages and (do_recur or has_accounts)
        if is_chat:
            return layout
    return None


def read(reading: Reading) -> list[SourceTable]:
    text = reading.text().translate(_PLAINLY)
    if (layout := layout_of(text[: 1 << 14])) is None:
        message = _("{path} starts like a chat, but is none. Keep markup (--keep-markup).")
        raise NotTextError(message.format(path=reading.file.path))
    starts: dict[int, dict[str, str]] = {}
    bodies: list[list[str]] = [[]]  # the first is of what stands above the messages
    for number, line in enumerate(text.split("\n"), 1):
        if found := layout.fullmatch(line.strip()):
            starts[number] = found.groupdict("")
            bodies.append([starts[number].get("text", "")])
        else:
            bodies[-1].append(line)
    columns: dict[str, list[str]] = {"text": [], "speaker": [], "date": [], "time": []}
    lines = []
    for (number, fields), body in zip(starts.items(), bodies[1:], strict=True):
        said = _NOT_WRITTEN.sub("", "\n".join(line.strip() for line in body)).strip()
        if said and (fields["speaker"] or "text" not in fields):
            lines.append(number)
            fields |= {"text": said, "time": fields.get("time") or fields.get("clock", "")}
            for name, cells in columns.items():
                cells.append(fields.get(name, "").strip())
    reading.left_out(_("times, names, attachments and the app's own notices"))
    return [
        SourceTable(
            {name: cells for name, cells in columns.items() if any(cells)}, lines, has_header=True
        )
    ]
