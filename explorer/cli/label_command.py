"""The command label, which learns from the rows that have a label and fills in the rest."""

from argparse import Namespace
from collections import Counter
from pathlib import Path
from typing import Any

from explorer.cli.arguments import add_command, add_corpus, corpus_from
from explorer.cli.document_arguments import add_space, space_from
from explorer.cli.output import run_with_bar, show_result, warn
from explorer.model.base.files import replacing
from explorer.model.base.language import _
from explorer.model.base.spreadsheet import table_text
from explorer.model.documents.labelling.labels import Labels
from explorer.model.documents.labelling.learning import label_documents, require_classes
from explorer.model.documents.labelling.verdict import cautions, score_sentence
from explorer.model.networks.analysis.results import scores_in_words
from explorer.model.networks.training.preparation import answer_column
from explorer.model.text.table_export import document_table


def register(commands: Any) -> None:
    summary = _("learn from the rows that have a label, and label the rest")
    parser = add_command(commands, "label", _label, summary)
    add_corpus(parser, "labelled")
    add_space(parser)
    output = _("write the table with each row's label, its source and its confidence")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT.csv", help=output)


def _label(arguments: Namespace) -> None:
    corpus = corpus_from(arguments)
    column = answer_column(corpus, None, as_text=False)
    if not corpus.settings.label_column:
        message = _("The labels were taken from the column “{column}” (--label-column).")
        warn(message.format(column=column))
    require_classes(Labels.of(corpus, column))  # before the slow work
    labelling = run_with_bar(label_documents(space_from(arguments, corpus), column))
    scores = labelling.scores
    for caution in cautions(labelling) if scores else [score_sentence(labelling)]:
        warn(caution)
    if arguments.output:
        rows = document_table(labelling.corpus).rows()
        separator = "\t" if arguments.output.suffix.lower() == ".tsv" else ","
        with replacing(arguments.output) as file:
            file.write(table_text(rows, separator).encode("utf-8-sig"))
    given = Counter(labelling.given.cells)
    sizes = Counter(labelling.labels).most_common()
    show_result(
        arguments,
        {
            **dict.fromkeys(("accuracy", "interval", "macro_f1", "majority")),
            **scores,
            "tested": labelling.tested,
            "labels": labelling.labels,
            "given": (labelling.given.cells != "").tolist(),
            "confidence": labelling.confidence.round(4).tolist(),
        },
        [
            (_("Label"), _("Yours"), _("With the rest")),
            *((name, f"{given[name]:,}", f"{size:,}") for name, size in sizes),
        ],
        scores_in_words(scores),
    )
