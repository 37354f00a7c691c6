"""Working on whichever device torch was given."""

import threading
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _

# Held while a CUDA graph may be recorded: no other thread may then use its stream, or free memory.
RECORDING = threading.RLock()

_SHORT_ON_THE_GPU = ("out of memory", "_ALLOC_FAILED", "_ALLOCATION_FAILED")
_SHORT_ON_THE_HOST = ("can't allocate memory", "not enough memory")  # the second is Windows'


def on_device(array: np.ndarray, device: str) -> Tensor:
    """On the CPU it shares the array's memory."""
    return torch.from_numpy(np.ascontiguousarray(array)).to(device)


def host_copies(tensors: Mapping[str, Tensor]) -> dict[str, np.ndarray]:
    return {name: each.detach().to("cpu", copy=True).numpy() for name, each in tensors.items()}


def is_out_of_memory(error: RuntimeError) -> bool:
    """MPS, cuBLAS and cuDNN raise a plain RuntimeError."""
    return any(words in str(error) for words in _SHORT_ON_THE_GPU)


def release_gpu_memory() -> None:
    """torch keeps what it has freed for later, and labs share their cards."""
    if torch.cuda.is_initialized():
        with RECORDING:
            torch.cuda.empty_cache()


@contextmanager
def device_work(threads: int | None) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(threads or before)
    try:
        yield
    except RuntimeError as error:
        if any(words in str(error) for words in _SHORT_ON_THE_HOST):
            raise MemoryError from error
        if not is_out_of_memory(error):
            raise
        raise WordscopeError(
            _(
                "The GPU has too little free memory for this corpus and model. Close other "
                "programs that use it, use a smaller model, or choose the device cpu."
            )
        ) from error
    finally:
        torch.set_num_threads(before)


# A corpus is mapped from its file, and nothing writes to it.
warnings.filterwarnings("ignore", "The given NumPy array is not writable", module=__name__)
