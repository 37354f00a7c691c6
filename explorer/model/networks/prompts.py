"""What a language model reads before it writes: a text as typed, or a question in its template."""

from collections.abc import Sequence

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Work
from explorer.model.compute.devices import require_torch
from explorer.model.networks.architectures.registry import architecture_of
from explorer.model.networks.network import Network
from explorer.model.networks.pretrained.byte_tokens import with_whole_characters
from explorer.model.networks.pretrained.chat import ChatConfig, read_chat_config
from explorer.model.networks.pretrained.pieces import Pieces
from explorer.model.networks.trace import Tokens, Trace, read_input, require_fitting


def chat_prompt(network: Network, config: ChatConfig, question: str) -> Work[Tokens]:
    """Return the tokens of a question in the model's chat template."""
    pieces = network.source
    if not (config.template and isinstance(pieces, Pieces)):
        raise WordscopeError(_("This model has no chat template. It reads a text as it is typed."))
    read_input(network, question)  # which refuses one that is empty or too long
    text = (yield from config.render(question)).encode(errors="replace").decode()
    # The template writes the special tokens itself, so the tokenizer must add none.
    ids = pieces.tokenizer.encode(text, add_special_tokens=False).ids
    require_fitting(network, len(ids))
    return Tokens(token_names(network, ids), np.array(ids, np.int32))


def token_names(network: Network, ids: Sequence[int]) -> list[str]:
    """Return consecutive tokens as they are shown."""
    names = [network.source.tokens[token_id] for token_id in ids]
    return with_whole_characters(names) if network.is_pretrained else names


def special_ids(network: Network) -> set[int | None]:
    """Return the ids of the tokens that mark out a text, and are not words of it."""
    source = network.source
    added = source.tokenizer.get_added_tokens_decoder() if isinstance(source, Pieces) else ()
    return {source.end, *added}


def trace_chat(network: Network, question: str) -> Work[Trace]:
    """Return the activations of a chat model at every token of a question in its template."""
    tokens, ids = yield from chat_prompt(network, read_chat_config(network), question)
    require_torch()
    return architecture_of(network).trace(network, tokens, ids, ())
