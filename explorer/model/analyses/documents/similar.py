"""The documents that are nearest to a sentence, or to one of the documents."""

from dataclasses import dataclass
from typing import ClassVar

from explorer.model.analyses.documents.base import DocumentAnalysis, listing
from explorer.model.analyses.inputs import Inputs, NothingToAnalyseError
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.numbers import fixed
from explorer.model.base.progress import Work
from explorer.model.base.settings import Option, setting
from explorer.model.documents.search import similar_to_document, similar_to_text
from explorer.model.results.result import Result, Statement
from explorer.model.results.table import Column
from explorer.model.write_up import methods_paragraph


@dataclass(frozen=True, kw_only=True)
class SimilarAnalysis(DocumentAnalysis):
    """The `documents` nearest to `text`, or to the one whose index is `document`."""

    name = "similar"
    word_fields = ("text",)
    resets: ClassVar = {"text": ("document",), "document": ("text",)}

    text: str = ""
    document: int | None = None
    top: int = setting(30, Option(int, N_("Number of documents"), limits=(1, 10_000)))

    def compute(self, inputs: Inputs) -> Work[Result]:
        corpus = inputs.corpus
        if self.document is None and not self.text.strip():
            raise NothingToAnalyseError(
                _("Type a sentence, or click a document on the map and choose Find Similar.")
            )
        if self.document is not None and not 0 <= self.document < corpus.documents:
            message = _("{name} has no document {number}.")
            raise WordscopeError(message.format(name=corpus.name, number=self.document))
        space = yield from self.space(inputs)
        if self.document is None:
            matches = yield from similar_to_text(space, self.text, self.top)
            title = _("Nearest to “{text}”").format(text=self.text.strip())
        else:
            matches = similar_to_document(space, self.document, self.top)
            title = _("Nearest to “{text}”").format(text=corpus.document_title(self.document))
        by_words = _("They are found by their words. A pretrained model would go by meaning.")
        about = _("{title}.").format(title=title)
        scores = Column(_("Similarity"), matches.scores, fixed)
        return Result(
            {
                "about": Statement(about, "" if space.network else by_words),
                "documents": listing(corpus, matches.documents, title, scores),
            },
            write_methods=lambda: f"{methods_paragraph(corpus)} {space.methods}",
        )
