import gzip

import numpy as np
import pytest
import safetensors.numpy
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from explorer.model import (
    Embedding,
    SkipGram,
    SkipGramSettings,
    Vectors,
    WordscopeError,
    load_embedding,
    neighbours,
    run,
    save_embedding,
)
from explorer.model.project.files.embedding_file import export_embedding
from explorer.model.project.recognise import Kind, recognise
from tests.corpora import corpus_of

WORDS = ["the", "國王", "café", "<s>", "=1+1", "1999", "全\u3000角"]
VECTORS = Vectors(WORDS, np.random.default_rng(0).normal(size=(7, 12)))
CLEAN = "2 3\n猫 1 2 3\nnew york -1 0.5 1e-2\n"


def load(path):
    return run(load_embedding(path)).vectors


@pytest.mark.parametrize("name", ["v.txt", "v.vec", "v.bin"])
def test_gensim_and_wordscope_read_each_others_files(tmp_path, name):
    path = tmp_path / name
    binary = name.endswith("bin")
    run(save_embedding(VECTORS, path))
    theirs = KeyedVectors.load_word2vec_format(path, binary=binary)
    assert theirs.index_to_key == WORDS
    assert np.array_equal(theirs.vectors, VECTORS.matrix)
    theirs.save_word2vec_format(tmp_path / "no-hint", binary=binary)
    back = load(tmp_path / "no-hint")
    assert back.words == WORDS
    assert np.array_equal(back.matrix, VECTORS.matrix)
    assert recognise(tmp_path / "no-hint") is Kind.VECTORS


@given(
    st.lists(st.text("aé猫1-<\u3000", min_size=1), min_size=3, max_size=3, unique=True),
    arrays(np.float32, (3, 4), elements=st.floats(-1e6, 1e6, width=32)),
    st.sampled_from([".txt", ".bin", ".glove", ".tsv", ".safetensors"]),
)
def test_round_trips_are_exact(tmp_path_factory, words, matrix, suffix):
    path = tmp_path_factory.mktemp("trip") / f"v{suffix}"
    run(save_embedding(Vectors(words, matrix), path))
    back = load(path)
    assert back.words == words
    assert np.array_equal(back.matrix, matrix)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", " \r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("猫 1 2 3", "猫\t1\t2\t3\n").encode(),
        CLEAN.removeprefix("2 3\n").encode(),
    ],
)
def test_text_as_people_save_it(tmp_path, content):
    (tmp_path / "v.txt.gz").write_bytes(gzip.compress(content))
    vectors = load(tmp_path / "v.txt.gz")
    assert vectors.words == ["猫", "new york"]
    np.testing.assert_allclose(vectors.matrix, [[1, 2, 3], [-1, 0.5, 0.01]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\x10\0\0\0\0\0\0\0{broken", "damaged"),
        (safetensors.numpy.save({"x": np.ones(2)}), "another program's weights"),
        (safetensors.numpy.save({"x": np.ones(2)}, {"format": "pt"}), "another program's weights"),
    ],
)
def test_bad_files_are_explained(tmp_path, content, message):
    (tmp_path / "bad").write_bytes(content)
    with pytest.raises(WordscopeError, match=message):
        load(tmp_path / "bad")


@pytest.mark.parametrize("text", ["", "1984 2\nIt was a cold day.", "Room 101\nFloor 3", "第 1\n"])
def test_prose_is_not_taken_for_vectors(tmp_path, text):
    (tmp_path / "prose.txt").write_text(text, "utf-8")
    assert recognise(tmp_path / "prose.txt") is Kind.TEXT


def test_a_model_file_keeps_everything(tmp_path):
    corpus = corpus_of("黛玉见宝玉。" * 5 + "zebra zebra", min_count=3, dictionary=["黛玉"])
    model = run(SkipGram(corpus, SkipGramSettings(dim=5, epochs=2)).run())
    path = tmp_path / "model.safetensors"
    run(save_embedding(model, path))
    back = run(load_embedding(path))
    by_library = safetensors.numpy.load_file(path)
    for name in ("centre", "context"):
        assert np.array_equal(back.weights[name], model.weights[name])
        assert np.array_equal(by_library[f"weights.{name}"], model.weights[name])
    assert (back.record, back.lexicon.origin.settings) == (model.record, corpus.settings)
    with pytest.raises(WordscopeError, match="did not reach the minimum count of 3"):
        neighbours(back.vectors, "zebra")


def test_an_abandoned_save_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "v.safetensors"
    path.write_bytes(b"old")
    saving = export_embedding(Embedding.imported(VECTORS), path)
    next(saving)
    saving.close()
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("euclidean_vectors.bin", {"binary": True}),
        ("word2vec_pre_kv_c", {}),
        ("crime-and-punishment.vec", {}),
    ],
)
def test_published_files(public_data, name, options):
    path = public_data / "vectors" / name
    theirs = KeyedVectors.load_word2vec_format(path, **options)
    ours = load(path)
    assert ours.words == theirs.index_to_key
    assert np.array_equal(ours.matrix, theirs.vectors)
