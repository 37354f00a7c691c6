"""train, with a subcommand for each method."""

from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import Any

from explorer.cli.arguments import (
    add_command,
    add_corpus,
    add_settings,
    check_output,
    corpus_from,
    settings_from,
)
from explorer.cli.output import run_with_bar, show_result, warn
from explorer.model.embedding.methods import METHODS, Method
from explorer.model.embedding.training import divergence_notice
from explorer.model.errors import WordscopeError
from explorer.model.project.embedding_file import save_embedding
from explorer.model.translation import _


def register(commands: Any) -> None:
    train = commands.add_parser("train", help=_("train a model on a corpus"))
    methods = train.add_subparsers(required=True, metavar="METHOD")
    for name, method in METHODS.items():
        parser = add_command(methods, name, partial(_train, method), _(method.summary))
        parser.add_argument(
            "-o",
            "--output",
            type=Path,
            metavar="OUT",
            help=_("where to save it: .safetensors, .txt, .vec or .bin"),
        )
        add_corpus(parser)
        add_settings(parser, method.settings, _("training options"))


def _train(method: Method, arguments: Namespace) -> None:
    settings = settings_from(arguments, method.settings)
    if arguments.output:
        check_output(arguments.output, arguments.corpus)
    corpus = corpus_from(arguments)
    if not arguments.output:
        warn(_("The model will not be saved. Name a file with -o to keep it."))
    model = run_with_bar(method.trainer(corpus, settings).run())
    if arguments.output:
        run_with_bar(save_embedding(model, arguments.output))
    record = model.record
    assert record is not None
    if notice := divergence_notice(record):
        raise WordscopeError(notice)
    losses = [(str(epoch), f"{loss:.4f}") for epoch, loss in enumerate(record.loss, 1)]
    words, dim = len(model.vectors), model.vectors.dim
    show_result(
        arguments,
        {"seconds": record.seconds, "loss": record.loss, "words": words, "dim": dim},
        [(_("Epoch"), _("Loss")), *losses] if losses else [],
        [
            (_("Words"), f"{words:,}"),
            (_("Dimensions"), str(dim)),
            (_("Seconds"), f"{record.seconds:.1f}"),
        ],
    )
