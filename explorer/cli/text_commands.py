"""The commands corpus, tokenize and search."""

import json
from argparse import Namespace
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from explorer.cli.arguments import add_command, add_corpus, add_top, corpus_from
from explorer.cli.output import run_with_bar, show_lines, show_result, warn
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.text.columns import offers
from explorer.model.text.corpus import Corpus
from explorer.model.text.search.finding import search
from explorer.model.text.search.inside import Uncounted, count_inside
from explorer.model.text.values.typed_column import TYPES


def register(commands: Any) -> None:
    parser = add_command(commands, "corpus", _statistics, _("count documents, tokens and words"))
    add_corpus(parser)
    add_top(parser, 20)
    add_corpus(add_command(commands, "tokenize", _tokenize, _("print each document's tokens")))
    parser = add_command(commands, "search", _search, _("list a word or a phrase in its contexts"))
    add_corpus(parser)
    kinds = _("a word, a phrase, a wildcard such as free*, a /pattern/, or several with | between")
    parser.add_argument("query", metavar="QUERY", help=kinds)
    add_top(parser, 20)


def _search(arguments: Namespace) -> None:
    found = run_with_bar(search(corpus_from(arguments), arguments.query, top=arguments.top))
    total, hits = found
    more = Uncounted(found.inside, found.across)
    if arguments.json:
        result = {"total": total, "hits": [hit._asdict() for hit in hits]}
        show_result(arguments, result | (more._asdict() if any(more) else {}))
        return
    lines = [f"{hit.document}\t{hit.left}[{hit.match}]{hit.right}" for hit in hits]
    lines += [_("{part:,} of {whole:,}").format(part=len(hits), whole=total), *more.lines()]
    if any(more):
        advice = _("To find those too, search for {query}, with its quotation marks.")
        lines.append(advice.format(query=f"「{arguments.query.strip()}」"))  # a shell would eat "…"
    show_lines(lines)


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
    result = {**{key: value for key, _label, value in figures}, "top": top}
    table = [[_("Word"), _("Count")], *([word, f"{count:,}"] for word, count in top)]
    if any(inside := count_inside(corpus, vocabulary.words[: len(top)]).tolist()):
        result["inside"] = inside
        for cells, more in zip(
            table, [_("In longer words"), *map("{:,}".format, inside)], strict=True
        ):
            cells.append(more)
    tables = [[[label, f"{value:,}"] for _key, label, value in figures], table]
    if own := {name: offer for name, offer in offers(corpus).items() if name in corpus.columns}:
        result["columns"] = {name: offer.column.type for name, offer in own.items()}
        rows = [[name, _(TYPES[offer.column.type]), offer.summary] for name, offer in own.items()]
        tables.append([[_("Column"), _("Type"), _("Values")], *rows])
    show_result(arguments, result, *tables)


def _tokenize(arguments: Namespace) -> None:
    documents = _documents(corpus_from(arguments))
    if arguments.json:
        show_lines([json.dumps(list(documents), ensure_ascii=False)])
    else:
        show_lines(" ".join(tokens) for tokens in documents)


def _documents(corpus: Corpus) -> Iterator[list[str]]:
    """Yield each document's tokens. Rare words stay, unless a minimum count was asked for."""
    words = corpus.vocabulary.words
    if corpus.settings.min_count:
        corpus.vocabulary.require_words(corpus.name)
    rows = corpus.vocabulary_rows(None if corpus.settings.min_count else len(words))
    for start, end in pairwise(corpus.document_tokens):
        yield [words[row] for row in rows[corpus.token_ids[start:end]].tolist() if row >= 0]
