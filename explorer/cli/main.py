"""Parsing a command line, and turning whatever happens into an exit status."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from explorer import __version__
from explorer.cli import (
    count_commands,
    document_commands,
    label_command,
    network_commands,
    system_commands,
    text_commands,
    train_commands,
    vector_commands,
)
from explorer.cli.output import show_lines, warn
from explorer.cli.outputs import check_output
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _

_INTERRUPTED = 130


class _ArgumentParser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when a later flag shares its start.
        super().__init__(**options, allow_abbrev=False)

    def _print_message(self, message: str, file: object = None) -> None:
        """Print --help or --version. argparse's own method ignores a failure to write."""
        show_lines(message.splitlines())

    def error(self, message: str) -> NoReturn:
        raise WordscopeError(
            _("{problem}. See {command} --help.").format(problem=message, command=self.prog)
        )


def _parser() -> tuple[argparse.ArgumentParser, set[str]]:
    parser = _ArgumentParser(
        prog="wordscope",
        description=_(
            "From your own text to word vectors, recurrent networks and transformers. "
            "Without a command, the window opens, "
            "with a corpus, vector file, model or project if one is named."
        ),
    )
    parser.add_argument("--version", action="version", version=f"Wordscope {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (
        text_commands,
        count_commands,
        document_commands,
        train_commands,
        vector_commands,
        label_command,
        network_commands,
        system_commands,
    ):
        module.register(commands)
    return parser, set(commands.choices)


def is_command(arguments: Sequence[str]) -> bool:
    """Return whether the arguments are a command, and not empty or a single path to open.

    A mistyped command counts as a command, so that it is reported and not opened.
    """
    if len(arguments) != 1:
        return bool(arguments)
    return arguments[0] in _parser()[1] or not os.path.lexists(Path(arguments[0]))


def run_command(arguments: Sequence[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a pipe on Windows would take the code page
    try:
        parser, names = _parser()
        if len(arguments) == 1 and arguments[0] not in names and arguments[0][:1] != "-":
            parser.error(_("{name} is no command, and no file or folder").format(name=arguments[0]))
        parsed = parser.parse_args(arguments)
        if getattr(parsed, "output", None):
            check_output(parsed)
        parsed.command(parsed)
    except WordscopeError as error:
        warn(str(error))
        return 1
    except MemoryError:
        warn(_("There is not enough memory. Close other programs, or use less data."))
        return 1
    except KeyboardInterrupt:
        warn(_("Interrupted."))
        return _INTERRUPTED
    except BrokenPipeError:  # whoever read the warnings has gone
        pass
    return 0
