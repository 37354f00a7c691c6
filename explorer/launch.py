"""The entry point: a command runs without Qt, and anything else opens the window."""

import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from explorer.desktop.failed_start import report_failed_start


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        if arguments:
            from explorer.cli.main import is_command, run_command

            if is_command(arguments):
                return run_command(arguments)
        gc.disable()  # the window runs the collector itself, once the imports are over
        from explorer.ui.start import open_window

        return open_window(Path(arguments[0]) if arguments else None)
    except ImportError as error:  # in English, since the catalogue may be what cannot be loaded
        remedy = (
            "Install or unpack Wordscope again. 请重新安装或解压 Wordscope。"
            if os.getenv("WORDSCOPE_BUNDLE")
            else f'Install Wordscope again with "{sys.executable}" -m pip install '
            "--force-reinstall, followed by its wheel or folder."
        )
        message = f"A package that Wordscope needs is missing or broken: {error}. {remedy}"
        return report_failed_start(message, on_screen=len(arguments) < 2)
