"""Which hardware there is to train on. torch is imported only when a GPU is asked about."""

import os
import sys
from functools import cache

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _, ngettext


def cpu_cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def require_memory(needed: float, what: str, remedy: str) -> None:
    import psutil

    free = psutil.virtual_memory().available
    if needed > free:
        message = _("{what} needs about {needed} of memory, and only {free} is free. {remedy}")
        raise WordscopeError(
            message.format(what=what, needed=byte_size(needed), free=byte_size(free), remedy=remedy)
        )


def byte_size(count: float) -> str:
    return f"{count / 2**30:.1f} GB" if count >= 2**30 else f"{max(count / 2**20, 1):.0f} MB"


@cache
def why_no_torch() -> str | None:
    try:
        import torch  # noqa: F401
    except Exception as error:  # a broken installation fails in many ways
        message = _(
            "torch cannot be loaded ({error}), so there are no networks and no GPU. "
            "Install it again with: {python} -m pip install --force-reinstall torch"
        )
        return message.format(error=error, python=sys.executable)
    return None


def require_torch() -> None:
    if problem := why_no_torch():
        raise WordscopeError(problem)


def available_gpu() -> str | None:
    if why_no_torch():
        return None
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else None


def choose_device(requested: str) -> str:
    if requested == "cpu":
        return "cpu"
    gpu = available_gpu()
    if requested in ("auto", gpu):
        return gpu or "cpu"
    raise WordscopeError(
        _("The device {device} is not available. {reason} Choose the device auto or cpu.").format(
            device=requested, reason=why_no_gpu() or _("This computer's GPU is of the other kind.")
        )
    )


def has_cuda_compiler() -> bool:
    from explorer.model.compute.cuda import can_compile

    return can_compile()


def release_memory(device: str) -> None:
    if device != "cpu":
        from explorer.model.compute.torch_devices import release_gpu_memory

        release_gpu_memory()


def why_no_gpu() -> str | None:
    if problem := why_no_torch():
        return problem
    import torch

    if available_gpu():
        return None
    if torch.backends.cuda.is_built() or torch.backends.mps.is_built():
        return _("torch found no GPU with a working driver.")
    return _(
        "This build of torch has no GPU support. "
        "The manual's page on installing says how to get one."
    )


def describe_device(device: str) -> str:
    if device == "cpu":
        cores = cpu_cores()
        return ngettext("CPU, {cores} core", "CPU, {cores} cores", cores).format(cores=cores)
    import torch

    return torch.cuda.get_device_name() if device == "cuda" else _("Apple GPU")
