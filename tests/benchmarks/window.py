"""How long the real window stalls while it works, and how soon Cancel acts. Needs a display."""

import lzma
import os
import resource
import tempfile
import time
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from explorer.model import CorpusSettings
from explorer.model.maps.projection import Scope
from explorer.model.text.readers.file_sources import Files
from explorer.ui.start import show_window
from explorer.ui.state.jobs import JobQueue
from tests.benchmarks.measuring import chosen_parts, report, write_tenfold
from tests.benchmarks.published import BERT, folder_of, qwen3_shape
from tests.ui.driving import choose, drop, enter, fill


class Watch:
    """A stall is the time between two ticks of a 5 ms timer on the GUI thread."""

    def __init__(self, window):
        self.window = window
        self.longest = 0
        self._last = time.perf_counter()
        timer = QTimer(window, interval=5, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(self._tick)
        timer.start()

    def _tick(self):
        now = time.perf_counter()
        self.longest = max(self.longest, now - self._last)
        self._last = now

    def until(self, condition):
        loop = QEventLoop()
        poll = QTimer(interval=5)
        poll.timeout.connect(lambda: condition() and loop.quit())
        poll.start()
        loop.exec()
        poll.stop()

    def wait(self, seconds):
        end = time.perf_counter() + seconds
        self.until(lambda: time.perf_counter() > end)

    def until_idle(self):
        self.until(lambda: not self.window.workspace.busy_queue)
        self.until(lambda: not any(each.current for each in self.window.findChildren(JobQueue)))

    @contextmanager
    def stalls(self, name):
        self.longest = 0
        self._last = time.perf_counter()
        started = self._last
        yield
        self.until_idle()
        seconds = time.perf_counter() - started
        self.wait(0.5)
        report(name, f"{seconds:.1f} s, longest stall {self.longest * 1000:.0f} ms")

    def cancel(self, name, after):
        self.wait(after)
        assert self.window.workspace.busy_queue
        started = time.perf_counter()
        self.window.commands["cancel"].trigger()
        self.until(lambda: not self.window.workspace.busy_queue)
        report(f"cancel {name}", f"{(time.perf_counter() - started) * 1000:.0f} ms")
        self.until_idle()


def train_while_asking(window, watch, words):
    window.commands["train"].trigger()
    watch.until(lambda: window.workspace.model_in_view and window.map.cloud.isVisible())
    for scope in (Scope.FREQUENT, Scope.MOST):
        choose(window.map.controls.scope, str(scope))
        for word in words:
            watch.wait(0.7)
            enter(window.query.box, word)


def visit_tabs(window, watch, panel):
    window.layouts.reveal(panel.objectName())
    for view in panel.offered:
        window.layouts.show(view)
        watch.until_idle()


def load(window, watch, corpus):
    drop(window, corpus)
    watch.until(lambda: window.workspace.jobs.current)


@cache
def watched_window():
    window = show_window()
    watch = Watch(window)
    watch.until(lambda: window.status.is_warm)
    watch.wait(0.6)
    return window, watch


def gigabyte(data):
    """It comes first, for the peak to be its own."""
    (window, watch) = watched_window()
    corpus = data / "corpora/en-wiki.txt.xz"
    with tempfile.TemporaryDirectory() as folder:
        once = Path(folder, "once.txt")
        tenfold = Path(folder, "tenfold.txt")
        once.write_bytes(lzma.decompress(corpus.read_bytes()))
        write_tenfold(corpus, tenfold)
        fill(window.training.forms["skipgram"], epochs=3)
        for path, minimum in ((once, 5), (tenfold, 50)):
            with watch.stalls(f"load and train {path.stat().st_size / 1e6:.0f} MB"):
                settings = CorpusSettings(min_count=minimum)
                window.workspace.read(Files((path,)), settings, then=partial(window.train, False))
            report(
                "peak memory", f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB"
            )


def stalls(data):
    window, watch = watched_window()
    form = window.training.forms["skipgram"]
    for name, words in (
        ("zh-hans", ["中国", "没有这个词", "国王-男人+女人"]),
        ("en-wiki", ["music", "musik", "king - man + woman"]),
    ):
        corpus = data / "corpora" / f"{name}.txt.xz"
        with watch.stalls(f"load {name}"):
            load(window, watch, corpus)
        with watch.stalls("sort its vocabulary"):
            window.vocabulary.table.horizontalHeader().setSortIndicator(
                1, Qt.SortOrder.AscendingOrder
            )
        with watch.stalls("train, with queries"):
            train_while_asking(window, watch, words)
    window.layouts.add("training")
    for backend in ("kernel", "torch"):
        fill(form, backend=backend)
        with watch.stalls(f"train with {backend} for 6 s"):
            window.commands["train"].trigger()
            watch.cancel(backend, after=6)
    for method in ("ppmi", "glove"):
        choose(window.training.method, method)
        with watch.stalls(f"train {method}"):
            window.commands["train"].trigger()
    for panel in (window.inside, window.counts):
        with watch.stalls(f"every tab of {panel.windowTitle()}"):
            visit_tabs(window, watch, panel)
    load(window, watch, corpus)
    watch.cancel("loading", after=3)
    window.layouts.switch("sequences")
    with watch.stalls("train on the dates sample"):
        window.network_training.run_preset("dates")
        watch.until(lambda: window.workspace.network)


def meanings(data):
    window, watch = watched_window()
    load(window, watch, data / "corpora/zh-hans.txt.xz")
    watch.until_idle()
    with watch.stalls("open BERT-base"):
        load(window, watch, folder_of(BERT))
    with watch.stalls("trace 64 tokens"):
        window.workspace.inspection.read(("他吃了一个又红又甜的苹果。" * 5)[:62])
    window.commands["meanings"].trigger()
    watch.until_idle()
    with watch.stalls("map a word's occurrences"):
        enter(window.map.controls.word, "工作")
        watch.until(lambda: window.map.map)
    report("", window.map.caption.text())


def large_model(_data):
    """Run it alone, once `published large` has written the model, or the peak is not its own."""
    window, watch = watched_window()
    with watch.stalls("open Qwen3-0.6B's shape"):
        load(window, watch, qwen3_shape())
    source = window.workspace.network.source
    text = source.decode(source.read("She sat on the river bank. " * 20)[1][:64])
    with watch.stalls("trace 64 tokens"):
        window.workspace.inspection.read(text)
        watch.until_idle()
    peak = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    report("peak", f"{peak / 2**20:.2f} GB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["WORDSCOPE_HOME"] = home
        app = QApplication([])
        chosen_parts(__doc__, gigabyte, stalls, meanings, large_model)
        app.closeAllWindows()
