"""A pretrained model's tokenizer: its tokenizer.json, or else one built from its vocabulary."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import reading
from explorer.model.base.language import _
from explorer.model.networks.pretrained.files import (
    CONFIG,
    TOKENIZER,
    TOKENIZER_CONFIG,
    damaged,
    missing,
    read_json,
)

if TYPE_CHECKING:
    from tokenizers import Tokenizer

_WORD_PIECES = "vocab.txt"
_VOCABULARY = "vocab.json"
_MERGES = "merges.txt"
_SPECIAL = "special_tokens_map.json"
_ADDED = "added_tokens.json"
TOKENIZER_FILES = (
    TOKENIZER,
    TOKENIZER_CONFIG,
    _WORD_PIECES,
    _VOCABULARY,
    _MERGES,
    _SPECIAL,
    _ADDED,
)

_BERT = {"unk": "[UNK]", "sep": "[SEP]", "pad": "[PAD]", "cls": "[CLS]", "mask": "[MASK]"}
_GPT2 = dict.fromkeys(("unk", "bos", "eos"), "<|endoftext|>")
_ROBERTA = {"unk": "<unk>", "sep": "</s>", "pad": "<pad>", "cls": "<s>", "mask": "<mask>"}
# The kinds that can be built, each with the special tokens that it has unless it names others.
_WORD_PIECE_KINDS = {"bert": _BERT, "distilbert": _BERT, "electra": _BERT}
_BYTE_PAIR_KINDS = {"gpt2": _GPT2, "roberta": _ROBERTA, "qwen2": _GPT2, "qwen3": _GPT2}
_QWEN_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)
_FLAGS = ("single_word", "lstrip", "rstrip", "normalized", "special")


def require_tokenizer(folder: Path) -> Path:
    """Return the file that holds the model's tokens, or raise an error that names what to fetch."""
    for name in (TOKENIZER, _WORD_PIECES):
        if (folder / name).is_file():
            return folder / name
    if not (folder / _VOCABULARY).is_file():
        raise missing(folder / TOKENIZER)
    if not (folder / _MERGES).is_file():
        raise missing(folder / _MERGES)
    return folder / _VOCABULARY


def read_tokenizer(folder: Path, model_type: str) -> "Tokenizer":
    """Return a model's tokenizer, which neither pads nor truncates."""
    from tokenizers import Tokenizer

    path = require_tokenizer(folder)
    try:
        if path.name == TOKENIZER:
            tokenizer = Tokenizer.from_str(_text(path))
        else:
            tokenizer = _built(path, model_type)
    except (WordscopeError, MemoryError):
        raise
    except Exception as error:  # the library raises nothing narrower
        raise damaged(path) from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def _text(path: Path) -> str:
    with reading(path):
        data = path.read_bytes()
    return data.decode("utf-8-sig")


def _lines(path: Path) -> list[str]:
    # Chinese BERT has U+2028 as a token, at which `splitlines` would cut.
    return _text(path).replace("\r\n", "\n").removesuffix("\n").split("\n")


def _options(path: Path) -> dict[str, Any]:
    return read_json(path) if path.is_file() else {}


def _built(path: Path, model_type: str) -> "Tokenizer":
    """Return the tokenizer that the transformers library makes of a vocabulary and its options."""
    from tokenizers import processors

    folder = path.parent
    options = _options(folder / TOKENIZER_CONFIG)
    if "added_tokens_decoder" not in options:
        options |= _options(folder / _SPECIAL)
    is_word_piece = path.name == _WORD_PIECES
    kinds = _WORD_PIECE_KINDS if is_word_piece else _BYTE_PAIR_KINDS
    stated = options.get("tokenizer_class") or _options(folder / CONFIG).get("tokenizer_class")
    kind = (stated or ("bert" if is_word_piece else model_type)).partition("Tokenizer")[0].lower()
    if kind not in kinds:
        raise _unsupported(folder, "tokenizer_class", stated)
    special = {role: options.get(f"{role}_token") or token for role, token in kinds[kind].items()}
    special |= {
        key.removesuffix("_token"): token
        for key, token in options.items()
        if key.endswith("_token") and isinstance(token, str | dict)
    }
    names = {role: _added_token(token).content for role, token in special.items()}
    if is_word_piece:
        tokenizer = _word_pieces(path, options, names["unk"])
    else:
        tokenizer = _byte_pairs(path, options, kind)
    further = options.get("additional_special_tokens") or options.get("extra_special_tokens") or []
    _add_tokens(tokenizer, folder, options, [*special.values(), *further])
    if "cls" in kinds[kind]:
        before, after = [names["cls"]], [names["sep"]]
    else:
        before = [names["bos"]] if options.get("add_bos_token") else []
        after = [names["eos"]] if options.get("add_eos_token") else []
    tokenizer.post_processor = processors.TemplateProcessing(
        single=[*before, "$A", *after],
        special_tokens=[(name, tokenizer.token_to_id(name)) for name in {*before, *after}],
    )
    return tokenizer


def _word_pieces(path: Path, options: dict[str, Any], unknown: str) -> "Tokenizer":
    from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers

    if not options.get("do_basic_tokenize", True):
        raise _unsupported(path.parent, "do_basic_tokenize", False)
    if options.get("never_split"):
        raise _unsupported(path.parent, "never_split", options["never_split"])
    vocabulary = {token: at for at, token in enumerate(_lines(path))}
    if unknown not in vocabulary:
        raise damaged(path)
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token=unknown))
    tokenizer.normalizer = normalizers.BertNormalizer(
        handle_chinese_chars=options.get("tokenize_chinese_chars", True),
        strip_accents=options.get("strip_accents"),
        lowercase=options.get("do_lower_case", True),
    )
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.decoder = decoders.WordPiece()
    return tokenizer


def _byte_pairs(path: Path, options: dict[str, Any], kind: str) -> "Tokenizer":
    from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers

    lines = [line for line in _lines(path.parent / _MERGES) if not line.startswith("#version")]
    merges = [line.partition(" ")[::2] for line in lines if line]
    tokenizer = Tokenizer(models.BPE(read_json(path), merges))
    is_spaced = bool(options.get("add_prefix_space"))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=is_spaced)
    if kind.startswith("qwen"):
        words = pre_tokenizers.Split(Regex(_QWEN_WORDS), "isolated")
        as_bytes = pre_tokenizers.ByteLevel(add_prefix_space=is_spaced, use_regex=False)
        tokenizer.normalizer = normalizers.NFC()
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence([words, as_bytes])
    tokenizer.decoder = decoders.ByteLevel()
    return tokenizer


def _add_tokens(
    tokenizer: "Tokenizer", folder: Path, options: dict[str, Any], special: list[Any]
) -> None:
    """Add the tokens that are found in a text before it is cut, each with its stated id."""
    special = list(map(_added_token, special))
    by_name = {token.content: token for token in special}
    numbered = {
        at: by_name.get(name) or _added_token({"content": name}, special=False)
        for name, at in _options(folder / _ADDED).items()
    }
    for at, token in options.get("added_tokens_decoder", {}).items():
        numbered[int(at)] = _added_token(token, special=False)
    for at, token in sorted(numbered.items()):
        tokenizer.add_tokens([token])
        if tokenizer.token_to_id(token.content) != at:
            raise _unsupported(folder, token.content, at)
    added = {token.content for token in numbered.values()}
    # A usual special token that the vocabulary lacks has no row in the embedding either.
    for name in by_name.keys() - added:
        if tokenizer.token_to_id(name) is not None:
            tokenizer.add_special_tokens([by_name[name]])


def _added_token(stated: str | dict[str, Any], special: bool = True) -> Any:
    from tokenizers import AddedToken

    fields = stated if isinstance(stated, dict) else {"content": stated}
    flags: dict[str, Any] = {"special": special, "normalized": not special}
    flags |= {name: fields[name] for name in _FLAGS if name in fields}
    return AddedToken(fields["content"], **flags)


def _unsupported(folder: Path, option: str, value: object) -> WordscopeError:
    message = _(
        "{folder} has no tokenizer.json, and Wordscope cannot build a tokenizer with {option} = "
        "{value}. Download that file if the model's page lists it, or choose another model."
    )
    return WordscopeError(message.format(folder=folder, option=option, value=value))
