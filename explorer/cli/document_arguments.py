"""What the commands on documents share: --model, --exclude, --device, and writing the table."""

import os
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from explorer.cli.output import run_with_bar, warn
from explorer.model.base.files import replacing
from explorer.model.base.language import _
from explorer.model.base.spreadsheet import table_text
from explorer.model.documents.space import DocumentSpace, document_space
from explorer.model.networks.pretrained.encoding import encoder_of
from explorer.model.project.files.network_file import load_network
from explorer.model.text.corpus import Corpus
from explorer.model.text.table_export import document_table
from explorer.model.text.word_lists import parse_stop_words, read_list
from explorer.model.training.placement import telling_of_a_fallback


def add_space(parser: ArgumentParser) -> None:
    """Add the options that say how documents become vectors."""
    model = _("a pretrained encoder's folder. Without one, documents are compared by their words")
    parser.add_argument("--model", type=Path, metavar="FOLDER", help=model)
    exclude = _(
        "words or phrases to leave out, with commas between them, or a file that lists them"
    )
    parser.add_argument("--exclude", action="append", default=[], metavar="WORDS", help=exclude)
    which = _("auto, cpu, cuda, cuda:N or mps. By default, a GPU if a trial shows it to be faster")
    parser.add_argument("--device", default="auto", help=which)


def space_from(arguments: Namespace, corpus: Corpus) -> DocumentSpace:
    """Return the documents' vectors, made as the options of `add_space` say."""
    exclude = [word for given in arguments.exclude for word in _excluded(given)]
    network = None
    if arguments.model:
        network = run_with_bar(load_network(arguments.model))
        encoder_of(network)  # raises at once, if it can give no vectors
        for note in network.record.notes:
            warn(note)
    work = document_space(corpus, exclude, network, device=arguments.device)
    return run_with_bar(telling_of_a_fallback(work, warn))


def _excluded(given: str) -> Sequence[str]:
    """Return the entries that one --exclude gives. A list's file that is missing is an error."""
    # Path.is_file would raise for a list of words that is too long to be a file's name.
    if os.path.isfile(given) or given.lower().endswith(".txt"):  # noqa: PTH113
        return parse_stop_words(read_list(Path(given)))
    return re.split("[,，、;；]", given)


def write_documents(corpus: Corpus, path: Path) -> None:
    """Write the person's table with its added columns, as CSV or, by its extension, as TSV."""
    separator = "\t" if path.suffix.lower() == ".tsv" else ","
    with replacing(path) as file:
        file.write(table_text(document_table(corpus).rows(), separator).encode("utf-8-sig"))
