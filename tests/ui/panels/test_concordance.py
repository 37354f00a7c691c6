"""Queries typed into the Concordance."""

import pytest

from tests.ui.driving import choose, enter, settle, type_corpus

pytestmark = pytest.mark.slow


def test_patterns_alternatives_and_words_with_marks(window):
    type_corpus(window, "The WHO and the U.N. use C++.\nUNICEF 发了T恤, said the WHO.\n")
    window.layouts.reveal("concordance")
    panel = window.concordance
    for query, heading in {
        "/^(WHO|UNICEF)$/": "/^(WHO|UNICEF)$/: 3 times",
        "U.N.": "u.n.: once",
        "C++": "c++: once",
        "T恤": "t恤: once",
        "who|the u.n.": "who|the u.n.: 3 times",
    }.items():
        enter(panel.box, query)
        settle(window)
        assert panel.heading.text() == heading
    choose(panel.form, "the u.n.")
    settle(window)
    assert panel.heading.text() == "the u.n.: once"
