import math

import numpy as np
import pytest

from tests.ui.driving import (
    choose,
    click,
    click_cell,
    click_row,
    enter,
    fill,
    settle,
    show_tab,
    train_vectors,
    type_corpus,
)

pytestmark = pytest.mark.slow


def test_a_typed_sentence_can_be_checked_by_hand(window):
    type_corpus(window, "I like deep learning")
    counts = window.counts
    assert (
        show_tab(window, counts, counts.one_hot).vectors.grid.values.tolist() == np.eye(4).tolist()
    )
    assert counts.one_hot.table.texts(1) == ["1.414"] * 6
    tab = show_tab(window, counts, counts.cooccurrence)
    fill(counts.window_form, window=1)
    choose(tab.measure, "probability")
    settle(window)
    click_cell(tab.heat_map, 1, 2)
    settle(window)
    assert tab.result["formula"].text.startswith("P(deep | like)")
    assert tab.result["formula"].text.endswith("= 1 / 2 = 0.5")
    assert window.concordance.heading.text() == "X(like, deep) = 1, from one pair"
    assert "I like deep learning" in window.concordance.text.toPlainText()
    tab = show_tab(window, counts, counts.ratios)
    for box, word in ((tab.first, "i"), (tab.second, "deep"), (tab.probes, "like learning i")):
        enter(box, word)
    settle(window)
    assert tab.table.texts(5) == ["2", "0", "none: a count is 0"]
    choose(tab.form, "contexts")
    settle(window)
    click_row(tab.table, 0)
    settle(window)
    assert tab.result["formula"].text.endswith("(1 / 2) / (1 / 2)\n= 0.5 / 0.5 = 1")
    enter(tab.first, "zebra")
    settle(window)
    assert "never seen" in tab.notice.text()
    assert not tab.table.columns


def test_tfidf_shows_its_working(window):
    type_corpus(window, "a a b\na c\na b d")
    tab = show_tab(window, window.counts, window.counts.tfidf)
    assert tab.terms.texts(0) == ["b", "a"]
    assert tab.result["formula"].text.endswith("= 1 · log(3 / 2) = 1 · 0.405465 = 0.4055")
    enter(tab.search, "C")
    settle(window)
    click_row(tab.documents, 0)
    settle(window)
    assert tab.terms.texts(1) == ["1.099", "0"]
    click_row(tab.terms, 0)
    window.layouts.add("concordance")
    settle(window)
    assert window.concordance.heading.text() == "c: once"


def test_training_brings_related_words_closer(trained):
    train_vectors(trained, "ppmi", dim=8)
    tab = show_tab(trained, trained.counts, trained.counts.one_hot)
    enter(tab.box, "cat dog 火箭")
    settle(trained)
    assert [each.title.split()[0] for each in tab.table.columns[3:]] == ["Skip-gram", "PPMI"]
    for column in (3, 4):
        near, far, _ = map(float, tab.table.texts(column))
        assert near < far / 2


def test_chapters_slices_and_markup_in_the_text(window):
    type_corpus(window, "Chapter 1\n" + "<b>sea</b> ship\n" * 60 + "Chapter 2\nland ship")
    fill(window.corpus.form, document="chapter", tokenizer="whitespace")
    click(window.corpus.apply_button)
    settle(window)
    tab = show_tab(window, window.counts, window.counts.slices)
    assert "land" in tab.slices[1].table.texts(0)
    click_row(tab.slices[0].table, 0)
    settle(window)
    assert "<b>sea</b> ship" in window.concordance.text.toPlainText()
    assert tab.plot.curves[0].yData.tolist() == [10_000 * 60 / 122, 0]
    click(window.concordance.pager.forward)
    settle(window)
    assert window.concordance.text.toPlainText().startswith("51 · Chapter 1")


def test_a_suggestion_is_added_with_its_contexts_in_view(window):
    type_corpus(window, "\n".join(f"a{n} b{n} new york c{n} d{n}" for n in range(20)))
    tab = show_tab(window, window.corpus, window.corpus.suggestions)
    assert tab.table.texts(1) == ["new york"]
    assert tab.contexts.texts(0)[1] == "a1 b1 "
    click(tab.add_button)
    assert tab.table.texts(0) == ["✓"]
    waiting_export = tab.table.rows()
    click(window.corpus.apply_button)
    settle(window)
    tab.refresh()
    window.corpus.form.fields["dictionary"].changed.emit()
    assert list(waiting_export)[1] == ["✓", "new york", 20, 0]
    assert window.workspace.corpus.lexicon.words[0] == "new_york"


def test_a_suggestion_from_the_last_corpus_has_no_contexts_in_the_next(window):
    type_corpus(window, "\n".join(f"a{n} b{n} new york c{n} d{n}" for n in range(20)))
    tab = show_tab(window, window.corpus, window.corpus.suggestions)
    found = tab._found
    type_corpus(window, "the ferry ran until the bridge opened")
    tab._show(found)  # as when the suggestions arrive after the corpus has changed
    settle(window)
    assert tab.contexts.model().rowCount() == 0


def step_through(window, tab):
    formulas = []
    for _stage in tab.stages.buttons:
        formulas.append(tab.result["formula"].text)
        click(tab.forward)
        settle(window)
    return formulas


def test_stepping_through_skip_gram_changes_only_a_copy(trained):
    kept = trained.workspace.model.weights["context"].copy()
    tab = show_tab(trained, trained.inside, trained.inside.skipgram)
    choose(tab.start, "untrained")
    enter(tab.sentence, "The cat, the dog and the goat")
    settle(trained)
    terms = len(tab.result.update.targets)
    formulas = step_through(trained, tab)
    assert "the centre, dog" in formulas[0]
    assert formulas[4].endswith(f"= {terms * math.log(2):.4f}")
    assert (len(tab.settings.updates), tab.context.currentText()) == (1, "goat")
    assert np.array_equal(trained.workspace.model.weights["context"], kept)


def test_the_views_of_glove(loaded):
    train_vectors(loaded, "glove", dim=8, weighting="flat", device="cpu")
    inside = loaded.inside
    model = loaded.workspace.model
    tab = show_tab(loaded, inside, inside.glove)
    enter(tab.boxes[0], "zebra")
    enter(tab.boxes[1], "zebra")
    settle(loaded)
    assert step_through(loaded, tab)[0].endswith("log 6 = 1.7918.")
    enter(tab.boxes[1], "cat")
    settle(loaded)
    assert "never stands near" in tab.notice.text()
    assert float(show_tab(loaded, inside, inside.fit).fit_note.text().split()[-1]) > 0.9
    choose(inside.vector, "context")
    tab = show_tab(loaded, inside, inside.frequency)
    assert np.array_equal(loaded.workspace.selection.vectors.matrix, model.weights["context"])
    lengths = np.linalg.norm(model.weights["context"], axis=1)
    r = np.corrcoef(np.log(model.lexicon.counts), lengths)[0, 1]
    assert tab.widgets["length_r"].text().endswith(f"{abs(r):.3f}")
    type_corpus(loaded, "another text")
    assert "Open the corpus" in show_tab(loaded, inside, inside.fit).notice.text()
