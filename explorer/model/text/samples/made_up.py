"""Text that is generated, so that a model learns it in under a minute."""

import datetime
import random
from collections.abc import Iterator
from itertools import accumulate, product
from string import ascii_lowercase

import regex

from explorer.model.base.paths import RESOURCES

LONGEST_REVERSAL = 30
_STORY_LINES = 12_000
_PAIRS = 20_000
_TOPIC_LINES = 6000
_TOPICS = "bdfghjklmnprstvz"
_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_SPELLINGS = (
    *("{d} {month} {y}", "{month} {d}, {y}", "{d} {mon} {y}", "{mon} {d} {y}", "{d}.{m}.{y}"),
    *("{weekday}, {month} {d}, {y}", "{weekday} {d} {mon} {y}", "the {d}{th} of {month} {y}"),
    *("{m:02}/{d:02}/{y}", "{y}/{m}/{d}", "{y}年{m}月{d}日", "{y}年{m}月{d}号"),
)


def story(language: str) -> Iterator[str]:
    """Return sentences about a small world, drawn at random from its grammar."""
    lines = (RESOURCES / "story" / f"{language}.txt").read_text("utf-8").splitlines()
    rules = (line.split(": ") for line in lines if line[:1] not in "#")
    choices = {name: options.split(" | ") for name, options in rules}
    chance = random.Random(0)

    def told(name: str) -> str:
        return regex.sub(r"{(\w+)}", lambda found: told(found[1]), chance.choice(choices[name]))

    return (told("line") for _line in range(_STORY_LINES))


def reversals() -> Iterator[tuple[str, str]]:
    chance = random.Random(0)
    for _pair in range(_PAIRS):
        length = min(chance.randint(3, LONGEST_REVERSAL + 3), LONGEST_REVERSAL)
        letters = "".join(chance.choices(ascii_lowercase, k=length))
        yield letters, letters[::-1]


def topics() -> Iterator[tuple[str, str]]:
    """Yield lines of nonsense words with Zipfian frequencies, each with its topic as a label.

    Most of a line's words belong to its topic.
    """
    chance = random.Random(0)
    endings = ["".join(letters) for letters in product("aeiou", "klmnprst", "aeiou")]
    shares = list(accumulate(1 / rank for rank in range(1, len(endings) + 1)))
    for _line in range(_TOPIC_LINES):
        topic = chance.choice(_TOPICS)
        words = chance.choices(endings, cum_weights=shares, k=chance.randint(10, 30))
        starts = (topic if chance.random() < 0.8 else chance.choice(_TOPICS) for _word in words)
        yield " ".join(start + word for start, word in zip(starts, words, strict=True)), topic


def topic_of(word: str) -> str:
    return word[0]


def dates() -> Iterator[tuple[str, str]]:
    chance = random.Random(0)
    first = datetime.date(1900, 1, 1)
    for _pair in range(_PAIRS):
        date = first + datetime.timedelta(chance.randrange(200 * 365))
        ending = (
            "th" if 10 < date.day < 14 else {1: "st", 2: "nd", 3: "rd"}.get(date.day % 10, "th")
        )
        month = _MONTHS[date.month - 1]
        names = {"month": month, "mon": month[:3], "weekday": _WEEKDAYS[date.weekday()]}
        spelling = chance.choice(_SPELLINGS)
        yield spelling.format(y=date.year, m=date.month, d=date.day, th=ending, **names), str(date)
