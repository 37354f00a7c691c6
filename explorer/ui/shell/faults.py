"""Unexpected exceptions, which are logged and shown while the program keeps running."""

import logging
import sys
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QMessageBox

from explorer import __version__
from explorer.desktop.system import log_path
from explorer.model.base.language import _
from explorer.model.base.paths import user_folder
from explorer.ui.widgets.forms.dialogs import message_box


class Faults(QObject):
    _happened = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.box: QMessageBox | None = None
        # Queued, since it may have happened on another thread, or in the middle of painting.
        self._happened.connect(self._show, Qt.ConnectionType.QueuedConnection)
        with suppress(OSError):
            user_folder().mkdir(parents=True, exist_ok=True)
            handler = RotatingFileHandler(log_path(), "a", 1 << 20, 1, "utf-8", delay=True)
            logging.basicConfig(handlers=[handler], format="%(asctime)s %(message)s", force=True)
        sys.excepthook = self._note

    def _note(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        details = f"Wordscope {__version__}\n" + "".join(
            traceback.format_exception(kind, error, trace)
        )
        logging.getLogger(__name__).error(details)
        if sys.stderr:
            print(details, file=sys.stderr)
        self._happened.emit(details)

    def _show(self, details: str) -> None:
        if self.box:  # one that repeats must not bury the window in dialogs
            return
        text = _(
            "Something unexpected went wrong. What the Library lists is safe, and you can go on."
            "\n\nThe details are also in {log}"
        )
        box = self.box = message_box(
            QApplication.activeWindow(), QMessageBox.Icon.Warning, text.format(log=log_path())
        )
        box.setDetailedText(details)
        box.addButton(QMessageBox.StandardButton.Close)
        copy = box.addButton(_("Copy the details"), QMessageBox.ButtonRole.ActionRole)
        copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
        box.finished.connect(lambda: setattr(self, "box", None))
        box.open()
