"""What watching costs a network's training. It needs a display, and about four minutes.

    python -m tests.benchmarks.watching

Each training runs in the real window, and is watched and left in turns, so that a change in the
machine's pace falls on both. While it is left, the window shows an idle layout.
"""

import os
import tempfile
import time
from itertools import pairwise

from PySide6.QtWidgets import QApplication

from explorer.model.catalogue import KINDS
from explorer.model.networks.tasks.presets import PRESETS
from tests.benchmarks.measuring import report
from tests.benchmarks.window import watched_window

SAMPLES = ("sotu-words", "transformer-characters", "dates")
TURNS = (True, False, False, True) * 2  # whether it is watched; this order cancels a steady drift
TURN_SECONDS = 6


def share_and_seconds(watch, run):
    """Return how far the training gets in one turn, and in what time.

    The ends of epochs are left out, since a validation would fall on only one side.
    """

    def next_report():
        last = run.progress.fraction
        watch.until(lambda: run.progress.fraction != last)
        return run.progress.fraction, time.perf_counter()

    reports = [next_report()]
    while reports[-1][1] - reports[0][1] < TURN_SECONDS:
        reports.append(next_report())
    epochs = run.progress.epochs
    within = [
        (after[0] - before[0], after[1] - before[1])
        for before, after in pairwise(reports)
        if int(before[0] * epochs - 1e-9) == int(after[0] * epochs + 1e-9)
    ]
    return sum(share for share, _seconds in within), sum(seconds for _share, seconds in within)


def measure(key):
    window, watch = watched_window()
    trainings, preset = window.workspace.trainings, PRESETS[key]
    window.workspace.open_sample(preset.sample)
    watch.until_idle()
    window.layouts.reveal("network_training")
    settings = KINDS[preset.kind].settings_type(
        **preset.settings | {"epochs": 500, "device": "cpu"}
    )
    trainings.start(preset.kind, settings)
    (run,) = trainings.runs
    watch.until(lambda: window.inspector.learning.result)
    watch.wait(3)  # while the number of threads settles
    snapshots = []
    trainings.live.advanced.connect(lambda: snapshots.append(None))
    totals = {True: [0, 0], False: [0, 0]}
    for is_watched in TURNS:
        window.layouts.switch("sequences" if is_watched else "embeddings")
        watch.wait(0.3)  # for the other layout to be drawn
        for at, amount in enumerate(share_and_seconds(watch, run)):
            totals[is_watched][at] += amount
    trainings.queue.cancel()
    watch.until_idle()
    watched, left = (seconds / done for done, seconds in (totals[True], totals[False]))
    report(key, f"watching costs {watched / left - 1:+.1%}, with {len(snapshots)} pictures")


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ["WORDSCOPE_HOME"] = home
        app = QApplication([])
        for key in SAMPLES:
            measure(key)
        app.closeAllWindows()


if __name__ == "__main__":
    main()
