"""The networks' results, the samples' times, and training speed beside a bare torch loop."""

import statistics
import time

import numpy as np
import torch
from torch import nn

from explorer import model as ws
from explorer.model.catalogue import KINDS
from explorer.model.networks.analysis.results import result_rows
from explorer.model.networks.tasks.presets import PRESETS
from explorer.model.text.samples.bundled import ALL_SAMPLES
from tests.benchmarks.measuring import THREADS, chosen_parts, report

BLOCKS = {"architecture": "transformer"}


def train(name, kind, corpus, **settings):
    started = time.perf_counter()
    network = ws.run(KINDS[kind].make(corpus, KINDS[kind].settings_type(**settings)).run())
    results = ", ".join(" ".join(each) for each in result_rows(network)[:-1])
    report(name, f"{time.perf_counter() - started:.0f} s, {results}")
    return network


def sample(key):
    return key and ws.run(ws.read_corpus(ALL_SAMPLES[key]))


def recall(_data):
    for cell in ("lstm", "gru", "rnn"):
        for seed in (1, 2, 3):
            train(f"{cell} at 100, seed {seed}", "recall", None, cell=cell, distance=100, seed=seed)
    for seed in (1, 2, 3):
        train(f"transformer at 200, seed {seed}", "recall", None, distance=200, seed=seed, **BLOCKS)


def polarity(data):
    corpus = ws.run(ws.read_corpus(data / "labelled/en-polarity.tsv"))
    for seed in (1, 2, 3):
        train(f"polarity, seed {seed}", "classifier", corpus, seed=seed)


def samples(_data):
    for key, preset in PRESETS.items():
        network = train(key, preset.kind, sample(preset.sample), **preset.settings)
        if key == "reverse":
            longest = [each for each in network.examples if each.predicted and len(each.text) == 30]
            exact = np.mean([each.predicted == each.answer for each in longest])
            looks = np.array(
                [
                    ws.trace(network, e.text).attention["alpha"][:30].argmax(axis=1)
                    for e in longest
                    if e.predicted == e.answer
                ]
            )
            misses = np.abs(looks - np.arange(29, -1, -1))
            found = f"{np.mean(misses == 0):.1%} on the anti-diagonal, "
            found += f"{np.mean(misses <= 1):.1%} within one"
            report(f"  its {len(longest)} of 30 symbols", f"{exact:.1%} exact, {found}")


def translation(data):
    corpus = ws.run(ws.read_corpus(data / "pairs/en-zh.tsv", ws.CorpusSettings(simplify=True)))
    for attention in ("general", "none"):
        train(f"en-zh, {attention}", "seq2seq", corpus, attention=attention)


def bare_tokens_a_second(fused, size, settings, steps):
    """The same model, clipping and optimiser, on one batch that is already on the device."""
    table = nn.Embedding(size, settings.dim)
    sizes = (settings.dim, settings.hidden)
    cell = fused(settings) if fused is BareTransformer else fused(*sizes, batch_first=True)
    output = nn.Linear(settings.hidden, size)
    model = nn.ModuleList([table, cell, output]).to(settings.device)
    optimiser = torch.optim.AdamW(model.parameters(), fused=True)
    tokens = torch.randint(size, (32, 65), device=settings.device)

    def seconds_for(count):
        started = time.perf_counter()
        for _step in range(count):
            logits = output(cell(table(tokens[:, :-1]))[0])
            loss = nn.functional.cross_entropy(logits.flatten(0, 1), tokens[:, 1:].flatten())
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimiser.step()
        loss.item()
        return time.perf_counter() - started

    seconds_for(3)
    return steps * 32 * 64 / seconds_for(steps)


class BareTransformer(nn.Module):
    """torch's own encoder layers, with the same equations."""

    def __init__(self, settings):
        super().__init__()
        units = settings.hidden
        gelu = nn.GELU("tanh")
        sizes = (units, settings.heads, 4 * units, 0, gelu)
        layer = nn.TransformerEncoderLayer(*sizes, batch_first=True, norm_first=True)
        self.stack = nn.TransformerEncoder(layer, settings.layers, nn.LayerNorm(units), False)
        self.register_buffer("positions", torch.randn(64, units) / units**0.5)
        self.register_buffer("mask", nn.Transformer.generate_square_subsequent_mask(64))

    def forward(self, x):
        return [self.stack(x + self.positions, self.mask, is_causal=True)]


def cell_speeds(corpus, device, steps):
    sizes = {"unit": "character", "hidden": 256, "dim": 64, "batch": 32, "length": 64, "epochs": 1}
    cells = {"rnn": nn.RNN, "lstm": nn.LSTM, "gru-torch": nn.GRU, "gru": nn.GRU}
    blocks = {"architecture": "transformer", "hidden": 128, "dim": 128, "heads": 4, "layers": 2}
    for cell, fused in (cells | {"transformer": BareTransformer}).items():
        own = sizes | ({"cell": cell} if cell in cells else blocks)
        settings = ws.LanguageModelSettings(
            epoch_tokens=steps * 32 * 64, device=device, dropout=0, **own
        )
        ours = []
        bare = []
        for _round in range(3):
            seen = []
            network = ws.run(ws.LanguageModel(corpus, settings).run(), seen.append)
            trained = (each for each in seen if getattr(each, "epochs", 0) and each.fraction == 1)
            ours.append(next(trained).per_second)
            bare.append(bare_tokens_a_second(fused, len(network.source), settings, steps))
        ours, bare = map(statistics.median, (ours, bare))
        report(cell, f"{ours:,.0f} tokens/s, bare {fused.__name__} {bare:,.0f}: {ours / bare:.2f}")


def speed(_data):
    cell_speeds(sample("sotu"), "cpu", steps=100)


if __name__ == "__main__":
    torch.set_num_threads(THREADS)
    chosen_parts(__doc__, recall, polarity, samples, translation, speed)
