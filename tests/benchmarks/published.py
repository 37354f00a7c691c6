"""Published models: their difference from transformers and sentence-transformers, and speed.

It downloads them from Hugging Face, which the program itself never does.
"""

import statistics
import time
from functools import cache
from pathlib import Path

import torch
from huggingface_hub import snapshot_download

from explorer import model as ws
from explorer.model.networks.pretrained.encoding import encode, tokenize
from explorer.model.networks.pretrained.files import CONFIG, TOKENIZER, WEIGHTS
from explorer.model.networks.pretrained.folder import encoder_rows
from explorer.model.networks.pretrained.modules import ENCODER_FILES
from tests.benchmarks.measuring import THREADS, chosen_parts, report
from tests.published import largest_differences, reference

BERT = "google-bert/bert-base-chinese"
MODELS = (
    "distilbert/distilgpt2",
    BERT,
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
)
ENCODERS = (
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "sentence-transformers/distiluse-base-multilingual-cased-v2",
    "intfloat/e5-small-v2",
)
TEXT = "She sat on the bank of the river. 他吃了一个又红又甜的苹果。"


@cache
def folder_of(name):
    files = [CONFIG, TOKENIZER, WEIGHTS, *ENCODER_FILES, f"?_*/{CONFIG}", f"?_*/{WEIGHTS}"]
    return Path(snapshot_download(name, allow_patterns=files))


def opened(name):
    return ws.run(ws.load_network(folder_of(name)))


def equality(_data):
    for name in MODELS:
        found = largest_differences(ws.trace(opened(name), TEXT), reference(folder_of(name)))
        report(name.partition("/")[2][:32], ", ".join(f"{n} {e:.0e}" for n, e in found.items()))


def encoders(_data):
    from sentence_transformers import SentenceTransformer

    texts = ["bank", "Café Über 2024", TEXT, TEXT * 60]
    for name in ENCODERS:
        network = opened(name)
        ours = ws.run(encode(network, ws.run(tokenize(network, texts))))
        theirs = SentenceTransformer(str(folder_of(name)), device="cpu").encode(texts)
        facts = ", ".join(value for _name, value in encoder_rows(network))
        report(name.partition("/")[2][:32], f"{facts}, {abs(ours - theirs).max():.0e}")


def tracing(_data):
    network = opened(BERT)
    seconds = []
    for _round in range(7):
        started = time.perf_counter()
        traced = ws.trace(network, ("他吃了一个又红又甜的苹果。" * 5)[:62])
        seconds.append(time.perf_counter() - started)
    report(f"{len(traced.source.ids)} tokens", f"{statistics.median(seconds):.2f} s")


if __name__ == "__main__":
    torch.set_num_threads(THREADS)
    chosen_parts(__doc__, equality, encoders, tracing)
