import dataclasses
from dataclasses import dataclass
from typing import ClassVar, Self

from explorer.model.base.language import N_
from explorer.model.base.settings import Option, setting
from explorer.model.embedding.methods.settings import DescentSettings

_WORDS_TO_SEE = 30_000_000
_SMALLEST_SUBSAMPLED_CORPUS = 10_000
_SKIPGRAM_RATE = 0.025
_FINAL_SHARE_OF_RATE = 0.004  # word2vec's 0.025 ends at gensim's 0.0001


@dataclass(frozen=True, kw_only=True)
class SkipGramSettings(DescentSettings):
    """The settings for training skip-gram with negative sampling."""

    is_cbow: ClassVar[bool] = False
    negatives: int = setting(
        5,
        Option(
            int,
            N_("Noise words"),
            N_(
                "Random words that each true context is told apart from. "
                "More help a small corpus, and take longer."
            ),
            limits=(1, 100),
        ),
    )
    subwords: bool = setting(
        False,
        Option(
            bool,
            N_("Subwords"),
            N_(
                "Make each word's vector from its pieces too, so that rare and unseen words get "
                "one. It takes longer, and words that look alike end up alike."
            ),
        ),
    )
    sample: float | None = setting(
        None,
        Option(
            float,
            N_("Subsampling"),
            N_(
                "Words more frequent than about this share of the corpus are often skipped; 0 "
                "skips none. Automatic means 0.001, or 0 under 10,000 tokens."
            ),
            limits=(0, 1),
            advanced=True,
        ),
    )
    rate: float | None = setting(
        _SKIPGRAM_RATE,
        Option(
            float,
            N_("Learning rate"),
            N_("The size of the first steps; it falls steadily. Lower it if the loss rises."),
            limits=(0.000001, 100),
            advanced=True,
        ),
    )

    def for_corpus(self, tokens: int) -> Self:
        """Return the settings with the automatic values chosen for this number of tokens."""
        sample = 0.001 if tokens >= _SMALLEST_SUBSAMPLED_CORPUS else 0
        return dataclasses.replace(
            self,
            epochs=self.epochs or min(max(round(_WORDS_TO_SEE / tokens), 5), 100),
            sample=sample if self.sample is None else self.sample,
            rate=self.first_rate,
        )

    @property
    def first_rate(self) -> float:
        return self.rate or _SKIPGRAM_RATE

    def rate_at(self, epochs_done: float) -> float:
        return self.first_rate * (1 - (1 - _FINAL_SHARE_OF_RATE) * epochs_done / (self.epochs or 1))


@dataclass(frozen=True, kw_only=True)
class CBOWSettings(SkipGramSettings):
    """The settings for training CBOW: skip-gram's, with a higher automatic learning rate."""

    is_cbow: ClassVar[bool] = True
    rate: float | None = setting(
        None,
        dataclasses.replace(
            SkipGramSettings.options()["rate"],
            help=N_(
                "The size of the first steps; it falls steadily. Lower it if the loss rises. "
                "Automatic means 0.05, or 0.1 with subwords."
            ),
        ),
    )

    @property
    def first_rate(self) -> float:
        # A window gives one step rather than one for each of its words, so word2vec doubles the
        # rate. A mean of many pieces learns more slowly still, and falls short at that rate.
        return self.rate or (0.1 if self.subwords else 0.05)
