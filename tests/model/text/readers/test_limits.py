"""A small file is read in little memory, or refused with its cause."""

import bz2
import gzip
import io
import json
import os
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

import pytest

from explorer.model import WordscopeError, read_corpus, run
from explorer.model.project.manifest import MANIFEST
from explorer.model.text.readers import limits
from explorer.model.text.readers.file_sources import Files
from tests.files import tarred, zipped
from tests.model.text.readers import swollen
from tests.model.text.readers.swollen import MB, bzipped, json_lines, lesson, npy, odt, xlsx

pytestmark = pytest.mark.slow

EXPANDS = "would expand to"
DEEP = "nested too deeply"
TEXT = {"a.txt": "bees hum"}
REFUSED = {
    "nested.zip": (swollen.nested_zips, EXPANDS),
    "nested-files.zip": (swollen.nested_empty_files, "20,000 files"),
    "tars.zip": (
        lambda: zipped({f"{n}.tgz": tarred({"a": bytes(30 * MB)}) for n in "abc"}),
        EXPANDS,
    ),
    "compressed-table.zip": (lambda: zipped({"a.csv": bzipped()}), EXPANDS),
    "compressed-text.zip": (lambda: zipped({"a.txt": bzipped()}), EXPANDS),
    "text.txt.bz2": (bzipped, EXPANDS),
    "list.txt.bz2": (bzipped, "30,000,000 characters"),
    "name.tar.bz2": (swollen.tar_with_an_endless_name, EXPANDS),
    "bzip2.zip": (lambda: swollen.understated(zipfile.ZIP_BZIP2), "more than it declares"),
    "lzma.zip": (lambda: swollen.understated(zipfile.ZIP_LZMA), "more than it declares"),
    "folders.zip": (lambda: zipped({"a/" * 30_000 + "a.txt": "bees"}), DEEP),
    "deflate64.zip": (lambda: swollen.with_method(TEXT, 9), "Deflate64"),
    "deflate64.docx": (lambda: swollen.with_method(TEXT, 9), "Deflate64"),
    "deflate64.wordscope": (lambda: swollen.with_method({MANIFEST: "{}"}, 9), "Deflate64"),
    "vectors-ppmd.zip": (lambda: swollen.with_method(TEXT, 98), "PPMd"),
    "unknown.zip": (lambda: swollen.with_method(TEXT, 77), "method 77"),
    "patch.zip": (lambda: swollen.with_method(TEXT, 8, 0x20), "PKWARE"),
    "aes.zip": (lambda: swollen.with_method(TEXT, 99, 0x1), "password"),
    "entities.odt": (lambda: odt("&e9;", swollen.entities()), "entity"),
    "far-row.xlsx": (lambda: xlsx('<row r="9999999999"><c><v>1</v></c></row>'), "row number"),
    "far-column.xlsx": (lambda: xlsx('<row><c r="XFD5000"><v>1</v></c></row>'), EXPANDS),
    "far-corner.xlsx": (lambda: xlsx('<row><c r="XFD1048576"><v>1</v></c></row>'), EXPANDS),
    "shared.xlsx": (swollen.xlsx_with_a_shared_string, EXPANDS),
    "twice.pdf": (swollen.pdf_packed_twice, EXPANDS),
    "forms.pdf": (swollen.pdf_of_forms_within_forms, EXPANDS),
    "crowded.pdf": (swollen.pdf_with_a_crowded_page, "characters on one page"),
    "keys.jsonl": (lambda: json_lines(lambda at: {"id": at, f"k{at}": "bees hum"}), "20,001"),
    "name.json": (lambda: json.dumps({"k" * 200_000: [1] * 20_000}), EXPANDS),
    "ragged.tsv": (lambda: "a\tbees hum\n" * 20_000 + "b\t" * 20_000, "Line 20,001"),
    "deep.json": (lambda: "[" * 100_000, DEEP),
    "deep.xml": (lambda: "<a>" * 1500 + "bees" + "</a>" * 1500, DEEP),
    "deep.html": (lambda: "<p>a</p>" + "<div>" * 100_000 + "bees", DEEP),
    "deep.md": (lambda: "a\n\n" + ">" * 5000 + " bees", DEEP),
    "arrays.toml": (lambda: lesson("words = " + "[" * 5000 + "]" * 5000), DEEP),
    "tables.toml": (lambda: lesson("set = " + "{a = " * 200 + "1" + "}" * 200), DEEP),
    "dotted.toml": (lambda: lesson("a." * 100_000 + "a = 1"), DEEP),
    "scene.toml": (swollen.lesson_with_a_vast_scene, "scene"),
    "number.toml": (lambda: lesson("window = " + "9" * 5000), "digits"),
    "vectors.vec.bz2": (lambda: bzipped(b"9 2\n" + b"a 0.5 0.5\n" * 20_000, b"a"), EXPANDS),
    "vectors-shape.npy": (lambda: npy("<f4", (10**9, 1000)), EXPANDS),
    "vectors-deep.npy": (lambda: npy("<f4", "-" * 5000 + "1"), "no whole matrix"),
    "vectors-ragged.tsv": (lambda: ("0.5\t" * 2000 + "\n") * 30 + "1\n" * 500_000, "far fewer"),
}
READ = {
    "spaces.odt": lambda: odt('bees<text:s text:c="3000000000"/>hum'),
    "cells.odt": swollen.odt_with_repeated_cells,
    "formatted.xlsx": lambda: xlsx(
        '<row><c r="A3" t="str"><v>hum</v></c><c r="XFD3"/></row>' * 5000
    ),
    "keys.jsonl": lambda: json_lines(lambda at: {"text": "bees hum", f"k{at}": 1}),
    "prefix.json": lambda: json.dumps({"text": "bees hum", "k" * MB: dict.fromkeys(range(9999))}),
    "columns.json": swollen.json_by_column,
    "links.md": lambda: "[bees] hum\n\n" * 5000 + f"[bees]: /{'a' * 200_000}\n",
    "unclosed.html": lambda: "<font>bees <br>" * 5000 + "hum",
    "quotes.md": lambda: "bees\n\n" + ">" * 30 + " hum",
}


@pytest.fixture(scope="module")
def opened_under_a_cap():
    if sys.platform != "linux":
        pytest.skip("only Linux enforces a cap on address space")

    def outcome(path, content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        assert path.stat().st_size < 2 * MB
        print(json.dumps(str(path)), file=opener.stdin, flush=True)
        lines = []
        for line in opener.stdout:
            lines.append(line)
            if line.startswith("status "):
                break
        assert lines[-1] == "status 0\n", "".join(lines)[-2000:]
        return json.loads(lines[-2])

    with subprocess.Popen(
        [sys.executable, "-m", "tests.model.text.readers.capped"],
        cwd=Path(__file__).parents[4],
        env=os.environ | {"MALLOC_ARENA_MAX": "1"},  # each arena reserves 64 MB of addresses
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as opener:
        yield outcome


@pytest.mark.parametrize("name", REFUSED)
def test_it_is_refused_with_its_cause(opened_under_a_cap, tmp_path, name):
    make, cause = REFUSED[name]
    refusal = opened_under_a_cap(tmp_path / name, make())["refusal"]
    assert name in refusal
    assert cause in refusal.replace(str(tmp_path / name), "")


@pytest.mark.parametrize("name", READ)
def test_it_is_read(opened_under_a_cap, tmp_path, name):
    assert set(opened_under_a_cap(tmp_path / name, READ[name]())["words"]) == {"bees", "hum"}


def test_a_folder_has_one_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "_ALWAYS_ALLOWED", 3 * MB)
    (tmp_path / "a.zip").write_bytes(zipped({"a.txt": "bees" + " " * 2 * MB}))
    assert run(read_corpus(tmp_path)).vocabulary.words == ["bees"]
    (tmp_path / "b.txt.gz").write_bytes(gzip.compress(b" " * 2 * MB))
    with pytest.raises(WordscopeError, match=EXPANDS):
        run(read_corpus(tmp_path))


def test_reading_again_uses_up_no_more_of_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "_ALWAYS_ALLOWED", 3 * MB)
    (tmp_path / "a.bz2").write_bytes(bz2.compress(b"bees" + b" " * 2 * MB))
    source = Files((tmp_path / "a.bz2",))
    for _again in range(2):
        assert run(read_corpus(source)).vocabulary.words == ["bees"]


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_honest_zips_of_other_methods_open(read, method):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        archive.writestr("a.txt", "bees hum\n" * 200_000)
    assert read("a.zip", data.getvalue()).vocabulary.counts.tolist() == [200_000] * 2


def test_a_pdf_with_two_filters_opens(read):
    content = zlib.compress(b"BT /T 9 Tf 9 9 Td (bees hum) Tj ET").hex().encode() + b">"
    corpus = read("a.pdf", swollen.pdf(content, "/ASCIIHexDecode /FlateDecode"))
    assert corpus.document_text(0) == "bees hum"


def test_the_rarest_fields_are_left_out_aloud_unless_asked_for(read):
    content = json_lines(lambda at: {"text": "bees hum", f"k{at}": 1, "kind": at % 2}, 1000)
    corpus = read("a.jsonl", content, label_column="k999")
    assert corpus.documents == 1000
    assert corpus.column("kind") == ["0", "1"] * 500
    assert corpus.column("k999") == [""] * 999 + ["1"]
    assert f"{1002 - 1 - len(corpus.columns)} (k" in " ".join(corpus.notes)


def test_files_that_share_no_columns(read):
    members = {
        f"{at}.json": json.dumps({"text": "bees hum"} | {f"k{at}-{n}": 1 for n in range(12)})
        for at in range(1000)
    }
    with pytest.raises(WordscopeError, match="12,000 different columns"):
        read("a.zip", zipped(members))


def test_folders_on_the_disk_that_are_nested_too_deeply(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "_MOST_FOLDERS", 3)
    (tmp_path / "a/b/c/d").mkdir(parents=True)
    with pytest.raises(WordscopeError, match=DEEP):
        run(read_corpus(tmp_path))
