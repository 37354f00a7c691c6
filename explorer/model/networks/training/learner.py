"""A network in training: its module, its optimiser, and the steps that they take."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, nll_loss

from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Ticker, Work
from explorer.model.compute.thread_tuner import ThreadTuner
from explorer.model.compute.torch_devices import device_work, host_copies, on_device
from explorer.model.networks.architectures.registry import ARCHITECTURES
from explorer.model.networks.data.batches import IGNORED, Batch, Batches, Shape
from explorer.model.networks.data.dataset import SCORED_TOKENS, Dataset, Recipe


@contextmanager
def training_work(device: str, threads: int | None) -> Iterator[None]:
    """Prepare the device for training, and flush denormal numbers to zero meanwhile.

    A gradient that fades through the denormal numbers would slow a CPU many times over.
    """
    torch.set_flush_denormal(True)
    try:
        with device_work(device, threads):
            yield
    finally:
        torch.set_flush_denormal(False)


def _restlessness(h: Tensor) -> Tensor:
    """Return a penalty on the states' size and movement, since saturated units pass no gradient."""
    return h.square().mean() + 0.3 * h.diff(dim=1).abs().sum(dim=1).mean()


def smoothed_loss(log_p: Tensor, targets: Tensor, smoothing: Tensor) -> Tensor:
    """Return the mean cross-entropy with label smoothing, which has a share for each token."""
    is_real = targets != IGNORED
    share = smoothing[targets.clamp(min=0)] * is_real
    losses = nll_loss(log_p, targets, ignore_index=IGNORED, reduction="none")
    # −(1 − s_y)·log p_y − s_y·Σ_w log p_w / V.  Unlike a mean's, a sum's gradient is not copied.
    return torch.lerp(losses, log_p.sum(dim=-1) / -len(smoothing), share).sum() / is_real.sum()


class Learner:
    def __init__(
        self, settings: Any, dataset: Dataset, recipe: Recipe, vectors: np.ndarray | None
    ) -> None:
        self._settings = settings
        self._dataset = dataset
        self._recipe = recipe
        # It has its own generator, since a time estimate may be taking steps on another thread.
        self._random = torch.Generator(settings.device)
        architecture = ARCHITECTURES[settings.architecture]
        self.module = architecture.module(settings, dataset, recipe, self._random)
        if vectors is not None:
            self.module.embedding.weight.data = torch.from_numpy(vectors)
            self.module.embedding.weight.requires_grad_(not settings.freeze)
        self.module.to(settings.device)
        self._trained = [weights for weights in self.module.parameters() if weights.requires_grad]
        self._optimiser = torch.optim.AdamW(
            self._trained, settings.rate, (0.9, 0.99), weight_decay=recipe.decay, fused=True
        )
        self.tuner: ThreadTuner | None = None  # on the CPU, if the threads are automatic
        self._batches = Batches(dataset, settings.device)
        shares = np.full(len(dataset.target), recipe.smoothing, np.float32)
        self._smoothing = on_device(shares, settings.device) if shares.any() else None

    def steps(
        self, batches: Sequence[np.ndarray], rates: Sequence[float], seed: Sequence[int]
    ) -> tuple[float, int]:
        """Take a step on each batch, and return the summed loss and the number of targets.

        It waits for the device only once. Each step's randomness follows from `seed` and the step's
        index, so that a run can resume.
        """
        self.module.train()
        losses = []
        all_rows = on_device(np.concatenate(batches), self._settings.device)
        for at, rows in enumerate(all_rows.split([len(batch) for batch in batches])):
            started = time.perf_counter()
            random = np.random.default_rng([*seed[:-1], seed[-1] + at])
            self._random.manual_seed(int(random.integers(2**62)))
            self._optimiser.param_groups[0]["lr"] = rates[at]
            losses.append(self._step(rows, self._batches.shape(batches[at])))
            self._tune(time.perf_counter() - started, batches[at])
        means = torch.stack(losses).cpu().double().numpy()
        counts = np.array([self._dataset.targets.lengths[batch].sum() for batch in batches])
        return float(means @ counts), int(counts.sum())

    def _tune(self, seconds: float, rows: np.ndarray) -> None:
        if self.tuner:
            self.tuner.record(seconds, self._dataset.tokens_in(rows))
            if self.tuner.threads != torch.get_num_threads():
                torch.set_num_threads(self.tuner.threads)

    def _step(self, rows: Tensor, shape: Shape) -> Tensor:
        """Take one step, and return the mean loss per target, still on the device."""
        batch = self._batches.cut(rows, shape, self._random)
        targets = batch.targets.flatten()[batch.scored]
        seen: dict[str, Tensor] = {}
        log_p = self.module(batch, seen.setdefault).log_softmax(dim=-1)
        objective = loss = nll_loss(log_p, targets, ignore_index=IGNORED)
        if self._smoothing is not None:
            objective = smoothed_loss(log_p, targets, self._smoothing)
        if self._recipe.calm:
            objective = objective + _restlessness(seen["h"])
        objective.backward()
        torch.nn.utils.clip_grad_norm_(self._trained, self._settings.clip)
        self._optimiser.step()
        self._optimiser.zero_grad()
        return loss.detach()

    def score(self, rows: np.ndarray) -> Work[dict[str, float]]:
        """Return the mean loss per target and the top-1 accuracy on these rows."""
        self.module.eval()
        totals = np.zeros(2)
        ticker = Ticker()
        for batch_rows in self._dataset.inputs.by_length(256, SCORED_TOKENS, rows):
            with torch.no_grad():
                batch = self.batch(batch_rows)
                logits = self.module(batch)
                targets = batch.targets.flatten()[batch.scored]
                loss = cross_entropy(logits, targets, ignore_index=IGNORED, reduction="sum")
            totals += torch.stack([loss, (logits.argmax(dim=-1) == targets).sum()]).tolist()
            if ticker.due():
                yield Progress(_("Validating"))
        loss, accuracy = (totals / self._dataset.targets.lengths[rows].sum()).tolist()
        return {"loss": loss, "accuracy": accuracy}

    def batch(self, rows: np.ndarray) -> Batch:
        return self._batches.cut(on_device(rows, self._settings.device), self._batches.shape(rows))

    def weights(self) -> dict[str, np.ndarray]:
        return host_copies(self.module.equations_weights())

    def state(self) -> dict[str, np.ndarray]:
        """Return the module's and the optimiser's state, from which training can resume."""
        moments = self._optimiser.state_dict()["state"].items()
        named = {f"adam.{at}.{name}": tensor for at, own in moments for name, tensor in own.items()}
        return host_copies(
            named | {f"module.{name}": w for name, w in self.module.state_dict().items()}
        )

    def restore(self, state: Mapping[str, np.ndarray]) -> None:
        module = {}
        saved = self._optimiser.state_dict()
        for key, array in state.items():
            owner, _dot, name = key.partition(".")
            if owner == "module":
                module[name] = torch.tensor(array)
            elif owner == "adam":
                at, _dot, name = name.partition(".")
                saved["state"].setdefault(int(at), {})[name] = torch.tensor(array)
        self.module.load_state_dict(module)
        self._optimiser.load_state_dict(saved)
