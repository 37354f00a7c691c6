"""Where a job trains. Left automatic, it goes to a GPU only if that has proved faster for it."""

import json
import math
import platform
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import replacing
from explorer.model.base.language import _
from explorer.model.base.paths import user_folder
from explorer.model.base.progress import Work, clock_time, uninterruptible
from explorer.model.compute import gpus

_SMALL_JOB_SECONDS = 5  # about what a GPU and its libraries take to start
_WORTHWHILE = 1.2  # times as fast as the CPU, since both timings are rough
_REMEMBERED_SECONDS = 7 * 24 * 3600  # a timing may have been taken on a busy day
_FILE = "speeds.json"


class Placement(NamedTuple):
    device: str
    name: str
    reason: str
    is_fallback: bool = False  # a GPU was tried, and failed


class Workload(NamedTuple):
    shape: Mapping[str, Any]  # all that its pace depends on
    size: float  # in words, pairs or tokens
    pace: Callable[[str], Work[float]]  # times it on a device: seconds for one, or inf


def _on(device: str, reason: str, is_fallback: bool = False) -> Placement:
    return Placement(device, gpus.describe_device(device), reason, is_fallback)


def fallback(problem: str) -> Placement:
    return _on(
        "cpu", _("{problem} The training went on with the CPU.").format(problem=problem), True
    )


def refusal(problem: str) -> WordscopeError:
    """For a GPU that was asked for by name."""
    message = _("{problem} To train without it, choose the device auto or cpu.")
    return WordscopeError(message.format(problem=problem))


def settled(asked: str) -> Placement | None:
    """The place of any job, if there is no choice to make."""
    if asked == "auto":
        reason = gpus.why_no_gpu()
        return _on("cpu", reason) if reason else None
    try:
        return _on(asked if asked == "cpu" else gpus.working_gpu(asked), "")
    except WordscopeError as error:
        raise refusal(str(error)) from error


def measured(job: Workload) -> Work[Placement]:
    on_cpu = yield from _seconds(job, "cpu")
    if on_cpu < _SMALL_JOB_SECONDS:
        return _on("cpu", _("The job is so small that the CPU ends it while a GPU would start."))
    try:
        gpu = yield from uninterruptible(gpus.working_gpu, _("Trying the GPU"))
        on_gpu = yield from _seconds(job, gpu)
    except WordscopeError as error:
        return fallback(str(error))
    except Exception as error:  # each driver and build fails in its own way
        return fallback(gpus.gpu_failure(error))
    finally:
        gpus.release_memory()
    reason = _("A trial gave about {on_gpu} on {gpu}, and {on_cpu} on the CPU.").format(
        gpu=gpus.describe_device(gpu),
        on_gpu=clock_time(max(on_gpu, 1)),
        on_cpu=clock_time(on_cpu) if on_cpu < math.inf else "∞",
    )
    return _on(gpu if on_gpu * _WORTHWHILE < on_cpu else "cpu", reason)


def forget_speeds() -> None:
    with suppress(OSError):
        (user_folder() / _FILE).unlink()


def _seconds(job: Workload, device: str) -> Work[float]:
    import torch

    # A lab's computers may share their users' folders.
    key = json.dumps([platform.node(), gpus.describe_device(device), torch.__version__, job.shape])
    if (pace := _remembered().get(key, [None])[0]) is None:
        pace = yield from job.pace(device)
        if pace == math.inf:  # for want of memory, which may be there next time
            return pace
        with suppress(OSError, WordscopeError):
            user_folder().mkdir(parents=True, exist_ok=True)
            with replacing(user_folder() / _FILE) as file:
                file.write(json.dumps(_remembered() | {key: [pace, time.time()]}).encode())
    return pace * job.size


def _remembered() -> dict[str, list[float]]:
    """Each pace, and when it was measured. If the file is lost, they are measured again."""
    oldest = time.time() - _REMEMBERED_SECONDS
    with suppress(OSError, ValueError, TypeError, AttributeError):
        known = json.loads((user_folder() / _FILE).read_bytes())
        return {key: [float(pace), when] for key, (pace, when) in known.items() if when > oldest}
    return {}
