import bz2
import gzip
import lzma
import os
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.model import CorpusSettings, WordscopeError, read_corpus, run
from explorer.model.text.readers.file_sources import Files
from explorer.model.text.readers.preview import preview
from explorer.model.text.samples.bundled import SAMPLES
from explorer.model.text.sources import TypedText
from explorer.model.text.tokenizing import documents
from explorer.model.text.tokenizing.tokenizer import Tokenizer
from tests.corpora import corpus_of, documents_of

SIMPLIFIED = "我们在大学学习语言。\n今天的天气很好，我们去公园。\n"
TRADITIONAL = "我們在大學學習語言。\n今天的天氣很好，我們去公園。\n"
WESTERN = "It’s a naïve café, isn’t it?\nThe façade is très élégant.\n"


def read(path, **options):
    return run(read_corpus(path, CorpusSettings(**options)))


@pytest.mark.parametrize(
    ("unit", "expected", "lines"),
    [
        ("line", [["a", "b"], ["c"], ["d"]], [2, 3, 6]),
        ("paragraph", [["a", "b", "c"], ["d"]], [2, 6]),
        ("file", [["a", "b", "c", "d"]], [2]),
    ],
)
def test_what_a_document_is(unit, expected, lines):
    text = "\na b\nc\n \n\nd"
    corpus = corpus_of(text, document=unit)
    assert documents_of(corpus) == expected
    assert corpus.document_lines.tolist() == lines
    assert corpus.text.tobytes().decode() == text
    assert [chr(corpus.text[at]) for at in corpus.document_bytes[:-1]] == [d[0] for d in expected]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (SIMPLIFIED, "gb18030"),
        (SIMPLIFIED, "utf-8-sig"),
        (SIMPLIFIED, "utf-16"),
        (TRADITIONAL, "big5"),
        (WESTERN, "cp1252"),
        (WESTERN, "utf-16-le"),
    ],
)
def test_a_file_as_people_save_it_equals_the_clean_one(tmp_path, text, encoding, line_end):
    path = tmp_path / "我的 text.txt"
    path.write_bytes(text.replace("\n", line_end).encode(encoding))
    assert documents_of(read(path)) == documents_of(corpus_of(text))


def test_utf8_after_megabytes_of_ascii_is_not_garbled(tmp_path):
    path = tmp_path / "late.txt"
    path.write_text("hello world, and so on " * 200_000 + "café", "utf-8")
    assert read(path).vocabulary.words[-1] == "café"


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("XZ", lzma)])
def test_compressed_files(tmp_path, suffix, module):
    path = tmp_path / f"book.txt.{suffix}"
    path.write_bytes(module.compress(SIMPLIFIED.encode("gb18030")))
    corpus = read(path)
    assert (corpus.name, documents_of(corpus)) == ("book", documents_of(corpus_of(SIMPLIFIED)))
    path.write_bytes(path.read_bytes()[:-12])
    with pytest.raises(WordscopeError, match="may be damaged"):
        read(path)


def test_a_folder_gives_a_document_a_file_and_lists_what_it_skips(tmp_path):
    (tmp_path / "sub").mkdir()
    for name, content in {
        "ch10.txt": b"ten\nten",
        "ch2.txt": b"two",
        "empty.txt": b"",
        "sub/more.md": b"more",
        ".hidden": b"secret",
        "photo.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    }.items():
        (tmp_path / name).write_bytes(content)
    corpus = read(tmp_path)
    assert documents_of(corpus) == [["two"], ["ten", "ten"], ["more"]]
    assert corpus.skipped == ["photo.png"]
    assert len(preview(Files((tmp_path,)), CorpusSettings()).documents) == 3


def test_hard_wrapped_chinese_is_rejoined():
    wrapped = corpus_of("我们在大\n学学习语\n言。", document="paragraph")
    assert documents_of(wrapped) == documents_of(corpus_of("我们在大学学习语言。"))


@pytest.mark.parametrize("sentence", ["it's 3.14 in New York, ", "我们在大学学习语言，"])
def test_one_long_line_is_read_in_full(sentence):
    corpus = corpus_of(sentence * 20_000, dictionary=["new york"])
    once = documents_of(corpus_of(sentence, dictionary=["new york"]))[0]
    assert documents_of(corpus) == [once * 20_000]


@given(st.lists(st.sampled_from(["new york", "don't", "3.14", "大学", "學習", "，", " ", "\n"])))
def test_tokens_do_not_depend_on_where_passages_are_cut(pieces):
    text = "start " + ", ".join("".join(pieces[at : at + 3]) for at in range(len(pieces))) * 8
    settings = {"document": "file", "dictionary": ["new york"]}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(documents, "PASSAGE_LENGTH", 97)
        corpus = corpus_of(text, **settings)
    expected = Tokenizer(CorpusSettings(**settings)).tokenize(text)
    assert [corpus.types[each] for each in corpus.token_ids] == expected
    assert dict(zip(corpus.types, corpus.type_counts, strict=True)) == Counter(expected)


def test_the_minimum_count_adapts_to_the_size():
    assert corpus_of("a, " * 99_998 + "b").vocabulary.size == 2
    large = corpus_of("a " * 99_999 + "b").vocabulary
    assert (large.min_count, large.size, large.tokens, large.words) == (5, 1, 100_000, ["a", "b"])


def test_a_corpus_is_read_again_without_its_file(tmp_path):
    path = tmp_path / "book.txt"
    path.write_bytes(TRADITIONAL.encode("big5"))
    first = read(path)
    path.unlink()
    again = read(first, simplify=True)
    assert documents_of(again) == documents_of(corpus_of(SIMPLIFIED))
    assert again.text_hash == first.text_hash


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"", {}, "is empty"),
        (b" \n\n", {}, "is empty"),
        (b"... !!!", {}, "nothing but punctuation"),
        (bytes(range(256)) * 9, {}, "binary file"),
        (SIMPLIFIED.encode("gb18030"), {"encoding": "utf-16"}, "--encoding"),
        (b"text", {"encoding": "klingon"}, "no encoding called klingon"),
        (None, {}, "does not exist"),
    ],
)
def test_bad_input_names_its_cause(tmp_path, content, options, message):
    path = tmp_path / "bad.txt"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(WordscopeError, match=message):
        read(path, **options)


def test_an_empty_folder_and_an_unreadable_file(tmp_path, monkeypatch):
    with pytest.raises(WordscopeError, match="holds no files"):
        read(tmp_path)
    (tmp_path / "locked.txt").write_text("text")

    def refuse(*_arguments):  # as root, file modes refuse nothing
        raise PermissionError(13, os.strerror(13))

    monkeypatch.setattr(Path, "open", refuse)
    with pytest.raises(WordscopeError, match=r"no permission to read .*locked\.txt"):
        read(tmp_path)


def test_the_preview_marks_what_is_dropped():
    (shown,) = preview(TypedText("", "The cat, 的"), CorpusSettings(stop_words=["the"])).documents
    assert shown.tokens == [("the", False), ("cat", True), (",", False), ("的", True)]


def test_samples():
    sentences = read(SAMPLES["hsk"])
    addresses = read(SAMPLES["sotu"])
    assert (sentences.documents, sentences.vocabulary.words[0]) == (4354, "他")
    assert 1_900_000 < addresses.vocabulary.tokens < 2_200_000
    assert addresses.records[0].metadata["year"] == "1790"
