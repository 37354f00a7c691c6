"""The names that each family of models gives to its weights and to its configuration's keys."""

from collections.abc import Mapping
from typing import NamedTuple


class Family(NamedTuple):
    """The names of one family's weights and settings.

    In the mappings, each of our names stands for a weight and its bias: "self.Q" for W_Q and b_Q,
    and a name that ends in a dot for a norm's γ and β. {} is the number of a block.
    """

    sizes: Mapping[str, str]  # our name → the key in config.json
    embedding: str
    positions: str
    block: Mapping[str, str]
    ends: Mapping[str, str]
    segments: str = ""
    filler: Mapping[str, str] = {}  # the masked language model's head, which a model may lack
    output: str = ""  # its W_y, where that is not tied to the embedding
    output_bias: str = ""
    writes: bool = False
    skips_padding: bool = False  # its positions are counted from after the padding token's id


_BERT = Family(
    {
        "layers": "num_hidden_layers",
        "heads": "num_attention_heads",
        "gelu": "hidden_act",
        "epsilon": "layer_norm_eps",
    },
    "embeddings.word_embeddings.weight",
    "embeddings.position_embeddings.weight",
    {
        "self.Q": "encoder.layer.{}.attention.self.query",
        "self.K": "encoder.layer.{}.attention.self.key",
        "self.V": "encoder.layer.{}.attention.self.value",
        "self.O": "encoder.layer.{}.attention.output.dense",
        "self.": "encoder.layer.{}.attention.output.LayerNorm",
        "feed.1": "encoder.layer.{}.intermediate.dense",
        "feed.2": "encoder.layer.{}.output.dense",
        "feed.": "encoder.layer.{}.output.LayerNorm",
    },
    {"input.": "embeddings.LayerNorm"},
    "embeddings.token_type_embeddings.weight",
    {
        "filler.H": "cls.predictions.transform.dense",
        "filler.": "cls.predictions.transform.LayerNorm",
    },
    "cls.predictions.decoder.weight",
    "cls.predictions.bias",
)
_ROBERTA = _BERT._replace(
    filler={"filler.H": "lm_head.dense", "filler.": "lm_head.layer_norm"},
    output="lm_head.decoder.weight",
    output_bias="lm_head.bias",
    skips_padding=True,
)
_DISTILBERT = _BERT._replace(
    sizes={"layers": "n_layers", "heads": "n_heads", "gelu": "activation"},
    block={
        "self.Q": "layer.{}.attention.q_lin",
        "self.K": "layer.{}.attention.k_lin",
        "self.V": "layer.{}.attention.v_lin",
        "self.O": "layer.{}.attention.out_lin",
        "self.": "layer.{}.sa_layer_norm",
        "feed.1": "layer.{}.ffn.lin1",
        "feed.2": "layer.{}.ffn.lin2",
        "feed.": "layer.{}.output_layer_norm",
    },
    segments="",
    filler={"filler.H": "vocab_transform", "filler.": "vocab_layer_norm"},
    output="vocab_projector.weight",
    output_bias="vocab_projector.bias",
)
_GPT2 = Family(
    {
        "layers": "n_layer",
        "heads": "n_head",
        "gelu": "activation_function",
        "epsilon": "layer_norm_epsilon",
    },
    "wte.weight",
    "wpe.weight",
    {
        "self.QKV": "h.{}.attn.c_attn",
        "self.O": "h.{}.attn.c_proj",
        "self.": "h.{}.ln_1",
        "feed.1": "h.{}.mlp.c_fc",
        "feed.2": "h.{}.mlp.c_proj",
        "feed.": "h.{}.ln_2",
    },
    {"encoder.norm.": "ln_f"},
    output="lm_head.weight",
    writes=True,
)

FAMILIES = {
    "gpt2": _GPT2,
    "bert": _BERT,
    "distilbert": _DISTILBERT,
    "roberta": _ROBERTA,
    "xlm-roberta": _ROBERTA,
}
GELUS = {"gelu": "none", "gelu_new": "tanh", "gelu_pytorch_tanh": "tanh", "gelu_fast": "tanh"}
# Options with which a model of these families would follow other equations than ours.
USUAL = {
    "position_embedding_type": "absolute",
    "is_decoder": False,
    "add_cross_attention": False,
    "scale_attn_weights": True,
    "scale_attn_by_inverse_layer_idx": False,
    "quantization_config": None,
}
