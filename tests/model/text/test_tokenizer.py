from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.model import CorpusSettings
from explorer.model.text.tokenizing.spelling import normalise
from explorer.model.text.tokenizing.tokenizer import Tokenizer


def words(text, **options):
    tokenizer = Tokenizer(CorpusSettings(**options))
    return " ".join(filter(tokenizer.keeps, tokenizer.tokenize(text)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I like deep learning.", "i like deep learning"),
        ("Don't pay $1,000.50--it's well-known!", "don't pay 1,000.50 it's well known"),
        ("Un café, s’il vous plaît", "un café s'il vous plaît"),
        ("cafe\u0301 Ｗｏｒｄ２ ﬁne hy\xadphen", "café word2 fine hyphen"),
        ("Привет, мир! नमस्ते दुनिया", "привет мир नमस्ते दुनिया"),
        ("我爱AI学习。", "我 爱 ai 学习"),
        ("我愛自然語言處理", "我 愛 自然語言 處理"),
        ("猫和狗去café喝水", "猫 和 狗 去 café 喝水"),
        ("‘quoted’ 他说‘好’的", "quoted 他 说 好 的"),
    ],
)
def test_languages_need_no_setting(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "the 國王 is here"),
        ({"keep_case": True}, "The 國王 is here"),
        ({"simplify": True}, "the 国王 is here"),
        ({"keep_punctuation": True}, "the 國王 ， is here !"),
        ({"tokenizer": "whitespace"}, "the 國王，is here!"),
        ({"tokenizer": "characters"}, "t h e 國 王 i s h e r e"),
        ({"stop_words": ["THE", "国王"]}, "is here"),
    ],
)
def test_options(options, expected):
    assert words("The 國王，is here!", **options) == expected


@pytest.mark.parametrize("entry", ["诸葛", "諸葛"])
@pytest.mark.parametrize("name", ["诸葛", "諸葛"])
def test_a_dictionary_word_wins_in_both_scripts(entry, name):
    assert words(f"{name}亮") == f"{name}亮"
    assert words(f"{name}亮", dictionary=[entry]) == f"{name} 亮"


@pytest.mark.parametrize(
    ("text", "entries", "expected"),
    [
        ("孔明曰", ["孔明"], "孔明 曰"),
        ("林黛玉见黛玉", ["黛玉", "林黛玉"], "林黛玉 见 黛玉"),
        ("He said AI, in C++ :)", ["ai", "C++", ":)"], "he said ai in c++ :)"),
        ("New  York's not New Yorker", ["New York"], "new_york s not new yorker"),
        ("去卡拉OK唱歌", ["卡拉ok"], "去 卡拉ok 唱歌"),
    ],
)
def test_dictionary_entries(text, entries, expected):
    assert words(text, dictionary=entries) == expected


@given(
    st.text(st.sampled_from("ab '’.1,國王的后乾\n\0é😀\u0301") | st.characters(codec="utf-8")),
    st.sampled_from(["auto", "whitespace", "characters"]),
)
def test_no_character_is_lost_or_changed(text, kind):
    tokens = Tokenizer(CorpusSettings(tokenizer=kind, dictionary=["王的", "a."])).tokenize(text)
    assert all(tokens)
    assert "".join(tokens) == "".join(normalise(text).split())


@pytest.mark.parametrize("script", ["hans", "hant"])
def test_segmentation_f1(public_data, script):
    def spans(tokens):
        ends = list(accumulate(map(len, tokens)))
        return set(zip([0, *ends], ends, strict=False))

    tokenizer = Tokenizer(CorpusSettings())
    shared = 0
    total = 0
    for line in (
        (public_data / f"eval/zh-{script}-segmentation.tsv").read_text("utf-8").splitlines()
    ):
        text, segmented = line.split("\t")
        ours = spans(tokenizer.tokenize(text))
        theirs = spans(segmented.split())
        shared = shared + len(ours & theirs)
        total = total + len(ours) + len(theirs)
    assert 2 * shared / total >= 0.79
