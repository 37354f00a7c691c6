"""Choosing a job's device. An automatic choice takes a GPU only if that has proved faster."""

import json
import math
import platform
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import replacing
from explorer.model.base.language import _
from explorer.model.base.paths import user_folder
from explorer.model.base.progress import Progress, Work, clock_time, relayed, uninterruptible
from explorer.model.compute import gpus
from explorer.model.compute.turns import taking_turns

T = TypeVar("T")

_SMALL_JOB_SECONDS = 5  # about what a GPU and its libraries take to start
_WORTHWHILE = 1.2  # a GPU must be this many times as fast as the CPU, since timings are rough
_REMEMBERED_SECONDS = 7 * 24 * 3600  # a timing may have been taken on a busy day
_TIMED_SECONDS = 0.5
_FILE = "speeds.json"


class Placement(NamedTuple):
    device: str
    name: str
    reason: str
    is_fallback: bool = False  # a GPU was tried, and failed


class Workload(NamedTuple):
    shape: Mapping[str, Any]  # all that its pace depends on
    size: float  # in words, pairs or tokens
    pace: Callable[[str], Work[float]]  # times it on a device: seconds per unit of size, or inf


@dataclass(frozen=True)
class PlacedProgress(Progress):
    placement: Placement | None = field(default=None, kw_only=True)


class PlacedJob:
    """A job that may run on a GPU: a training, or a trained network's reading or writing."""

    placement: Placement | None = None  # once the run has decided it

    @property
    def _is_on_a_gpu(self) -> bool:
        return self.placement is not None and self.placement.device != "cpu"

    def _falling_back(self, attempt: Callable[[], Work[T]], is_automatic: bool) -> Work[T]:
        """Do the work. If a GPU that was chosen automatically fails, try again on the CPU.

        `attempt` decides `placement` unless that is set, and goes on from whatever it has kept.
        """
        try:
            return (yield from attempt())
        except (WordscopeError, MemoryError):
            raise
        except Exception as error:  # if it is not the GPU's doing, the CPU will meet it too
            if not self._is_on_a_gpu:
                raise
            problem = gpus.gpu_failure(error)
        finally:
            gpus.release_memory()
        if not is_automatic:
            raise _refusal(problem)
        self.placement = _fallback(problem)
        return (yield from attempt())


def _on(device: str, reason: str, is_fallback: bool = False) -> Placement:
    return Placement(device, gpus.describe_device(device), reason, is_fallback)


def _fallback(problem: str) -> Placement:
    reason = _("{problem} The work went on with the CPU.").format(problem=problem)
    return _on("cpu", reason, is_fallback=True)


def _refusal(problem: str) -> WordscopeError:
    """Return the error for the failure of a GPU that was asked for by name."""
    message = _("{problem} To do without it, choose the device auto or cpu.")
    return WordscopeError(message.format(problem=problem))


def settled(asked: str) -> Placement | None:
    """Return the placement if there is no choice to make, or None if a trial must decide."""
    if asked == "auto":
        reason = gpus.why_no_gpu()
        return _on("cpu", reason) if reason else None
    try:
        return _on(asked if asked == "cpu" else gpus.working_gpu(asked), "")
    except WordscopeError as error:
        raise _refusal(str(error)) from error


def measured(job: Workload) -> Work[Placement]:
    """Return the job's placement, chosen by timing it on the CPU and, if it is long, on a GPU."""
    on_cpu = yield from _seconds(job, "cpu")
    if on_cpu < _SMALL_JOB_SECONDS:
        return _on("cpu", _("The job is so small that the CPU ends it while a GPU would start."))
    try:
        gpu = yield from uninterruptible(gpus.working_gpu, _("Trying the GPU"))
        on_gpu = yield from _seconds(job, gpu)
    except WordscopeError as error:
        return _fallback(str(error))
    except Exception as error:  # each driver and build fails in its own way
        return _fallback(gpus.gpu_failure(error))
    finally:
        gpus.release_memory()
    reason = _("A trial gave about {on_gpu} on {gpu}, and {on_cpu} on the CPU.").format(
        gpu=gpus.describe_device(gpu),
        on_gpu=clock_time(max(on_gpu, 1)),
        on_cpu=clock_time(on_cpu) if on_cpu < math.inf else "∞",
    )
    return _on(gpu if on_gpu * _WORTHWHILE < on_cpu else "cpu", reason)


def trial_pace(stretches: Iterator[tuple[float, float]]) -> Work[float]:
    """Return the seconds for one unit of work, from the first stretches of a job.

    Each stretch gives the seconds that it took, and the units that are done by its end.
    """
    marks = [(0.0, 0.0)]  # seconds so far, and units
    for duration, done in stretches:
        marks.append((marks[-1][0] + duration, done))
        yield Progress(_("Timing"))
        if len(marks) > 2 and marks[-1][0] - marks[1][0] > _TIMED_SECONDS:
            break
    first = marks[1 if len(marks) > 2 else 0]  # the first stretch sets things up
    return (marks[-1][0] - first[0]) / (marks[-1][1] - first[1])


def telling_of_a_fallback(work: Work[T], tell: Callable[[str], object]) -> Work[T]:
    """Return the same work. If it has to leave its GPU, `tell` is given the reason, once."""
    is_told = False

    def watch(progress: Progress) -> list[Progress]:
        nonlocal is_told
        placement = progress.placement if isinstance(progress, PlacedProgress) else None
        if placement and placement.is_fallback and not is_told:
            is_told = True
            tell(placement.reason)
        return [progress]

    return relayed(work, watch)


def forget_speeds() -> None:
    with suppress(OSError):
        (user_folder() / _FILE).unlink()


def _seconds(job: Workload, device: str) -> Work[float]:
    import torch

    # A lab's computers may share their users' folders.
    key = json.dumps([platform.node(), gpus.describe_device(device), torch.__version__, job.shape])
    if (pace := _remembered().get(key, [None])[0]) is None:
        pace = yield from taking_turns(job.pace(device), device)
        if pace == math.inf:  # for want of memory, which may be there next time
            return pace
        with suppress(OSError, WordscopeError):
            user_folder().mkdir(parents=True, exist_ok=True)
            with replacing(user_folder() / _FILE) as file:
                file.write(json.dumps(_remembered() | {key: [pace, time.time()]}).encode())
    return pace * job.size


def _remembered() -> dict[str, list[float]]:
    """Return each cached pace and when it was measured, or nothing if the file is unreadable."""
    oldest = time.time() - _REMEMBERED_SECONDS
    with suppress(OSError, ValueError, TypeError, AttributeError):
        known = json.loads((user_folder() / _FILE).read_bytes())
        return {key: [float(pace), when] for key, (pace, when) in known.items() if when > oldest}
    return {}
