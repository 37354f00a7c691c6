from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.model import CorpusSettings
from explorer.model.text.tokenizing.spelling import narrow_marks, normalise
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
    ("text", "expected"),
    [
        ("她穿T恤衫去4S店，用IC卡付钱", "她 穿 t恤衫 去 4s店 用 ic卡 付钱"),
        ("阿Q买了h股，又去唱卡拉OK", "阿q 买 了 h股 又 去 唱 卡拉ok"),
        ("把Ｘ射線的結果存進U盤", "把 x射線 的 結果 存進 u盤"),
        ("维生素C含量和DATA盘", "维生素 c 含量 和 data 盘"),
        ("气温３６．５度，约１，２００人", "气温 36.5 度 约 1,200 人"),
        ("２０１９，２０２０年．第3，400页", "2019 2020 年 第 3 400 页"),
        ("The U.N., i.e. the U.S.A, at 9 a.m.", "the u.n. i.e. the u.s.a at 9 a.m."),
        ("The U.K.'s Ph.D. in R&D at P&G's lab", "the u.k.'s ph.d. in r&d at p&g's lab"),
        ("F#, g++ and C/C++17 or 用Ｃ＋＋写", "f# g++ and c c++ 17 or 用 c++ 写"),
        (
            "It ended.Then plan B.I left the U.S.We won",
            "it ended then plan b i left the u.s. we won",
        ),
        ("a+b, i++j, fish&chips, page#3, x#y", "a b i j fish chips page 3 x y"),
    ],
)
def test_words_with_letters_and_marks_stay_whole(text, expected):
    assert words(text) == expected


def test_words_with_letters_keep_their_case_if_asked():
    assert words("买T恤和t恤 in the U.S.", keep_case=True) == "买 T恤 和 t恤 in the U.S."


@pytest.mark.parametrize("space", [" ", "\u3000"])
@pytest.mark.parametrize(
    "text",
    [
        "学生们在图书馆里安静地看书。",
        "這座橋建於1937年，全長２．５公里。",
        "我们今天买了T恤",
        "第三章研究方法",
    ],
)
def test_chinese_spaced_by_character_reads_as_it_would_unspaced(text, space):
    assert words(space.join(text)) == words(text) != words(text, tokenizer="characters")


@pytest.mark.parametrize(
    "text",
    [
        "我 也 不 想 去 了",
        "这 是 他 的 一 个 梦",
        "他 在 图书 馆 看 书 写 字",
        "他 在 家 看 书",
        "猫 狗 鱼 鸟 猪 鸡 猫 鱼",
    ],
)
def test_segmented_chinese_stays_as_it_is(text):
    assert words(text) == text
    assert words(f"今天 天气 不错 。\n{text}") == f"今天 天气 不错 {text}"


def test_a_short_line_goes_with_the_rest_of_its_document():
    assert words("请 看 书 。") == "请 看 书"
    assert words("图 书 馆 今 天 休 息 。\n请 看 书 。\nAm I a fool") == (
        "图书馆 今天 休息 请 看书 am i a fool"
    )


def test_cutting_at_spaces_closes_nothing_up():
    assert words("天 气 预 报", tokenizer="whitespace") == "天 气 预 报"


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
    st.text(
        st.sampled_from("abt '’.1,&+#．國王的后乾恤阿qß\n\0é😀\u0301")
        | st.characters(codec="utf-8")
    ),
    st.sampled_from(["auto", "whitespace", "characters"]),
)
def test_no_character_is_lost_or_changed(text, kind):
    tokens = Tokenizer(CorpusSettings(tokenizer=kind, dictionary=["王的", "a."])).tokenize(text)
    assert all(tokens)
    assert "".join(tokens) == "".join(normalise(narrow_marks(text)).split())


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
        assert tokenizer.tokenize(segmented) == [
            token for word in segmented.split() for token in tokenizer.tokenize(word)
        ]
        ours = spans(tokenizer.tokenize(text))
        theirs = spans(segmented.split())
        shared = shared + len(ours & theirs)
        total = total + len(ours) + len(theirs)
    assert 2 * shared / total >= 0.79
