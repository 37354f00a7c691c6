"""The entry point: a command runs without Qt, and anything else opens the window."""

import sys
from collections.abc import Sequence
from pathlib import Path


def main(arguments: Sequence[str] | None = None) -> int:
    from explorer.cli.main import is_command, run_command

    arguments = sys.argv[1:] if arguments is None else arguments
    if is_command(arguments):
        return run_command(arguments)
    from explorer.ui.start import open_window

    return open_window(Path(arguments[0]) if arguments else None)
