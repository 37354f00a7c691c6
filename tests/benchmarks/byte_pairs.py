"""How long byte-pair merges take to learn on the samples, and one step of the slider."""

import time
from dataclasses import replace

from explorer import model as ws
from explorer.model.analyses.inputs import Inputs
from explorer.model.analyses.text.byte_pairs import BytePairAnalysis
from explorer.model.project.entries import CORPUS
from explorer.model.text.readers.reader import read_corpus
from explorer.model.text.samples.bundled import SAMPLES
from explorer.model.text.settings import CorpusSettings
from tests.benchmarks.measuring import chosen_parts, report


def speed(_data):
    for key in ("sotu", "hsk"):
        corpus = ws.run(read_corpus(SAMPLES[key], CorpusSettings()))
        for merges in (1000, 20_000):
            inputs, asked = Inputs(items={CORPUS: corpus}), BytePairAnalysis(merges=merges)
            for name, analysis in (("learning", asked), ("a step", replace(asked, step=1))):
                started = time.perf_counter()
                ws.run(analysis.run(inputs))
                seconds = time.perf_counter() - started
                report(f"{key}, up to {merges:,} merges, {name}", f"{seconds:.3f} s")


if __name__ == "__main__":
    chosen_parts(__doc__, speed, needs_data=False)
