"""Llama (Touvron et al. 2023), and Qwen2 and Qwen3 (Yang et al. 2024, 2025), which build on it."""

from collections.abc import Sequence

import numpy as np

from explorer.model.networks.architectures.transformer.design import Design
from explorer.model.networks.pretrained.config import Config
from explorer.model.networks.pretrained.families.conversion import Arrays, Conversion
from explorer.model.networks.pretrained.rope import with_rotary_positions
from explorer.model.networks.pretrained.stored import Stored

# The vectors that only some models have in a block: our name for each, and the stored one.
_QKV_BIASES = {
    "self.b_Q": "self_attn.q_proj.bias",
    "self.b_K": "self_attn.k_proj.bias",
    "self.b_V": "self_attn.v_proj.bias",
}
_ATTENTION_BIASES = _QKV_BIASES | {"self.b_O": "self_attn.o_proj.bias"}
_MLP_BIASES = {
    "feed.b_gate": "mlp.gate_proj.bias",
    "feed.b_up": "mlp.up_proj.bias",
    "feed.b_down": "mlp.down_proj.bias",
}
_QK_NORMS = {"self.gamma_Q": "self_attn.q_norm.weight", "self.gamma_K": "self_attn.k_norm.weight"}


def llama(config: Config, w: Stored) -> Conversion:
    config.require(sliding_window=None)
    vectors = _ATTENTION_BIASES if config.get("attention_bias") else {}
    vectors = vectors | (_MLP_BIASES if config.get("mlp_bias") else {})
    return _conversion(config, w, _design(config), vectors, usual_positions=2048)


def qwen2(config: Config, w: Stored) -> Conversion:
    design = _design(config)._replace(sliding_windows=_sliding_windows(config))
    return _conversion(config, w, design, _QKV_BIASES, usual_positions=32768)


def qwen3(config: Config, w: Stored) -> Conversion:
    design = _design(config, usual_width=128)
    design = design._replace(qk_norm=True, sliding_windows=_sliding_windows(config))
    vectors = _QK_NORMS | (_ATTENTION_BIASES if config.get("attention_bias") else {})
    return _conversion(config, w, design, vectors, usual_positions=32768)


def _design(config: Config, usual_width: int | None = None) -> Design:
    config.choice("hidden_act", "silu", ("silu", "swish"))
    # auto_map names the model's own code, which would take the place of these equations.
    config.require(
        auto_map=None, is_causal=True, use_bidirectional_attention=False, per_layer_config=None
    )
    heads = config.count("num_attention_heads")
    group_size, left_over = divmod(heads, config.count("num_key_value_heads", heads))
    if left_over:
        raise ValueError("num_key_value_heads")
    design = Design(
        heads=heads,
        epsilon=config.number("rms_norm_eps", 1e-6),
        causal=True,
        rms_norm=True,
        gated=True,
        group_size=group_size,
    )
    width = config.count("head_dim", usual_width or config.count("hidden_size") // heads)
    return with_rotary_positions(design, config, width)


def _sliding_windows(config: Config) -> tuple[int | None, ...]:
    layers = config.count("num_hidden_layers")
    window = None
    if config.get("use_sliding_window") and config.values.get("sliding_window", True):
        window = config.count("sliding_window", 4096)
    full = config.get("max_window_layers", 28)
    usual = ["full_attention" if at < full else "sliding_attention" for at in range(layers)]
    kinds: Sequence[str] = config.get("layer_types", usual)
    if len(kinds) != layers:
        raise ValueError("layer_types")
    for kind in kinds:
        if kind not in ("full_attention", "sliding_attention"):
            raise config.unsupported("layer_types", kind)
    return tuple(window if kind == "sliding_attention" else None for kind in kinds)


def _conversion(
    config: Config, w: Stored, design: Design, vectors: dict[str, str], usual_positions: int
) -> Conversion:
    """Return the weights that these families share, and each block's further `vectors`."""
    ends = {"embedding": w["embed_tokens.weight"], "encoder.norm.gamma": w["norm.weight"]}
    is_tied = config.get("tie_word_embeddings", False)
    has_output = is_tied or "lm_head.weight" in w or config.is_for("CausalLM")
    if config.is_classifier:
        design = design._replace(classifier_pooling="last")
        ends["W_y"] = w["score.weight"]
    elif has_output and not config.refused_head:
        output = w.output("lm_head.weight", ends["embedding"], is_tied)
        # Qwen3 stores its tied matrix twice, and that is a quarter of the smallest model.
        is_repeated = output is ends["embedding"] or np.array_equal(output, ends["embedding"])
        ends["W_y"] = ends["embedding"] if is_repeated else output

    def block(at: int) -> Arrays:
        h = w.under(f"layers.{at}")
        return {
            "self.gamma": h["input_layernorm.weight"],
            "self.W_Q": h["self_attn.q_proj.weight"].T,
            "self.W_K": h["self_attn.k_proj.weight"].T,
            "self.W_V": h["self_attn.v_proj.weight"].T,
            "self.W_O": h["self_attn.o_proj.weight"].T,
            "feed.gamma": h["post_attention_layernorm.weight"],
            "feed.W_gate": h["mlp.gate_proj.weight"].T,
            "feed.W_up": h["mlp.up_proj.weight"].T,
            "feed.W_down": h["mlp.down_proj.weight"].T,
            **{ours: h[theirs] for ours, theirs in vectors.items()},
        }

    max_positions = config.count("max_position_embeddings", usual_positions)
    return Conversion(design, config.count("num_hidden_layers"), max_positions, ends, block)
