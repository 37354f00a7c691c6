"""GPT-2 (Radford et al. 2019)."""

import numpy as np

from explorer.model.networks.architectures.transformer.design import Design
from explorer.model.networks.pretrained.config import Config
from explorer.model.networks.pretrained.families.conversion import Arrays, Conversion
from explorer.model.networks.pretrained.stored import Stored


def gpt2(config: Config, w: Stored) -> Conversion:
    """Return a GPT-2. Its matrices are stored as (inputs, outputs), so none is transposed."""
    config.require(
        add_cross_attention=False, scale_attn_weights=True, scale_attn_by_inverse_layer_idx=False
    )
    design = Design(
        heads=config.count("n_head"),
        gelu=config.gelu("activation_function", "gelu_new"),
        epsilon=config.number("layer_norm_epsilon", 1e-5),
        causal=True,
    )
    ends = {
        "embedding": w["wte.weight"],
        "positions": w["wpe.weight"],
        "encoder.norm.gamma": w["ln_f.weight"],
        "encoder.norm.beta": w["ln_f.bias"],
    }
    if config.is_classifier:
        design = design._replace(classifier_pooling="last")
        ends["W_y"] = w["score.weight"]
    elif not config.refused_head:
        is_tied = config.get("tie_word_embeddings", True)
        ends["W_y"] = w.output("lm_head.weight", ends["embedding"], is_tied)

    def block(at: int) -> Arrays:
        h = w.under(f"h.{at}")
        w_q, w_k, w_v = map(np.ascontiguousarray, np.split(h["attn.c_attn.weight"], 3, axis=1))
        b_q, b_k, b_v = np.split(h["attn.c_attn.bias"], 3)
        return {
            "self.gamma": h["ln_1.weight"],
            "self.beta": h["ln_1.bias"],
            "self.W_Q": w_q,
            "self.b_Q": b_q,
            "self.W_K": w_k,
            "self.b_K": b_k,
            "self.W_V": w_v,
            "self.b_V": b_v,
            "self.W_O": h["attn.c_proj.weight"],
            "self.b_O": h["attn.c_proj.bias"],
            "feed.gamma": h["ln_2.weight"],
            "feed.beta": h["ln_2.bias"],
            "feed.W_1": h["mlp.c_fc.weight"],
            "feed.b_1": h["mlp.c_fc.bias"],
            "feed.W_2": h["mlp.c_proj.weight"],
            "feed.b_2": h["mlp.c_proj.bias"],
        }

    return Conversion(design, config.count("n_layer"), len(ends["positions"]), ends, block)
