"""Trains the models in resources/demos. They are saved as float16, and without their corpora.

    python resources/scripts/train_demos.py DATA [NAME ...]

DATA is the folder described in the manual's page on benchmarks. For chinese-transformer, it must
also hold the model's folder, as models/paraphrase-multilingual-MiniLM-L12-v2.
"""

import json
import lzma
import re
import sys
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path

import numpy as np

from explorer import model as ws
from explorer.model.base.paths import RESOURCES
from explorer.model.counts.chosen import WINDOW, counts_path
from explorer.model.networks.analysis.experiments import bottleneck_experiment, memory_experiment
from explorer.model.networks.data.dataset import Example
from explorer.model.networks.tasks.presets import PRESETS
from explorer.model.project.demos import DEMOS, atlas_path, demo_path
from explorer.model.project.entries import pack
from explorer.model.project.files.tensor_file import TensorFile, write_tensor_file
from explorer.model.text.lexicon import Lexicon
from explorer.model.text.samples.bundled import ALL_SAMPLES
from explorer.model.text.sources import TypedText

MINILM = "paraphrase-multilingual-MiniLM-L12-v2"
LEFT_OUT = set(Path(__file__).with_name("left-out-words.txt").read_text("utf-8").split())
CREDITS = {
    "english": "Learnt from text by Wikipedia contributors (CC BY-SA).",
    "chinese": "Learnt from text by Wikipedia contributors (CC BY-SA) and PRC state documents.",
    "chinese-transformer": f"Made with {MINILM}, by Reimers and Gurevych, 2020 (Apache-2.0).",
    "translation": "Learnt from sentences by Tatoeba contributors (CC BY 2.0 FR).",
    "sentiment": "Learnt from the sentence polarity data of Pang and Lee, 2005 (CC BY 4.0).",
    "characters": "Learnt from the hsk-sentences-audio package (CC BY-SA 4.0).",
    "characters-en": "Learnt from sentences by Tatoeba contributors (CC BY 2.0 FR).",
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
    "characters-en": [
        "The cat is sleeping in the gard",
        'She said, "I will come tomorrow."',
        "What time does the train leave?",
    ],
    "transformer": ["the king went to the garden and then", "we took the money to the bank"],
    "transformer-zh": ["国王走进了花园，然后", "我们投资了上市的苹果，"],
}
EXAMPLES |= {"replay-lstm": EXAMPLES["transformer"], "replay-lstm-zh": EXAMPLES["transformer-zh"]}
COUNTED = {
    "english": "ice steam war peace king queen summer winter cat dog sun moon river mountain",
    "chinese": "冰 蒸汽 战争 和平 国王 女王 夏季 冬季 猫 狗 太阳 月球 河流 山脉",
}


def sample(key):
    return ws.run(ws.read_corpus(ALL_SAMPLES[key]))


@cache
def wikipedia(name, data):
    """Only its most frequent words."""
    if name == "english":
        corpus = ws.run(ws.read_corpus(data / "corpora/en-wiki.txt.xz"))
    else:  # the two files share some lines
        parts = ("wiki", "hans")
        texts = (lzma.decompress((data / f"corpora/zh-{n}.txt.xz").read_bytes()) for n in parts)
        lines = dict.fromkeys(b"".join(texts).decode().splitlines(keepends=True))
        source = TypedText("zh-wiki + zh-hans", "".join(lines))
        corpus = ws.run(ws.read_corpus(source, ws.CorpusSettings(simplify=True)))
    minimum = int(corpus.vocabulary.counts[25_000 if name == "english" else 20_000])
    return replace(corpus, settings=replace(corpus.settings, min_count=minimum))


def fit_for_a_wall(words):
    return np.array([at for at, word in enumerate(words) if word not in LEFT_OUT])


def screened(model):
    """Word vectors also lose their context vectors and rare words, which would take megabytes."""
    if isinstance(model, ws.Embedding):
        words = model.lexicon.words
        rows = fit_for_a_wall(words)
        lexicon = Lexicon([words[at] for at in rows], model.lexicon.counts[rows])
        weights = {"centre": model.weights["centre"][rows]}
        return replace(model, lexicon=lexicon, weights=weights, timeline=None, notes=())
    if isinstance(model, ws.Network) and model.kind != "lm":
        rows = fit_for_a_wall(model.source.tokens)
        source = replace(model.source, tokens=[model.source.tokens[at] for at in rows])
        weights = {**model.weights, "embedding": model.weights["embedding"][rows]}
        return replace(model, source=source, weights=weights, timeline=())
    return replace(model, timeline=()) if isinstance(model, ws.Network) else model


def chances_without_a_gap(network, wording):
    story = json.loads((RESOURCES / "recall.json").read_text("utf-8"))[wording]
    for place, answer in story["languages"].items():
        traced = ws.trace(network, f"{story['cue'].format(place)} {story['question']}")
        yield traced.probabilities(-1)[network.target.ids[answer]]


def recaller(cell, wording):
    """What an RNN learns depends on its seed. The first that learns only short gaps is kept."""
    for seed in count(1):
        epochs = 30 if cell == "rnn" else None
        own = {"cell": cell, "wording": wording, "epochs": epochs, "seed": seed, "threads": 1}
        network = ws.run(ws.Recall(ws.RecallSettings(distance=60, **own)).run())
        is_sure = min(chances_without_a_gap(network, wording)) > 0.6
        if is_sure and (cell != "rnn" or network.record.results["accuracy"] < 0.4):
            return network


def replayed(name):
    """Return a model of the made-up world that is small enough to ship with its timeline."""
    corpus = sample("story-zh" if name.endswith("-zh") else "story")
    own = {"dim": 32, "threads": 1, "device": "cpu"}
    if "vectors" in name:
        return ws.run(ws.SkipGram(corpus, ws.SkipGramSettings(**own)).run())
    settings = ws.LanguageModelSettings(hidden=40, dropout=0, length=16, epochs=8, batch=8, **own)
    return ws.run(ws.LanguageModel(corpus, settings).run())


def train(name, data):
    base, _dash, wording = name.partition("-")
    if base == "replay":
        return replayed(name)
    if name in ("english", "chinese"):
        own = {"epochs": 10} if name == "english" else {"epochs": 20, "window": 10}
        settings = ws.SkipGramSettings(negatives=10, sample=1e-4, **own)
        return ws.run(ws.SkipGram(wikipedia(name, data), settings).run())
    if name == "chinese-transformer":
        network = ws.run(ws.load_network(data / "models" / MINILM))
        return ws.run(ws.embed(network, wikipedia(base, data), 150))
    if name == "translation":
        pairs = ws.run(ws.read_corpus(data / "pairs/en-zh.tsv", ws.CorpusSettings(simplify=True)))
        return ws.run(ws.Seq2Seq(pairs, ws.Seq2SeqSettings(epochs=12)).run())
    if name == "sentiment":
        reviews = ws.run(ws.read_corpus(data / "labelled/en-polarity.tsv"))
        return ws.run(ws.Classifier(reviews).run())
    if name == "characters":
        settings = ws.LanguageModelSettings(unit="character")
        return ws.run(ws.LanguageModel(sample("hsk"), settings).run())
    if name == "characters-en":
        rows = (data / "pairs/en-zh.tsv").read_text("utf-8").splitlines()
        sentences = dict.fromkeys(row.split("\t")[0] for row in rows)
        fit = (each for each in sentences if LEFT_OUT.isdisjoint(re.findall(r"\w+", each.lower())))
        corpus = ws.run(ws.read_corpus(TypedText("Tatoeba", "\n".join(fit))))
        settings = ws.LanguageModelSettings(unit="character", hidden=192, epochs=10, threads=1)
        return ws.run(ws.LanguageModel(corpus, settings).run())
    if base == "transformer":
        shape = {"hidden": 48, "heads": 2, "layers": 1, "dropout": 0, "length": 16, "threads": 1}
        settings = ws.LanguageModelSettings(architecture=base, **shape)
        return ws.run(ws.LanguageModel(sample(name.replace(base, "story")), settings).run())
    if name == "memory":
        return ws.run(memory_experiment(ws.RecallSettings(gates="long")))
    if name == "bottleneck":
        settings = ws.Seq2SeqSettings(**PRESETS["reverse"].settings)
        return ws.run(bottleneck_experiment(sample("reverse"), settings))[0]
    return recaller(base, wording or "en")


def write_counts(name, data):
    corpus = wikipedia(name, data)
    counts = ws.run(ws.count_cooccurrence(corpus, ws.WindowSettings(window=WINDOW)))
    kept = fit_for_a_wall(corpus.lexicon.words)
    words = [corpus.lexicon.words[at] for at in kept]
    chosen = COUNTED[name].split()
    np.savez_compressed(
        counts_path(name),
        words=words,
        chosen=list(map(words.index, chosen)),
        rows=np.array([counts.row(corpus.lexicon.row(each))[kept] for each in chosen], np.int32),
        row_sums=counts.row_sums[kept],
    )


def write(name, model):
    if not name.startswith("replay"):
        model = screened(model)
    if name in EXAMPLES:
        model = replace(model, examples=list(map(Example, EXAMPLES[name])))
    if name in CREDITS:
        model = replace(model, record=replace(model.record, credit=CREDITS[name]))
    if name in ("memory", "bottleneck"):
        model = replace(model, facts=model.facts | {"is_ready_made": True})
    file = pack(model)
    arrays = {
        k: v.astype(np.float16) if v.dtype == np.float32 else v for k, v in file.arrays.items()
    }
    ws.run(write_tensor_file(demo_path(name), TensorFile(file.description, arrays)))
    if isinstance(model, ws.Embedding):
        vectors = ws.run(ws.load_embedding(demo_path(name))).vectors
        np.save(atlas_path(name), ws.run(ws.map_words(vectors)).positions)


def main(data, *names):
    for name in names or DEMOS:
        write(name, train(name, Path(data)))
        if name in COUNTED:
            write_counts(name, Path(data))
        print(name, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
