"""The map command."""

import csv
import json
from collections import Counter

import numpy as np
import pytest
from sklearn.decomposition import PCA

from explorer.launch import main
from explorer.model import run
from explorer.model.project.demos import demo_path
from explorer.model.project.files.embedding_file import load_embedding


@pytest.mark.parametrize(("method", "dims"), [("tsne", 2), ("tsne", 3), ("pca", 3)])
def test_every_word_gets_a_place_and_a_region(tmp_path, capsys, method, dims):
    vectors = run(load_embedding(demo_path("chinese"))).vectors
    output = tmp_path / "地图.csv"
    options = f"--method {method} --dims {dims} --first 400 --json -o".split()
    assert main(["map", str(demo_path("chinese")), *options, str(output)]) == 0
    result = json.loads(capsys.readouterr().out)
    titles, *rows = csv.reader(output.read_text("utf-8-sig").splitlines())
    assert titles == ["word", *"xyz"[:dims], "region"]
    assert [row[0] for row in rows] == vectors.words[:400]
    assert Counter(row[-1] for row in rows) == {e["name"]: e["size"] for e in result["regions"]}
    if method == "pca":
        expected = PCA(3, svd_solver="full").fit_transform(vectors.unit(np.arange(400)))
        np.testing.assert_allclose(
            abs(np.array(rows)[:, 1:4].astype(float)), abs(expected), atol=1e-4
        )
    else:
        assert result["kept"] > 0.4


def test_the_columns_of_the_metadata_are_kept(wordscope, tmp_path):
    np.save(tmp_path / "v.npy", np.random.default_rng(0).normal(size=(60, 5)))
    lines = [f"w{at}\tkind {at % 3}" for at in range(60)]
    (tmp_path / "metadata.tsv").write_text("\n".join(["word\tkind", *lines]))
    wordscope("map", tmp_path / "v.npy", "--method=pca", "--first=50", "-o", tmp_path / "map.csv")
    titles, *rows = csv.reader((tmp_path / "map.csv").read_text("utf-8-sig").splitlines())
    assert titles == ["word", "x", "y", "region", "kind"]
    assert [f"{row[0]}\t{row[-1]}" for row in rows] == lines[:50]
