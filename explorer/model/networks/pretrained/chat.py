"""What a model's folder says about chatting: its template, its end tokens and how to sample."""

import json
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import reading
from explorer.model.base.language import N_, _
from explorer.model.base.progress import Progress, Work
from explorer.model.compute.processes import running_script
from explorer.model.networks.network import Network
from explorer.model.networks.pretrained import jinja_process
from explorer.model.networks.pretrained.files import CONFIG, TOKENIZER_CONFIG, damaged, read_json
from explorer.model.networks.sampling import HIGHEST_TEMPERATURE, HIGHEST_TOP_K, Sampling

_TEMPLATE = "chat_template.jinja"
_GENERATION_CONFIG = "generation_config.json"
_SPECIAL_TOKENS = "special_tokens_map.json"

_MOST_SECONDS = 2  # a real template takes a few hundredths
_START_SECONDS = 20  # for its process to start, which a virus scanner can slow
_MOST_BYTES = 256 << 20
_MOST_ADDED = 100_000  # characters, besides the question's
_LIMITS = {
    "time": N_("it does not finish"),
    "size": N_("it makes something far too large"),
    "depth": N_("it is nested too deeply, or calls itself without end"),
}


@dataclass(frozen=True)
class ChatConfig:
    """How to prompt a language model and when to stop it. Many have no template."""

    end_tokens: frozenset[int]
    sampling: Sampling = field(default_factory=Sampling)
    template: str = ""
    special_tokens: dict[str, str] = field(default_factory=dict)  # such as "bos_token"

    def render(self, question: str) -> Work[str]:
        """Return the text that the template makes of a question, up to where the answer starts."""
        variables = {
            "messages": [{"role": "user", "content": question}],
            "add_generation_prompt": True,
            "tools": None,
            "documents": None,
        }
        request = {
            "template": self.template,
            "variables": self.special_tokens | variables,
            "seconds": _MOST_SECONDS,
            "bytes": _MOST_BYTES,
            "characters": len(question) + _MOST_ADDED,
        }
        answer = yield from _ask_jinja(request)
        if answer.get("text", "").strip():
            return answer["text"]
        cause = _(_LIMITS[answer["limit"]]) if "limit" in answer else answer.get("error")
        message = _(
            "This model's chat template cannot be used: {cause}. Without the template, the model "
            "can still continue a text."
        )
        raise WordscopeError(message.format(cause=(cause or _("it gives no text")).rstrip(".")))


def read_chat_config(network: Network) -> ChatConfig:
    """Return a language model's settings for chatting, which are read from its folder."""
    ends = {network.source.end} - {None}
    if (folder := network.folder) is None:
        return ChatConfig(_token_ids(ends))
    with reading(folder):
        names = {path.name for path in folder.iterdir()}

    def read(name: str) -> dict[str, Any]:
        return read_json(folder / name) if name in names else {}

    generation, options = read(_GENERATION_CONFIG), read(TOKENIZER_CONFIG)
    stated = generation.get("eos_token_id", read(CONFIG).get("eos_token_id"))
    if "added_tokens_decoder" not in options:
        options |= read(_SPECIAL_TOKENS)
    tokens = {
        key: value.get("content") if isinstance(value, dict) else value
        for key, value in options.items()
        if key.endswith("_token")
    }
    return ChatConfig(
        _token_ids(stated if isinstance(stated, list) else [stated]) or _token_ids(ends),
        _sampling(generation),
        _text(folder / _TEMPLATE) if _TEMPLATE in names else _template(options, folder),
        {key: token for key, token in tokens.items() if isinstance(token, str)},
    )


def _token_ids(values: Any) -> frozenset[int]:
    return frozenset(value for value in values if type(value) is int)


def _sampling(generation: dict[str, Any]) -> Sampling:
    """Return the model's own settings, but for any that would leave nothing to draw from."""
    limits = {
        "temperature": (0.05, HIGHEST_TEMPERATURE),
        "top_k": (2, HIGHEST_TOP_K),
        "top_p": (0.05, 1),
    }
    usual = Sampling()
    stated = {
        name: type(getattr(usual, name))(value)
        for name, (low, high) in limits.items()
        if isinstance(value := generation.get(name), int | float) and low <= value <= high
    }
    return usual._replace(**stated) if generation.get("do_sample") else usual


def _text(path: Path) -> str:
    with reading(path):
        data = path.read_bytes()
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise damaged(path) from error


def _template(options: dict[str, Any], folder: Path) -> str:
    """Return the template in tokenizer_config.json, which of several is the one named "default"."""
    stated = options.get("chat_template") or ""
    if isinstance(stated, list) and all(isinstance(entry, dict) for entry in stated):
        usual = (entry.get("template") for entry in stated if entry.get("name") == "default")
        stated = next(usual, "")
    if not isinstance(stated, str):
        raise damaged(folder / TOKENIZER_CONFIG)
    return stated


def _ask_jinja(request: dict[str, Any]) -> Work[dict[str, str]]:
    # The process ends itself when its time is up, but it can hang as it exits.
    deadline = time.monotonic() + _START_SECONDS + _MOST_SECONDS
    with running_script(jinja_process.__file__, json.dumps(request).encode()) as child:
        while (output := child.output()) is None:
            if child.memory() > _MOST_BYTES:
                return {"limit": "size"}
            if time.monotonic() > deadline:
                return {"limit": "time"}
            yield Progress(_("Reading"))
        if output.startswith(b"Timeout"):  # as faulthandler's report does
            return {"limit": "time"}
        return {"error": child.last_words()} if child.process.returncode else json.loads(output)
