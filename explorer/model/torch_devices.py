"""Working on whichever device torch was given."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor

from explorer.model.errors import WordscopeError
from explorer.model.translation import _


def host_copies(tensors: Mapping[str, Tensor]) -> dict[str, np.ndarray]:
    return {name: each.detach().to("cpu", copy=True).numpy() for name, each in tensors.items()}


def is_out_of_memory(error: RuntimeError) -> bool:
    """MPS raises a plain RuntimeError."""
    return isinstance(error, torch.OutOfMemoryError) or "out of memory" in str(error)


@contextmanager
def device_work(threads: int | None) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(threads or before)
    try:
        yield
    except RuntimeError as error:
        if "can't allocate memory" in str(error):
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
