"""Language models with default settings on texts of a class's size, beside smoothed bigrams."""

import lzma
import time

from explorer import model as ws
from explorer.model.text.sources import TypedText
from tests.benchmarks.measuring import chosen_parts, report

# A name → its file, its first character, and how many characters it has
TEXTS = {
    "novel": ("zh-novel", 0, 60_000),
    "novel, later": ("zh-novel", 400_000, 60_000),
    "wiki": ("en-wiki", 0, 60_000),
    "wiki, longer": ("en-wiki", 0, 300_000),
}
UNITS = ("word", "character")


def train(data, name, **settings):
    stem, start, size = TEXTS[name]
    with lzma.open(data / f"corpora/{stem}.txt.xz", "rt", encoding="utf-8") as file:
        corpus = ws.run(ws.read_corpus(TypedText(name, file.read(start + size)[start:])))
    started, used = time.perf_counter(), time.process_time()
    trainer = ws.LanguageModel(corpus, ws.LanguageModelSettings(device="cpu", **settings))
    results = ws.run(trainer.run()).record.results
    scores = f"perplexity {results['perplexity']:.1f}, bigrams {results['baseline']:.1f}"
    times = f"{time.perf_counter() - started:.0f} s, {time.process_time() - used:.0f} CPU s"
    report(" ".join(map(str, [name, *settings.values()])), f"{scores}, {times}")


def novel(data):
    for unit in UNITS:
        train(data, "novel", unit=unit)


def others(data):
    for name in list(TEXTS)[1:]:
        for unit in UNITS:
            train(data, name, unit=unit)


def cells(data):
    for unit in UNITS:
        for cell in ("gru", "rnn"):
            train(data, "novel", unit=unit, cell=cell)
        train(data, "novel", unit=unit, architecture="transformer")


if __name__ == "__main__":
    chosen_parts(__doc__, novel, others, cells)
