"""Segmenting Chinese."""

import regex

HAN = regex.compile(r"\p{Han}")
# Common surnames, without those that are mostly function words, such as 向, 于, 时 and 方.
SURNAME = regex.compile(
    "欧阳|司马|诸葛|上官|司徒|夏侯|皇甫|公孙|慕容|令狐|"
    "[王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖萧田董袁潘蒋蔡余杜叶程苏魏吕丁"
    "任沈姚卢姜崔钟谭陆汪范金石廖贾夏韦傅白邹孟熊秦邱江尹薛阎段雷侯龙史陶黎贺顾毛郝龚邵钱严武戴孔汤"
    "高甄邢柳尤冷鲁岳庞温梅施乔齐关祝虞裴霍狄花卫]"
)
# A word in everyday use that the segmenter's dictionary lacks: its characters, and its letters.
_KARAOKE = ("卡拉", "OK")
_MOST_LETTERS = 5  # of the dictionary's words that mix the two, as in 江南style
_MOST_CHARACTERS = 3  # on either side of the letters, as in K歌之王


def segment(run: str) -> list[str]:
    """Return the words of a run of Han characters in Simplified script."""
    import rjieba  # builds its dictionary on import

    return rjieba.cut(run)


def known_words(text: str) -> list[str]:
    """Return the words of a Simplified text by the dictionary alone, with no guess at new ones."""
    import rjieba

    return rjieba.cut(text, hmm=False)


def frequency(word: str) -> int:
    """Return about how often a known word was counted for the segmenter's dictionary."""
    import rjieba

    return rjieba.suggest_freq(word)


def is_noun(word: str) -> bool:
    """Return whether the segmenter's dictionary has this word as a noun."""
    import rjieba

    return rjieba.tag(word, hmm=False)[0][1].startswith("n")


def lettered_word(before: str, letters: str, after: str) -> tuple[int, int]:
    """Return how many characters on each side make one word with the letters, as in 阿Q and T恤.

    The segmenter decides where the word ends, as between T恤 and T恤衫.
    """
    # Years and amounts are most of what stands among characters, and are in none of these words.
    if len(letters) > (1 if letters.isdecimal() else _MOST_LETTERS):
        return 0, 0
    if (before[-2:], letters.upper()) == _KARAOKE:
        return 2, 0
    import rjieba

    # Its dictionary tells the cases apart, and has most of these words in capitals only.
    for spelled in dict.fromkeys((letters.upper(), letters.lower())):
        if len(spelled) == len(letters) and any(
            rjieba.has_word(spelled + after[:count]) or rjieba.has_word(before[-count:] + spelled)
            for count in range(1, _MOST_CHARACTERS + 1)
        ):
            start, end = len(before), len(before) + len(letters)
            for _word, first, last in rjieba.tokenize(before + spelled + after, hmm=False):
                if first <= start and end <= last and last - first > len(letters):
                    return start - first, last - end
    return 0, 0


def is_known_word(word: str) -> bool:
    """Return whether the segmenter's own dictionary has this Simplified word."""
    import rjieba

    return bool(rjieba.has_word(word))
