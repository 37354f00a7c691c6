"""Refusing, before the work starts, an output file that would fail or do harm at its end."""

import os
import tempfile
from argparse import Namespace
from pathlib import Path

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import writing
from explorer.model.base.language import _
from explorer.model.embedding.exchange.reading import word_list_beside
from explorer.model.embedding.exchange.writing import metadata_path, require_free_metadata_path
from explorer.model.project.files.tensor_file import read_description
from explorer.model.project.recognise import Kind, recognise
from explorer.model.text.settings import CorpusSettings


def check_output(arguments: Namespace) -> None:
    output: Path = arguments.output
    with writing(output):
        for path in filter(Path.exists, files_written_as(output)):
            for source in _inputs(arguments):
                is_within = path.resolve().is_relative_to(source.resolve())
                if path.samefile(source) or (is_within and not _is_a_model(output)):
                    message = _("{path} is also the input, and would be lost. Choose another name.")
                    raise WordscopeError(message.format(path=path))
        require_free_metadata_path(output)
        tempfile.TemporaryFile(dir=output.parent).close()


def files_written_as(output: Path) -> tuple[Path, ...]:
    return (output, metadata_path(output)) if output.suffix.lower() == ".tsv" else (output,)


def _inputs(arguments: Namespace) -> list[Path]:
    """Return every file and folder that the command names, its word lists too."""
    given = vars(arguments)
    lists = (name for name, option in CorpusSettings.options().items() if option.kind is tuple)
    paths = [value for name, value in given.items() if isinstance(value, Path) and name != "output"]
    paths += [Path(given[name]) for name in lists if given.get(name)]
    paths += map(Path, filter(os.path.isfile, given.get("exclude", ())))
    if (vectors := given.get("vectors")) and vectors.is_file() and not given.get("words"):
        paths += filter(None, [word_list_beside(vectors)])
    return list(filter(Path.exists, paths))


def _is_a_model(path: Path) -> bool:
    """Return whether an earlier run could have written it, so that it is none of the texts."""
    if not path.is_file():
        return False
    kind = recognise(path)
    if kind is Kind.OWN:
        return read_description(path)["content"] != "corpus"
    return kind in (Kind.VECTORS, Kind.MATRIX)
