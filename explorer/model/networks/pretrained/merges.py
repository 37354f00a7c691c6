"""A pretrained tokenizer's own byte-pair merges, applied one at a time."""

import json
from itertools import groupby
from operator import itemgetter
from typing import Any

from explorer.model.text.byte_pairs import Merge, MergeStep, merge_steps, ranks_of


class PretrainedMerges:
    """The merges of a tokenizer of the tokenizers library. WordPiece and Unigram have none."""

    def __init__(self, tokenizer: Any) -> None:
        self.method = type(tokenizer.model).__name__
        self.merges: list[Merge] = []
        self._tokenizer = self._unmerged = tokenizer
        if self.method == "BPE":
            described = json.loads(tokenizer.to_str())
            model = described["model"]
            ids, prefix = model["vocab"], model.get("continuing_subword_prefix") or ""
            pairs = (pair.split(" ") if isinstance(pair, str) else pair for pair in model["merges"])
            self.merges = [Merge(ids[a], ids[b], ids[a + b[len(prefix) :]]) for a, b in pairs]
            # Without its merges, it still normalizes a text, cuts it and finds its special tokens.
            model |= {"merges": [], "ignore_merges": False}
            self._unmerged = type(tokenizer).from_str(json.dumps(described))
        self._ranks = ranks_of(self.merges)

    def steps(self, text: str) -> list[MergeStep]:
        """Return the text's tokens at the start and after each merge, without any added around it.

        Llama 3's tokenizer takes a word whole if it is a token, even where no merges lead to it.
        That is a last step, which has no rank.
        """
        text = text.encode(errors="replace").decode()
        start = self._unmerged.encode(text, add_special_tokens=False)
        grouped = groupby(zip(start.word_ids, start.ids, strict=True), itemgetter(0))
        words = [[token for _word, token in tokens] for _at, tokens in grouped]
        steps = merge_steps(words, self.merges, self._ranks)
        final = self._tokenizer.encode(text, add_special_tokens=False).ids
        if final != steps[-1].ids:
            new = [at for at, token in enumerate(final) if token not in steps[-1].ids]
            steps.append(MergeStep(None, final, new))
        return steps
