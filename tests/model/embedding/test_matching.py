"""Each vector gets its own word, and each rating its own pair, however the files are laid out."""

import contextlib
import json

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.stats import spearmanr

from explorer.model import Vectors, WordscopeError, evaluate, load_embedding, run
from explorer.model.project.recognise import Kind, recognise
from tests.files import saved_by_numpy, sheet, tarred

pytestmark = pytest.mark.slow

WORDS = ["sun", "moon", "1990", "雨", "wind"]
MATRIX = np.random.default_rng(0).normal(size=(5, 4)).round(3).astype(np.float32)
NUMBERS = [[f"{each:.3f}" for each in row] for row in MATRIX]
SHUFFLED = [3, 0, 4, 1, 2]
NPY = saved_by_numpy(MATRIX)
LISTED = "\n".join(WORDS)


def lines(front, separator, top=""):
    rows = (front(at) + row for at, row in enumerate(NUMBERS))
    return top + "".join(separator.join(row) + "\n" for row in rows)


def word(at):
    return [WORDS[at]]


def load(folder, files):
    for name, content in files.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return run(load_embedding(folder / next(iter(files))))


SHEETS = {
    "pandas.csv": lines(word, ",", ",0,1,2,3\n"),
    "bare.csv": lines(word, ",").replace("\n", ",\r\n").encode("utf-8-sig"),
    "numbered.csv": lines(lambda at: [str(at), WORDS[at]], ",", ",word,a,b,c,d\n"),
    "german.csv": lines(word, ";", "Vektoren;;;;\nWort;a;b;c;d\n").replace(".", ","),
    "r.txt": lines(lambda at: [f'"{WORDS[at]}"'], " ", '"V1" "V2" "V3" "V4"\n'),
    "titled.tsv": lines(word, "\t", "word\t1\t2\t3\t4\n"),
    "last.csv": "".join(f"{','.join(row)},{w}\n" for w, row in zip(WORDS, NUMBERS, strict=True)),
    "packed.tgz": tarred({"v.txt": lines(word, " ", "5 4\n").encode()}),
}
PAIRED = [
    {"m.npy": NPY, "vocab.txt": "".join(f"{WORDS[at]} {at}\n" for at in SHUFFLED)},
    {"m.npy": NPY, "vocab.txt": "".join(f"{at + 1}\t{WORDS[at]}\n" for at in SHUFFLED)},
    {"m.npy": NPY, "vocab.csv": "word,id\n" + "".join(f"{WORDS[at]},{at}\n" for at in SHUFFLED)},
    {"m.npy": NPY, "vocab.txt": "".join(f"{each} {5 - at}\n" for at, each in enumerate(WORDS))},
    {"m.npy": NPY, "vocab.json": json.dumps({WORDS[at]: at for at in SHUFFLED})},
    {"m.npy": NPY, "vocab.json": json.dumps({at: WORDS[at] for at in SHUFFLED})},
    {"m.npy": NPY, "vocab.json": json.dumps(WORDS)},
    {"m.npy": NPY, "vocab.json": json.dumps({WORDS[at]: float(at) for at in SHUFFLED})},
    {"m.npy": NPY, "words.npy": saved_by_numpy(np.array(WORDS))},
    {"m.npy": NPY, "words.txt": " \n".join(WORDS)},
    {"t.tsv": lines(lambda at: [str(at + 1)], "\t"), "metadata.tsv": LISTED},
    {"t.tsv": lines(lambda at: [], "\t", "a\tb\tc\td\n"), "metadata.tsv": LISTED},
    {"t.tsv": lines(lambda at: [], "\t", "0\t1\t2\t3\n"), "metadata.tsv": "word\n" + LISTED},
    {"t.csv": lines(lambda at: [str(at)], ",", ",0,1,2,3\n"), "metadata.tsv": LISTED},
]


@pytest.mark.parametrize("files", [*({n: each} for n, each in SHEETS.items()), *PAIRED], ids=list)
def test_every_word_gets_its_own_vector(tmp_path, files):
    vectors = load(tmp_path, files).vectors
    assert vectors.words == WORDS
    assert np.array_equal(vectors.matrix, MATRIX)
    kinds = [Kind.VECTORS] if len(files) == 1 else [Kind.MATRIX, Kind.TEXT]
    assert [recognise(tmp_path / name) for name in files] == kinds


def test_a_vocabulary_may_leave_the_first_row_to_padding(tmp_path):
    vocabulary = json.dumps({WORDS[at]: at for at in SHUFFLED if at})
    assert load(tmp_path, {"m.npy": NPY, "vocab.json": vocabulary}).vectors.words[1:] == WORDS[1:]


def test_a_table_of_texts_and_scores_is_no_set_of_vectors(tmp_path):
    (tmp_path / "a.csv").write_text(lines(lambda at: [f"It was a fine day {at}"], ","))
    assert recognise(tmp_path / "a.csv") is Kind.TEXT


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"s.txt": "2 9\na 0:1.5 3:2\nb 1:0.5\n"}, "sparse, written as index:value"),
        ({"m.npy": NPY, "words.npy": saved_by_numpy(np.array(WORDS, object))}, "pickle"),
        ({"m.npy": NPY, "vocab.json": '{"a": 0, "b": 1, "c": 2, "d": 3, "e": 9}'}, "indices"),
        ({"m.npy": NPY, "vocab.json": "7"}, "cannot be read as JSON"),
        ({"m.npy": NPY, "vocab.json": '{"a": null}'}, "“a” has no whole number"),
    ],
)
def test_refusals(tmp_path, files, message):
    with pytest.raises(WordscopeError, match=message):
        load(tmp_path, files)


VECTORS = Vectors(["sun", "moon", "star", "rain", "wind"], MATRIX)
RATED = [("sun", "moon", 7.5), ("sun", "rain", 2), ("star", "moon", 8.25), ("wind", "rain", 6)]


def rated(row, top=""):
    return top + "".join(row.format(a, b, n, at) + "\n" for at, (a, b, n) in enumerate(RATED))


SETS = {
    "simlex.txt": rated("{0}\t{1}\tN\t{2}\t4.{3}", "word1\tword2\tPOS\tSimLex999\tconc(w1)\n"),
    "late.csv": rated("{3},{0},{1},1.{3},{2}", "ID,Word 1,Word 2,SD,Mean (0-10)\n"),
    "notes.csv": rated('{0},{1},{2},"a note, {3}"', "My pairs,,,\n,,,\nA,B,Score 1,Note\n"),
    "kinds.txt": rated("t\t{0}\t{1}\t{2}"),
    "men.txt": rated("{0}-n {1}-n {2}"),
    "german.csv": rated("{0};{1};{2}").replace(".", ","),
    "chinese.txt": rated("{0}，{1}，{2}", "词语1，词语2，相似度\n"),
    "book.xlsx": sheet(
        [["Ratings"], [], [None, "a", "b", "n"], *([None, *each] for each in RATED)]
    ),
}


def score(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return run(evaluate(VECTORS, folder / name))


@pytest.mark.parametrize("name", SETS)
def test_every_rated_pair_counts(tmp_path, name):
    unit = {each: VECTORS[each] / np.linalg.norm(VECTORS[each]) for each in VECTORS.words}
    expected = spearmanr([unit[a] @ unit[b] for a, b, _ in RATED], [n for *_, n in RATED])
    found = score(tmp_path, name, SETS[name])
    assert (found.score, found.total) == (pytest.approx(expected.statistic), 4)


@pytest.mark.parametrize("flaw", ["n/a", "", "high"])
def test_a_flawed_first_pair_is_not_taken_for_a_header(tmp_path, flaw):
    with pytest.raises(WordscopeError, match="Line 2 "):
        score(tmp_path, "a.csv", rated("{0},{1},{2}", f"word1,word2,score\nsun,star,{flaw}\n"))


@pytest.mark.parametrize(
    "text",
    [
        "My questions\n: sky\nsun moon star rain\nmoon sun rain wind\n",
        "kind,word1,word2,word3,word4\nsky,sun,moon,star,rain\nsky,moon,sun,rain,wind\n",
    ],
)
def test_analogies_under_a_title(tmp_path, text):
    found = score(tmp_path, "a.txt", text)
    assert (found.kind, found.total, found.sections[0].name) == ("analogies", 2, "sky")


def test_the_published_sets_are_read_whole(public_data):
    from explorer.model.base.notes import Notes
    from explorer.model.embedding.analysis.evaluation_sets import read_items

    sizes = {"simlex999.txt": 999, "wordsim353.tsv": 353, "questions-words.txt": 19_544}
    for name, size in sizes.items():
        assert len(read_items(public_data / "eval" / name, None, Notes()).fields) == size


@settings(
    derandomize=True, max_examples=600, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(st.data())
def test_damaged_files_are_read_or_refused_with_a_message(tmp_path_factory, data):
    files = data.draw(st.sampled_from([*PAIRED, *({n: e} for n, e in (SHEETS | SETS).items())]))
    name = data.draw(st.sampled_from(list(files)))
    content = files[name] if isinstance(files[name], bytes) else files[name].encode()
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(content)))
        end = start + data.draw(st.sampled_from([0, 1, 9, 999]))
        noise = data.draw(st.text('",;:#\t\n\r 19.a²', max_size=4)).encode()
        content = content[:start] + noise + content[end:]
    folder = tmp_path_factory.mktemp("damaged")
    with contextlib.suppress(WordscopeError):
        if name in SETS and files[name] is SETS[name]:
            assert score(folder, name, content).total
        else:
            assert load(folder, files | {name: content}).vectors.words
