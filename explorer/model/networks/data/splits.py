"""Splitting rows into training, validation and test sets, without dividing a group of like rows."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from explorer.model.base.language import _
from explorer.model.networks.data.dataset import Split, too_short


def split_groups(
    groups: Sequence[object], seed: int, validation: int, test: int, strata: Sequence[object] = ()
) -> Split:
    """Split at random, keeping each group's rows together and each stratum in proportion."""
    spread = _spread(groups, seed, strata)
    train_rows, validation_rows, test_rows = parts = [list[int]() for _part in range(3)]
    for place, group in spread:
        if place < 1 and len(test_rows) + len(group) <= test:
            test_rows.extend(group)
        elif place < 1 and len(validation_rows) + len(group) <= validation:
            validation_rows.extend(group)
        else:
            train_rows.extend(group)
    if not all(parts):
        raise too_short(len(spread), 10, _("different rows"))
    return Split(*map(np.array, parts))


def other_folds(
    first: Split, count: int, groups: Sequence[object], seed: int, strata: Sequence[object]
) -> list[Split]:
    """Return up to `count` further splits, which test every row that the first does not."""
    spread = [group for _place, group in _spread(groups, seed, strata)]
    tested = set(first.test.tolist())
    untested = [group for group in spread if group[0] not in tested]
    untested.sort(key=lambda group: str(strata[group[0]]))
    folds = []
    for fold in range(min(count, len(untested))):
        test = set(chain.from_iterable(untested[fold::count]))
        others = [group for group in spread if group[0] not in test]
        held = max(len(others) // 9, 1)
        parts = (chain(*others[held:]), chain(*others[:held]), sorted(test))
        folds.append(Split(*(np.array(list(rows)) for rows in parts)))
    return folds


def _spread(
    groups: Sequence[object], seed: int, strata: Sequence[object]
) -> list[tuple[float, list[int]]]:
    """Return each group's place and rows, in the order of the places.

    Each stratum is spread evenly from 0 to 1, with its last group at 1 so that it can be kept for
    training.
    """
    members: dict[object, list[int]] = {}
    for row, group in enumerate(groups):
        members.setdefault(group, []).append(row)
    rows = list(members.values())
    layers: dict[object, list[list[int]]] = {}
    for at in np.random.default_rng(seed).permutation(len(rows)).tolist():
        layers.setdefault(strata[rows[at][0]] if strata else None, []).append(rows[at])
    spread = [
        ((at + 1) / len(stratum), rows)
        for stratum in layers.values()
        for at, rows in enumerate(stratum)
    ]
    return sorted(spread, key=lambda placed: placed[0])


def without_test_copies(split: Split, keys: Sequence[object]) -> Split:
    """Return the split with one test row for each key, since a copy is no further evidence."""
    firsts: dict[object, int] = {}
    for row in split.test.tolist():
        firsts.setdefault(keys[row], row)
    return replace(split, test=np.array(list(firsts.values()), int))


def without_overlap(split: Split, groups: Sequence[object]) -> Split:
    """Return the split without the test rows whose group is also on another side.

    Validation rows are only marked, since the epochs so far were compared on all of them.
    """
    learnt = {groups[row] for row in split.train}
    repeated = frozenset(row for row in split.validation.tolist() if groups[row] in learnt)
    seen = learnt | {groups[row] for row in split.validation}
    test = np.array([row for row in split.test if groups[row] not in seen], int)
    return Split(split.train, split.validation, test, repeated=repeated)
