"""How many tokens the same sentences take in English and in Chinese."""

from collections.abc import Sequence

from explorer.model.analyses.text.merging import Merging
from explorer.model.base.language import _
from explorer.model.results.result import ResultPart, Statement
from explorer.model.results.table import Column, Table

ENGLISH = (
    "I would like to buy some apples.",
    "It will rain tomorrow, so we are staying at home.",
    "The government has built a new school in the city.",
    "She has been learning music for three years.",
    "Prices rose faster than wages last year.",
    "Can you tell me how to get to the station?",
)
CHINESE = (
    "我想买一些苹果。",
    "明天会下雨，所以我们待在家里。",
    "政府在城里建了一所新学校。",
    "她学音乐已经三年了。",
    "去年物价比工资涨得快。",
    "你能告诉我去车站怎么走吗？",
)


def cost_parts(sides: Sequence[Merging]) -> dict[str, ResultPart]:
    """Return the table `cost`, with a column of tokens for each tokenizer, and its `reason`."""
    texts = [" ".join(ENGLISH), "".join(CHINESE)]
    sizes = [len(text.encode()) for text in texts]
    tokens = [[side.steps(text)[-1].ids for text in texts] for side in sides]
    most = max(len(ids) for both in tokens for ids in both)
    columns = [
        Column(_("The same sentences in two languages"), texts),
        Column(_("Character count"), list(map(len, texts)), str),
        Column(_("Byte count"), sizes, str),
        *(
            Column(_("Tokens: {name}").format(name=side.name), list(map(len, both)), str, most)
            for side, both in zip(sides, tokens, strict=True)
        ),
    ]
    reasons = [
        _(
            "A Chinese character starts as three bytes and an English letter as one, so Chinese "
            "stays costly unless many merges are spent on it."
        )
    ]
    for side, both in zip(sides, tokens, strict=True):
        if side.merges:
            message = _("{name}: {chinese:,} of {merges:,} merges are for Chinese.")
            values = {"chinese": side.chinese_merges, "merges": len(side.merges)}
            reasons.append(message.format(name=side.name, **values))
        if unknown := sum(token == side.unknown for ids in both for token in ids):
            message = _("{name}: {count:,} of these tokens are unknown, so their meaning is lost.")
            reasons.append(message.format(name=side.name, count=unknown))
    return {
        "cost": Table(_("Tokens for the same meaning"), columns),
        "reason": Statement(" ".join(reasons)),
    }
