"""Other programs' vector files, as they are really published."""

import bz2
import gzip
import pickle

import numpy as np
import pytest
from gensim.models import KeyedVectors

from explorer.model import WordscopeError, load_embedding, neighbours, run
from explorer.model.project.recognise import Kind, recognise
from tests import files
from tests.files import saved_by_numpy

MATRIX = np.arange(15, dtype="<f4").reshape(3, 5) / 8


@pytest.fixture
def load(tmp_path):
    def call(content, name="vectors", words=None, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        if words is not None:
            (tmp_path / "metadata.tsv").write_text(words, "utf-8")
        return run(load_embedding(tmp_path / name, **options))

    return call


def zipped(**members):
    return files.zipped({name.replace("_", "."): each for name, each in members.items()})


@pytest.mark.parametrize("step", [1, -1])
def test_the_order_of_files_never_chooses_the_word_list(load, step):
    def beside(**lists):
        return zipped(x_npy=saved_by_numpy(MATRIX), **dict(list(lists.items())[::step]))

    found = load(beside(vocab_txt="a\nb\nc", novelwords_txt="d\ne\nf"))
    assert list(found.vectors.words) == ["a", "b", "c"]
    with pytest.raises(WordscopeError, match=r"words of x.npy: labels.txt, vocab.txt"):
        load(beside(vocab_txt="a\nb\nc", labels_txt="d\ne\nf"))


@pytest.mark.parametrize("header", ["", "8 2\n"])
def test_tokens_with_blanks_stay_whole(load, header):
    words = [
        "at name@x.com",
        "全\u3000角",
        "\u3000",
        "\xa0a\xa0",
        ". . .",
        "web 2.0",
        "windows 7",
        "#",
    ]
    model = load(header + "".join(f"{word} 0.25 {at}.50\n" for at, word in enumerate(words)))
    assert (model.vectors.words, model.notes) == (words, [])
    assert model.vectors.matrix[:, 1].tolist() == [at + 0.5 for at in range(8)]
    assert neighbours(model.vectors, "\u3000")


@pytest.mark.parametrize(
    ("content", "words", "note"),
    [
        (b"3 2\na 1 2\na 9 9\nc 5 6\n", "ac", "first was kept: 1 (“a”)"),
        (b"a 1 2\n\xe4\xb8 3 4\nc 5 6\n", "a\ufffdc", "replacement mark: 1"),
        (b"4 2\na 1 2\nc 5 6\n", "ac", "announces 4 rows, but 2"),
        (b"1 2\na 1 2\nc 5 6\n", "ac", "announces 1 rows, but 2"),
        (b"3 2\na 1 2\nc 5 6\nd 7", "ac", "announces 3 rows, but 2"),
        (b"9 2\na 1 2\nc 5 6\nd 7 0.12", "ac", "announces 9 rows, but 2"),
        (b"a 1 2\nb nan 4\nd inf 1\nc 5 6", "ac", "infinity: 2 (“b”, “d”)"),
        (b"4 2\na 1 2\nb 3\nd 1 2 3\nc 5 6", "ac", "2 numbers: 2 (“b”, “d”)"),
        (
            b"3 2\na "
            + np.float32([1, 2]).tobytes()
            + b"\nc "
            + np.float32([5, 6]).tobytes()
            + b"\nd \0\0",
            "ac",
            "3 rows, but 2",
        ),
    ],
)
def test_flawed_files_load_what_is_whole_and_say_so(load, content, words, note):
    model = load(content)
    assert model.vectors.words == list(words)
    assert (model.vectors["a"].tolist(), model.vectors["c"].tolist()) == ([1, 2], [5, 6])
    assert note in " ".join(model.notes)


@pytest.mark.parametrize(
    "pack",
    [gzip.compress, bz2.compress, lambda data: zipped(README_txt="About these.", v_txt=data)],
)
def test_compression_is_told_from_the_content(load, pack, tmp_path):
    model = load(pack(b"3 2\na 1 2\nb 0 0\nc 5 6\n"), first=2)
    assert (model.vectors.words, model.notes) == (["a", "b"], [])
    assert neighbours(model.vectors, "b") == [("a", 0)]
    assert recognise(tmp_path / "vectors") is Kind.VECTORS


def test_another_encoding_is_reported_and_can_be_named(load):
    content = "猫 1 2\n狗 3 4\n".encode("gb18030")
    assert "--encoding" in " ".join(load(content).notes)
    assert load(content, encoding="gb18030").vectors.words == ["猫", "狗"]


@pytest.mark.parametrize(
    "tensor",
    [
        MATRIX.tobytes(),
        saved_by_numpy(MATRIX.astype(float)),
        "\r\n".join("\t".join(map(str, row)) for row in MATRIX),
    ],
    ids=["bytes", "npy", "tsv"],
)
@pytest.mark.parametrize(
    ("metadata", "words", "columns"),
    [
        ("a\nb\nc\n", ["a", "b", "c"], {}),
        ("\ufeffword\r\na\r\nb\r\nc", ["a", "b", "c"], {}),
        ("a\n\nc\n\n", ["a", "#1", "c"], {}),
        ("n\tword\n1\ta\n2\tb\n3\tc\n", ["a", "b", "c"], {"n": ["1", "2", "3"]}),
        ("a\tx\nb\tx\nc\tx\n", ["a", "b", "c"], {"2": ["x", "x", "x"]}),
    ],
)
def test_a_matrix_is_matched_with_its_metadata_by_row_count(load, tensor, metadata, words, columns):
    model = load(tensor, words=metadata)
    assert (model.vectors.words, model.columns) == (words, columns)
    assert np.array_equal(model.vectors.matrix, MATRIX)


def test_a_zip_may_hold_a_matrix_and_its_words(load):
    assert load(
        zipped(m_npy=saved_by_numpy(MATRIX), vocab_txt="a 9\nb 8\nc 7")
    ).vectors.words == list("abc")


@pytest.mark.parametrize(
    ("content", "words", "message"),
    [
        (saved_by_numpy(MATRIX), "a\nb\nc\nd\ne", "3 rows, but .* has 5 lines"),
        (MATRIX.tobytes(), "\n".join("abcdefgh"), "15 numbers, which do not divide among 8 lines"),
        (MATRIX.tobytes(), None, "together with its metadata"),
        (saved_by_numpy(np.array([{}, {}])), None, "pickle"),
        (b"\n<!DOCTYPE html><p>Quota exceeded 1 2", None, "web page"),
        *(
            (pickle.dumps({"a": MATRIX}, protocol), None, "pickle.*save_word2vec_format")
            for protocol in (2, 4)
        ),
        (zipped(data_pkl=pickle.dumps({"a": 1})), None, "pickle"),
        (b"\xba\x16\x4f\x2f\x0c\0\0\0", None, r"fastText.*\.vec"),
        (b"", None, "no word vectors"),
        (b"Just some prose.\nAnd more.", None, "no word vectors"),
    ],
)
def test_refusals_say_what_it_is_and_what_to_bring(load, content, words, message):
    with pytest.raises(WordscopeError, match=message):
        load(content, words=words)


def test_the_published_samples(public_data):
    folder = public_data / "vectors"
    iris = run(load_embedding(folder / "iris_tensors.bytes"))
    assert (iris.vectors.matrix.shape, iris.vectors.words[0]) == ((150, 4), "Iris-setosa #0")
    np.testing.assert_allclose(iris.vectors.matrix[:, 0], np.float32(iris.columns["sepal-length"]))
    theirs = KeyedVectors.load_word2vec_format(folder / "test_glove.txt", no_header=True)
    assert np.array_equal(
        run(load_embedding(folder / "test_glove.txt")).vectors.matrix, theirs.vectors
    )
    with pytest.raises(WordscopeError, match="fastText"):
        run(load_embedding(folder / "crime-and-punishment.bin"))
