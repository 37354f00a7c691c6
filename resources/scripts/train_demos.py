"""Trains the models in resources/demos. They are saved as float16, and without their corpora.

    python resources/scripts/train_demos.py DATA [NAME ...]

DATA is the folder described in the manual's page on benchmarks.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from explorer import model as ws
from explorer.model.networks.data.dataset import Example
from explorer.model.project.demos import DEMOS, atlas_path, demo_path
from explorer.model.project.entries import pack
from explorer.model.project.files.tensor_file import TensorFile, write_tensor_file
from explorer.model.text.samples.bundled import SAMPLES

CREDITS = {
    "english": "Learnt from text by Wikipedia contributors (CC BY-SA).",
    "chinese": "Learnt from text by Wikipedia contributors (CC BY-SA) and PRC state documents.",
    "translation": "Learnt from sentences by Tatoeba contributors (CC BY 2.0 FR).",
    "sentiment": "Learnt from the sentence polarity data of Pang and Lee, 2005 (CC BY 4.0).",
    "characters": "Learnt from the hsk-sentences-audio package (CC BY-SA 4.0).",
}
# Written for this project, to stand in for the examples that a network keeps of its corpus.
EXAMPLES = {
    "translation": [
        "I want to buy a new book tomorrow.",
        "My brother is reading in the library.",
        "She does not like coffee.",
        "Where is the train station?",
        "We went to the park yesterday.",
    ],
    "sentiment": [
        "the story starts well, but it ends as a dull and pointless mess.",
        "a warm, funny and moving film.",
        "slow at first, yet beautiful and deeply touching.",
        "not funny, and far too long.",
    ],
    "characters": ["我今天想去商店买东西。", "他喜欢喝茶，不喜欢喝咖啡。", "明天天气怎么样？"],
}


def vectors(path, words, **settings):
    """Only the most frequent words, and only their centre vectors."""
    corpus = ws.run(ws.read_corpus(path, ws.CorpusSettings(simplify="zh" in path.name)))
    minimum = int(corpus.vocabulary.counts[words])
    corpus = replace(corpus, settings=replace(corpus.settings, min_count=max(minimum, 5)))
    model = ws.run(ws.SkipGram(corpus, ws.SkipGramSettings(**settings)).run())
    lexicon = replace(model.lexicon, origin=None)  # its list of rare words would take megabytes
    return replace(
        model, lexicon=lexicon, weights={"centre": model.weights["centre"]}, timeline=None
    )


def train(name, data):
    if name == "english":
        return vectors(
            data / "corpora/en-wiki.txt.xz", 25_000, epochs=10, negatives=10, sample=1e-4
        )
    if name == "chinese":
        return vectors(data / "corpora/zh-hans.txt.xz", 16_000, epochs=15, negatives=10)
    if name == "translation":
        pairs = ws.run(ws.read_corpus(data / "pairs/en-zh.tsv", ws.CorpusSettings(simplify=True)))
        return ws.run(ws.Seq2Seq(pairs, ws.Seq2SeqSettings(epochs=12)).run())
    if name == "sentiment":
        return ws.run(
            ws.Classifier(ws.run(ws.read_corpus(data / "labelled/en-polarity.tsv"))).run()
        )
    if name == "characters":
        settings = ws.LanguageModelSettings(unit="character")
        return ws.run(ws.LanguageModel(ws.run(ws.read_corpus(SAMPLES["hsk"])), settings).run())
    return ws.run(ws.Recall(ws.RecallSettings(cell=name, wording="en", distance=60)).run())


def write_atlas(name):
    vectors = ws.run(ws.load_embedding(demo_path(name))).vectors
    np.save(atlas_path(name), ws.run(ws.map_words(vectors)).positions)


def main(data, *names):
    for name in names or DEMOS:
        model = train(name, Path(data))
        if name in EXAMPLES:
            model = replace(model, examples=list(map(Example, EXAMPLES[name])))
        if name in CREDITS:
            model = replace(model, record=replace(model.record, credit=CREDITS[name]))
        file = pack(model)
        arrays = {
            k: v.astype(np.float16) if v.dtype == np.float32 else v for k, v in file.arrays.items()
        }
        ws.run(write_tensor_file(demo_path(name), TensorFile(file.description, arrays)))
        if isinstance(model, ws.Embedding):
            write_atlas(name)
        print(
            name, f"{model.record.seconds:.0f} s", getattr(model.record, "results", ""), flush=True
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
