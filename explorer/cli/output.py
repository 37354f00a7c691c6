"""Results go to standard output; progress and warnings to standard error."""

import errno
import json
import os
import shutil
import signal
import sys
import threading
import time
import unicodedata
from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, TimeLeft, Work, clock_time, run

T = TypeVar("T")

_BAR = 24


def warn(message: str) -> None:
    print(f"wordscope: {message}", file=sys.stderr)


def show_lines(lines: Iterable[str]) -> None:
    """Write lines to standard output. All output goes through here, so a failure is explained."""
    try:
        if sys.stdout is None:
            raise OSError(errno.EBADF, os.strerror(errno.EBADF))
        sys.stdout.writelines(f"{line}\n" for line in lines)
        sys.stdout.flush()
    except OSError as error:
        if sys.stdout:  # or Python would try again as it exits, and complain
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # As in `wordscope tokenize big.txt | head`. Windows calls a closed pipe invalid.
        if error.errno not in (errno.EPIPE, errno.EINVAL if sys.platform == "win32" else None):
            message = _("Cannot write to standard output: {reason}. Send it somewhere else.")
            raise WordscopeError(message.format(reason=error.strerror or error)) from error


def _run_until_interrupted(work: Work[T], report: Callable[[Progress], None]) -> T:
    """Run the work, and raise a Ctrl+C again if Python drops it in a finaliser or a callback."""
    is_ours = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not is_ours or threading.current_thread() is not threading.main_thread():
        return run(work, report)
    is_interrupted = False
    show_dropped = sys.unraisablehook

    def interrupt(*_arguments: object) -> None:
        nonlocal is_interrupted
        is_interrupted = True
        raise KeyboardInterrupt

    def show_other_errors(dropped: "sys.UnraisableHookArgs") -> None:
        if dropped.exc_type is not KeyboardInterrupt:
            show_dropped(dropped)

    sys.unraisablehook = show_other_errors
    signal.signal(signal.SIGINT, interrupt)
    try:
        return run(work, lambda progress: interrupt() if is_interrupted else report(progress))
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.unraisablehook = show_dropped


def run_with_bar(work: Work[T]) -> T:
    if not sys.stderr.isatty():
        return _run_until_interrupted(work, lambda _progress: None)
    time_left = TimeLeft()

    def show(text: str) -> None:
        width = shutil.get_terminal_size().columns - 1
        while _width(text) > width:
            text = text[:-1]
        print(f"\r{_padded(text, width)}\r", end="", file=sys.stderr, flush=True)

    def report(progress: Progress) -> None:
        text = progress.stage
        left = time_left.estimate(progress, time.monotonic())
        if progress.fraction is not None:
            text += f" [{'#' * round(progress.fraction * _BAR):<{_BAR}}] {progress.fraction:.0%}"
        if left is not None:
            text += "  " + _("{time} left").format(time=clock_time(left))
        show(text)

    try:
        return _run_until_interrupted(work, report)
    finally:
        show("")


def show_result(arguments: Namespace, value: object, *tables: Sequence[Sequence[str]]) -> None:
    """Print `value` as JSON under --json, and otherwise print the tables."""
    if arguments.json:
        show_lines([json.dumps(value, ensure_ascii=False, allow_nan=False)])
    else:
        show_lines(["\n\n".join(_table(rows) for rows in tables if rows)])


def _table(rows: Sequence[Sequence[str]]) -> str:
    """Return the rows as text, with the first column aligned left and the numbers aligned right."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        _padded(row[0], widths[0])
        + "".join(
            " " * (width - _width(cell) + 2) + cell
            for cell, width in zip(row[1:], widths[1:], strict=True)
        )
        for row in rows
    )


def _width(text: str) -> int:
    """Return the text's width in a terminal, where a Chinese character takes two columns."""
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in text)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - _width(text))
