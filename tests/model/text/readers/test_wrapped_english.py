"""Wrapped prose is joined into its paragraphs, and lines that are units stay apart."""

import textwrap

import pytest

from explorer.model.text.readers.lines.hyphens import Hyphens

PARAGRAPHS = [
    "The keeper of the lighthouse on Gull Island wrote to the Board of Trade every spring, and "
    "every spring he asked for the same three things. He wanted a new boat, a second lamp and "
    "someone to talk to, though not always in that order, and he never had an answer.",
    "Nobody came.",
    "When at last an inspector was sent out from the mainland, he found the tower freshly painted "
    "and the garden full of beans. The keeper gave him tea in the kitchen and showed him copies "
    "of all the letters, which he had kept in a biscuit tin under the stairs.",
] * 3


def lines_of(corpus):
    return [corpus.document_text(at) for at in range(corpus.documents)]


@pytest.mark.parametrize("width", [36, 50, 66, 72, 79, 100])
@pytest.mark.parametrize(
    ("indent", "line_end", "paragraph_end"),
    [("", "\n", "\n\n"), ("    ", "\r\n", "\r\n"), ("", " \n", "\n\n"), ("", "\n\n", "\n\n\n\n")],
)
def test_wrapped_prose_gives_its_paragraphs(read, width, indent, line_end, paragraph_end):
    wrapped = (textwrap.wrap(each, width, initial_indent=indent) for each in PARAGRAPHS)
    text = paragraph_end.join(map(line_end.join, wrapped))
    corpus = read("a.txt", text)
    assert lines_of(corpus) == PARAGRAPHS
    assert "wrapped" in corpus.notes[0]
    assert read("a.txt", text, keep_markup=True).documents > 2 * len(PARAGRAPHS)


def test_joining_goes_on_past_the_start_and_keeps_chapters(read):
    body = "\n\n".join(textwrap.fill(each, 70) for each in PARAGRAPHS)
    text = "".join(f"CHAPTER {number}\n{body}\n\n" for number in range(1, 101))
    expected = [each for number in range(1, 101) for each in (f"CHAPTER {number}", *PARAGRAPHS)]
    assert lines_of(read("a.txt", text)) == expected


def test_a_stray_blank_line_ends_no_sentence(read):
    text = "\n\n".join(textwrap.fill(each, 70) for each in PARAGRAPHS)
    assert "Board of\nTrade" in text
    assert lines_of(read("a.txt", text.replace("of\nTrade", "of\n\nTrade", 1))) == PARAGRAPHS


def test_broken_words_are_mended(read):
    text = (
        "The keeper of the light was a well-known and much respected inhab-\n"
        "itant of the island, where he had lived alone for about twenty-\n"
        "seven years. His letters to the mainland were always most well-\n"
        "mannered, and were never answered.\n"
    )
    (line,) = lines_of(read("a.txt", text))
    assert all(each in line for each in ("inhabitant", "twenty-seven", "well-mannered"))


@pytest.mark.parametrize(
    ("elsewhere", "broken", "whole"),
    [
        ("", "a light-\nning flash", "a lightning flash"),
        ("", "a self-\nish man", "a selfish man"),
        ("", "the Anglo-\nSaxon kings", "the Anglo-Saxon kings"),
        ("", "in 1914-\n1918", "in 1914-1918"),
        ("", "pre-\nand post-war", "pre- and post-war"),
        ("", "he left --\nat once", "he left -- at once"),
        ("", "well\xad\nbeing", "wellbeing"),
        ("we co-operate", "to co-\noperate", "to co-operate"),
        ("we cooperate", "to co-\noperate", "to cooperate"),
        ("a mother-in-law", "her mother-in-\nlaw", "her mother-in-law"),
        ("the water was cold and tight", "water-\ntight", "water-tight"),
        ("tight water, watertight", "water-\ntight", "watertight"),
        ("by-law " + "by-\nlaw " * 3, "a tin-\nmine", "a tin-mine"),  # this text breaks no words
    ],
)
def test_the_text_itself_says_which_hyphens_stay(elsewhere, broken, whole):
    line, following = broken.split("\n")
    assert Hyphens(f"{elsewhere}. {broken}").joinable(line, following) + following == whole


UNITS = {
    "sentences": [
        "The tide was out when we came down to the shore that day.",
        "Nobody had thought to bring a map of the northern coast.",
        "We waited under the wall until the rain had passed over.",
    ],
    "headlines": [
        "Council approves new harbour wall after decade of delay",
        "Farmers warn of poor harvest as dry spell enters June",
        "Island school wins national prize for its weather station",
    ],
    "verse": [
        "The herons stand along the winter shore and wait until",
        "The water brings them what the water will. The mill",
        "Is silent, and the miller's daughter sleeps beneath the hill.",
    ],
    "remarks": [
        "my card has not arrived and i ordered it two weeks ago",
        "can you tell me why the transfer to my son was declined",
        "how do i change the address that you have on my account",
        "please cancel it",
    ],
    "log": [
        "mar 3 pump started. Pressure is normal in the first chamber",
        "mar 3 valve opened. Water is rising in the second chamber",
        "mar 4 pump stopped. Pressure is falling in both chambers",
    ],
}


@pytest.mark.parametrize("kind", UNITS)
@pytest.mark.parametrize("times", [1, 30])
def test_lines_that_are_units_stay_apart(read, kind, times):
    corpus = read("a.txt", "\n".join(UNITS[kind] * times) + "\n")
    assert (lines_of(corpus), corpus.notes) == (UNITS[kind] * times, [])
