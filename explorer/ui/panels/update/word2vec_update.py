"""One update of skip-gram or CBOW, from the window to the vectors moving."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QLineEdit

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.numbers import digits, fixed
from explorer.model.embedding.analysis.one_update import ModelCopy, Word2VecUpdate, word2vec_update
from explorer.model.embedding.methods.word2vec.sampling import noise_probabilities
from explorer.model.embedding.methods.word2vec.trainer import SkipGram
from explorer.model.embedding.subwords import pieces_of
from explorer.model.project.entries import EMBEDDING
from explorer.model.results.colours import Key
from explorer.model.results.table import Column
from explorer.model.text.corpus import Corpus
from explorer.model.text.search.concordance import sample_sentence
from explorer.model.text.tokenizing.content_words import has_content
from explorer.ui.panels.update.base import UpdateTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import choice, label, row, set_options
from explorer.ui.widgets.legend import Legend
from explorer.ui.widgets.text.token_strip import Chip, TokenStrip
from explorer.ui.widgets.theme import named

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


class _TrainingPair(NamedTuple):
    rows: list[int]  # the sentence
    centre: int  # places in it
    context: int
    window: list[int]
    update: Word2VecUpdate


class Word2VecUpdateTab(UpdateTab):
    def __init__(self, trainer: type[SkipGram], workspace: Workspace) -> None:
        settings = trainer.settings_type()
        super().__init__(trainer, workspace, [_(title) for title in _STAGES], settings.first_rate)
        self._is_cbow = settings.is_cbow
        if self._is_cbow:
            self.roles |= {"highlight": _("the window's mean"), "accent": _("middle word")}
            self.across = _("Further right is a larger dot product with the window's mean.")
        self.pair: _TrainingPair | None = None
        self._centre: int | None = None
        self._context: int | None = None
        self.sentence = QLineEdit(
            placeholderText=_("Type a sentence, or use this one from the corpus")
        )
        self.sentence.setAccessibleName(_("Sentence"))
        self.context = choice(_("Context word"), {}, self._choose_context)
        self.strip = TokenStrip(_("The sentence's words"))
        legend = Legend()
        roles = self.roles | {"accent_soft": _("window")}
        marked = ["highlight"] * (not self._is_cbow) + ["accent", "accent_soft"]
        legend.show_entries([Key(roles[colour], colour, "box") for colour in marked])
        choosing = () if self._is_cbow else (label(_("Context word"), "muted"), self.context)
        self.lay_out(
            row(self.sentence, *choosing, grow=self.sentence),
            legend,
            self.strip,
        )
        self.keep(sentence=self.sentence)
        self.forget_unknown(EMBEDDING, self.sentence)
        self.sentence.returnPressed.connect(partial(self._choose_centre, None))
        self.strip.picked.connect(self._choose_centre)

    def work_out(self, copy: ModelCopy) -> None:
        text = self.sentence.text()
        corpus = self.workspace.corpus
        load_its_corpus = self._loader_of_its_corpus()
        rate = self.rate.value()
        lexicon = copy.model.lexicon
        wanted = (self._centre, self._context)

        def work() -> _TrainingPair:
            rows = lexicon.rows_in(text.strip() or (sample_sentence(corpus) if corpus else ""))
            if len(rows) < 2 and load_its_corpus and not text.strip():
                rows = lexicon.rows_in(sample_sentence(load_its_corpus()))
            rows = rows[:_MOST_WORDS]
            reach = copy.settings["window"]
            if len(rows) < 2:
                raise WordscopeError(
                    _("Type a sentence with at least two words that the model knows.")
                )
            places = sorted(range(len(rows)), key=lambda at: abs(at - len(rows) // 2))
            usual = max(places, key=lambda at: has_content(lexicon.words[rows[at]]))
            centre = usual if wanted[0] is None else wanted[0] % len(rows)
            window = [at for at in range(len(rows)) if 0 < abs(at - centre) <= reach]
            context = wanted[1] if wanted[1] is not None and wanted[1] in window else window[0]
            context, centres = (centre, window) if self._is_cbow else (context, [centre])
            noise = copy.draw_noise(rows[context])
            update = word2vec_update(copy, [rows[at] for at in centres], rows[context], noise, rate)
            return _TrainingPair(rows, centre, context, window, update)

        self.ask(work, partial(self._take_pair, copy))

    def advance(self) -> None:
        if pair := self.pair:
            later = [at for at in pair.window if at > pair.context and not self._is_cbow]
            self._centre, self._context = (
                (pair.centre, later[0]) if later else (pair.centre + 1, None)
            )

    def show_stage(self, stage: int) -> list[tuple[str, str]]:
        assert self.pair and self.copy
        update = self.pair.update
        lexicon = self.copy.model.lexicon
        assert lexicon.counts is not None
        centre = lexicon.words[self.pair.rows[self.pair.centre]]
        words = [lexicon.words[each] for each in update.targets][: None if stage else 1]
        probabilities = noise_probabilities(lexicon.counts)[update.targets]
        four = partial(fixed, places=4)
        role = _("middle") if self._is_cbow else _("context")
        columns = [
            (0, Column(_("Role"), [role] + [_("noise")] * (len(words) - 1))),
            (0, Column(_("Word"), words)),
            (2, Column("u · v", update.dots, four)),
            (3, Column("σ", update.sigmoids, four)),
            (4, Column(_("Loss"), update.losses, four)),
            (5, Column(_("Error"), update.errors, four)),
            (5, Column(_("New u · v"), update.dots_after, four)),
        ]
        drawing = [Column(_("Chance of a draw"), probabilities, digits)] if stage == 1 else []
        self.table.fill([each for first, each in columns if first <= stage] + drawing)
        u = update.moves[1].before
        v = update.moves[0].before
        products = [f"({digits(a, 3)})({digits(b, 3)})" for a, b in zip(u[:3], v, strict=False)]
        has_pieces = self.copy.model.subwords is not None
        lines = [_(list((_CBOW_STAGES if self._is_cbow else _STAGES).values())[stage])]
        lines += [_(_PIECES)] * (has_pieces and stage == 2)
        lines += [_(_WHOLE_STEP)] * ((has_pieces or self._is_cbow) and stage == 5)
        lines += [_(_OUTWEIGHED)] * bool(stage == 5 and update.dots_after[0] < update.dots[0])
        inside = lexicon.words[self.pair.rows[self.pair.window[0]]] if self._is_cbow else centre
        pieces = pieces_of(inside)
        advice = _("Click a word to make it the centre.")
        advice = _("Click a word to put it in the middle.") if self._is_cbow else advice
        self.formula.write(
            "\n".join(lines),
            advice * (stage == 0),
            word=inside,
            pieces="  ".join(pieces[:_MOST_PIECES] + ["…"] * (len(pieces) > _MOST_PIECES)),
            window=self.copy.settings["window"],
            centre=centre,
            context=words[0],
            products=" + ".join(products + ["…"] * (len(u) > 3)),
            dot=four(update.dots[0]),
            negated=four(-update.dots[0]),
            sigmoid=four(update.sigmoids[0]),
            losses=" + ".join(map(four, update.losses)),
            loss=four(update.losses.sum()),
            after=four(update.loss_after),
        )
        noise = [(word, "muted") for word in words[1:]]
        return [
            ("v" if self._is_cbow else f"v: {centre}", "highlight"),
            (f"u: {words[0]}", "accent"),
            *noise,
        ]

    def _loader_of_its_corpus(self) -> Callable[[], Corpus] | None:
        """Return what loads the model's own text, which need not be the one in view."""
        workspace = self.workspace
        run = workspace.trainings.watched
        source = run.request if run else workspace.entry(EMBEDDING)
        entry = workspace.project.entry(source.corpus) if source else None
        return workspace.loader(entry) if entry else None

    def _choose_centre(self, place: int | None) -> None:
        self._centre = place
        self._context = None
        self.invalidate()

    def _choose_context(self) -> None:
        self._context = self.context.currentData()
        self.invalidate()

    def _take_pair(self, copy: ModelCopy, pair: _TrainingPair) -> None:
        self.pair = pair
        words = [copy.model.lexicon.words[each] for each in pair.rows]
        fills = dict.fromkeys(pair.window, named("accent_soft"))
        fills |= {pair.centre: named("highlight"), pair.context: named("accent")}
        self.strip.show_chips([Chip(word, fills.get(at)) for at, word in enumerate(words)])
        self.strip.mark(pair.centre)
        set_options(self.context, {at: words[at] for at in pair.window}, pair.context)
        self.worked_out(pair.update.moves)
