"""The settings that every trainer of word vectors has."""

import dataclasses
from dataclasses import dataclass
from typing import Self

from explorer.model.counts.settings import WINDOW
from explorer.model.devices import choose_device, cpu_cores
from explorer.model.errors import WordscopeError
from explorer.model.settings import Option, Settings, setting
from explorer.model.translation import N_, _


@dataclass(frozen=True, kw_only=True)
class VectorSettings(Settings):
    dim: int = setting(
        100,
        Option(
            int,
            N_("Dimensions"),
            N_("The length of each vector. More can hold finer meanings, but needs more text."),
            limits=(1, 2000),
        ),
    )
    window: int = setting(5, WINDOW)
    seed: int = setting(
        1,
        Option(
            int,
            N_("Seed"),
            N_("Starts the random choices. The same seed on one CPU thread repeats a run exactly."),
            limits=(0, 2**31 - 1),
            advanced=True,
        ),
    )
    threads: int | None = setting(
        None,
        Option(
            int,
            N_("Threads"),
            N_("CPU cores to use. Automatic means all; use fewer on a shared computer."),
            limits=(1, 1024),
            advanced=True,
        ),
    )


@dataclass(frozen=True, kw_only=True)
class DescentSettings(VectorSettings):
    """For the trainers that go over their data again and again."""

    epochs: int | None = setting(
        None,
        Option(
            int,
            N_("Epochs"),
            N_("Passes over the corpus. Automatic gives a small corpus more of them."),
            limits=(1, 100_000),
        ),
    )
    device: str = setting(
        "auto",
        Option(
            str,
            N_("Device"),
            N_("Where to train. Automatic uses the GPU when there is one."),
            choices={
                "auto": N_("Automatic"),
                "cpu": N_("CPU"),
                "cuda": N_("NVIDIA GPU (CUDA)"),
                "mps": N_("Apple GPU (MPS)"),
            },
            advanced=True,
        ),
    )
    backend: str = setting(
        "auto",
        Option(
            str,
            N_("Back end"),
            N_("The kernel is the fast way on a CPU; torch is the way to a GPU."),
            choices={"auto": N_("Automatic"), "kernel": N_("CPU kernel"), "torch": N_("torch")},
            advanced=True,
        ),
    )

    def on_this_machine(self) -> Self:
        """With the device, the back end and the threads decided."""
        if self.backend == "kernel" and self.device not in ("auto", "cpu"):
            raise WordscopeError(
                _(
                    "The kernel runs only on the CPU. For {device}, choose the back end torch."
                ).format(device=self.device)
            )
        device = choose_device("cpu" if self.backend == "kernel" else self.device)
        fastest = "kernel" if device == "cpu" else "torch"
        return dataclasses.replace(
            self,
            device=device,
            backend=fastest if self.backend == "auto" else self.backend,
            threads=self.threads or cpu_cores(),
        )
