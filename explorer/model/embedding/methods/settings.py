"""The settings that every trainer of word vectors has."""

import dataclasses
from dataclasses import dataclass
from typing import Self

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _
from explorer.model.base.settings import Option, Settings, setting
from explorer.model.compute.devices import cpu_cores, require_torch
from explorer.model.compute.gpus import has_cuda_compiler
from explorer.model.counts.settings import WINDOW
from explorer.model.training.options import DEVICE, EPOCHS, SEED, THREADS

_MOST_CUDA_DIM = 512  # a warp holds fourteen vectors in its registers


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
            N_("The kernel is the fast way, on a CPU or an NVIDIA card. torch runs on any GPU."),
            choices={"auto": N_("Automatic"), "kernel": N_("Kernel"), "torch": N_("torch")},
            advanced=True,
        ),
    )

    def wanted_device(self) -> str:
        """Return the device that the settings ask for. The kernel alone implies the CPU."""
        if self.backend == "torch":
            require_torch()
        return "cpu" if (self.backend, self.device) == ("kernel", "auto") else self.device

    def on(self, device: str, backend: str) -> Self:
        """Return the settings for this device, with automatic threads and back end resolved."""
        has_kernel = device == "cpu" or (self.dim <= _MOST_CUDA_DIM and has_cuda_compiler(device))
        if backend == "auto":
            backend = "kernel" if has_kernel else "torch"
        elif backend == "kernel" and not has_kernel:
            message = _(
                "The kernel runs on a CPU, and on an NVIDIA card up to {most} dimensions. "
                "For {device}, choose the back end auto."
            )
            raise WordscopeError(message.format(most=_MOST_CUDA_DIM, device=device))
        return dataclasses.replace(
            self, device=device, backend=backend, threads=self.threads or cpu_cores()
        )
