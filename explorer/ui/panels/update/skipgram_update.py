"""One skip-gram update, from the window to the vectors moving."""

from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QLineEdit

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.numbers import digits, fixed
from explorer.model.embedding.analysis.one_update import ModelCopy, SkipGramUpdate, skipgram_update
from explorer.model.embedding.methods.word2vec.sampling import noise_probabilities
from explorer.model.embedding.methods.word2vec.trainer import SkipGram
from explorer.model.text.search.concordance import sample_sentence
from explorer.model.text.tokenizing.content_words import has_content
from explorer.ui.panels.update.base import UpdateTab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import choice, label, row, set_options
from explorer.ui.widgets.legend import Key, Legend
from explorer.ui.widgets.table import Column
from explorer.ui.widgets.text.token_strip import Chip, TokenStrip
from explorer.ui.widgets.theme import named

_MOST_WORDS = 40
_STAGES = {
    N_("Window"): N_(
        "The window reaches {window} words to each side of the centre, *{centre}*. Each word in it "
        "makes a pair with the centre. This update is for the context *{context}*.\n"
        "Click a word to make it the centre."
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


class _Pair(NamedTuple):
    rows: list[int]  # the sentence
    centre: int  # places in it
    context: int
    window: list[int]
    update: SkipGramUpdate


class SkipGramUpdateTab(UpdateTab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(SkipGram, workspace, [_(title) for title in _STAGES], rate=0.025)
        self.pair: _Pair | None = None
        self._centre: int | None = None
        self._context: int | None = None
        self.sentence = QLineEdit(
            placeholderText=_("Type a sentence, or use this one from the corpus")
        )
        self.sentence.setAccessibleName(_("Sentence"))
        self.context = choice(_("Context word"), {}, self._choose_context)
        self.strip = TokenStrip(_("The sentence's words"))
        legend = Legend()
        roles = {
            "highlight": _("centre word"),
            "accent": _("context word"),
            "accent_soft": _("window"),
        }
        legend.show_entries([Key(name, colour, "box") for colour, name in roles.items()])
        self.lay_out(
            row(self.sentence, label(_("Context word"), "muted"), self.context, grow=self.sentence),
            legend,
            self.strip,
        )
        self.keep(sentence=self.sentence)
        self.sentence.returnPressed.connect(partial(self._choose_centre, None))
        self.strip.picked.connect(self._choose_centre)

    def work_out(self, copy: ModelCopy) -> None:
        text = self.sentence.text()
        corpus = self.workspace.corpus
        rate = self.rate.value()
        lexicon = copy.model.lexicon
        wanted = (self._centre, self._context)

        def work() -> _Pair:
            rows = lexicon.rows_in(text.strip() or (sample_sentence(corpus) if corpus else ""))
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
            noise = copy.draw_noise(rows[context])
            update = skipgram_update(copy, rows[centre], rows[context], noise, rate)
            return _Pair(rows, centre, context, window, update)

        self.ask(work, partial(self._take_pair, copy))

    def advance(self) -> None:
        if pair := self.pair:
            later = [at for at in pair.window if at > pair.context]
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
        columns = [
            (0, Column(_("Role"), [_("context")] + [_("noise")] * (len(words) - 1))),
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
        self.formula.write(
            _(list(_STAGES.values())[stage]),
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
        return [(f"v: {centre}", "highlight"), (f"u: {words[0]}", "accent"), *noise]

    def _choose_centre(self, place: int | None) -> None:
        self._centre = place
        self._context = None
        self.invalidate()

    def _choose_context(self) -> None:
        self._context = self.context.currentData()
        self.invalidate()

    def _take_pair(self, copy: ModelCopy, pair: _Pair) -> None:
        self.pair = pair
        words = [copy.model.lexicon.words[each] for each in pair.rows]
        fills = dict.fromkeys(pair.window, named("accent_soft"))
        fills |= {pair.centre: named("highlight"), pair.context: named("accent")}
        self.strip.show_chips([Chip(word, fills.get(at)) for at, word in enumerate(words)])
        self.strip.mark(pair.centre)
        set_options(self.context, {at: words[at] for at in pair.window}, pair.context)
        self.worked_out(pair.update.moves)
