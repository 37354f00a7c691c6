"""How soon the real window starts, and how fast it redraws. Needs a display."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import cache, partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer import model as ws
from explorer.model.base.progress import uninterruptible
from explorer.model.text.samples.bundled import SAMPLES
from explorer.ui.start import show_window
from tests.benchmarks.measuring import MAIN, chosen_parts, report
from tests.journeys.person import hue_count
from tests.journeys.x_server import SCREEN_FILE, read_screen, running, x_server
from tests.ui.driving import choose, settle, wait_for

# Warming up begins once the window has been painted.
STARTER = """
import os
from explorer.launch import main
from explorer.ui.shell.status_bar import StatusBar

StatusBar.warm_up = lambda _bar: os._exit(0)
main([])
"""


def milliseconds(name, actions):
    """Each action, with the repaint that it causes."""
    times = []
    for action in actions:
        started = time.perf_counter()
        action()
        QApplication.processEvents()
        times.append(1000 * (time.perf_counter() - started))
    usual = f"median {np.median(times):.1f} ms, mean {np.mean(times):.1f} ms"
    report(name, f"{usual}, 95% under {np.percentile(times, 95):.1f} ms")


@cache
def the_window():
    window = show_window()
    wait_for(lambda: window.status.is_warm)
    return window


def bring(item):
    window = the_window()
    window.workspace.bring(partial(uninterruptible, lambda: item, ""), "benchmark")
    settle(window)
    return window


def start(_data):
    command = partial(subprocess.run, [sys.executable, "-c", STARTER], cwd=MAIN.parent, check=True)
    with tempfile.TemporaryDirectory() as home:
        # A warm start finds its bytecode, which the one before has written.
        variables = {**os.environ, "WORDSCOPE_HOME": home, "PYTHONDONTWRITEBYTECODE": ""}
        command(env=variables)
        milliseconds("start", [partial(command, env=variables)] * 7)


def first_start(_data):
    """Until the X server shows the atlas, from a copy with no bytecode, kernels or settings."""
    # Unloading torch takes a while, and is no part of importing it.
    imports = [sys.executable, "-c", "import PySide6.QtWidgets, numpy, torch, os; os._exit(0)"]
    for language in ("en", "zh_CN"):
        times = []
        for _round in range(5):
            started = time.perf_counter()
            subprocess.run(imports, check=True)
            times.append((time.perf_counter() - started, seconds_to_the_atlas(language)))
        importing, atlas = np.median(times, axis=0)
        ratio = f"{atlas / importing:.1f} times the imports' {importing:.2f} s"
        report(f"the atlas, in {language}", f"median {atlas:.2f} s, {ratio}")


def seconds_to_the_atlas(language):
    with tempfile.TemporaryDirectory() as folder, x_server() as variables:
        for name in ("explorer", "resources"):
            bytecode = shutil.ignore_patterns("__pycache__")
            shutil.copytree(MAIN.parent / name, Path(folder, name), ignore=bytecode)
        command = [sys.executable, shutil.copy(MAIN, folder)]
        homes = ("HOME", "WORDSCOPE_HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR")
        variables |= {name: f"{folder}/{name}" for name in homes}
        variables |= {"PYTHONDONTWRITEBYTECODE": "", "LC_ALL": "", "LANGUAGE": language}
        started = time.perf_counter()
        with running(command, env=variables):
            # Only the finished atlas has many colours in the middle of the screen.
            while hue_count(read_screen(variables[SCREEN_FILE])[250:550:4, 530:830]) < 4:
                time.sleep(0.02)
            return time.perf_counter() - started


def bring_clusters(count):
    random = np.random.default_rng(0)
    matrix = random.normal(size=(60, 16))[random.integers(60, size=count)]
    matrix += random.normal(0, 0.5, matrix.shape)
    the_window().map.set_state({})
    return bring(ws.Embedding.imported(ws.Vectors([f"word{n}" for n in range(count)], matrix)))


def space(_data):
    window = bring_clusters(100_000)
    controls = window.map.controls
    controls.in_space.setChecked(True)
    choose(controls.scope, "most")
    for method in ("pca", "tsne"):
        started = time.perf_counter()
        choose(controls.method, method)
        settle(window, 900)
        cloud = window.map.cloud
        report(method, f"{len(cloud.scene.keys):,} points in {time.perf_counter() - started:.1f} s")
        milliseconds("turn", [partial(cloud.drag, 4, 1)] * 200)


def million(_data):
    window = bring_clusters(10**6)
    choose(window.map.controls.scope, "all")
    cloud = window.map.cloud
    for method, colour in (("pca", "frequency"), ("tsne", "")):
        choose(window.map.controls.method, method)
        choose(window.map.controls.colour, colour)
        settle(window, 900)
        labels = len(cloud.label_boxes()) + len(cloud.name_boxes())
        report(method, f"{len(cloud.scene.keys):,} points, {labels} labels")
        milliseconds(
            "pan", [partial(cloud.pan, by, by / 2) for by in [6] * 50 + [-6] * 100 + [6] * 50]
        )
        milliseconds(
            "hover",
            [partial(QTest.mouseMove, cloud, QPoint(150 + 3 * at, 200 + at)) for at in range(100)],
        )
        milliseconds(
            "zoom",
            [partial(cloud.zoom, by, QPointF(330, 260)) for by in [1.1] * 50 + [1 / 1.1] * 50],
        )


def inspector(_data):
    settings = ws.LanguageModelSettings(hidden=256, epochs=1, epoch_tokens=5000)
    network = ws.run(ws.LanguageModel(ws.run(ws.read_corpus(SAMPLES["sotu"])), settings).run())
    window = bring(network)
    text = " ".join(network.source.tokens[100:300])
    at = window.workspace.inspection
    at.read(text)
    settle(window)
    assert at.cursor.track.layers[0]["h"].shape == (200, 256)
    milliseconds("trace", [partial(ws.trace, network, text)] * 20)
    milliseconds("backward", [partial(ws.backward, at.cursor.trace)] * 20)
    for tab in (window.inspector.cell, window.inspector.heat_maps):
        window.inspector.pages.setCurrentWidget(tab)
        at.go(step=0)
        settle(window)
        milliseconds(f"a step under {tab.objectName()}", [partial(at.advance, 1)] * 199)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as own_home:
        os.environ["WORDSCOPE_HOME"] = own_home
        app = QApplication([])
        chosen_parts(__doc__, start, first_start, million, space, inspector)
        app.closeAllWindows()
