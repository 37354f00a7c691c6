"""The commands train, with a subcommand for each method and task, and drift."""

from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import Any

from explorer.cli.arguments import (
    add_command,
    add_corpus,
    add_settings,
    add_top,
    corpus_from,
    settings_from,
    vectors_from,
)
from explorer.cli.output import run_with_bar, show_result, warn
from explorer.cli.studies import show_drift, show_word_drift
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.catalogue import KINDS, TASKS
from explorer.model.embedding.analysis.drift import find_drift
from explorer.model.embedding.analysis.word_drift import word_drift_by
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.methods.word2vec.settings import SkipGramSettings
from explorer.model.networks.analysis.results import cautions, result_rows
from explorer.model.networks.network import Network
from explorer.model.project.files.embedding_file import export_embedding, require_known_extension
from explorer.model.project.files.network_file import export_network, require_own_extension
from explorer.model.training.placement import telling_of_a_fallback
from explorer.model.training.record import divergence_notice


def register(commands: Any) -> None:
    train = commands.add_parser("train", help=_("train a model on a corpus"))
    methods = train.add_subparsers(required=True, metavar="METHOD")
    for name, kind in KINDS.items():
        parser = add_command(methods, name, partial(_train, name), _(kind.summary))
        endings = (
            ".safetensors" if name in TASKS else ".safetensors, .txt, .vec, .bin, .glove, .tsv"
        )
        where = _("where to save it: {endings}").format(endings=endings)
        parser.add_argument("-o", "--output", type=Path, metavar="OUT", help=where)
        parser.set_defaults(corpus=None, vectors=None)
        reads = kind.reads
        if reads:
            add_corpus(parser, None if reads == "text" else reads)
        if reads and name in TASKS:
            start = _("word vectors for the input vectors to start from")
            parser.add_argument("--vectors", type=Path, metavar="VECTORS", help=start)
        add_settings(parser, kind.settings_type, _("training options"))
    parser = add_command(commands, "drift", _drift, _("find the words whose use differs by period"))
    add_corpus(parser)
    by = _("a column; add :month or :year to one of dates, to keep those whole")
    parser.add_argument("--by", required=True, metavar="COLUMN", help=by)
    periods = _("so many periods of equal length, or of the largest groups")
    parser.add_argument("--periods", type=int, default=2, metavar="N", help=periods)
    word = _("test this one word from counts of its contexts, with no training")
    parser.add_argument("--word", metavar="WORD", help=word)
    add_top(parser, 20)
    add_settings(parser, SkipGramSettings, _("training options"))


def _drift(arguments: Namespace) -> None:
    settings = settings_from(arguments, SkipGramSettings)
    corpus = corpus_from(arguments, by=arguments.by)
    if arguments.word is None:
        work = find_drift(corpus, arguments.by, arguments.periods, settings)
        show_drift(arguments, run_with_bar(work))
    else:
        test = word_drift_by(corpus, arguments.by, arguments.word, arguments.periods)
        show_word_drift(arguments, run_with_bar(test))


def _train(kind: str, arguments: Namespace) -> None:
    settings = settings_from(arguments, KINDS[kind].settings_type)
    output = arguments.output
    if output:
        (require_own_extension if kind in TASKS else require_known_extension)(output)
    corpus = corpus_from(arguments) if arguments.corpus else None
    vectors = vectors_from(arguments.vectors).vectors if arguments.vectors else None
    if not output:
        warn(_("The model will not be saved. Name a file with -o to keep it."))
    training = KINDS[kind].make(corpus, settings, vectors).run()
    model: Any = run_with_bar(telling_of_a_fallback(training, warn))
    if output:
        run_with_bar((export_network if kind in TASKS else export_embedding)(model, output))
    if notice := divergence_notice(model.record):
        raise WordscopeError(notice)
    record = model.record
    device = record.settings.get("device", "cpu")
    values, rows = (_network_result if kind in TASKS else _vectors_result)(model)
    losses = [(str(epoch), f"{loss:.4f}") for epoch, loss in enumerate(record.loss, 1)]
    show_result(
        arguments,
        {"seconds": record.seconds, "loss": record.loss, **values, "device": device},
        [(_("Epoch"), _("Loss")), *losses] if losses else [],
        [*rows, (_("Device"), device), (_("Seconds"), f"{record.seconds:.1f}")],
    )


_Result = tuple[dict[str, Any], list[tuple[str, str]]]


def _vectors_result(model: Embedding) -> _Result:
    words = len(model.vectors)
    dim = model.vectors.dim
    return {"words": words, "dim": dim}, [(_("Words"), f"{words:,}"), (_("Dimensions"), str(dim))]


def _network_result(network: Network) -> _Result:
    record = network.record
    for note in (*record.notes, *cautions(network)):
        warn(note)
    facts = {"best_epoch": record.best_epoch, "parameters": network.parameters}
    return {**record.results, **facts, "validation": record.validation}, result_rows(network)
