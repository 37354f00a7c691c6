"""Choosing a language model's automatic settings and its recipe from the size of its text."""

import numpy as np

from explorer.model.networks.data.dataset import Recipe
from explorer.model.networks.training.settings import LanguageModelSettings

_SMALL = 500_000  # tokens
# Tokens of text for each one in the vocabulary. 60,000 Chinese characters have about 20 by
# character, and 4 by word.
_SPARSE = 50
_VERY_SPARSE = 10
_DISCOUNT = 0.75  # as is usual for n-grams
_TOKENS_TO_SEE = 4_000_000
# A token costs a logit for each one in the vocabulary, and the cell as much as this many more.
_CELL_LOGITS = 1000
_LOGITS_TO_COMPUTE = 4.5e9  # about two minutes on one core


def with_defaults(
    settings: LanguageModelSettings, tokens: int, vocabulary: int, blocks: int
) -> LanguageModelSettings:
    """Return the settings filled in for a text of `tokens`, of which an epoch has `blocks`."""
    is_small = tokens < _SMALL
    epoch = blocks * (settings.length or 1)
    epochs = min(max(round(_TOKENS_TO_SEE / epoch), 2), 20)
    batch = max(blocks // 40, 2)
    settings = settings.shaped(
        hidden=96, rate=0.004, dropout=0.1 if is_small else 0, epochs=min(epochs, 12)
    )
    # A network soon memorises a text in which most tokens are rare, and then loses to bigrams.
    is_sparse = is_small and tokens < _SPARSE * vocabulary
    is_very_sparse = is_small and tokens < _VERY_SPARSE * vocabulary
    if settings.is_transformer:
        settings = settings.filled(discount=_DISCOUNT if is_very_sparse else 0)
    elif is_sparse:
        affordable = round(_LOGITS_TO_COMPUTE / (epoch * (vocabulary + _CELL_LOGITS)))
        settings = settings.filled(
            discount=_DISCOUNT,
            dropout=0.5 if is_very_sparse else 0.3,
            epochs=min(max(affordable, 4), 12),
            batch=min(batch, 8),
        )
    return settings.filled(
        hidden=128,
        dim=settings.hidden or 128 if settings.unit == "word" or vocabulary > 500 else 32,
        epochs=epochs,
        batch=min(batch, 32),
        rate=0.006,
        dropout=0.3 if is_small else 0,
        gates="plain",
        discount=0,
    )


def recipe_for(
    settings: LanguageModelSettings, tokens: int, counts: np.ndarray
) -> tuple[Recipe, np.ndarray | None]:
    """Return the recipe and each token's word dropout, given its count in the training split."""
    # Starting from the tokens' frequencies saves the steps that would only learn those.
    prior = np.log((counts + 1) / (counts + 1).sum())
    # Absolute discounting: of a token's n occurrences, d stand for tokens that were never seen.
    # As targets they are spread over the whole vocabulary, and as inputs they are <unk>.
    rare = (settings.discount or 0) / counts.clip(min=1)
    if tokens < _SMALL and settings.is_transformer and settings.dropout:  # or it memorises the text
        word_dropout = np.full(len(counts), settings.dropout)
        return Recipe(spread=0.3, decay=1, smoothing=rare, prior=prior), word_dropout
    if settings.discount:
        return Recipe(spread=0.3, decay=0.3, smoothing=rare, prior=prior), rare
    return Recipe(spread=0.3, decay=0.05, prior=prior, patience=3), None
