"""A network reads for minutes, so a project keeps what it made of a text."""

from collections.abc import Callable

import numpy as np

from explorer.model.analyses.inputs import Inputs
from explorer.model.base.progress import Work
from explorer.model.project.entries import CORPUS, Entry
from explorer.model.project.files.tensor_file import TensorFile
from explorer.model.training.placement import telling_of_a_fallback


def kept_vectors(
    inputs: Inputs,
    network: Entry | None,
    key: tuple[str, ...],
    work: Callable[[], Work[np.ndarray]],
) -> Work[tuple[np.ndarray, list[str]]]:
    """Return the vectors that `work` gives of the corpus, and why it left its GPU, if it did."""
    notes: list[str] = []

    def make() -> Work[TensorFile]:
        vectors = yield from telling_of_a_fallback(work(), notes.append)
        return TensorFile({"content": "projection"}, {"vectors": vectors})

    if inputs.project and network:
        file = yield from inputs.project.cached(
            inputs.entries.get(CORPUS), (network.id, *key), make
        )
    else:
        file = yield from make()
    return file.arrays["vectors"], notes
