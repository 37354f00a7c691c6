"""An X server with a window manager, and the pixels that it shows."""

import os
import shutil
import struct
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np

PROGRAMS = ("Xvfb", "openbox", "xdotool", "xclip")
SCREEN_FILE = "WORDSCOPE_TEST_SCREEN"  # the variable that names the file of the screen's pixels
_XWD_COLOUR_BYTES = 12


def why_no_x_server():
    missing = [name for name in PROGRAMS if not shutil.which(name)]
    return missing and f"a real screen needs {', '.join(missing)}, which test.sh installs on Debian"


def wait_until(condition, what, seconds=120):
    """Return the first true value of `condition`."""
    started = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - started
        assert waited < seconds, f"waited {seconds} s in vain for {what}"
        time.sleep(min(0.01 + waited / 20, 0.2))
    return value


def read_screen(path):
    """Return (height, width, 3) red, green and blue, from the XWD file that Xvfb draws into."""
    data = Path(path).read_bytes()
    header = struct.unpack(">25I", data[:100])
    width, height, line_bytes = header[4], header[5], header[12]
    start = header[0] + header[19] * _XWD_COLOUR_BYTES
    lines = np.frombuffer(data, np.uint8, height * line_bytes, start).reshape(height, -1, 4)
    return lines[:, :width, 2::-1]


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def x_server(size="1366x768"):
    """Yield the environment for a program that is to appear on a screen of its own."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-fbdir", folder]
        command += ["-nocursor", "-noreset", "-nolisten", "tcp"]
        server = stack.enter_context(running(command, **quiet | {"stdout": subprocess.PIPE}))
        number = server.stdout.readline().decode().strip()
        assert number, "Xvfb did not start"
        variables = {"DISPLAY": f":{number}", "QT_QPA_PLATFORM": "xcb"}
        variables = os.environ | variables | {SCREEN_FILE: str(folder / "Xvfb_screen0")}
        # With a home of its own, openbox reads no one's settings.
        own_home = {"HOME": str(folder), "XDG_CONFIG_HOME": str(folder)}
        command = ["openbox", "--sm-disable", "--startup", f"touch {folder / 'managed'}"]
        stack.enter_context(running(command, env=variables | own_home, **quiet))
        wait_until((folder / "managed").exists, "the window manager")
        yield variables
