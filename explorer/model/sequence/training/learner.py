"""A network in training: its module, its optimiser, and the steps that they take."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from explorer.model.progress import Progress, Ticker, Work
from explorer.model.sequence.alphabet import UNKNOWN
from explorer.model.sequence.training.material import Material, Recipe
from explorer.model.sequence.training.modules import IGNORED, Batch, Predictor, Translator
from explorer.model.torch_devices import device_work, host_copies
from explorer.model.translation import _

_SCORED_TOKENS = 4096  # in a batch
_CALM_READOUT = 10  # small states need large weights to read them


@contextmanager
def training_work(threads: int | None) -> Iterator[None]:
    """A gradient that fades through the denormal numbers would slow a CPU many times over."""
    torch.set_flush_denormal(True)
    try:
        with device_work(threads):
            yield
    finally:
        torch.set_flush_denormal(False)


def _restlessness(h: Tensor) -> Tensor:
    """How large the states are, and how far they move. A saturated unit passes no gradient."""
    return h.square().mean() + 0.3 * h.diff(dim=1).abs().sum(dim=1).mean()


class Learner:
    def __init__(
        self, settings: Any, material: Material, recipe: Recipe, vectors: np.ndarray | None
    ) -> None:
        self._settings, self._material, self._recipe = settings, material, recipe
        torch.manual_seed(settings.seed)
        kind = Translator if hasattr(settings, "attention") else Predictor
        self.module: Predictor | Translator = kind(settings, material, recipe.spread)
        if settings.gates == "long":
            self.module.encoder.remember_for(int(material.inputs.lengths.max()))
        if vectors is not None:
            self.module.embedding.weight.data = torch.from_numpy(vectors)
            self.module.embedding.weight.requires_grad_(not settings.freeze)
        if recipe.prior is not None and isinstance(self.module, Predictor):
            self.module.output.bias.data = torch.from_numpy(recipe.prior).float()
        if recipe.calm and isinstance(self.module, Predictor):
            self.module.output.weight.data *= _CALM_READOUT
        self.module.to(settings.device)
        self._trained = [each for each in self.module.parameters() if each.requires_grad]
        self._optimiser = torch.optim.AdamW(
            self._trained, settings.rate, (0.9, 0.99), weight_decay=recipe.decay, fused=True
        )

    def steps(
        self, batches: Sequence[np.ndarray], rates: Sequence[float], seed: Sequence[int]
    ) -> tuple[float, int]:
        """Returns the summed loss and the number of targets, waiting for the device only once.

        Each step's randomness follows from `seed` and its place, so that a run can resume.
        """
        self.module.train()
        losses, count, smoothing = [], 0, self._recipe.smoothing
        for at, (rows, rate) in enumerate(zip(batches, rates, strict=True), seed[-1]):
            random = np.random.default_rng([*seed[:-1], at])
            self._seed_dropout(int(random.integers(2**62)))
            batch = self.batch(rows, random)
            seen: dict[str, Tensor] = {}
            log_p = self.module(batch, seen.setdefault).log_softmax(dim=-1)
            loss = torch.nn.functional.nll_loss(log_p, batch.targets.flatten()[batch.real])
            objective = torch.lerp(loss, -log_p.mean(), smoothing) if smoothing else loss
            objective = objective + _restlessness(seen["h"]) if self._recipe.calm else objective
            self._optimiser.zero_grad()
            objective.backward()
            torch.nn.utils.clip_grad_norm_(self._trained, self._settings.clip)
            self._optimiser.param_groups[0]["lr"] = rate
            self._optimiser.step()
            losses.append(loss.detach() * len(batch.real))
            count += len(batch.real)
        return torch.stack(losses).cpu().double().sum().item(), count

    def score(self, rows: np.ndarray) -> Work[dict[str, float]]:
        """The mean loss for a target, and the share of targets that come first."""
        self.module.eval()
        totals, ticker = np.zeros(3), Ticker()
        for each in self._material.inputs.by_length(256, _SCORED_TOKENS, rows):
            with torch.no_grad():
                batch = self.batch(each)
                logits, targets = self.module(batch), batch.targets.flatten()[batch.real]
                loss = cross_entropy(logits, targets, reduction="sum").item()
            totals += (loss, (logits.argmax(dim=-1) == targets).sum().item(), len(targets))
            if ticker.due():
                yield Progress(_("Validating"))
        return {"loss": float(totals[0] / totals[2]), "accuracy": float(totals[1] / totals[2])}

    def alignment(self, row: int) -> np.ndarray:
        """(targets, sources) attention for one example, with the right output fed."""
        seen: dict[str, Tensor] = {}
        self.module.eval()
        with torch.no_grad():
            self.module(self.batch(np.array([row])), seen.setdefault)
        return seen["alpha"][0].cpu().numpy()

    def batch(self, rows: np.ndarray, random: np.random.Generator | None = None) -> Batch:
        material = self._material
        (inputs, lengths), (targets, sizes) = (
            material.inputs.padded(rows),
            material.targets.padded(rows),
        )
        if random and material.hiding is not None:
            inputs[random.random(inputs.shape) < material.hiding[inputs]] = UNKNOWN
        targets[np.arange(targets.shape[1]) >= sizes[:, None]] = IGNORED
        arrays = (inputs, lengths, targets, np.flatnonzero(targets != IGNORED))
        return Batch(*(torch.from_numpy(each).to(self._settings.device) for each in arrays))

    def weights(self) -> dict[str, np.ndarray]:
        return host_copies(self.module.equations_weights())

    def state(self) -> dict[str, np.ndarray]:
        """All that is needed to go on from here."""
        moments = self._optimiser.state_dict()["state"].items()
        named = {f"adam.{at}.{name}": each for at, own in moments for name, each in own.items()}
        return host_copies(named | {f"module.{n}": w for n, w in self.module.state_dict().items()})

    def restore(self, state: Mapping[str, np.ndarray]) -> None:
        module, saved = {}, self._optimiser.state_dict()
        for key, array in state.items():
            owner, _dot, name = key.partition(".")
            if owner == "module":
                module[name] = torch.tensor(array)
            elif owner == "adam":
                at, _dot, name = name.partition(".")
                saved["state"].setdefault(int(at), {})[name] = torch.tensor(array)
        self.module.load_state_dict(module)
        self._optimiser.load_state_dict(saved)

    def _seed_dropout(self, seed: int) -> None:
        if self._settings.device == "cpu":
            torch.default_generator.manual_seed(seed)  # the general call takes far longer
        else:
            getattr(torch, self._settings.device).manual_seed(seed)
