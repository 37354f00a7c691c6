"""The arguments that commands share. Flags are built from the settings that they set."""

import tempfile
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from explorer.cli.output import run_with_bar, warn
from explorer.model.errors import WordscopeError
from explorer.model.files import read_lines, writing
from explorer.model.project.embedding_file import require_known_extension
from explorer.model.settings import Option, Settings
from explorer.model.text.corpus import Corpus
from explorer.model.text.reader import read_corpus
from explorer.model.text.settings import CorpusSettings
from explorer.model.translation import _

S = TypeVar("S", bound=Settings)

_BUILT_IN = "built-in"


def add_command(
    commands: Any, name: str, command: Callable[[Namespace], None], summary: str
) -> ArgumentParser:
    parser: ArgumentParser = commands.add_parser(name, help=summary, description=summary)
    parser.set_defaults(command=command)
    parser.add_argument("--json", action="store_true", help=_("print the result as JSON"))
    return parser


def add_top(parser: ArgumentParser, default: int | None = 10) -> None:
    def positive(text: str) -> int:
        if not text.isdecimal() or not int(text):
            raise ArgumentTypeError(
                _("must be a whole number from 1, not {text}").format(text=text)
            )
        return int(text)

    parser.add_argument(
        "--top", type=positive, default=default, metavar="K", help=_("how many words to list")
    )


def add_settings(parser: ArgumentParser, kind: type[Settings], title: str) -> None:
    group = parser.add_argument_group(title)
    for name, option in kind.options().items():
        default, text = getattr(kind, name), _(option.help)
        details: dict[str, Any] = {"type": option.kind, "default": default}
        if option.kind is bool:
            details = {"action": "store_true"}
        elif option.kind is tuple:
            details = {"metavar": f"FILE|{_BUILT_IN}" if option.built_in else "FILE"}
        elif option.choices and not option.free_text:
            details["choices"] = list(option.choices)
        if details.get("default") is not None:
            text += " " + _("Default: {value}.").format(value=default)
        group.add_argument(f"--{name.replace('_', '-')}", help=text.replace("%", "%%"), **details)


def settings_from(arguments: Namespace, kind: type[S]) -> S:
    def value(name: str, option: Option) -> object:
        given = getattr(arguments, name)
        if option.kind is not tuple:
            return given
        if given == _BUILT_IN and option.built_in:
            return option.built_in
        return () if given is None else option.parse_lines(read_lines(Path(given)))

    return kind(**{name: value(name, option) for name, option in kind.options().items()})


def add_corpus(parser: ArgumentParser) -> None:
    parser.add_argument(
        "corpus", type=Path, metavar="CORPUS", help=_("a text file, or a folder of them")
    )
    add_settings(parser, CorpusSettings, _("corpus options"))


def corpus_from(arguments: Namespace) -> Corpus:
    corpus = run_with_bar(read_corpus(arguments.corpus, settings_from(arguments, CorpusSettings)))
    if corpus.skipped:
        warn(_("Skipped, as they are not text: {names}").format(names=", ".join(corpus.skipped)))
    return corpus


def check_output(output: Path, source: Path) -> None:
    """Refuse before the work starts what would fail, or do harm, at its end."""
    require_known_extension(output)
    with writing(output):
        if output.exists() and source.exists() and output.samefile(source):
            raise WordscopeError(
                _("{path} is also the input, and would be lost. Choose another name.").format(
                    path=output
                )
            )
        tempfile.TemporaryFile(dir=output.parent).close()
