"""The arguments that commands share. Flags are built from the settings that they set."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from explorer.cli.output import run_with_bar, warn
from explorer.cli.outputs import files_written_as
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.settings import Option, Settings, flag
from explorer.model.embedding.embedding import Embedding
from explorer.model.project.entries import read_with_columns
from explorer.model.project.files.embedding_file import load_embedding
from explorer.model.project.files.tensor_file import is_tensor_file
from explorer.model.text.columns import column_cautions
from explorer.model.text.corpus import Corpus
from explorer.model.text.list_matches import list_matches
from explorer.model.text.readers.file_sources import Files, ParallelFiles
from explorer.model.text.readers.reader import read_corpus
from explorer.model.text.samples.bundled import ALL_SAMPLES, PAIR_SAMPLES, SAMPLES
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.sources import Source
from explorer.model.text.word_lists import read_list

S = TypeVar("S", bound=Settings)

_BUILT_IN = "built-in"
_SAMPLE = "sample:"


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
        "--top", type=positive, default=default, metavar="K", help=_("how many to list")
    )


def add_settings(parser: ArgumentParser, kind: type[Settings], title: str) -> None:
    group = parser.add_argument_group(title)
    for name, option in kind.options().items():
        if option.from_corpus and kind is not CorpusSettings:
            continue  # it is among the corpus options already
        default = getattr(kind, name)
        text = _(option.help)
        details: dict[str, Any] = {"type": option.kind, "default": default}
        if option.kind is bool:
            details = {"action": "store_true"}
        elif option.kind is tuple:
            details = {"metavar": f"FILE|{_BUILT_IN}" if option.built_in else "FILE"}
        elif option.is_repeatable:
            details = {"action": "append", "metavar": "NAME=TYPE"}
        elif option.choices and not (option.free_text or option.pattern):
            details["choices"] = list(option.choices)
        if details.get("default") is not None:
            text += " " + _("Default: {value}.").format(value=default)
        group.add_argument(flag(name), help=text.replace("%", "%%"), **details)


def settings_from(arguments: Namespace, kind: type[S]) -> S:
    def value(name: str, option: Option) -> object:
        given = getattr(arguments, name)
        if option.is_repeatable:
            return given and "; ".join(given)
        if option.kind is not tuple:
            return given
        if given == _BUILT_IN and option.built_in:
            return option.built_in
        return () if given is None else option.parse_lines(read_list(Path(given)))

    values = {name: value(name, option) for name, option in kind.options().items()}
    for name in values.keys() - kind.in_force(values).keys():
        if values[name] != getattr(kind, name) and (needed := kind.options()[name].only_with):
            message = _("{flag} has no effect without {other} {value}.")
            warn(message.format(flag=flag(name), other=flag(needed[0]), value=needed[1]))
    return kind(**values)


def add_corpus(parser: ArgumentParser, role: str | None = None) -> None:
    """Add the corpus argument and its options. `role` is "labelled" or "pairs" for a table."""
    samples = ", ".join(
        _SAMPLE + sample for sample in (PAIR_SAMPLES if role == "pairs" else SAMPLES)
    )
    what = _("a file, a folder or an archive; or a sample: {samples}").format(samples=samples)
    name = {None: "CORPUS", "labelled": "TABLE", "pairs": "PAIRS"}[role]
    parser.add_argument("corpus", type=Path, metavar=name, help=what)
    parser.set_defaults(role=role, targets=None)
    if role == "pairs":
        parallel = _("a parallel file of targets, if the first holds only the sources")
        parser.add_argument("targets", type=Path, nargs="?", metavar="TARGETS", help=parallel)
    add_settings(parser, CorpusSettings, _("corpus options"))


def corpus_from(arguments: Namespace, *conditions: str, by: str | None = None) -> Corpus:
    """Read the corpus, and warn of any doubt about the columns that the command will use."""
    corpus = _read(arguments)
    for caution in column_cautions(corpus, [corpus.settings.where, *conditions], by):
        warn(caution)
    return corpus


def _read(arguments: Namespace) -> Corpus:
    source = _source(arguments)
    settings = settings_from(arguments, CorpusSettings)
    if isinstance(source, Corpus):  # from a project: only the options given override its own
        given = {
            name: value
            for name, value in settings.to_json().items()
            if value != getattr(CorpusSettings, name)
        }
        settings = replace(source.settings, **given)
        if settings == source.settings:
            return source
    corpus = run_with_bar(read_corpus(source, settings))
    for note in (*corpus.notes, *list_matches(corpus)):
        warn(note)
    if corpus.text_column and corpus.columns and not (settings.text_column or arguments.role):
        message = _("The text was taken from the column “{column}” (--text-column).")
        warn(message.format(column=corpus.text_column))
    if corpus.empty_rows and not arguments.role:
        warn(_("Rows left out for having no text: {count:,}.").format(count=corpus.empty_rows))
    if corpus.skipped:
        warn(_("Skipped, as they are not text: {names}").format(names=", ".join(corpus.skipped)))
    return corpus


def _source(arguments: Namespace) -> Source:
    path: Path = arguments.corpus
    samples = {_SAMPLE + name: sample for name, sample in ALL_SAMPLES.items()}
    if str(path) in samples:
        return samples[str(path)]
    if arguments.targets:
        return ParallelFiles((path, arguments.targets))
    if path.is_file() and is_tensor_file(path):
        if not isinstance(saved := read_with_columns(path, warn), Corpus):
            raise WordscopeError(_("{path} is a model. Choose text here.").format(path=path))
        return saved
    output = getattr(arguments, "output", None)
    return Files((path,), arguments.role, files_written_as(output) if output else ())


def vectors_from(path: Path, words: Path | None = None, **options: Any) -> Embedding:
    model = run_with_bar(load_embedding(path, words, **options))
    for note in model.notes:
        warn(note)
    return model
