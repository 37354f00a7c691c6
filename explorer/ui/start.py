"""Starting the window, or saying why it cannot start."""

import ctypes
import gc
import os
import signal
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.desktop.failed_start import report_failed_start
from explorer.model.base.language import _
from explorer.model.base.paths import RESOURCES, bundle_folder
from explorer.model.compute.devices import why_no_torch

if TYPE_CHECKING:
    from explorer.model.project.entries import Entry
    from explorer.ui.shell.window import MainWindow

# The GUI thread needs the GIL hundreds of times for one repaint, and waits this long each time
# that a worker has it. Python's default of 5 ms adds up to visible stalls. Windows rounds less than
# a millisecond to no wait at all, and repainting beside a busy worker then takes longer.
_SWITCH_SECONDS = 0.001 if sys.platform == "win32" else 0.0002
_LONGEST_WAIT = 0.5
_COLLECT_MILLISECONDS = 500
_QUICK_COLLECTIONS = 10  # between two full ones
_windows: list["MainWindow"] = []  # without a reference, Qt would destroy it


def open_window(path: Path | None) -> int:
    if sys.platform == "win32":
        why_no_torch()  # imports torch, which would get Qt's older C++ runtime if Qt came first
    if problem := _why_qt_cannot_start():
        return report_failed_start(problem)
    _reach_fcitx()
    from PySide6.QtWidgets import QApplication

    app = QApplication(sys.argv[:1])
    app.setApplicationName("Wordscope")
    app.setDesktopFileName("wordscope")
    from explorer.ui.shell.faults import Faults

    Faults(app)
    window = show_window(welcome=path is None)
    signal.signal(signal.SIGINT, lambda *_arguments: app.closeAllWindows())
    if path:
        window.opener.open_paths([path])
    return app.exec()


def show_window(
    welcome: bool = False, deleted: Sequence["Entry"] = (), is_new: bool = False
) -> "MainWindow":
    """Show a window, on its first screen at a first start that is welcomed or if `is_new`."""
    from PySide6.QtCore import QTimer
    from PySide6.QtGui import QFontDatabase
    from threadpoolctl import threadpool_limits

    from explorer.ui.shell.window import MainWindow
    from explorer.ui.state.jobs import Job

    sys.setswitchinterval(_SWITCH_SECONDS)
    # BLAS threads spin while they wait, on the cores that training and the window need.
    threadpool_limits(1, "blas")
    # Collecting on a worker thread could destroy a QObject there, and crash.
    gc.disable()
    window = MainWindow()
    collector = QTimer(window, interval=_COLLECT_MILLISECONDS)
    collector.timeout.connect(lambda: _collect_garbage(window))
    collector.start()
    window.reopen_wanted.connect(window.deleteLater)
    undoable = window.projects.deleted  # which a change of language must not cost the person
    window.reopen_wanted.connect(lambda is_new: show_window(deleted=undoable, is_new=is_new))
    _windows[:] = [window]
    window.show()
    _wait_until_painted(window)
    window.open_last_project(deleted)
    if is_new or (welcome and window.is_first_start):
        window.welcome()
        # Warming up holds the GIL for seconds, so it takes its turn after what is to be seen.
        window.workspace.jobs.submit(Job(lambda: None, lambda _none: window.status.warm_up()))
    else:
        window.status.warm_up()
    window.fontMetrics().horizontalAdvance("词詞")  # loads the fallback font, which is slow once
    if not QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese):
        window.status.showMessage(
            _("No Chinese font was found. To see Chinese, install the package fonts-noto-cjk.")
        )
    return window


def _reach_fcitx() -> None:
    """Use fcitx5 through its IBus portal, since Qt's wheel has no plugin for fcitx."""
    if "fcitx" in (os.getenv("QT_IM_MODULE") or os.getenv("XMODIFIERS") or ""):
        os.environ |= {"QT_IM_MODULE": "ibus", "IBUS_USE_PORTAL": "1"}


def _wait_until_painted(window: "MainWindow") -> None:
    """Process events until the window appears, before slow imports take the GIL."""
    from PySide6.QtCore import QEventLoop
    from PySide6.QtWidgets import QApplication

    deadline = time.monotonic() + _LONGEST_WAIT
    is_up = False
    while not is_up and time.monotonic() < deadline:
        is_up = window.windowHandle().isExposed()
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)


def _collect_garbage(window: "MainWindow") -> None:
    if window.status.is_warm:  # until then, imports are filling memory with objects that all stay
        is_time_for_all = (
            gc.get_count()[2] >= _QUICK_COLLECTIONS and not window.workspace.busy_queue
        )
        gc.collect(2 if is_time_for_all else 1)


def _why_qt_cannot_start() -> str | None:
    """Return why Qt cannot start, or None. Qt itself would abort, with no exception to catch."""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    uses_x11 = sys.platform == "linux" and (
        platform == "xcb" or not (platform or os.environ.get("WAYLAND_DISPLAY"))
    )
    if uses_x11 and not os.environ.get("DISPLAY"):
        return _("There is no display to open a window on. For the commands, see wordscope --help.")
    try:
        import PySide6.QtWidgets

        if uses_x11:
            ctypes.CDLL(str(Path(PySide6.__file__).parent / "Qt/plugins/platforms/libqxcb.so"))
    except (ImportError, OSError) as error:
        if sys.platform != "linux" or bundle_folder():  # there, Qt needs nothing else
            raise ImportError(error) from error
        return _(
            "The window needs a system library: {error}. On Debian or Ubuntu, install: {packages}"
        ).format(
            error=error,
            packages=" ".join((RESOURCES / "scripts" / "debian-packages.txt").read_text().split()),
        )
    return None
