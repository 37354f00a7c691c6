"""Notes, RTF and the text around a licence: no part is dropped without a word."""

import io

import docx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml

from explorer.model import WordscopeError

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def lines_of(corpus):
    return [corpus.document_text(at) for at in range(corpus.documents)]


def test_words_notes_follow_their_paragraph(read):
    document = docx.Document()
    paragraph = document.add_paragraph("Bees find")
    for kind in ("footnote", "endnote"):
        note = f'<w:{kind} w:id="1"><w:p><w:r><w:t>The {kind}.</w:t></w:r></w:p></w:{kind}>'
        notice = note.replace('id="1"', 'id="0" w:type="continuationNotice"')
        content = f"<w:{kind}s {W}>{notice}{note}</w:{kind}s>".encode()
        part = Part(PackURI(f"/word/{kind}s.xml"), "text/xml", content, document.part.package)
        document.part.relate_to(part, f"{RELATIONS}/{kind}s")
        paragraph._p.append(parse_xml(f'<w:r {W}><w:{kind}Reference w:id="1"/></w:r>'))
    paragraph.add_run(" clover.")
    document.add_paragraph("Ants sleep.")
    document.sections[0].header.paragraphs[0].text = "Draft"
    data = io.BytesIO()
    document.save(data)
    corpus = read("a.docx", data.getvalue())
    expected = ["Bees find clover.", "The footnote.", "The endnote.", "Ants sleep."]
    assert lines_of(corpus) == expected
    assert "headers" in corpus.notes[0]
    assert lines_of(read("a.docx", data.getvalue(), keep_markup=True)) == [*expected, "Draft"]


def test_html_after_thousands_of_unclosed_tags(read):
    assert read("a.html", "<font size=2>bees hum<br>" * 3000).documents == 3000


SIMPLIFIED = r"\ansicpg936{\fonttbl{\f0\fnil\fcharset134 \'cb\'ce\'cc\'e5;}}\f0 "
RTF = {
    "WordPad": (SIMPLIFIED + r"\'c9\'bd\'c9\'cf\par", ["山上"]),
    "a line end within a character": (SIMPLIFIED + "\\'c9\\'bd\\'c9\r\n\\'cf", ["山上"]),
    "bare bytes": (SIMPLIFIED + "\xc9\xbd\xc9\xcf", ["山上"]),
    "bare UTF-8": ("café 山上".encode().decode("latin-1"), ["café 山上"]),
    "Big5": (r"\ansicpg950 \'a4@\'a4\'c1\'a6\'a8\'a5\\", ["一切成功"]),
    "Word": (
        r"\ansicpg1252{\fonttbl{\f0\froman Times;}{\f13\fnil\fcharset134{\*\panose 02}SimSun;}}"
        r"{\f0 caf\'e9s }{\loch\af0\hich\af0\dbch\f13 \'c9\'bd}",
        ["cafés 山"],
    ),
    "Unicode": (r"\uc1\u23665?\u-10174?\u-8265?", ["山𠮷"]),
    "a link": (
        r'See {\field{\*\fldinst{HYPERLINK "https://example.org"}}{\fldrslt{\ul the map}}}.',
        ["See the map."],
    ),
    "a table": (r"\trowd\cellx9\cellx99 one\cell two\cell\row", ["one", "two"]),
    "a footnote": (
        r"Bees{\chftn{\footnote\pard{\chftn}Mostly {\i wild}.\par}} hum.\par Ants sleep.",
        ["Bees hum.", "Mostly wild.", "Ants sleep."],
    ),
}


@pytest.mark.parametrize("kind", RTF)
def test_rtf(read, kind):
    content, expected = RTF[kind]
    corpus = read("a.rtf", rf"{{\rtf1\ansi {content}}}", "latin-1")
    assert (lines_of(corpus), corpus.notes) == (expected, [])


def test_rtf_says_what_it_leaves_out_or_cannot_read(read):
    corpus = read("a.rtf", r"{\rtf1{\header Draft\par}Bees hum.}")
    assert lines_of(corpus) == ["Bees hum."] and "headers" in corpus.notes[0]
    with pytest.raises(WordscopeError, match="is not RTF"):
        read("a.rtf", "Bees hum.")


def book(title, licence):
    return (
        f"\ufeffThe Project Gutenberg eBook of {title}\n\nAuthor: Nobody\n\n"
        f"*** START OF THE PROJECT GUTENBERG EBOOK {title} ***\n{title} hum.\n"
        f"*** END OF THE PROJECT GUTENBERG EBOOK {title} ***\n{licence}"
    )


LICENCE = (
    "\nUpdated editions will replace the previous one.\n\nTHE FULL PROJECT GUTENBERG LICENSE\n"
    + "No warranty is given.\n" * 40
    + "This website includes information about Project Gutenberg, and how to\n"
    "subscribe to our email newsletter to hear about new eBooks.\n"
)
POSTSCRIPT = "\nEach eBook is in a subdirectory\nof its number.\n\n*** END: FULL LICENSE ***\n"


@pytest.mark.parametrize("licence", ["", LICENCE, LICENCE + POSTSCRIPT], ids=range(3))
@pytest.mark.parametrize("count", [1, 100])
def test_text_around_gutenberg_books_is_kept(read, licence, count):
    notes = ["A note of mine."] * count
    own = "\n".join(notes) + "\n"
    corpus = read("a.txt", own + book("Bees", licence) + own + book("Wasps", licence) + own)
    assert lines_of(corpus) == [*notes, "Bees hum.", *notes, "Wasps hum.", *notes]


def test_a_note_after_the_licence_may_name_it(read):
    corpus = read("a.txt", book("Bees", LICENCE) + "Read in May.\nIt is from Project Gutenberg.\n")
    assert lines_of(corpus) == ["Bees hum.", "Read in May.", "It is from Project Gutenberg."]
