"""CoNLL-U: a line for each sentence, with the words as they were written."""

import io
from collections.abc import Iterator
from typing import Any

from explorer.model.base.language import _
from explorer.model.text.readers.archives import understood_as
from explorer.model.text.readers.reading import Reading


def read(reading: Reading) -> str:
    from conllu import parse_incr

    with understood_as(reading.file, "CoNLL-U"):
        sentences = parse_incr(io.StringIO(reading.text()), ("id", "form"))
        text = "".join(" ".join(_forms(sentence)) + "\n" for sentence in sentences)
    reading.left_out(_("comments, lemmas, tags and relations"))
    return text


def _forms(sentence: list[Any]) -> Iterator[str]:
    """Yield a sentence's words as they were written.

    A range such as 1-2 gives the written form of two words (don't, du). An empty node such as 1.1
    was not written.
    """
    covered = 0
    for token in sentence:
        place = token["id"]
        if isinstance(place, int) and place > covered:
            yield token["form"]
        elif isinstance(place, tuple) and place[1] == "-":
            covered = place[2]
            yield token["form"]
