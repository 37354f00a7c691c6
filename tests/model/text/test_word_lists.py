import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.model import WordscopeError
from explorer.model.text.list_matches import list_matches
from explorer.model.text.word_lists import parse_stop_words, parse_word_list, read_list
from tests.corpora import corpus_of


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (
            ["云计算 5", " 创新办 3 i", "", "凱特琳 nz", "apollo 11", "word\t7", "云计算"],
            ["云计算", "创新办", "凱特琳", "apollo 11", "word"],
        ),
        (["C# 4 nz", "Node.js 20", "Blue Sky计划 7"], ["C#", "Node.js", "Blue Sky计划"]),
        (["青石镇 ns 90", "GPU nz 3", "红烧肉,12"], ["青石镇", "GPU", "红烧肉"]),
        (["Windows 10", "vitamin c", "New York"], ["Windows 10", "vitamin c", "New York"]),
        (["人无远虑，必有近忧", "Washington, D.C."], ["人无远虑，必有近忧", "Washington, D.C."]),
        (
            ["宝玉、黛玉、宝钗", "贾母 王夫人 凤姐"],
            ["宝玉", "黛玉", "宝钗", "贾母", "王夫人", "凤姐"],
        ),
    ],
)
def test_dictionaries_as_people_write_them(lines, words):
    assert list(parse_word_list(lines)) == words


@pytest.mark.parametrize(
    "line",
    [
        "the,of,和",
        "the, of, 和",
        "the；of；和；",
        "the of 和",
        "the\tof\t和",
        "['the', 'of', '和']",
    ],
)
def test_stop_words_on_one_line(line):
    assert parse_stop_words([line]) == ("the", "of", "和")


def test_punctuation_is_a_stop_word_like_any_other():
    entries = (",", "，", "、", ";", "|", '"', "1,000", "the")
    assert parse_stop_words(entries) == entries


def test_a_long_line_of_words_is_a_list_and_prose_is_not(tmp_path):
    words = tuple(a + b for a in "abcdefg" for b in "hijklmn")
    (tmp_path / "a.txt").write_text(" ".join(words))
    assert parse_stop_words(read_list(tmp_path / "a.txt")) == words
    (tmp_path / "a.txt").write_text(" ".join(words) + ".")
    with pytest.raises(WordscopeError, match="not a list of words"):
        read_list(tmp_path / "a.txt")


def test_how_many_entries_matched():
    corpus = corpus_of(
        "The 國王 of New York", stop_words=["the", "a"], dictionary=["国王", "new york"]
    )
    assert list_matches(corpus) == [
        "Stop words: 1 of 2 entries matched. Not found: “a”",
        "User dictionary: 2 of 2 entries matched.",
    ]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("an国1 \t,，、'[]\u3000", max_size=12)))
def test_entries_are_never_blank_and_come_from_their_lines(lines):
    text = " ".join(" ".join(lines).split())
    assert all(each.strip() and each in text for each in parse_stop_words(lines))
