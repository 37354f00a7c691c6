"""Uses the window at random, and fails on an exception, a crash, a hang or a stale screen.

    python -m tests.benchmarks.random_use 0 1 2 --steps 2000

Each seed has a process and a temporary folder of its own, and an X server where that is installed.
Without one it runs offscreen, and the screen is not checked. A seed fixes the choices but not how
far the workers have got, so a fault may need a few runs to show again.
"""

import argparse
import faulthandler
import importlib
import os
import pkgutil
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from contextlib import nullcontext
from pathlib import Path

from PySide6.QtCore import Qt, QThread
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import (
    QApplication,
    QMessageBox,
)

import explorer.ui
from explorer.desktop import shortcut
from explorer.ui.state.jobs import slow_lanes
from tests.journeys.inside import stale_part
from tests.journeys.x_server import SCREEN_FILE, why_no_x_server, x_server
from tests.ui.driving import is_idle
from tests.ui.random_user import User

HANG_SECONDS = 120
STEPS_SHOWN = 25
LOG = "steps.log"
STEPS_BETWEEN_LOOKS = 4
IDLE_SECONDS = 0.5
MOST_MISSED_LOOKS = 10  # in a row, after which it ends whatever keeps the window busy
REPAINT_SECONDS = 5


def look(user, insists):
    """Require an idle window to be on the screen as it is. Return whether it was idle."""

    def is_at_rest():
        if insists:
            for queue in (
                window.workspace.jobs,
                window.workspace.trainings.queue,
                *slow_lanes.lanes,
            ):
                queue.cancel()
        return is_idle(window)

    def comes_true(condition, seconds):
        until = time.monotonic() + seconds
        while not condition() and time.monotonic() < until:
            user.rest(0.02)
        return condition()

    window = user.window()
    if not comes_true(is_at_rest, REPAINT_SECONDS if insists else IDLE_SECONDS):
        return False
    is_shown = comes_true(lambda: not (is_idle(window) and stale_part(window)), REPAINT_SECONDS)
    if not is_shown:
        kept = Path(tempfile.mkdtemp(prefix="stale-screen-"))
        window.screen().grabWindow(window.winId()).save(str(kept / "screen.png"))
        window.grab().save(str(kept / "fresh.png"))
        raise AssertionError(f"{stale_part(window)}. Both pictures are in {kept}.")
    return True


def keep_inside(folder):
    """Nothing is installed or opened, and all that is saved goes into the folder."""
    os.environ["WORDSCOPE_HOME"] = str(folder / "home")
    QDesktopServices.openUrl = lambda _url: True
    shortcut.install_shortcut = list
    for found in pkgutil.walk_packages(explorer.ui.__path__, "explorer.ui."):
        module = importlib.import_module(found.name)
        if hasattr(module, "install_shortcut"):  # it may have been imported already
            module.install_shortcut = list


def fail(kind, error, trace):
    traceback.print_exception(kind, error, trace)
    sys.stderr.flush()
    os._exit(1)  # an exception cannot leave a slot or a thread


def use(seed, steps, folder):
    keep_inside(folder)
    faulthandler.enable()
    sys.excepthook = fail
    threading.excepthook = sys.unraisablehook = lambda given: fail(
        given.exc_type, given.exc_value, given.exc_traceback
    )
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    app = QApplication([])
    with (folder / LOG).open("w", encoding="utf-8") as log:
        user = User(seed, folder, log)
        QMessageBox.exec = lambda box: user.confirm(box)
        user.begin()
        looks = missed = 0
        for step in range(1, steps + 1):
            faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
            user.step()
            if SCREEN_FILE in os.environ and step % STEPS_BETWEEN_LOOKS == 0:
                was_idle = look(user, insists=missed >= MOST_MISSED_LOOKS)
                looks += was_idle
                missed = 0 if was_idle else missed + 1
        assert looks or SCREEN_FILE not in os.environ, "the window was never idle"
        print(f"Seed {seed}: the screen was up to date at each of {looks:,} looks.", flush=True)
        window = user.window()
        user.note("quit")
        QMessageBox.exec = lambda _box: QMessageBox.StandardButton.Yes
        assert window.close()
    assert not any(each.isRunning() for each in window.findChildren(QThread))
    assert not list(folder.rglob("*.part")), "a half-written file was left"
    faulthandler.cancel_dump_traceback_later()
    app.quit()


def failure_of(seed, steps):
    """What went wrong and the steps that led there, or None."""
    screen = nullcontext() if why_no_x_server() else x_server("1700x1000")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, screen as variables:
        command = [sys.executable, "-m", "tests.benchmarks.random_use", str(seed)]
        command += ["--steps", str(steps), "--inside", folder]
        root = Path(__file__).parents[2]
        done = subprocess.run(
            command, cwd=root, env=variables, stderr=subprocess.PIPE, text=True, errors="replace"
        )
        if done.returncode == 0:
            return None
        log = Path(folder, LOG)
        taken = log.read_text("utf-8").splitlines() if log.exists() else []
    errors = [each for each in done.stderr.splitlines() if "plugin does not support" not in each]
    heading = f"Seed {seed} ended with status {done.returncode}. Its last steps:"
    return "\n".join([heading, *taken[-STEPS_SHOWN:], "", *errors[-80:]])


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("seeds", type=int, nargs="*", default=[0, 1, 2])
    parser.add_argument("--steps", type=int, default=2000)
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.inside:
        use(arguments.seeds[0], arguments.steps, arguments.inside)
        return 0
    status = 0
    for seed in arguments.seeds:
        failure = failure_of(seed, arguments.steps)
        print(failure or f"Seed {seed}: {arguments.steps:,} steps, and no fault.", flush=True)
        status |= bool(failure)
    return status


if __name__ == "__main__":
    sys.exit(main())
