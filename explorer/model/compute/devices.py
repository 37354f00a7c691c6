"""The processor, the memory, and whether torch is there to use them."""

import os
import sys
from functools import cache

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.paths import bundle_folder


def cpu_cores() -> int:
    """Return the number of cores that this process may use."""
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
        problem = _("torch cannot be loaded ({error}), so there are no networks and no GPU.")
        remedy = (
            _("Install or unpack Wordscope again, without any old folder gpu.")
            if bundle_folder()
            else _("Install it again with: {python} -m pip install --force-reinstall torch")
        )
        return f"{problem.format(error=error)} {remedy.format(python=sys.executable)}"
    return None


def require_torch() -> None:
    if problem := why_no_torch():
        raise WordscopeError(problem)
