"""Names, new words and phrases that the tokenizer cuts apart.

Both are found in the same way, among runs of Chinese characters and among runs of spaced words:
a unit holds together (its parts seldom stand apart), and is free (many things stand beside it).
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work
from explorer.model.base.scripts import simplified
from explorer.model.text.corpus import Corpus
from explorer.model.text.tokenizing.chinese import HAN, is_known_word
from explorer.model.text.tokenizing.content_words import has_content

SEARCHED_TOKENS = 2_500_000
_LONGEST = 4
_FEWEST = 5
_LEAST_COHESION = 0.42  # normalised PMI across the weakest joint
_LEAST_FREEDOM = 1.2  # entropy of the neighbours on the less varied side
_MOSTLY_WHOLE = 0.9
_SUGGESTIONS = 200
# Particles and pronouns, which cling to a name without being part of it.
_CLINGING = set("的了着是在和与及或也都就又便不我你他她它们这那个之把被道说笑么呢吗其等")


class Suggestion(NamedTuple):
    text: str
    occurrences: int
    whole: int  # how many of those occurrences are one token already
    score: float


def suggest(corpus: Corpus) -> Work[list[Suggestion]]:
    """Return suggested names and phrases for the user dictionary, the likeliest first.

    Only the first `SEARCHED_TOKENS` tokens are counted.
    """
    stage = _("Looking for names and phrases")
    yield Progress(stage)
    ids = corpus.token_ids[:SEARCHED_TOKENS]
    types = corpus.types[: int(ids.max()) + 1]  # types are numbered as they first appear
    is_han = np.array([bool(HAN.match(token)) for token in types])
    is_spaced = np.array([token[0].isalpha() for token in types]) & ~is_han
    document_ends = corpus.document_tokens[corpus.document_tokens <= len(ids)]
    ids = np.insert(ids, document_ends, -1)
    whole = dict(zip(types, np.bincount(ids[ids >= 0]).tolist(), strict=True))
    taken = {
        simplified(corpus.lexicon.tokenizer.spelled(entry)) for entry in corpus.settings.dictionary
    }
    found = []
    # "United States" nearly always follows "the", and is no less free for that.
    is_content = np.array([has_content(token) for token in types])
    spaced, telling = (
        np.where(np.append(mask, False)[ids], ids, -1)
        for mask in (is_spaced, is_spaced & is_content)
    )
    for unit in _units(spaced, telling):
        if unit is None:
            yield Progress(stage)
        elif is_content[unit.symbols[0]] and is_content[unit.symbols[-1]]:
            text = " ".join(types[type_id] for type_id in unit.symbols).replace("_", " ")
            found.append(Suggestion(text, unit.occurrences, 0, unit.score))
    characters = _han_characters(ids, types, is_han)
    for unit in _units(characters, characters):
        if unit is None:
            yield Progress(stage)
            continue
        text = "".join(map(chr, unit.symbols))
        folded = simplified(text)
        already = whole.get(text, 0)
        is_cut = already < _MOSTLY_WHOLE * unit.occurrences and folded not in taken
        if is_cut and not {folded[0], folded[-1]} & _CLINGING and not is_known_word(folded):
            found.append(Suggestion(text, unit.occurrences, already, unit.score))
    return sorted(found, key=lambda suggestion: -suggestion.score)[:_SUGGESTIONS]


def _han_characters(ids: np.ndarray, types: Sequence[str], is_han: np.ndarray) -> np.ndarray:
    """Return the code points of the Chinese tokens, with −1 for every other token."""
    spelled = [token if han else "\0" for token, han in zip(types, is_han, strict=True)] + ["\0"]
    blocks = np.array_split(ids, len(ids) // 50_000 + 1)
    text = "".join("".join([spelled[type_id] for type_id in block.tolist()]) for block in blocks)
    codes = np.frombuffer(text.encode("utf-32-le"), np.int32)
    return np.where(codes > 0, codes, -1)


class _Unit(NamedTuple):
    symbols: list[int]
    occurrences: int
    score: float


def _units(symbols: np.ndarray, as_neighbours: np.ndarray) -> Iterator[_Unit | None]:
    """Yield the frequent n-grams with a high normalised PMI and varied neighbours.

    A symbol of −1 is a break. None is yielded now and then, so that the caller can report progress.
    """
    is_symbol = symbols >= 0
    symbols, as_neighbours = (
        np.pad(array[is_symbol | np.roll(is_symbol, 1)], (1, _LONGEST), constant_values=-1)
        for array in (symbols, as_neighbours)
    )
    places = np.flatnonzero(symbols >= 0)
    total = int(is_symbol.sum())
    base = symbols.max() + 2
    kinds = np.zeros(len(places), np.int64)
    counts_at = {}  # length → for each place, the count of the run of that length that starts there
    for length in range(1, _LONGEST + 1):
        yield None
        following = symbols[places + length - 1]
        keys = (kinds * base + following)[following >= 0]
        places = places[following >= 0]
        _keys, kinds, counts = np.unique(keys, return_inverse=True, return_counts=True)
        counts_at[length] = np.zeros(len(symbols), np.int32)
        counts_at[length][places] = counts[kinds]
        frequent = counts[kinds] >= _FEWEST
        places = places[frequent]
        kinds = kinds[frequent]
        if length == 1 or not len(places):
            continue
        yield None
        example = np.zeros(len(counts), np.intp)
        example[kinds] = places
        present = np.flatnonzero(counts >= _FEWEST)
        at = example[present]
        count = counts[present]
        by_chance = np.max(
            [
                counts_at[cut][at] / total * counts_at[length - cut][at + cut]
                for cut in range(1, length)
            ],
            axis=0,
        )
        cohesion = np.log(count / by_chance) / np.log(total / count)
        freedom = np.minimum(
            *(_entropy(kinds, as_neighbours[places + side], counts, base) for side in (-1, length))
        )[present]
        for row in np.flatnonzero((cohesion >= _LEAST_COHESION) & (freedom >= _LEAST_FREEDOM)):
            run = symbols[at[row] : at[row] + length].tolist()
            yield _Unit(run, int(count[row]), float(count[row] * cohesion[row] ** 3))


def _entropy(kinds: np.ndarray, beside: np.ndarray, counts: np.ndarray, base: int) -> np.ndarray:
    """Return the entropy of each n-gram's neighbours. Every break counts as a distinct one."""
    keys, together = np.unique((kinds * base + beside)[beside >= 0], return_counts=True)
    return (
        np.log(counts)
        - np.bincount(keys // base, together * np.log(together), len(counts)) / counts
    )
