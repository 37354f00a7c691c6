"""Published models: their difference from transformers and sentence-transformers, and speed.

It downloads them from Hugging Face, which the program itself never does. A model is taken from the
folder that WORDSCOPE_MODELS names if it is there, and the random one is kept there.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import cache
from itertools import product
from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from threadpoolctl import threadpool_limits

from explorer import model as ws
from explorer.model.networks.inference import write_on
from explorer.model.networks.pretrained.encoding import encode, tokenize
from explorer.model.networks.pretrained.files import CONFIG, TOKENIZER, TOKENIZER_CONFIG, WEIGHTS
from explorer.model.networks.pretrained.folder import encoder_rows
from explorer.model.networks.pretrained.modules import ENCODER_FILES
from explorer.model.networks.pretrained.tokenizer import TOKENIZER_FILES
from tests.benchmarks.measuring import THREADS, chosen_parts, report
from tests.corpora import topic_text
from tests.published import largest_differences, reference

KEPT = Path(os.environ.get("WORDSCOPE_MODELS") or Path(tempfile.gettempdir()) / "wordscope-models")
CHAT = "HuggingFaceTB/SmolLM2-135M-Instruct"
BERT = "google-bert/bert-base-chinese"
MODELS = (
    CHAT,
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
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
QUESTION = (
    "<|im_start|>user\nTell me a long story about a river and a bank.<|im_end|>\n"
    "<|im_start|>assistant\n"
)
WRITTEN = 64  # tokens
QWEN3_SHAPE = {
    "vocab_size": 151_936,
    "hidden_size": 1024,
    "intermediate_size": 3072,
    "num_hidden_layers": 28,
    "num_attention_heads": 16,
    "num_key_value_heads": 8,
    "head_dim": 128,
    "max_position_embeddings": 40_960,
    "tie_word_embeddings": True,
    "eos_token_id": 2,
}


@cache
def folder_of(name):
    if (kept := KEPT / name.partition("/")[2]).is_dir():
        return kept
    files = [CONFIG, WEIGHTS, *TOKENIZER_FILES, *ENCODER_FILES, f"?_*/{CONFIG}", f"?_*/{WEIGHTS}"]
    return Path(snapshot_download(name, allow_patterns=files))


def opened(name):
    return ws.run(ws.load_network(folder_of(name)))


def equality(_data):
    """Each difference is a share of its layer's largest value."""
    for name in MODELS:
        traced = ws.trace(opened(name), TEXT)
        found = largest_differences(traced, reference(folder_of(name)), relative=True)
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


def side_by_side(ours, theirs, rounds=5):
    """The median seconds of each. They take turns, after a round that is not counted."""
    seconds = ([], [])
    for _round in range(rounds + 1):
        for call, own in zip((ours, theirs), seconds, strict=True):
            started = time.perf_counter()
            call()
            own.append(time.perf_counter() - started)
    return [statistics.median(own[1:]) for own in seconds]


def generation(_data):
    """The likeliest tokens in float32, with the time for reading the prompt."""
    from transformers import AutoModelForCausalLM

    network = opened(CHAT)
    model = AutoModelForCausalLM.from_pretrained(folder_of(CHAT), dtype=torch.float32).eval()
    prompt = torch.tensor([network.source.read(QUESTION)[1].tolist()])

    def ours():
        return ws.run(write_on(network, QUESTION, WRITTEN, 0, 1, "cpu"))

    def theirs():
        lengths = {"min_new_tokens": WRITTEN, "max_new_tokens": WRITTEN}
        mask = torch.ones_like(prompt)
        ids = model.generate(prompt, attention_mask=mask, do_sample=False, **lengths)
        return network.source.decode(ids[0, prompt.shape[1] :])

    own, other = side_by_side(ours, theirs)
    paces = f"{WRITTEN / own:.1f} tokens/s, transformers {WRITTEN / other:.1f}"
    report("generation", f"{paces}: {other / own:.2f} times; the same text: {ours() == theirs()}")


def documents(_data):
    from sentence_transformers import SentenceTransformer

    lines = topic_text(600).splitlines()
    texts = [" ".join(lines[at : at + 1 + at % 6]) for at in range(400)]
    for name in ENCODERS[:2]:
        network, model = opened(name), SentenceTransformer(str(folder_of(name)), device="cpu")
        own, other = side_by_side(
            lambda network=network: ws.run(
                encode(network, ws.run(tokenize(network, texts)), "cpu")
            ),
            lambda model=model: model.encode(texts),
            rounds=3,
        )
        paces = f"{len(texts) / own:.0f} texts/s, sentence-transformers {len(texts) / other:.0f}"
        report(name.partition("/")[2][:32], f"{paces}: {other / own:.2f} times")


def qwen3_shape():
    """A random model like Qwen3-0.6B, with as many tokens, and its tied matrix stored twice."""
    from safetensors.torch import save_file
    from tokenizers import Tokenizer, models
    from transformers import Qwen3Config, Qwen3ForCausalLM

    folder = KEPT / "qwen3-shape"
    if (folder / WEIGHTS).is_file():
        return folder
    config = Qwen3Config(**QWEN3_SHAPE, architectures=["Qwen3ForCausalLM"])
    config.save_pretrained(folder)
    described = json.loads((folder_of(CHAT) / TOKENIZER).read_bytes())
    vocabulary = described["model"]["vocab"]
    tokenizer = Tokenizer.from_str(json.dumps(described))
    merges = [tuple(pair) for pair in json.loads(tokenizer.to_str())["model"]["merges"]]
    for pair in product(list(vocabulary)[1000:1400], repeat=2):
        if "".join(pair) not in vocabulary and len(vocabulary) < 151_669:
            vocabulary["".join(pair)] = len(vocabulary)
            merges.append(pair)
    tokenizer.model = models.BPE(vocabulary, merges)
    tokenizer.save(str(folder / TOKENIZER))
    shutil.copy(folder_of(CHAT) / TOKENIZER_CONFIG, folder)
    with torch.device("meta"):
        shapes = {name: w.shape for name, w in Qwen3ForCausalLM(config).state_dict().items()}
    weights = {
        name: (torch.randn(shape) / 50 + (len(shape) == 1)).bfloat16()
        for name, shape in shapes.items()
    }
    weights["lm_head.weight"] = weights["model.embed_tokens.weight"].clone()
    save_file(weights, folder / WEIGHTS, {"format": "pt"})
    return folder


def large(_data):
    """It is measured in a process of its own, which loads no library that the program would not."""
    command = [sys.executable, "-m", "tests.benchmarks.opening", qwen3_shape()]
    subprocess.run(command, check=True)


if __name__ == "__main__":
    torch.set_num_threads(THREADS)
    with threadpool_limits(THREADS):
        parts = (equality, encoders, tracing, generation, documents, large)
        chosen_parts(__doc__, *parts, needs_data=False)
