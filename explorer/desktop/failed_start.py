"""Saying why the window cannot open, with nothing but the standard library."""

import ctypes
import os
import shutil
import subprocess
import sys
import tempfile


def report_failed_start(message: str, on_screen: bool = True) -> int:
    """Report why the window cannot open, and return the exit status.

    After a double-click there is no terminal to read the message in, so a dialog shows it too.
    """
    if sys.stderr:
        print(f"wordscope: {message}", file=sys.stderr)
    if on_screen and not (sys.stderr and sys.stderr.isatty()):
        _show(message)
    return 1


def _show(message: str) -> None:
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, message, "Wordscope", 0x10)
        return
    script = ("on run words", 'display alert "Wordscope" message (item 1 of words)', "end run")
    commands = [["osascript", *(word for line in script for word in ("-e", line)), message]]
    if os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY"):
        with tempfile.NamedTemporaryFile(
            "w", encoding="utf-8", suffix="-wordscope.txt", delete=False
        ) as file:
            file.write(message)
        commands += [
            ["zenity", "--error", "--no-markup", "--title=Wordscope", f"--text={message}"],
            ["kdialog", "--title", "Wordscope", "--error", message],
            ["xdg-open", file.name],
            ["xmessage", "-center", "-file", file.name],
        ]
    if command := next((candidate for candidate in commands if shutil.which(candidate[0])), None):
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
