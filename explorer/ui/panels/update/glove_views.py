"""GloVe against its counts, and any model's vectors against frequency."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from explorer.model.base.language import _
from explorer.model.base.numbers import digits, exact, fixed, operand
from explorer.model.base.ranking import top_rows
from explorer.model.embedding.embedding import Embedding
from explorer.model.embedding.methods.glove.diagnosis import (
    CountSurvey,
    ImpliedRatio,
    by_frequency,
    correlation,
    fitted,
    implied_ratio,
    survey_counts,
)
from explorer.model.embedding.methods.glove.settings import GloVeSettings
from explorer.model.project.entries import EMBEDDING
from explorer.model.results.figures import Series
from explorer.model.text.lexicon import Lexicon
from explorer.model.text.tokenizing.content_words import content_rows, has_content
from explorer.ui.panel import Tab
from explorer.ui.state.cached import Cached
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.basics import boxed, column, label, row
from explorer.ui.widgets.charts.plot import Plot
from explorer.ui.widgets.diagrams.formula import FormulaView
from explorer.ui.widgets.forms.word_box import WordBox

_PLOTTED_WORDS = 1500
_CANDIDATES = 200


class Survey(Cached[CountSurvey]):
    """A model's file holds no counts, so they are made again from its corpus."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace

    def of(self, model: Embedding, asker: Tab) -> CountSurvey | None:
        corpus = self._workspace.corpus
        counts = None
        if corpus and model.record and model.was_trained_on(corpus):
            settings = GloVeSettings.from_json(model.record.settings).counting
            counts = self.get((corpus, settings), lambda: survey_counts(corpus, settings))
            asker.notice.dismiss()
        else:
            self.forget()
            message = _("This view needs the counts. Open the corpus that the model learnt from.")
            asker.notice.caution(message)
        if counts is None:
            asker.lane.forget()
            asker.clear()
        return counts


def centre_and_contexts(
    lexicon: Lexicon, counts: CountSurvey, typed: Sequence[str], selected: str | None
) -> tuple[np.ndarray, list[int]]:
    """The centre's row of X, and the words' rows. Blanks are filled with words that it meets."""
    usual = lexicon.find(selected) if selected else None
    if typed[0] or usual is None:
        usual = lexicon.row(typed[0]) if typed[0] else int(content_rows(lexicon.words, 1)[0])
    x = counts.counter.row(usual)
    met = top_rows(x, _CANDIDATES).tolist()
    met.sort(key=lambda j: (not x[j], j == usual, not has_content(lexicon.words[j])))
    spare = iter(met * 2)
    return x, [usual, *(lexicon.row(word) if word else next(spare) for word in typed[1:])]


class FitTab(Tab):
    def __init__(self, workspace: Workspace, survey: Survey) -> None:
        super().__init__(_("Counts and fit"), workspace)
        self._survey = survey
        self.weights = Plot(_("count X"), _("pairs"), log_x=True, log_y=True)
        self.fit = Plot("log X", "w · w̃ + b + b̃")
        self.weights_note, self.fit_note = (label(role="muted", wrap=True) for _each in range(2))
        self.boxes = [
            WordBox(name, name, workspace.completions)
            for name in (_("Centre word i"), _("Context word j"), _("Context word k"))
        ]
        self.formula = FormulaView(3)
        plots = row(
            boxed(column(self.weights, self.weights_note, grow=self.weights)),
            boxed(column(self.fit, self.fit_note, grow=self.fit)),
        )
        plots.setStretch(0, 1)
        plots.setStretch(1, 1)
        ratio = row(label(_("A ratio"), "heading"), *self.boxes)
        self.keep(words=self.boxes)
        self.forget_unknown(EMBEDDING, *self.boxes)
        self.set_content(plots, ratio, self.formula, grow=plots)
        for box in self.boxes:
            box.entered.connect(self.invalidate)

    def refresh(self) -> None:
        model = self.workspace.model_in_view
        counts = self._survey.of(model, self) if model and model.kind == "glove" else None
        if not (model and counts):
            return
        typed = [box.text().strip() for box in self.boxes]
        selected = self.selection.word

        def work() -> tuple[np.ndarray, list[int], ImpliedRatio]:
            x, rows = centre_and_contexts(model.lexicon, counts, typed, selected)
            return fitted(model, counts.i, counts.j), rows, implied_ratio(model, x, *rows)

        def show(found: tuple[np.ndarray, list[int], ImpliedRatio]) -> None:
            assert model.record is not None
            self._show_weights(counts, model.record.settings["x_max"])
            self._show_fit(np.log(counts.x), found[0])
            self._show_ratio([model.lexicon.words[each] for each in found[1]], found[2])

        self.ask(work, show)

    def clear(self) -> None:
        self.formula.clear()
        if self._survey.value is None:
            self.weights.draw()
            self.fit.draw()

    def _show_weights(self, counts: CountSurvey, x_max: float) -> None:
        heights = np.repeat(np.maximum(counts.pairs, 1), 2)
        self.weights.draw(
            Series(np.repeat(counts.edges, 2), [1, *heights, 1], "point", "steps"),
            Series([x_max] * 2, [1, heights.max()], "highlight", "dashes", "x_max"),
        )
        note = _("The {pairs:,} pairs that were counted. From x_max on, they have full weight.")
        self.weights_note.setText(note.format(pairs=counts.pairs.sum()))

    def _show_fit(self, target: np.ndarray, values: np.ndarray) -> None:
        ends = [target.min(), target.max()]
        self.fit.draw(
            Series(target, values, style="dots"),
            Series(ends, ends, "highlight", "dashes", _("a perfect fit")),
        )
        note = _("{pairs:,} pairs, taken evenly from rare to frequent. Correlation: {r}")
        self.fit_note.setText(note.format(pairs=len(target), r=_r(correlation(target, values))))

    def _show_ratio(self, words: list[str], ratio: ImpliedRatio) -> None:
        counted = ratio.counted
        self.formula.write(
            _(
                "Counted: P({j} | {i}) / P({k} | {i}) = {xij} / {xik} = *{counted}*, "
                "with log {log}\n"
                "Implied: w_i · (w̃_j − w̃_k) + (b̃_j − b̃_k) = {dot} + {biases} = {sum}, "
                "so a ratio of *{implied}*"
            ),
            **dict(zip("ijk", words, strict=True)),
            xij=exact(ratio.x_ij),
            xik=exact(ratio.x_ik),
            counted=_("none: a count is 0") if counted is None else digits(counted),
            log=fixed(math.log(counted)) if counted else "—",
            dot=fixed(ratio.dot),
            biases=operand(fixed(ratio.biases)),
            sum=fixed(ratio.log_implied),
            implied=digits(math.exp(min(ratio.log_implied, 700))),
        )


class FrequencyTab(Tab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_("Frequency"), workspace)
        titles = {"length": _("vector length"), "centre_bias": "b", "context_bias": "b̃"}
        self.plots = {key: Plot(_("count"), title, log_x=True) for key, title in titles.items()}
        self.notes = {key: label(role="heading", wrap=True) for key in titles}
        self._titles = titles
        self._frames = {
            key: boxed(column(self.notes[key], plot, grow=plot)) for key, plot in self.plots.items()
        }
        plots = row(*self._frames.values())
        for at in range(len(titles)):
            plots.setStretch(at, 1)
        caption = _(
            "Vector length is said to grow with frequency. Each r is Pearson's correlation with "
            "log count over the whole vocabulary, most of which is rare; the dots are a sample, "
            "and the large one is the selected word."
        )
        self.set_content(label(caption, "muted", wrap=True), plots, grow=plots)

    def refresh(self) -> None:
        model = self.workspace.model_in_view
        if model and model.lexicon.counts is not None:
            keys = [key for key in self.plots if key == "length" or key in model.weights]
            self.ask(
                lambda: {key: by_frequency(model, key) for key in keys}, partial(self._show, model)
            )

    def _show(self, model: Embedding, found: dict[str, tuple[np.ndarray, float | None]]) -> None:
        counts = model.lexicon.counts
        word = self.selection.word
        assert counts is not None
        rows = np.unique(np.geomspace(1, len(counts), _PLOTTED_WORDS).astype(int) - 1)
        chosen = [model.lexicon.rows[word]] if word and word in model.lexicon.rows else []
        for key, frame in self._frames.items():
            frame.setVisible(key in found)
        for key, (values, r) in found.items():
            self.notes[key].setText(f"{self._titles[key]}: r = {_r(r)}")
            self.plots[key].draw(
                Series(counts[rows], values[rows], style="dots"),
                *(
                    Series([counts[at]], [values[at]], "highlight", "mark", word or "")
                    for at in chosen
                ),
            )


def _r(value: float | None) -> str:
    return "—" if value is None else fixed(value)
