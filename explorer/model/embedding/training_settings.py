"""The settings that every trainer of word vectors has."""

import dataclasses
from dataclasses import dataclass
from typing import Self

from explorer.model.counts.settings import WINDOW
from explorer.model.devices import choose_device, cpu_cores, require_torch
from explorer.model.errors import WordscopeError
from explorer.model.run_options import DEVICE, EPOCHS, SEED, THREADS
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
    seed: int = setting(1, SEED)
    threads: int | None = setting(None, THREADS)


@dataclass(frozen=True, kw_only=True)
class DescentSettings(VectorSettings):
    """For the trainers that go over their data again and again."""

    epochs: int | None = setting(None, EPOCHS)
    device: str = setting("auto", DEVICE)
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
        if self.backend == "torch":
            require_torch()
        device = choose_device("cpu" if self.backend == "kernel" else self.device)
        fastest = "kernel" if device == "cpu" else "torch"
        return dataclasses.replace(
            self,
            device=device,
            backend=fastest if self.backend == "auto" else self.backend,
            threads=self.threads or cpu_cores(),
        )
