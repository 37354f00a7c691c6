"""Rich Text Format, as Word, WordPad and TextEdit save it."""

import regex

from explorer.model.base.decoding import detect_encoding
from explorer.model.base.files import NotTextError
from explorer.model.base.language import _
from explorer.model.text.readers.archives import understood_as
from explorer.model.text.readers.reading import Reading

_START = regex.compile(r"\s*\{\\rtf")
# Group 1 is the code of a font, and group 2 that of its character set; 1 is the document's own.
_FONT = regex.compile(r"\\f(\d+)[^;]{0,200}?\\fcharset(?!1\b)(\d+)")
# A byte beyond ASCII, and the one after it unless that is such a byte too
_BYTE = regex.compile(
    r"\\\\(*SKIP)(*FAIL)|(?:\\'(?P<hex>[89a-fA-F][\da-fA-F])|(?P<raw>[\x80-\xff]))[\r\n]*+"
    r"(?:(?P<next>[@-\[\]-z|~])|\\(?P<next>[\\{}]))?"
)
_FOOTNOTE = regex.compile(
    r"\{(?:\\\*)?\\footnote\b(?P<body>(?:[^{}\\]++|\\.?|\{(?&body)\}?)*+)\}?", regex.DOTALL
)
_MARKED_NOTE = regex.compile("\ufdd0([^\ufdd0\ufdd1]*)\ufdd1")
_ASIDE = regex.compile(r"\{(?:\\\*)?\\(?:(?:header|footer)[lrf]?|annotation|shptxt)\b")
# striprtf would add a link's address and a list's numbers, and put | between cells.
_CONTROL_WORDS = {"fldinst": "pntext", "listtext": "pntext", "cell": "par", "nestcell": "par"}
_REPLACED = regex.compile(rf"\\\\(*SKIP)(*FAIL)|\\({'|'.join(_CONTROL_WORDS)})\b")


def read(reading: Reading) -> str:
    from striprtf.striprtf import font_table_group, remove_pict_groups, rtf_to_text

    data = reading.file.read_bytes()
    # RTF names its code pages within, but a script may put UTF-8 there all the same.
    is_utf8 = (detect_encoding(data) or "").startswith("utf-8")
    source = data.decode("utf-8-sig" if is_utf8 else "latin-1", "replace")
    if not _START.match(source):
        message = _("{path} is not RTF, despite its name. Give it the ending of its real format.")
        raise NotTextError(message.format(path=reading.file.path))
    with understood_as(reading.file, "RTF"):
        source = remove_pict_groups(source.lstrip())
        if table := font_table_group(source):
            # striprtf gives a font that names no character set that of the next font.
            fonts = (rf"\f{font}\fcharset{code} x;" for font, code in _FONT.findall(table))
            source = source.replace(table, rf"{{\fonttbl{''.join(fonts)}}}", 1)
        source = _REPLACED.sub(lambda word: "\\" + _CONTROL_WORDS[word[1]], source)
        source = _BYTE.sub(
            lambda byte: byte[0] if is_utf8 and byte["raw"] else _escaped(byte), source
        )
        source = _FOOTNOTE.sub("{\ufdd0\\g<body>\ufdd1}", source)
        text: str = rtf_to_text(source, errors="replace")
    # A character beyond U+FFFF comes as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if bad := text.count("\ufffd"):
        message = _("Characters of {name} that its fonts' code pages lack, shown as �: {count:,}.")
        reading.note(message, count=bad)
    if _ASIDE.search(source):
        reading.note(_("The headers, footers, comments and text boxes of {name} were left out."))
    return "".join(f"{paragraph}\n\n" for paragraph in _paragraphs(text) if paragraph.strip())


def _escaped(byte: regex.Match[str]) -> str:
    """Spell both bytes of a Chinese character alike, as striprtf decodes only unbroken escapes."""
    first = byte["hex"] or f"{ord(byte['raw']):x}"
    return rf"\'{first}" + (rf"\'{ord(byte['next']):x}" if byte["next"] else "")


def _paragraphs(text: str) -> list[str]:
    """Return the paragraphs, each followed by its footnotes."""
    text = _MARKED_NOTE.sub(lambda note: note[0].replace("\n", " "), text.replace("\r", "\n"))
    lines = text.split("\n")
    return [
        part for line in lines for part in (_MARKED_NOTE.sub("", line), *_MARKED_NOTE.findall(line))
    ]
