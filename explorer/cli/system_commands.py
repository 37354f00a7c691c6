"""install-shortcut."""

from argparse import Namespace
from typing import Any

from explorer.cli.arguments import add_command
from explorer.cli.output import show_result
from explorer.desktop.shortcut import install_shortcut, remove_shortcut
from explorer.model.base.language import _


def register(commands: Any) -> None:
    parser = add_command(
        commands, "install-shortcut", _shortcut, _("add a launcher to double-click")
    )
    parser.add_argument("--remove", action="store_true", help=_("take it away again"))


def _shortcut(arguments: Namespace) -> None:
    paths = list(map(str, remove_shortcut() if arguments.remove else install_shortcut()))
    done = _("Removed {path}") if arguments.remove else _("Saved {path}")
    show_result(arguments, paths, [[done.format(path=each)] for each in paths])
