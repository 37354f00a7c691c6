"""Reading a pretrained model's folder. Nothing in it is run, and no pickle is opened."""

from dataclasses import dataclass, replace
from pathlib import Path

from explorer import __version__
from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import reading
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work, uninterruptible
from explorer.model.compute.devices import require_memory, require_torch
from explorer.model.networks.architectures.transformer.design import Design
from explorer.model.networks.data.vocabulary import TokenVocabulary
from explorer.model.networks.network import (
    CAUSAL_LM,
    ENCODER,
    MASKED_LM,
    SEQUENCE_CLASSIFIER,
    Network,
    NetworkRecord,
)
from explorer.model.networks.pretrained.chat import read_chat_config
from explorer.model.networks.pretrained.config import Config
from explorer.model.networks.pretrained.families.conversion import Arrays, Conversion
from explorer.model.networks.pretrained.families.registry import FAMILIES
from explorer.model.networks.pretrained.files import CONFIG, SHARD_INDEX, TOKENIZER
from explorer.model.networks.pretrained.fingerprints import fingerprint as fingerprint
from explorer.model.networks.pretrained.modules import ENCODER_FILES, read_sentence_encoder
from explorer.model.networks.pretrained.pieces import Pieces, pieces_of
from explorer.model.networks.pretrained.pooling import SentenceEncoder, steps_in_words
from explorer.model.networks.pretrained.stored import Stored
from explorer.model.networks.pretrained.tokenizer import (
    TOKENIZER_FILES,
    read_tokenizer,
    require_tokenizer,
)

_ANY_WEIGHTS = ("model*.safetensors", "pytorch_model*.bin", "tf_model.h5", "model.onnx")
_OWN_FILES = (
    *(CONFIG, SHARD_INDEX, "generation_config.json", "chat_template.jinja"),
    *("model.safetensors", "model-*-of-*.safetensors", "pytorch_model*.bin"),
    *TOKENIZER_FILES,
    *ENCODER_FILES,
)


@dataclass(frozen=True, eq=False)
class PretrainedNetwork(Network):
    """A network that was read from a pretrained model's folder.

    Its record's notes say what is assumed of its sentence encoder, or why it has none.
    """

    sentence_encoder: SentenceEncoder | None = None
    refused_head: str = ""  # why a classifier's head was left off, if it was
    has_chat_template: bool = False

    @property
    def is_chat_model(self) -> bool:
        return self.is_causal_lm and self.has_chat_template


def model_folder(path: Path) -> Path | None:
    """Return the pretrained model's folder that the path is or belongs to, or else None.

    The path may be one of the model's files, and the folder need not be complete.
    """
    folder = path.parent if any(map(path.match, _OWN_FILES)) else path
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
    config = Config(folder / CONFIG)
    if config.model_type not in FAMILIES:
        message = _("{folder} holds a model of the type {kind}. Wordscope opens {known}.")
        known = ", ".join(FAMILIES)
        raise WordscopeError(message.format(folder=folder, kind=config.model_type, known=known))
    config.require(quantization_config=None)
    stored = Stored(folder)
    tokens_file = require_tokenizer(folder)
    repeated = "lm_head.weight" if config.get("tie_word_embeddings") else ""
    remedy = _("Close other programs, or take a smaller model.")
    require_memory(4 * stored.size(without=repeated), _("This network"), remedy)
    yield from uninterruptible(require_torch, stage)
    # The tokenizer comes first, so that the weights reuse the memory that parsing it needs.
    tokenizer = yield from uninterruptible(lambda: read_tokenizer(folder, config.model_type), stage)
    try:
        model = yield from uninterruptible(
            lambda: FAMILIES[config.model_type](config, stored), stage
        )
        weights = yield from _weights(model, stage)
        _require_shapes(weights, model.design)
        labels = config.labels(len(weights["W_y"])) if config.is_classifier else []
    except (LookupError, TypeError, ValueError, ArithmeticError) as error:
        message = _("{config} does not describe the weights beside it. Download the folder again.")
        raise WordscopeError(message.format(config=folder / CONFIG)) from error
    size, units = weights["embedding"].shape
    if tokenizer.id_to_token(size) is not None:
        message = _("{path} has more tokens than the weights beside it: it is another model's.")
        raise WordscopeError(message.format(path=tokens_file))
    pieces = yield from uninterruptible(lambda: pieces_of(tokenizer, size), stage)
    kind, pieces = _kind_and_pieces(config, model, pieces)
    target = TokenVocabulary("class", pieces.reading, labels, None, None) if labels else pieces
    try:
        encoder, notes = read_sentence_encoder(folder, units, model.max_positions)
    except WordscopeError as error:  # the transformer itself can still be looked into
        encoder, notes = None, [str(error)]
    settings = {"family": config.model_type, "layers": model.layers, "hidden": units}
    settings |= model.design._asdict()
    sizes = {"source": float(model.max_positions)}
    record = NetworkRecord(settings, "", "", __version__, sizes=sizes, notes=notes)
    network = PretrainedNetwork(
        kind,
        pieces,
        target,
        weights,
        record,
        [],
        "transformer",
        folder,
        encoder,
        config.refused_head,
    )
    try:
        return replace(network, has_chat_template=bool(read_chat_config(network).template))
    except WordscopeError:  # it is reported when a question is asked
        return network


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


def _weights(model: Conversion, stage: str) -> Work[Arrays]:
    weights = dict(model.ends)
    for at in range(model.layers):
        yield Progress(stage, at / model.layers)
        weights |= {f"encoder.{at}.{name}": array for name, array in model.block(at).items()}
    return weights


def _kind_and_pieces(config: Config, model: Conversion, pieces: Pieces) -> tuple[str, Pieces]:
    """Return what kind of model it is, and the vocabulary with that kind's special tokens."""
    is_causal = model.design.causal
    if is_causal:
        separator = pieces.tokenizer.token_to_id("[SEP]")
        end = config.token("eos_token_id", len(pieces))
        if end is None:
            end = pieces.tokenizer.token_to_id("<|endoftext|>") if separator is None else separator
        pieces = replace(pieces, end=end, blank=None)
    if config.is_classifier:
        padding = config.token("pad_token_id", len(pieces)) if is_causal else None
        return SEQUENCE_CLASSIFIER, replace(pieces, blank=None, padding=padding)
    if "W_y" not in model.ends:
        return ENCODER, pieces
    if is_causal:
        return CAUSAL_LM, replace(pieces, separator=separator)
    return ENCODER if pieces.blank is None else MASKED_LM, pieces


def _require_shapes(weights: Arrays, design: Design) -> None:
    """Raise a ValueError unless the weights fit each other and the design."""
    size, units = weights["embedding"].shape
    inner = len(weights["encoder.0.feed.W_down" if design.gated else "encoder.0.feed.W_2"])
    width = 2 * len(design.rope_frequencies) or units // design.heads
    queries, keys = design.heads * width, design.kv_heads * width
    outputs = size if design.classifier_pooling == "mean" else len(weights["W_y"])
    matrices = {
        "Q": (units, queries),
        **dict.fromkeys(("K", "V"), (units, keys)),
        "O": (queries, units),
        **dict.fromkeys(("1", "gate", "up"), (units, inner)),
        **dict.fromkeys(("2", "down"), (inner, units)),
        **dict.fromkeys(("H", "P"), (units, units)),
    }
    shapes: dict[str, tuple[int, ...]] = {
        **{f"W_{name}": shape for name, shape in matrices.items()},
        **{f"b_{name}": shape[1:] for name, shape in matrices.items()},
        **dict.fromkeys(("gamma_Q", "gamma_K"), (width,)),
        "embedding": (size, units),
        "positions": (len(weights.get("positions", ())), units),
        "W_y": (outputs, units),
        "b_y": (outputs,),
    }
    for name, array in weights.items():
        if not array.size or array.shape != shapes.get(name.rpartition(".")[2], (units,)):
            raise ValueError(name)
