"""The settings that every trainer of word vectors has."""

import dataclasses
from dataclasses import dataclass
from typing import Self

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.settings import Option, Settings, setting
from explorer.model.compute.devices import cpu_cores, require_torch
from explorer.model.counts.settings import WINDOW
from explorer.model.training.options import DEVICE, EPOCHS, SEED, THREADS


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
    """The settings of the trainers that run epochs of gradient descent."""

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

    def wanted_device(self) -> str:
        """Return the device that the settings ask for. The kernel back end implies the CPU."""
        if self.backend == "torch":
            require_torch()
        if self.backend != "kernel":
            return self.device
        if self.device not in ("auto", "cpu"):
            message = _("The kernel runs only on the CPU. For {device}, choose the back end auto.")
            raise WordscopeError(message.format(device=self.device))
        return "cpu"

    def on(self, device: str, backend: str) -> Self:
        """Return the settings for this device, with automatic threads and back end resolved."""
        if backend == "auto":
            backend = "kernel" if device == "cpu" else "torch"
        return dataclasses.replace(
            self, device=device, backend=backend, threads=self.threads or cpu_cores()
        )
