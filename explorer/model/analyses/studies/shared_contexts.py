"""Why two words are close: the contexts that they share in a corpus."""

from dataclasses import dataclass

from explorer.model.analyses.analysis import Analysis
from explorer.model.analyses.counts.shared import counter_of
from explorer.model.analyses.inputs import Inputs, NothingToAnalyseError
from explorer.model.base.language import _
from explorer.model.base.numbers import digits
from explorer.model.base.progress import Work
from explorer.model.counts.settings import WindowSettings
from explorer.model.counts.shared_contexts import shared_contexts
from explorer.model.project.entries import CORPUS, EMBEDDING
from explorer.model.results.result import Result, Statement
from explorer.model.results.table import Column, Table


@dataclass(frozen=True, eq=False)
class SharedContextsResult(Result):
    words: tuple[str, ...]  # as the corpus spells them
    counting: WindowSettings


@dataclass(frozen=True, kw_only=True)
class SharedContextsAnalysis(Analysis):
    """The table `contexts`, of the words that stand near both of two words more than by chance.

    The window is that of the word vectors, if they were trained on this corpus.
    """

    name = "why"
    uses = (CORPUS, EMBEDDING)
    word_fields = ("words",)

    words: tuple[str, str] = ("", "")

    def compute(self, inputs: Inputs) -> Work[Result]:
        if CORPUS in inputs.items and not all(map(str.strip, self.words)):
            message = _("Type two words of {corpus}, and press Enter.")
            raise NothingToAnalyseError(message.format(corpus=inputs.names[CORPUS]))
        if CORPUS not in inputs.items:
            raise NothingToAnalyseError(
                _("Open the text that the vectors learnt from, and type two of its words.")
            )
        corpus = inputs.corpus
        words = corpus.lexicon.words
        a, b = map(corpus.lexicon.row, self.words)
        model = inputs.embedding if EMBEDDING in inputs.items else None
        window = WindowSettings.window
        other = ""
        if model and model.record and model.was_trained_on(corpus):
            window = model.record.settings.get("window", window)
        elif model:
            other = " " + _("The model in view did not learn from this text.")
        counting = WindowSettings(window=window)
        counter = yield from counter_of(inputs, counting)
        found = shared_contexts(corpus, counter, a, b, len(words))
        scores = [context.score for context in found]
        title = _("With {word}").format
        columns = [
            Column(_("Context"), [words[context.row] for context in found]),
            Column(title(word=words[a]), [context.with_a for context in found], "{:,}".format),
            Column(title(word=words[b]), [context.with_b for context in found], "{:,}".format),
            Column("G²", scores, digits, max(scores, default=1)),
        ]
        caption = _(
            "Words that stand within {window} of both in {corpus}, more often than by chance."
        ).format(window=window, corpus=corpus.name)
        return SharedContextsResult(
            {
                "caption": Statement(caption + other, _("Click one for its sentences.")),
                "contexts": Table(_("Shared contexts"), columns),
            },
            (words[a], words[b]),
            counting,
        )
