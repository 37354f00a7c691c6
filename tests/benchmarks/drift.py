"""What drift flags: by period, by party, and where the truth is known."""

from explorer import model as ws
from tests.benchmarks.halves import dealt, novel, speeches, swapped
from tests.benchmarks.measuring import chosen_parts, report

SWAPPED = {
    "speeches": (("navy", "education"), ("treaty", "children")),
    "novel": (("银子", "屋里"), ("吃", "哭")),
}


def corpora(data):
    """The novel needs the folder of data."""
    return {**({"novel": novel(data)} if data else {}), "speeches": speeches()}


def flag(name, corpus, by, periods=2):
    changes = ws.run(ws.drift(corpus, by, periods, ws.SkipGramSettings(device="cpu")))
    flagged = [each.word for each in changes if each.beyond_chance]
    power = "no test" if changes.power is None else f"power {changes.power:.0%}"
    report(name, f"{len(flagged)} of {len(changes)}, {power}: {' '.join(flagged)}")


def planted(data):
    for name, corpus in corpora(data).items():
        flag(f"{name}, two pairs swapped", swapped(*dealt(corpus, 5), SWAPPED[name]), "lot")


def shuffled(data):
    for name, corpus in corpora(data).items():
        for seed in range(3):
            flag(f"{name}, halves, seed {seed}", dealt(corpus, seed)[0], "lot")


def real(_data):
    flag("four periods", speeches(), "year", 4)
    flag("two parties", speeches(), "party")


if __name__ == "__main__":
    chosen_parts(__doc__, planted, shuffled, real, needs_data=False)
