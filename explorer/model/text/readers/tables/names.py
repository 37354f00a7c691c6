"""What people call their columns."""

import regex

from explorer.model.text.values.notation import key

SURELY_TEXT = {"text", "full_text", "body", "content", "文本", "内容", "正文", "全文"}
SOURCE = {"source", "src", "input"}  # a text that is to be translated, or where a text came from
TEXT = {
    *SURELY_TEXT,
    *("sentence", "review", "comment", "message", "tweet", "article", "abstract", "ab"),
    *("句子", "评论", "原文", "摘要"),
}
LABEL = {
    *("label", "class", "category", "sentiment", "polarity", "target", "tgt", "output"),
    *("translation", "标签", "类别", "分类", "情感", "译文"),
}
ABOUT = {
    *("id", "title", "headline", "year", "date", "time", "author", "user", "name", "username"),
    *("nickname", "url", "link", "location", "keywords", "编号", "标题", "年份", "日期", "时间"),
    *("作者", "昵称", "用户", "姓名", "链接", "地址", "关键词"),
    *("timestamp", "email", "address", "affiliation", "reference", "doi", "ip", "邮箱", "来源"),
}
SPLITS = {
    *("train", "training", "test", "testing", "dev", "val", "valid", "validation"),
    *("训练集", "测试集", "验证集"),
}
_OTHERS = {
    *("rating", "stars", "topic", "question", "answer", "english", "chinese", "german", "french"),
    *("spanish", "japanese", "korean", "russian", "deutsch", "français", "español", "pinyin"),
    *("en", "zh", "de", "fr", "ja", "ko", "中文", "英文", "汉语", "英语", "日语", "拼音"),
}
KNOWN = TEXT | SOURCE | LABEL | ABOUT | _OTHERS


def ends_in(name: str, names: set[str]) -> bool:
    """Return whether the last word of a column's name is among `names`.

    The last word says what a column is, as in review_text, reviewTitle, 微博正文 and 评论时间.
    """
    last = (regex.findall(r"\p{Han}+|\p{Lu}?\p{Ll}+|\p{Lu}+", name) or [""])[-1]
    word = key(last)
    return bool({word, word.removesuffix("s"), *([] if word.isascii() else [word[-2:]])} & names)
