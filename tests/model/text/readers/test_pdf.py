"""A PDF gives its text in reading order, without what its margins repeat."""

import pytest

from tests.model.text.readers import swollen

FONTS = (
    "/Font << /T << /Subtype /Type1 /BaseFont /Helvetica >> /C << /Subtype /Type0 "
    "/Encoding /UniGB-UCS2-H /DescendantFonts [<< /Subtype /CIDFontType0 /BaseFont /STSong-Light "
    "/CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) >> /FontDescriptor << >> >>] >> >>"
)


def drawn(text, y, x=72, size=11):
    if text.isascii():
        return f"BT /T {size} Tf {x} {y} Td ({text}) Tj ET "
    return f"BT /C {size} Tf {x} {y} Td <{text.encode('utf-16-be').hex()}> Tj ET "


def body(*lines):
    return "".join(drawn(each, 720 - 13 * at) for at, each in enumerate(lines))


def pdf(*pages):
    kids = " ".join(f"{3 + 2 * at} 0 R" for at in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] >>"]
    for at, page in enumerate(pages):
        parts = f"/MediaBox [0 0 600 800] /Contents {4 + 2 * at} 0 R /Resources << {FONTS} >>"
        stream = f"<< /Length {len(page)} >>\nstream\n{page}\nendstream"
        objects += [f"<< /Type /Page {parts} >>", stream]
    numbered = "".join(f"{at} 0 obj\n{each}\nendobj\n" for at, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{numbered}trailer\n<< /Root 1 0 R >>\n%%EOF\n"


def lines_of(corpus):
    return [corpus.document_text(at) for at in range(corpus.documents)]


PAGES = [
    ("The bees left the orchard early in the", "summer, and were next seen flying over"),
    ("Kent by a farmer who was mending the", "roof of his barn, and who followed them"),
    ("on his bicycle for as long as he could", "keep them in sight, which was until the"),
    ("road turned away from the river and he", "lost them."),
]
MARGINS = {
    "one head": lambda n: drawn("Notes on Bees, Vol. 3", 770) + drawn(f"Page {n} of 4", 30),
    "left and right": lambda n: drawn(f"{n + 40} A. Smith" if n % 2 else f"Bees {n + 40}", 770),
    "corners": lambda n: drawn("Annual report 2020", 30) + drawn(str(n), 30, x=500),
    "Chinese": lambda n: drawn("养蜂学报", 770) + drawn(f"第{n}页 共4页", 30),
    "Roman": lambda n: drawn(["i", "ii", "iii", "iv"][n - 1], 30, x=300),
}


@pytest.mark.parametrize("kind", MARGINS)
def test_margins_are_left_out_and_cut_no_sentence(read, kind):
    content = pdf(*(MARGINS[kind](n) + body(*lines) for n, lines in enumerate(PAGES, 1)))
    corpus = read("a.pdf", content)
    assert lines_of(corpus) == [" ".join(line for page in PAGES for line in page)]
    assert "running heads" in corpus.notes[0]
    assert read("a.pdf", content, keep_markup=True).documents > len(PAGES)


@pytest.mark.parametrize(("heading", "size"), [("Chapter {}", 11), ("Lesson {}", 18)])
def test_a_heading_on_every_page_stays(read, heading, size):
    pages = [drawn(heading.format(n), 760, size=size) + body(*e) for n, e in enumerate(PAGES, 1)]
    corpus = read("a.pdf", pdf(*pages))
    assert (lines_of(corpus)[::2], corpus.notes) == ([heading.format(n) for n in (1, 2, 3, 4)], [])


def test_the_last_row_of_a_table_is_no_page_number(read):
    corpus = read("a.pdf", pdf(body(*PAGES[0]) + drawn("Hives", 60) + drawn("12", 60, x=400)))
    assert "12" in corpus.types


def test_a_form_object_is_read_in_its_place(read):
    form = b"BT /T 11 Tf 72 707 Td [(the)-300(old)-300(orchard)] TJ ET"
    page = (drawn("Bees have left", 720) + "/F0 Do " + drawn("for good.", 694)).encode()
    corpus = read("a.pdf", swollen.pdf(page, forms=[form]))
    assert lines_of(corpus) == ["Bees have left the old orchard for good."]


@pytest.mark.parametrize("step", [18, 30])
def test_vertical_chinese_is_read_from_the_right(read, step):
    columns = ["山上的雪化了小河里的水一", "天比一天多孩子们都到河边", "去玩"]
    page = "".join(
        drawn(character, 700 - 14 * row, 500 - step * at, 14)
        for at, column in enumerate(columns)
        for row, character in enumerate(column)
    )
    assert lines_of(read("a.pdf", pdf(page))) == ["".join(columns)]


def test_compounds_keep_their_hyphens(read):
    lines = (
        "The bee-keeper met a second bee-",
        "keeper, who was a self-",
        "taught ento-",
        "mologist.",
    )
    expected = "The bee-keeper met a second bee-keeper, who was a self-taught entomologist."
    assert lines_of(read("a.pdf", pdf(body(*lines)))) == [expected]


def test_glyphs_that_a_pdf_cannot_map_are_counted(read):
    assert "were left out: 2." in read("a.pdf", pdf(drawn(r"a \001\002 b", 700))).notes[0]
