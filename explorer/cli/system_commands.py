"""The commands check and install-shortcut."""

from argparse import Namespace
from typing import Any

from explorer.cli.arguments import add_command
from explorer.cli.output import run_with_bar, show_lines, show_result
from explorer.desktop.shortcut import install_shortcut, remove_shortcut
from explorer.desktop.system import describe_system
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.check import check_computer


def register(commands: Any) -> None:
    summary = _("try every kind of training on this computer, and report on it")
    parser = add_command(commands, "check", _check, summary)
    which = _("auto, cpu, cuda, cuda:N or mps. By default, the GPU if there is one")
    parser.add_argument("--device", default="auto", help=which)
    parser = add_command(
        commands, "install-shortcut", _shortcut, _("add a launcher to double-click")
    )
    parser.add_argument("--remove", action="store_true", help=_("take it away again"))


def _check(arguments: Namespace) -> None:
    report = run_with_bar(check_computer(arguments.device))
    system = describe_system()
    checks = [check._asdict() for check in report.checks]
    value = {"device": report.device, "name": report.name, "checks": checks, "system": dict(system)}
    verdict = [report.verdict()] if report.passed else []
    if not arguments.json:
        show_lines([*(f"{name}: {fact}" for name, fact in system), ""])
    show_result(arguments, value, report.rows(), [[report.legend()]], verdict)
    if not report.passed:
        raise WordscopeError("\n".join(report.verdict()))


def _shortcut(arguments: Namespace) -> None:
    paths = list(map(str, remove_shortcut() if arguments.remove else install_shortcut()))
    done = _("Removed {path}") if arguments.remove else _("Saved {path}")
    show_result(arguments, paths, [[done.format(path=path)] for path in paths])
