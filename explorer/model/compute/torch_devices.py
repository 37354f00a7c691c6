"""Working on whichever device torch was given."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext

import numpy as np
import torch
from torch import Tensor

from explorer.model.compute.turns import turn_on

_SHORT_ON_THE_HOST = ("can't allocate memory", "not enough memory")  # the second is Windows'


def on_device(array: np.ndarray, device: str) -> Tensor:
    """Return an array as a tensor on a device. On the CPU it shares a writable array's memory."""
    return torch.from_numpy(np.require(array, requirements=["C", "W"])).to(device)


def host_copies(tensors: Mapping[str, Tensor]) -> dict[str, np.ndarray]:
    return {name: tensor.detach().to("cpu", copy=True).numpy() for name, tensor in tensors.items()}


def release_gpu_memory() -> None:
    if torch.cuda.is_initialized():
        torch.cuda.empty_cache()
    if torch.backends.mps.is_available():
        with turn_on("mps"):
            torch.mps.empty_cache()


@contextmanager
def device_work(device: str, threads: int | None) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(threads or before)
    try:
        with torch.cuda.device(device) if device.startswith("cuda:") else nullcontext():
            yield
    except RuntimeError as error:
        if any(words in str(error) for words in _SHORT_ON_THE_HOST):
            raise MemoryError from error
        raise
    finally:
        torch.set_num_threads(before)


# Corpora and models are mapped from their files, and nothing writes to them.
warnings.filterwarnings("ignore", "The given NumPy array is not writable", module=__name__)
