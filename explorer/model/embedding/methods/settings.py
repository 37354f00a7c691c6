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
            N_("The kernels are the fast ways on a CPU and on an NVIDIA GPU. torch runs on any."),
            choices={
                "auto": N_("Automatic"),
                "kernel": N_("CPU kernel"),
                "cuda": N_("CUDA kernel"),
                "torch": N_("torch"),
            },
            advanced=True,
        ),
    )

    def wanted_device(self) -> str:
        """A kernel that is named decides it too."""
        only = {"kernel": "cpu", "cuda": "cuda"}.get(self.backend)
        if only and self.device.partition(":")[0] not in ("auto", only):
            message = _(
                "The back end {backend} runs only on the device {only}. "
                "For {device}, choose the back end auto."
            )
            raise WordscopeError(
                message.format(backend=self.backend, only=only, device=self.device)
            )
        if self.backend == "torch":
            require_torch()
        return only if only and self.device == "auto" else self.device

    def on(self, device: str, backend: str) -> Self:
        """With the device, the threads and an automatic back end decided."""
        can_compile = device.startswith("cuda") and has_cuda_compiler(device)
        if backend == "cuda" and not can_compile:
            raise WordscopeError(
                _("This build of torch cannot compile for this GPU. Choose the back end torch.")
            )
        if backend == "auto" and device == "cpu":
            backend = "kernel"
        elif backend == "auto":
            backend = "cuda" if can_compile else "torch"
        return dataclasses.replace(
            self, device=device, backend=backend, threads=self.threads or cpu_cores()
        )
