"""A document's words, and a word's documents, by TF-IDF."""

from dataclasses import dataclass

import numpy as np

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.counts.shared import tfidf_of
from explorer.model.analyses.inputs import QUERY, Inputs
from explorer.model.base.language import N_, _
from explorer.model.base.numbers import digits
from explorer.model.base.progress import Work
from explorer.model.base.settings import Option, setting
from explorer.model.counts.tfidf import FORMS, Ranked, TfIdf, Weight
from explorer.model.project.entries import CORPUS
from explorer.model.results.result import Formula, Result, ResultPart, Statement
from explorer.model.results.table import Column, Lazily, Table
from explorer.model.text.corpus import Corpus
from explorer.model.text.search.browsing import whole_texts

_BESIDE = 3  # documents
_TERMS_EACH = 8
_LISTINGS = {
    "word": N_("Top documents of the selected word"),
    "similar": N_("Documents most like this one"),
    "search": N_("Search results"),
    "beside": N_("TF, DF and IDF in three documents"),
}


@dataclass(frozen=True, eq=False)
class TfIdfResult(Result):
    corpus: Corpus
    word: str  # whose weight is worked out
    documents: np.ndarray  # those of the listing's rows, or of its columns if they are side by side


@dataclass(frozen=True, kw_only=True)
class TfIdfAnalysis(Analysis):
    """One document's `terms`, a table of `documents`, and the `formula` of one word's weight."""

    name = "tfidf"
    uses = (CORPUS, QUERY)

    form: str = setting("plain", Option(str, N_("Form"), choices=FORMS))
    search: str = ""
    listing: str = setting("word", Option(str, N_("Which documents to list"), choices=_LISTINGS))
    document: int = 0  # its index

    def compute(self, inputs: Inputs) -> Work[Result]:
        counts = yield from tfidf_of(inputs, self.form)
        corpus = counts.corpus
        words = corpus.lexicon.words
        document = min(max(self.document, 0), corpus.documents - 1)
        terms = counts.top_terms(document, None)
        row = corpus.lexicon.find(inputs.word) if inputs.word else None
        if row is None and len(terms.indices):
            row = int(terms.indices[0])
        parts: dict[str, ResultPart] = {"document": Statement(corpus.document_name(document))}
        if self.listing == "beside":
            first = document // _BESIDE * _BESIDE
            listed = np.arange(first, min(first + _BESIDE, corpus.documents))
            parts["documents"] = _side_by_side(counts, listed.tolist(), row)
        else:
            names = Column(_("Term"), Lazily(words.__getitem__, terms.indices))
            columns = [names, _bars(_("Weight"), terms)]
            parts["terms"] = Table(_("Top terms"), columns, marked=_place(terms, row))
            listed = np.empty(0, int)
            if self.listing == "search":
                parts["search"] = Statement(f"{_('Search the documents')}: {self.search}")
            if ranked := self._ranked(counts, document, row):
                title = words[row or 0] if self.listing == "word" else _("Cosine")
                parts["documents"] = _documents_table(corpus, ranked, title, document)
                listed = ranked.indices
        parts["opening"] = Statement(" ".join(corpus.document_opening(document).split()))
        parts["formula"] = Formula(_("This document holds no word of the vocabulary."), {})
        if row is not None:
            name = f"{unit_title(corpus).lower()} {document_label(corpus, document)}"
            parts["formula"] = _worked_out(words[row], name, counts.weight(row, document))
        return TfIdfResult(
            parts,
            corpus,
            "" if row is None else words[row],
            listed,
            chosen={"document": document},
            options={"document": range(corpus.documents)},
        )

    def _ranked(self, counts: TfIdf, document: int, row: int | None) -> Ranked | None:
        top = counts.corpus.documents
        if self.listing == "similar":
            return counts.similar_documents(document, top)
        if self.listing == "search":
            return counts.search(self.search, top) if self.search.strip() else None
        return None if row is None else counts.top_documents(row, top)


def unit_title(corpus: Corpus) -> str:
    """Return what a document of this corpus is called."""
    return _("Chapter") if corpus.document_unit == "chapter" else _("Document")


def document_numbers(corpus: Corpus) -> np.ndarray:
    """Return the number by which each document is known, which for a chapter is its own."""
    return (
        corpus.document_chapters if corpus.document_unit == "chapter" else corpus.document_numbers
    )


def document_label(corpus: Corpus, document: int) -> str:
    """Return a document's number as text. What comes before the first chapter has a dash."""
    number = document_numbers(corpus)[document]
    return "—" if corpus.document_unit == "chapter" and not number else str(number)


def _documents_table(corpus: Corpus, ranked: Ranked, title: str, document: int) -> Table:
    names = Lazily(corpus.document_title, ranked.indices)
    whole = Lazily(corpus.document_name, ranked.indices)
    columns = [Column(_("Document"), names, exported=whole), _bars(title, ranked)]
    for name, text in whole_texts(corpus).items():
        columns.append(Column(name, Lazily(text, ranked.indices), is_hidden=True))
    return Table(_("Documents"), columns, marked=_place(ranked, document))


def _side_by_side(counts: TfIdf, documents: list[int], row: int | None) -> Table:
    corpus = counts.corpus
    rows = sorted({int(r) for at in documents for r in counts.top_terms(at, _TERMS_EACH).indices})
    weights = [[counts.weight(term, at) for term in rows] for at in documents]
    named = list(zip((document_label(corpus, at) for at in documents), weights, strict=True))
    title = _("Weight")
    columns = [
        Column(_("Term"), [corpus.lexicon.words[term] for term in rows]),
        *(Column(f"TF {name}", [weight.tf for weight in own], str) for name, own in named),
        Column("DF", [weight.df for weight in weights[0]], str),
        Column("IDF", [weight.idf for weight in weights[0]], digits),
        *(Column(f"{title} {name}", [w.value for w in own], digits) for name, own in named),
    ]
    marked = rows.index(row) if row is not None and row in rows else None
    return Table(_("Documents"), columns, marked=marked, widths="tight")


def _worked_out(word: str, document: str, weight: Weight) -> Formula:
    if weight.length is None:
        steps = "TF · log(N / DF)\n= {tf} · log({n} / {df}) = {tf} · {idf}"
    else:
        steps = (
            "TF · (log((1 + N) / (1 + DF)) + 1) / ‖d‖\n"
            "= {tf} · (log((1 + {n}) / (1 + {df})) + 1) / {length} = {tf} · {idf} / {length}"
        )
    numbers = {
        "word": word,
        "document": document,
        "tf": f"{weight.tf:,}",
        "n": f"{weight.documents:,}",
        "df": f"{weight.df:,}",
        "idf": digits(weight.idf, 6),
        "length": digits(weight.length or 0, 6),
        "value": digits(weight.value),
    }
    return Formula("tfidf({word}, {document}) = " + steps + " = *{value}*", numbers)


def _bars(title: str, ranked: Ranked) -> Column:
    return Column(title, ranked.values, digits, ranked.values.max(initial=0) or 1)


def _place(ranked: Ranked, index: int | None) -> int | None:
    return next(iter(np.flatnonzero(ranked.indices == index).tolist()), None)
