"""Segmenting Chinese."""

import regex

HAN = regex.compile(r"\p{Han}")
# Less those that are mostly function words, such as 向, 于, 时 and 方.
SURNAME = regex.compile(
    "欧阳|司马|诸葛|上官|司徒|夏侯|皇甫|公孙|慕容|令狐|"
    "[王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖萧田董袁潘蒋蔡余杜叶程苏魏吕丁"
    "任沈姚卢姜崔钟谭陆汪范金石廖贾夏韦傅白邹孟熊秦邱江尹薛阎段雷侯龙史陶黎贺顾毛郝龚邵钱严武戴孔汤"
    "高甄邢柳尤冷鲁岳庞温梅施乔齐关祝虞裴霍狄花卫]"
)


def segment(run: str) -> list[str]:
    """The words of a run of Han characters in Simplified script."""
    import rjieba  # builds its dictionary on import

    return rjieba.cut(run)


def is_known_word(word: str) -> bool:
    """Whether the segmenter's own dictionary has this Simplified word."""
    import rjieba

    return bool(rjieba.has_word(word))
