"""An answer that arrives after its question has changed."""

from dataclasses import replace

import pytest

from explorer.model import run, trace
from explorer.model.networks.trace import Change
from tests.networks import language_trainer
from tests.ui.driving import choose, enter, errors, settle, show_tab, train_vectors, type_corpus

pytestmark = pytest.mark.slow


def test_choosing_another_set_while_a_hidden_tab_is_scoring(trained):
    tab = show_tab(trained, trained.study, trained.study.evaluate)
    tab.invalidate()
    trained.study.pages.setCurrentIndex(0)
    tab.set.setCurrentIndex(1)
    settle(trained)
    show_tab(trained, trained.study, tab)
    assert tab.result.chosen["set"] == "en-pairs"


def test_a_hidden_concordance_does_not_keep_the_word_before(loaded):
    loaded.layouts.reveal("concordance")
    loaded.workspace.selection.pick_word("cat")
    loaded.concordance.hide()
    loaded.workspace.selection.pick_word("dog")
    settle(loaded)
    loaded.layouts.reveal("concordance")
    settle(loaded)
    assert loaded.concordance.heading.text().startswith("dog")


def test_a_hidden_update_does_not_keep_the_copy_before(trained):
    tab = show_tab(trained, trained.inside, trained.inside.skipgram)
    choose(tab.start, "untrained")
    settle(trained)
    tab.use_settings(tab.result.following)
    trained.inside.hide()
    tab.copy_again()
    settle(trained)
    show_tab(trained, trained.inside, tab)
    assert not tab.settings.updates and not tab.copy_note.text()


def test_what_was_typed_for_one_model_raises_no_error_with_the_next(trained):
    update = show_tab(trained, trained.inside, trained.inside.skipgram)
    enter(update.sentence, "cat dog horse")
    why = show_tab(trained, trained.study, trained.study.why)
    for box in why.boxes:
        enter(box, "cat dog")
    settle(trained)
    assert errors(trained)
    english = trained.workspace.entry("corpus")
    train_vectors(trained, "skipgram", epochs=1)
    assert update.sentence.text() == "cat dog horse"  # this model knows it too
    type_corpus(trained, "女王走进了花园。国王走进了城堡。\n" * 30)
    train_vectors(trained, "skipgram")
    show_tab(trained, trained.study, why)
    assert not errors(trained)
    trained.workspace.open_entry(english)  # the sentence comes from the model's own text
    show_tab(trained, trained.inside, update)
    assert not errors(trained) and not update.sentence.text()
    assert update.result.pair.words[0] in ("女王", "国王")


@pytest.mark.parametrize("newer", ["text", "network"])
def test_what_if_never_pairs_a_new_text_or_network_with_the_old_trace(window, newer):
    inspection = window.workspace.inspection
    first = run(language_trainer().run())
    inspection.use(first)
    inspection.read("cat dog")
    settle(window)
    text = "dog cat dog cat" if newer == "text" else "cat dog"
    network = first if newer == "text" else replace(first)
    inspection.use(network)
    inspection.read(text)
    assert inspection.text == "cat dog"
    inspection.change((Change("encoder", 0, "h", 0.0),))
    settle(window)
    assert inspection.text == text
    assert inspection.cursor.trace.network is network
    tokens = trace(network, text).tracks["encoder"].tokens
    assert (
        inspection.cursor.original.tracks["encoder"].tokens
        == inspection.cursor.track.tokens
        == tokens
    )
