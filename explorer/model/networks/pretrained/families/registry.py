"""Each family's function, by the `model_type` in its config.json."""

from collections.abc import Callable

from explorer.model.networks.pretrained.config import Config
from explorer.model.networks.pretrained.families.bert import bert, distilbert, roberta
from explorer.model.networks.pretrained.families.conversion import Conversion
from explorer.model.networks.pretrained.families.gpt2 import gpt2
from explorer.model.networks.pretrained.families.llama import llama, qwen2, qwen3
from explorer.model.networks.pretrained.stored import Stored

FAMILIES: dict[str, Callable[[Config, Stored], Conversion]] = {
    "gpt2": gpt2,
    "llama": llama,
    "qwen2": qwen2,
    "qwen3": qwen3,
    "bert": bert,
    "distilbert": distilbert,
    "roberta": roberta,
    "xlm-roberta": roberta,
}
