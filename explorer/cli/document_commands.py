"""The commands topics and similar."""

import time
from argparse import Namespace
from pathlib import Path
from typing import Any

from explorer.cli.arguments import add_command, add_corpus, add_top, corpus_from
from explorer.cli.document_arguments import add_space, space_from, write_documents
from explorer.cli.output import run_with_bar, show_lines, show_result, warn
from explorer.model.base.language import _
from explorer.model.counts.categories import categories_of
from explorer.model.counts.crosstab import MOST_PERIODS, CrossTable, cross_tabulate
from explorer.model.documents.search import similar_to_text
from explorer.model.documents.topics import require_settings, topic_model
from explorer.model.text.added_columns import TOPICS

_SHOWN = 200  # characters of a document, in a list


def register(commands: Any) -> None:
    parser = add_command(commands, "topics", _topics, _("divide the documents into named topics"))
    add_corpus(parser)
    number = _("how many topics. By default, a number that suits the documents")
    parser.add_argument("--topics", type=int, metavar="K", help=number)
    parser.add_argument("--seed", type=int, default=1)
    by = _("give the topics' shares in each group of a column, such as airline or date:month")
    parser.add_argument("--by", metavar="COLUMN", help=by)
    add_space(parser)
    output = _("write the table of documents, with each one's topic")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT.csv", help=output)
    summary = _("list the documents nearest in meaning to a text")
    parser = add_command(commands, "similar", _similar, summary)
    add_corpus(parser)
    parser.add_argument("text", metavar="TEXT")
    add_top(parser)
    add_space(parser)


def _topics(arguments: Namespace) -> None:
    require_settings(arguments.topics, arguments.seed)
    corpus = corpus_from(arguments)
    if arguments.by:  # a column that will not do is refused before the slow work
        categories_of(corpus, arguments.by, MOST_PERIODS)
    started = time.perf_counter()
    model = run_with_bar(topic_model(space_from(arguments, corpus), arguments.seed))
    topics = run_with_bar(model.topics(arguments.topics))
    seconds = time.perf_counter() - started
    if topics.count < (arguments.topics or 0):
        warn(_("The documents differ enough for only {count} topics.").format(count=topics.count))
    if lacking := int((topics.of_documents < 0).sum()):
        message = _("Documents with nothing to read, and so with no topic: {count:,}.")
        warn(message.format(count=lacking))
    column = corpus.free_column_name(_("topic"))
    corpus = corpus.with_column(column, topics.cells(), TOPICS, topics.methods)
    if arguments.output:
        write_documents(corpus, arguments.output)
    found = [
        {
            "name": name,
            "size": int(topics.sizes[at]),
            "words": topics.words[at],
            "coverage": float(topics.coverage[at]),
            "stability": float(topics.stability[at]),
            "typical": corpus.document_numbers[topics.typical(at)[:5]].tolist(),
        }
        for at, name in enumerate(topics.names)
    ]
    documents = [None if topic < 0 else topic for topic in topics.of_documents.tolist()]
    result = {"seconds": seconds, "topics": found, "documents": documents}
    figures = zip(topics.names, topics.sizes, topics.coverage, topics.stability, strict=True)
    table = [
        (_("Topic"), _("Documents"), _("Hold a word of it"), _("Stability")),
        *((name, f"{n:,}", f"{share:.0%}", f"{stable:.2f}") for name, n, share, stable in figures),
    ]
    if not arguments.by:
        show_result(arguments, result, table)
        return
    cross = cross_tabulate(corpus, column, arguments.by)
    rows = [list(map(str, row)) for row in cross.wide_table().rows()]
    show_result(arguments, result | {"by": _cross_as_json(cross)}, table, rows)
    if arguments.json:
        warn(cross.summary)
    else:
        show_lines(["", cross.summary])
    for caution in cross.cautions:
        warn(caution)


def _cross_as_json(cross: CrossTable) -> dict[str, object]:
    """Return the table's labels and its test, with `counts` by topic and then by group."""
    return {
        "groups": list(cross.groups.labels),
        "topics": list(cross.values.labels),
        "counts": cross.counts.tolist(),
        "p": cross.test and float(cross.test.p),
        "cramers_v": cross.test and float(cross.test.cramers_v),
    }


def _similar(arguments: Namespace) -> None:
    corpus = corpus_from(arguments)
    space = space_from(arguments, corpus)
    matches = run_with_bar(similar_to_text(space, arguments.text, arguments.top, arguments.device))
    found = [
        (int(corpus.document_numbers[document]), score, corpus.document_text(document))
        for document, score in zip(matches.documents.tolist(), matches.scores.tolist(), strict=True)
    ]
    if arguments.json:
        keys = ("document", "score", "text")
        show_result(arguments, [dict(zip(keys, match, strict=True)) for match in found])
    else:
        width = max((len(str(number)) for number, _score, _text in found), default=0)
        show_lines(f"{n:>{width}}  {score:6.3f}  {_opening(text)}" for n, score, text in found)


def _opening(text: str) -> str:
    line = "".join(filter(str.isprintable, " ".join(text[: 10 * _SHOWN].split())))
    return line if len(line) <= _SHOWN else line[: _SHOWN - 1] + "…"
