"""corpus, tokenize and search."""

import json
from argparse import Namespace
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from explorer.cli.arguments import add_command, add_corpus, add_top, corpus_from
from explorer.cli.output import run_with_bar, show_lines, show_result, warn
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.text.corpus import Corpus
from explorer.model.text.search.finding import search


def register(commands: Any) -> None:
    parser = add_command(commands, "corpus", _statistics, _("count documents, tokens and words"))
    add_corpus(parser)
    add_top(parser, 20)
    add_corpus(add_command(commands, "tokenize", _tokenize, _("print each document's tokens")))
    parser = add_command(commands, "search", _search, _("list a word or a phrase in its contexts"))
    add_corpus(parser)
    kinds = _("a word, a phrase, a wildcard such as free*, or a /pattern/")
    parser.add_argument("query", metavar="QUERY", help=kinds)
    add_top(parser, 20)


def _search(arguments: Namespace) -> None:
    total, hits = run_with_bar(search(corpus_from(arguments), arguments.query, top=arguments.top))
    if arguments.json:
        show_result(arguments, {"total": total, "hits": [each._asdict() for each in hits]})
    else:
        lines = [f"{each.document}\t{each.left}[{each.match}]{each.right}" for each in hits]
        show_lines([*lines, _("{part:,} of {whole:,}").format(part=len(hits), whole=total)])


def _statistics(arguments: Namespace) -> None:
    corpus = corpus_from(arguments)
    vocabulary = corpus.vocabulary
    try:
        vocabulary.require_words(corpus.name)
    except WordscopeError as error:
        warn(str(error))  # the counts are just what is needed to choose another minimum
    top = list(zip(vocabulary.words, vocabulary.counts[: arguments.top].tolist(), strict=False))
    figures = [
        ("documents", _("Documents"), corpus.documents),
        ("tokens", _("Tokens"), vocabulary.tokens),
        ("vocabulary", _("Vocabulary"), len(vocabulary.words)),
        ("min_count", _("Minimum count"), vocabulary.min_count),
        ("kept", _("Words that reach it"), vocabulary.size),
    ]
    show_result(
        arguments,
        {**{key: value for key, _label, value in figures}, "top": top},
        [(label, f"{value:,}") for _key, label, value in figures],
        [(_("Word"), _("Count")), *((word, f"{count:,}") for word, count in top)],
    )


def _tokenize(arguments: Namespace) -> None:
    documents = _documents(corpus_from(arguments))
    if arguments.json:
        show_lines([json.dumps(list(documents), ensure_ascii=False)])
    else:
        show_lines(" ".join(tokens) for tokens in documents)


def _documents(corpus: Corpus) -> Iterator[list[str]]:
    """Rare words stay, unless a minimum count was asked for."""
    words = corpus.vocabulary.words
    if corpus.settings.min_count:
        corpus.vocabulary.require_words(corpus.name)
    rows = corpus.vocabulary_rows(None if corpus.settings.min_count else len(words))
    for start, end in pairwise(corpus.document_tokens):
        yield [words[row] for row in rows[corpus.token_ids[start:end]].tolist() if row >= 0]
