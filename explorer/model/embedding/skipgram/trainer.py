from collections.abc import Callable

from explorer.model.embedding.skipgram.settings import SkipGramSettings
from explorer.model.embedding.starting_weights import starting_weights
from explorer.model.embedding.training import Backend, DescentTrainer
from explorer.model.progress import Progress, Work
from explorer.model.text.corpus import Corpus
from explorer.model.translation import _


class SkipGram(DescentTrainer[SkipGramSettings]):
    """Learns centre vectors v and context vectors u. A word's vector is its v."""

    kind = "skipgram"

    def __init__(self, corpus: Corpus, settings: SkipGramSettings | None = None) -> None:
        super().__init__(corpus, settings or SkipGramSettings())

    def _prepare(self, make_backend: Callable[..., Backend]) -> Work[tuple[Backend, int]]:
        vocabulary = self.corpus.vocabulary
        self.settings = settings = self.settings.for_corpus(vocabulary.kept_tokens)
        v = starting_weights(self.kind, vocabulary.size, settings.dim, settings.seed)["centre"]
        yield Progress(_("Preparing"))
        return make_backend(self.corpus, settings, v), vocabulary.tokens
