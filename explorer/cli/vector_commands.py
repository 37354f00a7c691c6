"""neighbours, analogy, evaluate and convert."""

import dataclasses
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from explorer.cli.arguments import add_command, add_top, check_output
from explorer.cli.output import run_with_bar, show_result, warn
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.evaluation import evaluate
from explorer.model.embedding.queries import Term, analogy_terms, ask
from explorer.model.errors import WordscopeError
from explorer.model.project.embedding_file import load_embedding, save_embedding
from explorer.model.translation import _


def register(commands: Any) -> None:
    def add(name: str, command: Callable[[Namespace], None], summary: str) -> ArgumentParser:
        parser = add_command(commands, name, command, summary)
        parser.add_argument(
            "vectors", type=Path, metavar="VECTORS", help=_("a Wordscope model or a word2vec file")
        )
        return parser

    parser = add("neighbours", _neighbours, _("list the words nearest to a word"))
    parser.add_argument("word", metavar="WORD")
    add_top(parser)
    parser = add("analogy", _analogy, _("A is to B as C is to what?"))
    for name in "abc":
        parser.add_argument(name, metavar=name.upper())
    add_top(parser)
    parser = add("evaluate", _evaluate, _("score vectors on analogies or rated word pairs"))
    parser.add_argument("set", type=Path, metavar="SET")
    parser = add("convert", _convert, _("save vectors in another format"))
    parser.add_argument("output", type=Path, metavar="OUT", help=".safetensors, .txt, .vec, .bin")


def _model(arguments: Namespace) -> Embedding:
    return run_with_bar(load_embedding(arguments.vectors))


def _neighbours(arguments: Namespace) -> None:
    _rank(arguments, [Term(+1, arguments.word)])


def _analogy(arguments: Namespace) -> None:
    _rank(arguments, analogy_terms(arguments.a, arguments.b, arguments.c))


def _rank(arguments: Namespace, terms: list[Term]) -> None:
    vectors = _model(arguments).vectors
    try:
        answer = ask(vectors, terms, arguments.top)
    except WordscopeError as error:
        raise WordscopeError(f"{arguments.vectors}: {error}") from error
    if answer.caution:
        warn(answer.caution)
    rows = [(word, f"{cosine:.4f}") for word, cosine in answer.ranking]
    show_result(arguments, answer.ranking, [(_("Word"), _("Cosine")), *rows])


def _evaluate(arguments: Namespace) -> None:
    result = run_with_bar(evaluate(_model(arguments).vectors, arguments.set))
    score = (
        (_("Accuracy"), f"{result.score:.2%}")
        if result.kind == "analogies"
        else (_("Spearman's ρ"), f"{result.score:.4f}")
    )
    covered = _("{covered:,} of {total:,}").format(covered=result.covered, total=result.total)
    show_result(arguments, dataclasses.asdict(result), [score, (_("Covered"), covered)])


def _convert(arguments: Namespace) -> None:
    check_output(arguments.output, arguments.vectors)
    model = _model(arguments)
    run_with_bar(save_embedding(model, arguments.output))
    words, dim = len(model.vectors), model.vectors.dim
    table = [(_("Words"), f"{words:,}"), (_("Dimensions"), str(dim))]
    show_result(arguments, {"words": words, "dim": dim}, table)
