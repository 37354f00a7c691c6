"""The commands tfidf, cooccur and keywords."""

from argparse import Namespace
from typing import Any

import numpy as np

from explorer.cli.arguments import (
    add_command,
    add_corpus,
    add_settings,
    add_top,
    corpus_from,
    settings_from,
)
from explorer.cli.output import run_with_bar, show_result
from explorer.cli.studies import show_study
from explorer.model.base.language import _
from explorer.model.base.numbers import exact, fixed
from explorer.model.base.ranking import top_rows
from explorer.model.counts.cooccurrence import start_counter
from explorer.model.counts.keywords import find_keywords
from explorer.model.counts.settings import WindowSettings
from explorer.model.counts.significance import written_p
from explorer.model.counts.tfidf import FORMS, count_tfidf

_KEYWORDS_IN_A_TABLE = 20


def register(commands: Any) -> None:
    parser = add_command(commands, "tfidf", _tfidf, _("list a document's words by TF-IDF"))
    add_corpus(parser)
    parser.add_argument(
        "--index", type=int, required=True, metavar="N", help=_("which document, from 0")
    )
    parser.add_argument(
        "--form",
        choices=list(FORMS),
        default="plain",
        help=_("plain is TF · log(N / DF); scikit-learn's is smoothed and normalised"),
    )
    add_top(parser, None)
    parser = add_command(commands, "cooccur", _cooccur, _("list the words that stand near a word"))
    add_corpus(parser)
    parser.add_argument("word", metavar="WORD")
    add_settings(parser, WindowSettings, _("window options"))
    add_top(parser, None)
    summary = _("list the words that set two slices apart")
    parser = add_command(commands, "keywords", _keywords, summary)
    add_corpus(parser)
    first = _('the documents of slice A, such as "year < 1900"')
    second = _("those of slice B; by default, the rest")
    parser.add_argument("--a", required=True, metavar="CONDITIONS", help=first)
    parser.add_argument("--b", default="", metavar="CONDITIONS", help=second)
    add_top(parser, None)


def _tfidf(arguments: Namespace) -> None:
    counts = run_with_bar(count_tfidf(corpus_from(arguments), arguments.form))
    terms = counts.terms(arguments.index, arguments.top)
    rows = [(word, f"{weight:.4f}") for word, weight in terms]
    show_result(arguments, terms, [(_("Word"), _("Weight")), *rows])


def _cooccur(arguments: Namespace) -> None:
    settings = settings_from(arguments, WindowSettings)
    corpus = corpus_from(arguments)
    counter = run_with_bar(start_counter(corpus, settings, None))
    x = counter.row(corpus.lexicon.row(arguments.word))
    met = int(np.count_nonzero(x))
    total = x.sum()
    best = top_rows(x, min(arguments.top or met, met))
    found = [(corpus.lexicon.words[j], float(x[j]), float(x[j] / total)) for j in best]
    show_result(
        arguments,
        [dict(zip(("word", "count", "probability"), row, strict=True)) for row in found],
        [
            (_("Word"), _("Count"), _("Probability")),
            *((word, exact(count), f"{share:.6f}") for word, count, share in found),
        ],
    )


def _keywords(arguments: Namespace) -> None:
    top = arguments.top or (None if arguments.json else _KEYWORDS_IN_A_TABLE)
    corpus = corpus_from(arguments, arguments.a, arguments.b)
    found = run_with_bar(find_keywords(corpus, arguments.a, arguments.b, top))
    titles = (_("Word"), _("Slice"), "G²", _("Log ratio"), "p", _("Beyond chance"))
    rows = [
        (
            keyword.word,
            keyword.slice.upper(),
            fixed(keyword.g2, 1),
            fixed(keyword.log_ratio, 2),
            "—" if keyword.p is None else written_p(keyword.p),
            "✓" if keyword.beyond_chance else "",
        )
        for keyword in found
    ]
    sizes = [f"{letter} · {size}" for letter, size in zip("AB", found.slices, strict=True)]
    values = [keyword._asdict() for keyword in found]
    show_study(arguments, values, [titles, *rows], [*sizes, found.summary], found.caution)
