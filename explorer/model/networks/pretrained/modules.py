"""Reading the files that sentence-transformers adds to a model's folder. Nothing in them is run."""

from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import reading
from explorer.model.base.language import _
from explorer.model.networks.pretrained.files import (
    CONFIG,
    TOKENIZER_CONFIG,
    WEIGHTS,
    damaged,
    read_json,
    require_safetensors,
)
from explorer.model.networks.pretrained.pooling import (
    ACTIVATIONS,
    POOLINGS,
    Dense,
    Normalize,
    SentenceEncoder,
)

MODULES = "modules.json"
_LENGTH = "sentence_bert_config.json"
_TOKENIZER_LENGTH = TOKENIZER_CONFIG  # where newer folders keep it
_PROMPTS = "config_sentence_transformers.json"
ENCODER_FILES = (MODULES, _LENGTH, _TOKENIZER_LENGTH, _PROMPTS)
_DOCUMENT_PROMPTS = ("document", "passage", "corpus")
_ASSUMED_LENGTH = 128  # tokens
_FEWEST_TOKENS = 3  # one of the text's own, and the special tokens that open and close it
# Options with which a module would follow other equations than ours.
_USUAL = {
    "transformer_task": "feature-extraction",
    "module_input_name": "sentence_embedding",
    "use_residual": False,
}


def read_sentence_encoder(
    folder: Path, units: int, max_positions: int
) -> tuple[SentenceEncoder, list[str]]:
    """Return how the model turns a text into a vector, and a note of anything that is assumed."""
    if not (folder / MODULES).is_file() and not _has_module_files(folder):
        length = min(_ASSUMED_LENGTH, max_positions)
        note = _(
            "The model's folder has no modules.json, so mean pooling is assumed, with no prompt "
            "and {length} tokens at a time. If the model's page lists that file, fetch the "
            "further files that the manual names under Transformers."
        )
        return SentenceEncoder(units, length, is_assumed=True), [note.format(length=length)]
    pooling_folder, later = _module_folders(folder)
    pooling, include_prompt = _read_pooling(pooling_folder / CONFIG)
    dim = units * len(pooling)
    modules: list[Dense | Normalize] = []
    for kind, path in later:
        module = _read_dense(path, dim) if kind == "Dense" else Normalize()
        dim = len(module.bias) if isinstance(module, Dense) else dim
        modules.append(module)
    own_length, lowercase = _read_length(folder)
    prompt, truncate_dim = _read_prompt(folder / _PROMPTS)
    notes = []
    if own_length is None:
        note = _("The model's folder gives no length in {name}, so {length} tokens are assumed.")
        notes.append(note.format(name=_LENGTH, length=max_positions))
    if not (folder / _PROMPTS).is_file():
        note = _("The model's folder has no {name}, so it is assumed to need no prompt.")
        notes.append(note.format(name=_PROMPTS))
    encoder = SentenceEncoder(
        dim=min(truncate_dim or dim, dim),
        max_length=min(own_length or max_positions, max_positions),
        pooling=pooling,
        modules=tuple(modules),
        prompt=prompt,
        include_prompt=include_prompt,
        lowercase=lowercase,
    )
    return encoder, notes


def _has_module_files(folder: Path) -> bool:
    return any((folder / name).exists() for name in ("1_Pooling", _LENGTH, _PROMPTS))


def _module_folders(folder: Path) -> tuple[Path, list[tuple[str, Path]]]:
    """Return the Pooling module's folder, and the kind and folder of each module after it."""
    path = folder / MODULES
    listed: list[tuple[str, Path]] = []
    for module in _read_json(path, list):
        if not isinstance(module, dict):
            raise damaged(path)
        name = _value(path, module, "type", str, "")
        own = _value(path, module, "path", str, "")
        # Windows' rules know both kinds of slash, as well as drives and network shares.
        if PureWindowsPath(own).anchor or ".." in PureWindowsPath(own).parts:
            raise _unsupported(path, "path", own)
        is_standard = name.startswith("sentence_transformers.")
        kind = name.rpartition(".")[2] if is_standard else ""
        allowed = (["Transformer"], ["Pooling"], ["Dense", "Normalize", "Dropout"])
        if kind not in allowed[min(len(listed), 2)]:
            raise _unsupported(path, "type", name)
        listed.append((kind, folder / own))
    if len(listed) < 2:
        raise damaged(path)
    return listed[1][1], [module for module in listed[2:] if module[0] != "Dropout"]


def _read_pooling(path: Path) -> tuple[tuple[str, ...], bool]:
    """Return the poolings, and whether they take in the prompt's tokens."""
    config = _read_options(path)
    flagged = [name for name, own in POOLINGS.items() if config.get(f"pooling_mode_{own.flag}")]
    chosen = config.get("pooling_mode") or flagged or "mean"
    names = tuple(map(str, chosen)) if isinstance(chosen, list) else (str(chosen),)
    if not set(names) <= set(POOLINGS):
        raise _unsupported(path, "pooling_mode", chosen)
    return names, _value(path, config, "include_prompt", bool, True)


def _read_dense(folder: Path, width: int) -> Dense:
    config = _read_options(folder / CONFIG)
    name = _value(folder / CONFIG, config, "activation_function", str, "torch.nn.Tanh")
    activation = name.rpartition(".")[2]
    if not name.startswith("torch.") or activation not in ACTIVATIONS:
        raise _unsupported(folder / CONFIG, "activation_function", name)
    path = folder / WEIGHTS
    require_safetensors(path)
    _require_file(path)
    has_bias = _value(folder / CONFIG, config, "bias", bool, True)
    try:
        with reading(path), safe_open(path, "pt") as file:
            weight = file.get_tensor("linear.weight").float().clone().numpy()
            bias = file.get_tensor("linear.bias").float().clone().numpy() if has_bias else None
    except SafetensorError as error:
        raise damaged(path) from error
    bias = np.zeros(weight.shape[:1], np.float32) if bias is None else bias
    if weight.shape != (bias.size, width) or bias.ndim != 1:
        message = _("{path} does not fit the modules before it: it is another model's.")
        raise WordscopeError(message.format(path=path))
    return Dense(weight, bias, activation)


def _read_length(folder: Path) -> tuple[int | None, bool]:
    """Return the most tokens that are read of a text, and whether it is lower-cased first."""
    path = folder / _LENGTH
    config = _read_options(path) if path.is_file() else {}
    lowercase = _value(path, config, "do_lower_case", bool, False)
    length = _value(path, config, "max_seq_length", int, None)
    # Without the first file, the tokenizer's limit may well be more than the encoder's.
    if length is None and path.is_file() and (path := folder / _TOKENIZER_LENGTH).is_file():
        length = _value(path, _read_json(path, dict), "model_max_length", int | float, None)
    if length is not None and not length >= _FEWEST_TOKENS:
        raise damaged(path)
    return length, lowercase


def _read_prompt(path: Path) -> tuple[str, int | None]:
    """Return the default prompt, or else that for documents, and how many dimensions to keep."""
    config = _read_json(path, dict) if path.is_file() else {}
    prompts = _value(path, config, "prompts", dict, {})
    default = _value(path, config, "default_prompt_name", str, None)
    truncate_dim = _value(path, config, "truncate_dim", int, None)
    if default not in (None, *prompts) or (truncate_dim or 0) < 0:
        raise damaged(path)
    names = [default] if default else _DOCUMENT_PROMPTS
    texts = [_value(path, prompts, name, str, "") for name in names]
    return next(filter(None, texts), ""), truncate_dim


def _require_file(path: Path) -> None:
    if not path.is_file():
        message = _(
            "This model is a sentence encoder, and its vectors need {path}. Download that file "
            "from the model's page, and open the folder again."
        )
        raise WordscopeError(message.format(path=path))


def _read_json(path: Path, kind: type) -> Any:
    _require_file(path)
    return read_json(path, kind)


def _read_options(path: Path) -> dict[str, Any]:
    config = _read_json(path, dict)
    if "model_type" in config:  # several files are called config.json, and this is the outer one
        message = _("{path} is the model's own config.json. Download the one in {name} instead.")
        raise WordscopeError(message.format(path=path, name=path.parent.name))
    for option, usual in _USUAL.items():
        if config.get(option, usual) != usual:
            raise _unsupported(path, option, config[option])
    return config


def _value(path: Path, config: dict[str, Any], key: str, kind: Any, default: Any) -> Any:
    value = config.get(key)
    if value is not None and not isinstance(value, kind):
        raise damaged(path)
    return default if value is None else value


def _unsupported(path: Path, option: str, value: object) -> WordscopeError:
    message = _(
        "{path} asks for {option} = {value}, which Wordscope cannot follow, so its vectors would "
        "be wrong. Choose another model."
    )
    return WordscopeError(message.format(path=path, option=option, value=value))
