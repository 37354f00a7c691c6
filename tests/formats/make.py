"""Saves a project with every kind of item in it, for a format version that has none here yet.

python -m tests.formats.make
"""

import json
from pathlib import Path

import numpy as np

from explorer import model as ws
from explorer.model.catalogue import KINDS
from explorer.model.networks.analysis.experiments import memory_experiment
from explorer.model.project import requests
from explorer.model.project.files.migrations import FORMAT_VERSION
from explorer.model.project.project import Project
from tests.corpora import documents_of
from tests.networks import Rows


def main():
    folder = Path(__file__).with_name(str(FORMAT_VERSION))
    folder.mkdir()
    project = Project.open(folder)
    expected = {}
    rows = [(f"林妹妹見寶玉 {n}. 宝玉 reads the book", "甲乙"[n % 2]) for n in range(24)]
    reading = ws.CorpusSettings(
        simplify=True, merges=("黛玉 = 林妹妹",), dictionary=("宝玉",), stop_words=("the",)
    )
    corpus = ws.run(ws.read_corpus(Rows(rows), reading))
    text = ws.run(project.add(corpus.with_column("code", ["黛玉", ""] * 12, "labels"), "corpus"))
    expected["corpus"] = documents_of(corpus)
    vectors = ws.Vectors(["黛玉", "new york", "<s>"], np.arange(6).reshape(3, 2))
    models = {
        "imported": ws.Embedding(
            "imported", vectors.lexicon, {"centre": vectors.matrix}, columns={"kind": list("abb")}
        )
    }
    cells = {"lm": "rnn", "classifier": "gru", "recall": "gru-torch", "seq2seq": "lstm"}
    for kind, method in KINDS.items():
        own = {"cell": cells[kind], "hidden": 4, "epochs": 1} if kind in cells else {}
        own |= {"distance": 1} if kind == "recall" else {}
        trainer = KINDS[kind].make(corpus, method.settings_type(dim=3, threads=1, **own))
        models[kind] = ws.run(trainer.run())
    for name, model in models.items():
        ws.run(project.add(model, name, None if name in ("imported", "recall") else text))
        if name in cells:
            read = model.examples[0].text
            expected[name] = {
                "text": read,
                "first": ws.trace(model, read).probabilities(0).tolist(),
            }
        else:
            expected[name] = dict(ws.neighbours(model.vectors, "黛玉", 3))
    experiment = ws.run(memory_experiment(ws.RecallSettings(epochs=1, hidden=4), (2,)))
    ws.run(project.add(experiment, "experiment"))
    expected["experiment"] = experiment.plots
    project.note("word lists", "names", ["黛玉", "宝玉"])
    place = {"layout": "counts", "items": [text.id], "views": {"one-hot": {"words": "黛玉"}}}
    project.keep_place(place)
    project.save_view("hers", {"note": "one word", "place": place})
    requests.CHECKPOINT_SECONDS = 0
    for kind in ("glove", "lm"):
        settings = KINDS[kind].settings_type(
            dim=3, epochs=3, device="cpu", **({"hidden": 4} if kind == "lm" else {})
        )
        request = requests.TrainingRequest(kind, kind, settings.to_json(), text.id)
        work = requests.with_checkpoints(project, request, KINDS[kind].make(corpus, settings))
        any(project.path(request.id, "checkpoint").exists() for _progress in work)
    project.close()
    (folder / ".lock").unlink(missing_ok=True)
    folder.with_suffix(".json").write_text(json.dumps(expected, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main()
