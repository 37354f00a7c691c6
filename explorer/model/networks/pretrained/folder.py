"""Reading a pretrained model's folder. Nothing in it is run, and no pickle is opened."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import regex
from safetensors import SafetensorError, safe_open

from explorer import __version__
from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import reading
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work, uninterruptible
from explorer.model.compute.devices import require_memory, require_torch
from explorer.model.networks.network import CAUSAL_LM, ENCODER, MASKED_LM, Network, NetworkRecord
from explorer.model.networks.pretrained.families import FAMILIES, GELUS, USUAL, Family
from explorer.model.networks.pretrained.files import (
    CONFIG,
    TOKENIZER,
    WEIGHTS,
    damaged,
    require_safetensors,
)
from explorer.model.networks.pretrained.modules import ENCODER_FILES, read_sentence_encoder
from explorer.model.networks.pretrained.pieces import read_pieces
from explorer.model.networks.pretrained.pooling import SentenceEncoder, steps_in_words

_ANY_WEIGHTS = ("model*.safetensors", "pytorch_model*.bin", "tf_model.h5", "model.onnx")
_WRAPPERS = regex.compile(r"^(?:(?:bert|distilbert|roberta|transformer)\.)+")
_OLD_NAMES = {"gamma": "weight", "beta": "bias"}


@dataclass(frozen=True, eq=False)
class PretrainedNetwork(Network):
    """A network that was read from a pretrained model's folder.

    Its record's notes say what is assumed of its sentence encoder, or why it has none.
    """

    sentence_encoder: SentenceEncoder | None = None


def model_folder(path: Path) -> Path | None:
    """Return the pretrained model's folder that the path is or belongs to, or else None.

    The path may be one of the model's files, and the folder need not be complete.
    """
    folder = path.parent if path.name in (CONFIG, TOKENIZER, WEIGHTS, *ENCODER_FILES) else path
    if not folder.is_dir():
        return None
    with reading(path):
        has_weights = any(next(folder.glob(pattern), None) for pattern in _ANY_WEIGHTS)
        has_config = (folder / CONFIG).is_file() and b"model_type" in (folder / CONFIG).read_bytes()
        found = (has_weights, has_config, (folder / TOKENIZER).is_file())
    return folder if sum(found) >= 2 else None


def read_pretrained(folder: Path) -> Work[Network]:
    folder = folder.absolute()
    stage = _("Reading {name}").format(name=name_of(folder))
    _require_file(folder / CONFIG)
    config = _read_config(folder / CONFIG)
    family = FAMILIES[config["model_type"]]
    for name in (WEIGHTS, TOKENIZER):
        _require_file(folder / name)
    yield from uninterruptible(require_torch, stage)
    try:
        settings = _settings(folder, config, family)
        with reading(folder / WEIGHTS), safe_open(folder / WEIGHTS, "pt") as file:
            weights = yield from _weights(_Stored(file, folder / WEIGHTS), family, settings, stage)
        if family.skips_padding:
            weights["positions"] = weights["positions"][config.get("pad_token_id", 1) + 1 :]
        _require_shapes(weights, settings["heads"])
    except SafetensorError as error:
        raise damaged(folder / WEIGHTS) from error
    except (LookupError, TypeError, ValueError) as error:
        message = _("{config} does not describe the weights beside it. Download the folder again.")
        raise WordscopeError(message.format(config=folder / CONFIG)) from error
    size, settings["hidden"] = weights["embedding"].shape
    end = config.get("eos_token_id", size - 1) if family.writes else None
    pieces = yield from uninterruptible(lambda: read_pieces(folder / TOKENIZER, size, end), stage)
    kind = MASKED_LM if "W_y" in weights and pieces.blank is not None else ENCODER
    max_positions = len(weights["positions"])
    try:
        encoder, notes = read_sentence_encoder(folder, settings["hidden"], max_positions)
    except WordscopeError as error:  # the transformer itself can still be looked into
        encoder, notes = None, [str(error)]
    sizes = {"source": float(max_positions)}
    record = NetworkRecord(settings, "", "", __version__, sizes=sizes, notes=notes)
    kind = CAUSAL_LM if family.writes else kind
    return PretrainedNetwork(
        kind, pieces, pieces, weights, record, [], "transformer", folder, encoder
    )


def encoder_rows(network: Network) -> list[tuple[str, str]]:
    """Return the name and the value of each fact about how a text becomes a vector."""
    encoder = network.sentence_encoder if isinstance(network, PretrainedNetwork) else None
    if encoder is None:
        return []
    steps = steps_in_words(encoder.steps)
    rows = [
        (_("Pooling"), _("{value} (assumed)").format(value=steps) if encoder.is_assumed else steps),
        (_("Tokens in a passage"), f"{encoder.max_length:,}"),
    ]
    if encoder.prompt:
        rows.append((_("Prompt"), f"“{encoder.prompt}”"))
    return rows


def name_of(folder: Path) -> str:
    """Return the model's name, which is usually that of its folder.

    In Hugging Face's own cache, the folder is models--owner--name/snapshots/revision.
    """
    is_cached = folder.parent.name == "snapshots"
    return folder.parents[1].name.rpartition("--")[2] if is_cached else folder.name


def fingerprint(network: Network) -> str:
    """Return a hash of some weights that identifies a pretrained model, wherever it is stored."""
    last = network.under(f"encoder.{network.layers - 1}.feed")["W_2"]
    return hashlib.sha256(network.weights["positions"].tobytes() + last[:8].tobytes()).hexdigest()


def _require_file(path: Path) -> None:
    if path.is_file():
        return
    message = _(
        "{folder} has no {name}. A model's folder needs config.json, tokenizer.json and "
        "model.safetensors."
    )
    if path.name == WEIGHTS:
        require_safetensors(path)
    raise WordscopeError(message.format(folder=path.parent, name=path.name))


def _read_config(path: Path) -> dict[str, Any]:
    try:
        with reading(path):
            config = dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError, RecursionError) as error:
        raise damaged(path) from error
    if str(config.get("model_type")) not in FAMILIES:
        message = _("{folder} holds a model of the type {kind}. Wordscope opens {known}.")
        found = {"kind": config.get("model_type", "?"), "known": ", ".join(FAMILIES)}
        raise WordscopeError(message.format(folder=path.parent, **found))
    return config


def _settings(folder: Path, config: dict[str, Any], family: Family) -> dict[str, Any]:
    usual = (
        {"gelu": "gelu_new", "epsilon": 1e-5}
        if family.writes
        else {"gelu": "gelu", "epsilon": 1e-12}
    )
    found: dict[str, Any] = usual | {
        name: config[key] for name, key in family.sizes.items() if key in config
    }
    odd = [key for key, value in USUAL.items() if config.get(key, value) != value]
    if found["gelu"] not in GELUS:
        odd.append(family.sizes["gelu"])
    if odd:
        message = _("{folder} holds a model with {option} = {value}, whose equations are others.")
        raise WordscopeError(message.format(folder=folder, option=odd[0], value=config[odd[0]]))
    found |= {"gelu": GELUS[found["gelu"]], "epsilon": float(found["epsilon"])}
    return found | {"family": config["model_type"], "norms_first": family.writes}


class _Stored:
    """A file's tensors, by their names without a task wrapper's prefix, such as "bert."."""

    def __init__(self, file: Any, path: Path) -> None:
        self._file = file
        self._path = path
        self.keys = {}
        for key in file.keys():  # noqa: SIM118
            start, _dot, end = _WRAPPERS.sub("", key).rpartition(".")
            self.keys[f"{start}.{_OLD_NAMES.get(end, end)}"] = key

    def size(self) -> int:
        return sum(
            int(np.prod(self._file.get_slice(key).get_shape())) for key in self.keys.values()
        )

    def __getitem__(self, name: str) -> np.ndarray:
        """Return a copy of a tensor, so that later changes to the file cannot affect it."""
        if name not in self.keys:
            message = _("{path} lacks the weights {name}, which its config.json calls for.")
            raise WordscopeError(message.format(path=self._path, name=name))
        return self._file.get_tensor(self.keys[name]).float().clone().numpy()

    def layer(self, ours: str, theirs: str, is_transposed: bool) -> dict[str, np.ndarray]:
        weight = self[f"{theirs}.weight"]
        bias = self[f"{theirs}.bias"]
        part, _dot, letters = ours.rpartition(".")
        if not letters:
            return {f"{part}.gamma": weight, f"{part}.beta": bias}
        if is_transposed:
            return {f"{part}.W_{letters}": weight.T, f"{part}.b_{letters}": bias}
        found: dict[str, np.ndarray] = {}
        matrices = np.split(weight, len(letters), axis=1)
        for name, matrix, own in zip(letters, matrices, np.split(bias, len(letters)), strict=True):
            found |= {f"{part}.W_{name}": np.ascontiguousarray(matrix), f"{part}.b_{name}": own}
        return found


def _weights(
    stored: _Stored, family: Family, settings: dict[str, Any], stage: str
) -> Work[dict[str, np.ndarray]]:
    remedy = _("Close other programs, or take a smaller model.")
    require_memory(4 * stored.size(), _("This network"), remedy)
    weights = {"embedding": stored[family.embedding], "positions": stored[family.positions]}
    if family.segments:
        weights["segment"] = stored[family.segments][0]
    fills = any(f"{name}.weight" in stored.keys for name in family.filler.values())
    for ours, theirs in {**family.ends, **(family.filler if fills else {})}.items():
        weights |= stored.layer(ours, theirs, not family.writes)
    if fills or family.writes:
        is_tied = family.output not in stored.keys
        weights["W_y"] = weights["embedding"] if is_tied else stored[family.output]
    if fills:
        weights["b_y"] = stored[family.output_bias]
    for at in range(settings["layers"]):
        yield Progress(stage, at / settings["layers"])
        for ours, theirs in family.block.items():
            weights |= stored.layer(f"encoder.{at}.{ours}", theirs.format(at), not family.writes)
    return weights


def _require_shapes(weights: dict[str, np.ndarray], heads: int) -> None:
    units = weights["embedding"].shape[1]
    inner = len(weights["encoder.0.feed.b_1"])
    shapes = {"W_1": (units, inner), "b_1": (inner,), "W_2": (inner, units)}
    for name, array in weights.items():
        part, _dot, own = name.rpartition(".")
        usual = (units, units) if own.startswith("W_") else (units,)
        if part and array.shape != shapes.get(own, usual):
            raise ValueError(name)
    if heads < 1 or units % heads or weights["positions"].shape[1] != units:
        raise ValueError("heads")
