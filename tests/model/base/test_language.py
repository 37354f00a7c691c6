import tomllib
from string import Formatter

import pytest

from explorer.model.base.language import in_traditional, language_of
from explorer.model.lessons.files import shipped_files
from explorer.model.text.tokenizing.chinese import HAN
from tests.messages import marked, translated


def fields(text):
    return {
        (name, form)
        for _text, name, form, _conversion in Formatter().parse(text)
        if name is not None
    }


def test_every_string_is_translated_and_none_is_left_over():
    assert set(marked()) == set(translated())


def test_translations_fill_in_the_same_values():
    for english, chinese in translated().items():
        assert fields(english) == fields(chinese) == fields(in_traditional(chinese)), english


def test_every_lesson_is_translated():
    for path in shipped_files():
        lesson = tomllib.loads(path.read_text("utf-8"))
        assert lesson["title"]["zh"] and all(
            HAN.search(step["say"]["zh"]) for step in lesson["step"]
        )


def test_the_terms_of_the_courses():
    assert (
        in_traditional("词嵌入、共现矩阵、遗忘门、注意力、循环神经网络的参数")
        == "詞嵌入、共現矩陣、遺忘閘、注意力、循環神經網路的參數"
    )


@pytest.mark.parametrize(
    ("locale", "expected"),
    [
        ("zh_CN.UTF-8", "zh-Hans"),
        ("zh-Hans-HK", "zh-Hans"),
        ("zh_TW", "zh-Hant"),
        ("zh-Hant", "zh-Hant"),
        ("de", "en"),
    ],
)
def test_the_systems_language(locale, expected):
    assert language_of(locale) == expected
