"""One update of skip-gram or CBOW, from the window to the vectors moving."""

from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, NamedTuple

from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.learning.update import (
    LAST_STAGE,
    RATE,
    KeptUpdate,
    UpdateAnalysis,
    UpdateResult,
)
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.numbers import digits, fixed
from explorer.model.base.progress import Work
from explorer.model.base.settings import setting
from explorer.model.embedding.analysis.one_update import ModelCopy, Word2VecUpdate, word2vec_update
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.methods.word2vec.sampling import noise_probabilities
from explorer.model.embedding.methods.word2vec.settings import CBOWSettings, SkipGramSettings
from explorer.model.embedding.methods.word2vec.trainer import CBOW, SkipGram
from explorer.model.embedding.subwords import pieces_of
from explorer.model.project.entries import CORPUS, EMBEDDING
from explorer.model.results.result import Formula, Result, Statement
from explorer.model.results.table import Column
from explorer.model.text.search.concordance import sample_sentence
from explorer.model.text.tokenizing.content_words import has_content

_MOSTLY = 0.6
# For a model that has no text, such as the demo of the made-up world
_PLAIN_SENTENCES = (
    ("the", "pet", "cat", "chases", "a", "ball"),
    ("猫", "是", "爱", "追", "皮球", "的", "宠物"),
)
_MOST_WORDS = 40
_MOST_PIECES = 8
_STAGES = {
    N_("Window"): N_(
        "The window reaches {window} words to each side of the centre, *{centre}*. Each word in it "
        "makes a pair with the centre. This update is for the context *{context}*."
    ),
    N_("Noise words"): N_(
        "Noise words are drawn at random, each with a chance in proportion to count^0.75 . "
        "The model must learn to tell *{context}* from them."
    ),
    N_("Dot products"): N_(
        "The centre vector v of *{centre}* meets each word's context vector u.\n"
        "For *{context}*: u · v = {products} = *{dot}*"
    ),
    N_("Sigmoid"): N_(
        "The sigmoid turns a dot product into the belief that the pair is real. It should be 1 "
        "for the context and 0 for noise.\n"
        "For *{context}*: σ({dot}) = 1 / (1 + exp({negated})) = *{sigmoid}*"
    ),
    N_("Loss"): N_("loss = −log σ(u_o · v_c) − Σ_m log σ(−u_m · v_c)\n= {losses} = *{loss}*"),
    N_("Update"): N_(
        "Each error is σ minus what it should be. Every u ← u − η · error · v, "
        "and v ← v − η · Σ error · u.\n"
        "The context is pulled towards the centre, and the noise is pushed away. "
        "The loss goes from {loss} to *{after}*."
    ),
}
_CBOW_STAGES = _STAGES | {
    N_("Window"): N_(
        "The window reaches {window} words to each side of *{context}*. The mean of their vectors, "
        "v, must tell which word is in the middle."
    ),
    N_("Dot products"): N_(
        "The window's mean v meets each word's output vector u.\n"
        "For *{context}*: u · v = {products} = *{dot}*"
    ),
    N_("Sigmoid"): N_(
        "The sigmoid turns a dot product into the belief that the word is in the middle. It "
        "should be 1 for that word and 0 for noise.\n"
        "For *{context}*: σ({dot}) = 1 / (1 + exp({negated})) = *{sigmoid}*"
    ),
    N_("Loss"): N_("loss = −log σ(u_o · v) − Σ_m log σ(−u_m · v)\n= {losses} = *{loss}*"),
    N_("Update"): N_(
        "Each error is σ minus what it should be. Every u ← u − η · error · v, "
        "and the mean's step is −η · Σ error · u.\n"
        "The loss goes from {loss} to *{after}*."
    ),
}
_PIECES = N_("With subwords, the vector of *{word}* is the mean of its own and of: {pieces}")
_WHOLE_STEP = N_("As in word2vec, each vector in the mean takes that whole step, not its share.")
_OUTWEIGHED = N_(
    "*{context}* was nearly right already, so it loses a little as v moves off the noise."
)
_four = partial(fixed, places=4)


class TrainingPair(NamedTuple):
    """A sentence's known words, and the places in it that one update concerns."""

    words: list[str]
    centre: int
    context: int  # the word to be predicted, which for CBOW is the centre itself
    window: list[int]


@dataclass(frozen=True, eq=False)
class Word2VecUpdateResult(UpdateResult):
    """It also holds the sentence, and every number of the update, unrounded."""

    pair: TrainingPair
    update: Word2VecUpdate


@dataclass(frozen=True, kw_only=True)
class Word2VecUpdateAnalysis(UpdateAnalysis):
    """An update with negative sampling (Mikolov et al., 2013), for one window of a sentence."""

    uses = (EMBEDDING, CORPUS)
    is_cbow: ClassVar[bool]
    resets: ClassVar = {
        **UpdateAnalysis.resets,
        "sentence": ("centre", "context"),
        "centre": ("context",),
    }

    sentence: str = ""  # if it is empty, one is taken from the corpus
    # Places among the sentence's known words, counted from 0
    centre: int | None = None  # None for a content word near the middle
    context: int | None = None  # None for the first in the window; CBOW has none

    def compute(self, inputs: Inputs) -> Work[Result]:
        copy = yield from self._copy(inputs, _make_update)
        lexicon = copy.model.lexicon
        words = [lexicon.words[row] for row in self._sentence_rows(inputs, copy.model)]
        pair = self._pair(words[:_MOST_WORDS], copy.settings["window"])
        centres = pair.window if self.is_cbow else [pair.centre]
        wanted = (tuple(words[at] for at in centres), words[pair.context], self.rate)
        update = _make_update(copy, wanted)
        # The noise words are drawn at the second stage.
        targets = [lexicon.words[row] for row in update.targets[: None if self.stage else 1]]
        vectors = [
            ("v" if self.is_cbow else f"v: {words[pair.centre]}", "highlight"),
            (f"u: {targets[0]}", "accent"),
            *((word, "muted") for word in targets[1:]),
        ]
        formula = self._formula(copy, pair, update)
        parts = self._parts(formula, self._columns(copy, targets, update), update.moves, vectors)
        later = [at for at in pair.window if at > pair.context and not self.is_cbow]
        centre, context = (pair.centre, later[0]) if later else (pair.centre + 1, None)
        return Word2VecUpdateResult(
            {"sentence": Statement(f"{_('Sentence')}: {' '.join(words[:_MOST_WORDS])}"), **parts},
            replace(self._keeping(wanted), centre=centre, context=context),
            pair,
            update,
            chosen={} if self.is_cbow else {"context": pair.context},
            options={"context": {at: words[at] for at in pair.window}},
        )

    def _sentence_rows(self, inputs: Inputs, model: Embedding) -> list[int]:
        """With none typed, it is from the given corpus, or else from the model's own."""
        lexicon = model.lexicon
        if self.sentence.strip():
            return lexicon.rows_in(self.sentence.strip())
        sentence = sample_sentence(inputs.corpus) if CORPUS in inputs.items else ""
        rows = lexicon.rows_in(sentence)
        # The few words that a model knows of another text's sentence would make nonsense.
        if len(rows) >= max(2, _MOSTLY * len(lexicon.tokenizer.tokenize(sentence))):
            return rows
        saved, project = inputs.entries.get(EMBEDDING), inputs.project
        if project and (own := project.entry(saved.corpus if saved else project.corpus_of(model))):
            sentence = inputs.memos[EMBEDDING].value(
                "sample sentence", own.id, lambda: sample_sentence(inputs.load(own))
            )
            return lexicon.rows_in(sentence)
        plain = (words for words in _PLAIN_SENTENCES if all(w in lexicon.rows for w in words))
        return next(([lexicon.rows[word] for word in words] for words in plain), rows)

    def _pair(self, words: list[str], reach: int) -> TrainingPair:
        if len(words) < 2:
            raise WordscopeError(_("Type a sentence with at least two words that the model knows."))
        places = sorted(range(len(words)), key=lambda at: abs(at - len(words) // 2))
        usual = max(places, key=lambda at: has_content(words[at]))
        centre = usual if self.centre is None else self.centre % len(words)
        window = [at for at in range(len(words)) if 0 < abs(at - centre) <= reach]
        context = next((at for at in window if at == self.context), window[0])
        return TrainingPair(words, centre, centre if self.is_cbow else context, window)

    def _columns(self, copy: ModelCopy, words: list[str], update: Word2VecUpdate) -> list[Column]:
        role = _("middle") if self.is_cbow else _("context")
        staged = [  # each with the stage at which it appears
            (0, Column(_("Role"), [role, *(_("noise") for _word in words[1:])])),
            (0, Column(_("Word"), words)),
            (2, Column("u · v", update.dots, _four)),
            (3, Column("σ", update.sigmoids, _four)),
            (4, Column(_("Loss"), update.losses, _four)),
            (5, Column(_("Error"), update.errors, _four)),
            (5, Column(_("New u · v"), update.dots_after, _four)),
        ]
        columns = [column for first, column in staged if first <= self.stage]
        if self.stage == 1:
            counts = copy.model.lexicon.counts
            assert counts is not None
            chances = noise_probabilities(counts)[update.targets]
            columns.append(Column(_("Chance of a draw"), chances, digits))
        return columns

    def _formula(self, copy: ModelCopy, pair: TrainingPair, update: Word2VecUpdate) -> Formula:
        has_pieces = copy.model.subwords is not None
        lines = [list(self.stages.values())[self.stage]]
        if self.stage == 2 and has_pieces:
            lines.append(_PIECES)
        if self.stage == LAST_STAGE and (has_pieces or self.is_cbow):
            lines.append(_WHOLE_STEP)
        if self.stage == LAST_STAGE and update.dots_after[0] < update.dots[0]:
            lines.append(_OUTWEIGHED)
        v, u = (move.before for move in update.moves[:2])
        products = [f"({digits(a, 3)})({digits(b, 3)})" for a, b in zip(u[:4], v, strict=False)]
        divided = pair.words[pair.window[0] if self.is_cbow else pair.centre]
        numbers = {
            "word": divided,
            "pieces": "  ".join(_first(pieces_of(divided), _MOST_PIECES)),
            "window": copy.settings["window"],
            "centre": pair.words[pair.centre],
            "context": pair.words[pair.context],
            "products": " + ".join(_first(products, 3)),
            "dot": _four(update.dots[0]),
            "negated": _four(-update.dots[0]),
            "sigmoid": _four(update.sigmoids[0]),
            "losses": " + ".join(map(_four, update.losses)),
            "loss": _four(update.losses.sum()),
            "after": _four(update.loss_after),
        }
        advice = _("Click a word to make it the centre.")
        if self.is_cbow:
            advice = _("Click a word to put it in the middle.")
        return Formula("\n".join(map(_, lines)), numbers, advice if self.stage == 0 else "")


@dataclass(frozen=True, kw_only=True)
class SkipGramUpdateAnalysis(Word2VecUpdateAnalysis):
    """One stage of skip-gram's update for a pair: its `formula`, `numbers` and `vectors`."""

    name = "skipgram-update"
    trainer = SkipGram
    stages = _STAGES
    is_cbow = False

    rate: float = setting(SkipGramSettings().first_rate, RATE)


@dataclass(frozen=True, kw_only=True)
class CBOWUpdateAnalysis(Word2VecUpdateAnalysis):
    """One stage of CBOW's update for a window: its `formula`, `numbers` and `vectors`."""

    name = "cbow-update"
    trainer = CBOW
    stages = _CBOW_STAGES
    is_cbow = True
    roles: ClassVar = {
        **UpdateAnalysis.roles,
        "highlight": N_("the window's mean"),
        "accent": N_("middle word"),
    }
    across = N_("Further right is a larger dot product with the window's mean.")

    rate: float = setting(CBOWSettings().first_rate, RATE)


def _make_update(copy: ModelCopy, wanted: KeptUpdate) -> Word2VecUpdate:
    centres, context, rate = wanted
    *centre_rows, row = map(copy.model.lexicon.row, (*centres, context))
    return word2vec_update(copy, centre_rows, row, copy.draw_noise(row), rate)


def _first(texts: list[str], most: int) -> list[str]:
    """Return so many of the texts, and an ellipsis in place of any others."""
    return [*texts[:most], "…"] if len(texts) > most else texts
