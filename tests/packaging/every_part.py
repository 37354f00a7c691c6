"""A download lacks nothing, though some packages are left out of it. Its own Python runs this,
given a folder to write to, in which `published` is a small pretrained model.
"""

import importlib
import io
import json
import pkgutil
import sys
import tomllib
from contextlib import redirect_stderr, redirect_stdout
from importlib import metadata
from itertools import islice
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2]))

import openpyxl
import tomli_w

import explorer
from explorer import launch
from explorer.model import read_corpus, run
from explorer.model.base.scripts import traditional
from explorer.model.networks.pretrained.chat import ChatConfig
from explorer.model.text.samples.bundled import ALL_SAMPLES
from explorer.model.text.samples.made_up import story
from tests.files import sheet
from tests.packaging.documents import SENTENCE, documents


def import_everything():
    assert Path(explorer.__file__).is_relative_to(sys.prefix), explorer.__file__
    assert "pandas" not in {each.name for each in metadata.distributions()}
    names = [each.name for each in pkgutil.walk_packages(explorer.__path__, "explorer.")]
    names.remove("explorer.__main__")  # which would open the window
    for name in names:
        importlib.import_module(name)
    return len(names)


def open_samples():
    sizes = {key: run(read_corpus(sample)).documents for key, sample in ALL_SAMPLES.items()}
    assert all(sizes.values()) and sizes["sotu"] > 200 and sizes["hsk"] == 4354, sizes
    return len(sizes)


def read_documents(folder):
    files = documents()
    for name, content in files.items():
        (folder / name).write_bytes(content)
        text = run(read_corpus(folder / name)).document_text(0)
        assert "".join(text.split()) == SENTENCE, (name, text)
    return len(files)


def write_and_read_back():
    rows = [("学生", "marks"), ("甲", 9.5)]
    assert list(openpyxl.load_workbook(io.BytesIO(sheet(rows))).active.values) == rows
    lesson = {"title": "第一课", "step": [{"say": 'Type "猫".\n'}]}
    assert tomllib.loads(tomli_w.dumps(lesson)) == lesson


def command(*arguments):
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()) as notes:
        status = launch.main([*map(str, arguments), "--json"])
    assert status == 0, (arguments, notes.getvalue())
    return json.loads(output.getvalue())


def run_commands(folder, published):
    """Run those that lead into a library. The trial's script runs `check`."""
    table, vectors, network = (folder / e for e in ("表.xlsx", "词.safetensors", "网.safetensors"))
    rows = [
        (line, "short" if len(line) < 30 else "long", f"5 May {2020 + at % 2} 9:00 +0800")
        for at, line in enumerate(islice(story("en"), 600))
    ]
    table.write_bytes(sheet([("text", "label", "date"), *rows]))
    assert command("keywords", table, "--a", "date<2021")
    assert len(command("topics", table, "--topics", 3)["topics"]) == 3
    scores = command("label", table, "--label-column", "label")
    assert scores["accuracy"] > scores["majority"]
    small = ("--hidden", 16, "--epochs", 1, "-o", network)
    assert command("train", "classifier", table, *small)["baseline"] > scores["majority"]
    assert command("explain", network, "the king")["attributions"]
    assert command("train", "seq2seq", "sample:dates", *small)["bleu"] > 0
    assert command("embed", published, table, "-o", vectors)["words"] > 10
    assert command("map", vectors, "--method", "pca", "-o", folder / "图.csv")["regions"]


def main(home):
    folder = home / "我的 文件"
    folder.mkdir()
    modules, samples, kinds = import_everything(), open_samples(), read_documents(folder)
    write_and_read_back()
    assert traditional("词向量") == "詞向量"
    chat = ChatConfig(frozenset(), template="<{{ messages[0].content }}>")
    assert run(chat.render("猫")) == "<猫>"
    run_commands(folder, home / "published")
    print(f"It imported {modules} modules, and read {samples} samples and {kinds} kinds of file.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
