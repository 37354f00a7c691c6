"""Which GPUs there are, and whether they work. torch is imported only when one is asked about."""

import os
from contextlib import suppress
from functools import cache

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import N_, _, ngettext
from explorer.model.compute import nvidia
from explorer.model.compute.devices import cpu_cores, why_no_torch
from explorer.model.compute.turns import turn_on

# Cards are then numbered as nvidia-smi numbers them, which also reports their memory.
os.environ.setdefault("CUDA_DEVICE_ORDER", "PCI_BUS_ID")

# MPS, cuBLAS and cuDNN raise a plain RuntimeError, so only its words tell the cause.
_OUT_OF_MEMORY = ("out of memory", "_ALLOC_FAILED", "_ALLOCATION_FAILED")
_CAUSES = {
    _OUT_OF_MEMORY: N_(
        "The GPU has too little free memory for this corpus and model. "
        "Close other programs that use it, or use a smaller model or batch."
    ),
    ("no kernel image", "ARCH_MISMATCH", "invalid device function"): N_(
        "This build of torch has no kernels for this GPU. "
        "The manual's page on installing says how to get one that has."
    ),
    ("driver",): N_("The GPU's driver does not suit this build of torch ({error}). Update it."),
}
_OTHER_CAUSE = N_(
    "The GPU failed ({error}). Start Wordscope again to retry it. "
    "If that does not help, update its driver."
)


def is_out_of_memory(error: Exception) -> bool:
    return any(words in str(error) for words in _OUT_OF_MEMORY)


def gpu_failure(error: Exception) -> str:
    """Return a message with the cause of a GPU error and its remedy."""
    text = str(error).strip() or type(error).__name__
    causes = (cause for signs, cause in _CAUSES.items() if any(sign in text for sign in signs))
    return _(next(causes, _OTHER_CAUSE)).format(error=text.splitlines()[0])


def found_gpus() -> list[str]:
    """Return torch's names for the GPUs that it finds.

    Finding a GPU takes none of its memory, and does not prove that it works.
    """
    if why_no_torch():
        return []
    import torch

    if torch.cuda.is_available():
        cards = torch.cuda.device_count()
        return [f"cuda:{card}" for card in range(cards)] if cards > 1 else ["cuda"]
    return ["mps"] if torch.backends.mps.is_available() else []


def why_no_gpu() -> str | None:
    if problem := why_no_torch():
        return problem
    import torch

    if found_gpus():
        return None
    if advice := unused_card():
        return advice
    if torch.backends.cuda.is_built() or torch.backends.mps.is_built():
        return _("torch found no GPU with a working driver.")
    return _(
        "This build of torch has no GPU support. "
        "The manual's page on installing says how to get one."
    )


def unused_card() -> str | None:
    """Return what to add or update, if there is an NVIDIA card and this torch cannot use it."""
    if why_no_torch() or found_gpus():
        return None
    import torch

    if torch.backends.cuda.is_built():
        return nvidia.advice_on_the_driver(torch.version.cuda)
    return nvidia.advice_without_cuda()


def suitable_gpus(asked: str) -> list[str]:
    found = found_gpus()
    if asked == "cuda:0" and found == ["cuda"]:
        return found
    return [gpu for gpu in found if asked in ("auto", gpu, gpu.partition(":")[0])]


def working_gpu(asked: str = "auto") -> str:
    """Return the GPU asked for, or else the one with most free memory, after testing it."""
    if not (suitable := suitable_gpus(asked)):
        others = _("This computer has {devices}.").format(devices=", ".join(found_gpus()))
        reason = why_no_gpu() or others
        message = _("The device {device} is not available. {reason}")
        raise WordscopeError(message.format(device=asked, reason=reason))
    if len(suitable) > 1:
        suitable.sort(key=_free_bytes, reverse=True)
    problems = []
    for device in suitable:
        try:
            _probe(device)
        except Exception as error:  # each driver and build fails in its own way
            problems.append(gpu_failure(error))
        else:
            return device
    raise WordscopeError(problems[0])


@cache
def _probe(device: str) -> None:
    """Raise unless a small matrix product on the device gives the right answer.

    `is_available()` is not enough: it is also true of a card that this build has no kernels for.
    """
    import torch

    # A script may have imported torch before explorer/__init__.py could set the variable.
    native = getattr(torch.backends, "python_native", None)
    if native and os.getenv("TORCH_DISABLE_NATIVE_JIT") == "1":
        for language in native.available_dsls:
            getattr(native, language).disable()
    with turn_on(device):
        ones = torch.ones(2, 2, device=device)
        if (total := (ones @ ones).sum().item()) != 8:
            raise RuntimeError(f"4 × 2 = {total}")


def _free_bytes(card: str) -> int:
    """Return a card's free memory in bytes.

    It asks the driver's monitor, since CUDA would take memory on each card to answer.
    """
    import torch

    with suppress(Exception):  # a card that cannot say comes last
        total = torch.cuda.get_device_properties(card).total_memory
        return total - torch.cuda.device_memory_used(card)
    return 0


def release_memory() -> None:
    """Release the GPU memory that torch keeps cached, since labs share their cards."""
    if _probe.cache_info().currsize:
        from explorer.model.compute.torch_devices import release_gpu_memory

        with suppress(RuntimeError):  # a card that has failed refuses even this
            release_gpu_memory()


def describe_device(device: str) -> str:
    if device == "cpu":
        cores = cpu_cores()
        return ngettext("CPU, {cores} core", "CPU, {cores} cores", cores).format(cores=cores)
    if device == "mps":
        return _("Apple GPU")
    import torch

    with suppress(Exception):  # one that has failed must still be named
        name = torch.cuda.get_device_name(device)
        return name if device == "cuda" else f"{name} ({device})"
    return device
