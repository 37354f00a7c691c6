"""The commands neighbours, analogy, evaluate and convert, and the options that map shares."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from explorer.cli.arguments import (
    add_command,
    add_settings,
    add_top,
    settings_from,
    vectors_from,
)
from explorer.cli.map_command import add_map_options, write_map
from explorer.cli.output import run_with_bar, show_result, warn
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.embedding.analysis.evaluation import evaluate
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.exchange.reading import VectorFileSettings
from explorer.model.embedding.queries import Rule, Term, analogy_terms, ask
from explorer.model.project.files.embedding_file import (
    export_embedding,
    require_known_extension,
)


def register(commands: Any) -> None:
    def add(name: str, command: Callable[[Namespace], None], summary: str) -> ArgumentParser:
        parser = add_command(commands, name, command, summary)
        parser.add_argument(
            "vectors",
            type=Path,
            metavar="VECTORS",
            help=_("a Wordscope model, or another program's vectors"),
        )
        parser.add_argument(
            "--words", type=Path, metavar="FILE", help=_("a bare matrix's metadata or word list")
        )
        add_settings(parser, VectorFileSettings, _("vector file options"))
        return parser

    parser = add("neighbours", _neighbours, _("list the words nearest to a word"))
    parser.add_argument("word", metavar="WORD")
    add_top(parser)
    parser = add("analogy", _analogy, _("A is to B as C is to what?"))
    for name in "abc":
        parser.add_argument(name, metavar=name.upper())
    parser.add_argument("--multiply", action="store_true", help=_("rank by 3CosMul"))
    parser.add_argument("--compete", action="store_true", help=_("let A, B and C be answers"))
    add_top(parser)
    parser = add("evaluate", _evaluate, _("score vectors on analogies or rated word pairs"))
    parser.add_argument("set", type=Path, metavar="SET")
    parser.add_argument("--set-encoding", metavar="NAME")
    add_map_options(add("map", write_map, _("give every word a place and a region")))
    parser = add("convert", _convert, _("save vectors in another format"))
    parser.add_argument(
        "output", type=Path, metavar="OUT", help=".safetensors, .txt, .vec, .bin, .glove, .tsv"
    )


def _model(arguments: Namespace) -> Embedding:
    return vectors_from(
        arguments.vectors, arguments.words, **settings_from(arguments, VectorFileSettings).to_json()
    )


def _neighbours(arguments: Namespace) -> None:
    _rank(arguments, [Term(+1, arguments.word)])


def _analogy(arguments: Namespace) -> None:
    _rank(
        arguments,
        analogy_terms(arguments.a, arguments.b, arguments.c),
        Rule(arguments.multiply, arguments.compete),
    )


def _rank(arguments: Namespace, terms: list[Term], rule: Rule | None = None) -> None:
    vectors = _model(arguments).vectors
    try:
        answer = ask(vectors, terms, arguments.top, rule)
    except WordscopeError as error:
        raise WordscopeError(f"{arguments.vectors}: {error}") from error
    if answer.caution:
        warn(answer.caution)
    rows = [(word, f"{cosine:.4f}") for word, cosine in answer.ranking]
    show_result(
        arguments,
        answer.ranking,
        [(_("Word"), _("Score") if answer.rule.multiplies else _("Cosine")), *rows],
    )


def _evaluate(arguments: Namespace) -> None:
    result = run_with_bar(
        evaluate(_model(arguments).vectors, arguments.set, arguments.set_encoding)
    )
    for note in result.notes:
        warn(note)
    score = (
        (_("Accuracy"), f"{result.score:.2%}")
        if result.kind == "analogies"
        else (_("Spearman's ρ"), f"{result.score:.4f}")
    )
    covered = _("{part:,} of {whole:,}").format(part=result.covered, whole=result.total)
    values = {name: getattr(result, name) for name in ("kind", "score", "covered", "total")}
    values["sections"] = [section._asdict() for section in result.sections]
    sections = [
        (name, "—" if share is None else f"{share:.2%}", f"{found:,} / {total:,}")
        for name, share, found, total in result.sections
        if name
    ]
    show_result(arguments, values, sections, [score, (_("Covered"), covered)])


def _convert(arguments: Namespace) -> None:
    require_known_extension(arguments.output)
    model = _model(arguments)
    run_with_bar(export_embedding(model, arguments.output))
    words = len(model.vectors)
    dim = model.vectors.dim
    table = [(_("Words"), f"{words:,}"), (_("Dimensions"), str(dim))]
    show_result(arguments, {"words": words, "dim": dim}, table)
