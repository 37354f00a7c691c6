"""The test of one chosen word, and passages in place of a few long documents."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from explorer import model as ws
from explorer.model.counts.passages import cut_into_passages
from explorer.model.counts.significance import DocumentSample, p_values
from explorer.model.embedding.analysis.contexts import Profiles, count_periods
from explorer.model.embedding.analysis.periods import units_of
from explorer.model.embedding.analysis.word_drift import find_word_drift
from tests.two_books import MOVED, write_books

FILES = ["file = a.txt", "file = b.txt"]


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    return ws.run(ws.read_corpus(write_books(tmp_path_factory.mktemp("two") / "books")))


def table(tmp_path, rows):
    (tmp_path / "t.tsv").write_text("\n".join(["group\ttext", *map("\t".join, rows)]), "utf-8")
    return ws.run(ws.read_corpus(tmp_path / "t.tsv"))


def test_passages_are_equal_and_never_span_documents():
    edges, documents = cut_into_passages(np.array([0, 3, 3, 14, 22]), 4)
    assert edges.tolist() == [0, 3, 3, 8, 14, 18, 22] and documents.tolist() == [0, 1, 2, 2, 3, 3]


def test_documents_stay_the_unit_unless_they_are_few_or_one_is_most_of_the_text(tmp_path):
    def passages(*lengths):
        rows = [(group, "word " * length) for group in "ab" for length in lengths]
        return units_of(table(tmp_path, rows), ["group = a", "group = b"], 3).passages

    assert passages(900, 1000, 1100) == passages(50, 50) == 0
    assert (passages(1500, 1500), passages(2900, 50, 50)) == (60, 62)


def test_the_moved_word_is_flagged_and_a_difference_in_style_is_not(books):
    found = ws.run(ws.word_drift(books, "file", MOVED.upper()))
    assert (found.word, found.beyond_chance, found.p) == (MOVED, True, 1 / 40)
    assert books.documents == 2 and "60 passages" in found.summary and not found.caution
    for use, topic, document in zip(found.periods, ("t0", "t1"), (0, 1), strict=True):
        assert use.occurrences == books.document_text(document).count(MOVED)
        assert {word[:2] for word in use.before[:5] + use.after[:5]} == {topic}
    counts = ws.run(count_periods(books, FILES))
    steady = [f"t{topic}w{n}" for topic in range(2, 10) for n in range(3)]
    assert sum(ws.run(find_word_drift(counts, word)).beyond_chance for word in steady) <= 2


def test_a_change_equals_the_equations_written_out(books):
    counts = ws.run(count_periods(books, FILES))
    row = books.lexicon.row(MOVED)
    (sample,) = ws.run(counts.samples(np.array([row]), np.arange(2)))
    weights, expected, _square = counts.weighting
    size = len(expected) // 3
    words = books.vocabulary.ranks[books.token_ids]
    profiles, masses = [[], []], [[], []]
    for (start, end), book in zip(pairwise(counts.units.edges), counts.units.periods, strict=True):
        first, last = books.document_tokens[book : book + 2]
        places = start + np.flatnonzero(words[start:end] == row)
        seen = np.zeros((3, size))
        for place in places:
            for offset in (-4, -3, -2, -1, 1, 2, 3, 4):
                word = words[place + offset] if first <= place + offset < last else -1
                seen[{-1: 0, 1: 1}.get(offset, 2), word] += 1 if abs(offset) == 1 else 0.5
        if n := len(places):
            profiles[book].append((seen.ravel() * weights[book] - n * expected) / n**0.5)
            masses[book].append(n**0.5)
    means, reliabilities = [], []
    for v, m in zip(map(np.array, profiles), map(np.array, masses), strict=True):
        apart = ~np.eye(len(m), dtype=bool)
        means.append(mean := v.sum(axis=0) / m.sum())
        reliabilities.append((v @ v.T)[apart].sum() / np.outer(m, m)[apart].sum() / (mean @ mean))
    cosine = means[0] @ means[1] / np.linalg.norm(means, axis=1).prod()
    own = Profiles(counts, sample)
    wanted = 1 - cosine / (np.prod(reliabilities) ** 0.5 + 0.1)
    assert own.changes(own.periods)[0, 1] == pytest.approx(wanted)


def test_more_groups_name_the_odd_one_and_leave_out_one_that_lacks_the_word(books, tmp_path):
    a, b = (books.document_text(at).splitlines() for at in range(2))
    rows = [("pq"[at % 2], line) for at, line in enumerate(a)] + [("r", line) for line in b[:700]]
    rows += [("s", line) for line in b[700:] if MOVED not in line][:600]
    found = ws.run(ws.word_drift(table(tmp_path, rows), "group", MOVED, 4))
    assert found.beyond_chance and "r" in found.furthest and not found.passages
    assert [use.name for use in found.periods if not use.is_tested] == ["s"]
    assert "s (0)" in found.caution


def test_a_rare_or_absent_word_or_a_tiny_vocabulary_gets_no_claim(books, tmp_path, caplog):
    found = ws.run(ws.word_drift(books, "file", "anna"))
    assert (found.p, found.beyond_chance) == (None, False) and "b.txt (0)" in caplog.text
    with pytest.raises(ws.WordscopeError, match="never seen"):
        ws.run(ws.word_drift(books, "file", "zebra"))
    tiny = table(tmp_path, [("a", "the cat sat"), ("b", "one cat ran"), ("c", "a dog")] * 20)
    found = ws.run(ws.word_drift(tiny, "group", "cat"))
    assert found.p is None and "only 0 other words" in found.caution
    assert ws.run(ws.word_drift(tiny, "group", "dog")).p is None


@pytest.mark.slow
def test_two_long_files_are_trained_on_by_passages(books):
    found = ws.run(ws.drift(books, "file", 2, ws.PPMISettings(dim=12)))
    assert (found[0].word, found[0].beyond_chance) == (MOVED, True)
    assert "60 passages" in found.summary and [size.documents for size in found.periods] == [1, 1]


def test_keywords_of_two_long_files_are_tested_by_passages_and_of_short_ones_not(books):
    found = ws.run(ws.keywords(books, *FILES))
    flagged = {keyword.word for keyword in found if keyword.beyond_chance}
    assert {"anna", "boris", "the", "of"} <= flagged and "30 passages" in found.summary
    assert all(word[:2] in ("t0", "t1") for word in flagged - {"anna", "boris", "the", "of"})
    # Each book has 15,000 tokens. As documents, its 15 passages must give the same p.
    edges = np.arange(0, 30_001, 1000)
    counts = ws.run(ws.count_tfidf(books.of_documents(edges, np.arange(30)))).by_document
    halves = [DocumentSample(counts[at : at + 15], np.full(15, 900.0)) for at in (0, 15)]
    by_row = sorted(found, key=lambda keyword: books.lexicon.row(keyword.word))
    wanted = p_values(np.array([keyword.g2 for keyword in by_row]), *halves)
    assert [keyword.p for keyword in by_row] == pytest.approx(wanted)
    short = replace(books, document_tokens=np.array([0, 5000, 30_000]))
    assert "too few documents" in ws.run(ws.keywords(short, *FILES)).caution
