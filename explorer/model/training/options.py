"""The options that every trainer has."""

from explorer.model.base.language import N_
from explorer.model.base.settings import Option

SEED = Option(
    int,
    N_("Seed"),
    N_("Starts the random choices. The same seed on one CPU thread repeats a run exactly."),
    limits=(0, 2**31 - 1),
    advanced=True,
)
THREADS = Option(
    int,
    N_("Threads"),
    N_("CPU cores to use. Automatic takes as many as help; use fewer to leave some for others."),
    limits=(1, 1024),
    advanced=True,
)
EPOCHS = Option(
    int,
    N_("Epochs"),
    N_("Passes over the corpus. Automatic gives a small corpus more of them."),
    limits=(1, 100_000),
)
DEVICE = Option(
    str,
    N_("Device"),
    N_(
        "Where to train: auto, cpu, cuda or mps. Automatic uses a GPU if a short trial shows it "
        "to be faster. Of several cards, cuda takes the freest, and cuda:1 names one."
    ),
    choices={
        "auto": N_("Automatic"),
        "cpu": N_("CPU"),
        "cuda": N_("NVIDIA GPU (CUDA)"),
        "mps": N_("Apple GPU (MPS)"),
    },
    pattern=r"cuda:\d+",
    advanced=True,
)
