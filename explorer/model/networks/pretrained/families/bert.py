"""BERT (Devlin et al. 2019), RoBERTa (Liu et al. 2019) and DistilBERT (Sanh et al. 2019)."""

from functools import partial

from explorer.model.networks.architectures.transformer.design import Design
from explorer.model.networks.pretrained.config import Config
from explorer.model.networks.pretrained.families.conversion import Arrays, Conversion
from explorer.model.networks.pretrained.stored import Stored


def bert(config: Config, w: Stored) -> Conversion:
    design = _design(config, "num_attention_heads", "hidden_act")
    ends = _embeddings(w) | {"segment": w["embeddings.token_type_embeddings.weight"][0]}
    if config.is_classifier:
        design = design._replace(classifier_pooling="first", pooler_activation="tanh")
        ends |= {
            "pooler.W_P": w["pooler.dense.weight"].T,
            "pooler.b_P": w["pooler.dense.bias"],
            "W_y": w["classifier.weight"],
            "b_y": w["classifier.bias"],
        }
    elif "cls.predictions.transform.dense.weight" in w:
        head = w.under("cls.predictions")
        ends |= {
            "filler.W_H": head["transform.dense.weight"].T,
            "filler.b_H": head["transform.dense.bias"],
            "filler.gamma": head["transform.LayerNorm.weight"],
            "filler.beta": head["transform.LayerNorm.bias"],
            "W_y": head.output("decoder.weight", ends["embedding"]),
            "b_y": head["bias"],
        }
    layers = config.count("num_hidden_layers")
    return Conversion(design, layers, len(ends["positions"]), ends, partial(_bert_block, w))


def roberta(config: Config, w: Stored) -> Conversion:
    design = _design(config, "num_attention_heads", "hidden_act")
    ends = _embeddings(w) | {"segment": w["embeddings.token_type_embeddings.weight"][0]}
    # Its positions are counted from after the padding token's id.
    ends["positions"] = ends["positions"][config.get("pad_token_id", 1) + 1 :]
    if config.is_classifier:
        design = design._replace(classifier_pooling="first", pooler_activation="tanh")
        ends |= {
            "pooler.W_P": w["classifier.dense.weight"].T,
            "pooler.b_P": w["classifier.dense.bias"],
            "W_y": w["classifier.out_proj.weight"],
            "b_y": w["classifier.out_proj.bias"],
        }
    elif "lm_head.dense.weight" in w:
        ends |= {
            "filler.W_H": w["lm_head.dense.weight"].T,
            "filler.b_H": w["lm_head.dense.bias"],
            "filler.gamma": w["lm_head.layer_norm.weight"],
            "filler.beta": w["lm_head.layer_norm.bias"],
            "W_y": w.output("lm_head.decoder.weight", ends["embedding"]),
            "b_y": w["lm_head.bias"],
        }
    layers = config.count("num_hidden_layers")
    return Conversion(design, layers, len(ends["positions"]), ends, partial(_bert_block, w))


def distilbert(config: Config, w: Stored) -> Conversion:
    design = _design(config, "n_heads", "activation")._replace(epsilon=1e-12)
    ends = _embeddings(w)
    if config.is_classifier:
        design = design._replace(classifier_pooling="first", pooler_activation="relu")
        ends |= {
            "pooler.W_P": w["pre_classifier.weight"].T,
            "pooler.b_P": w["pre_classifier.bias"],
            "W_y": w["classifier.weight"],
            "b_y": w["classifier.bias"],
        }
    elif "vocab_transform.weight" in w:
        ends |= {
            "filler.W_H": w["vocab_transform.weight"].T,
            "filler.b_H": w["vocab_transform.bias"],
            "filler.gamma": w["vocab_layer_norm.weight"],
            "filler.beta": w["vocab_layer_norm.bias"],
            "W_y": w.output("vocab_projector.weight", ends["embedding"]),
            "b_y": w["vocab_projector.bias"],
        }
    layers = config.count("n_layers")
    return Conversion(design, layers, len(ends["positions"]), ends, partial(_distilbert_block, w))


def _design(config: Config, heads: str, activation: str) -> Design:
    config.require(position_embedding_type="absolute", is_decoder=False, add_cross_attention=False)
    return Design(
        heads=config.count(heads),
        norms_first=False,
        gelu=config.gelu(activation, "gelu"),
        epsilon=config.number("layer_norm_eps", 1e-12),
    )


def _embeddings(w: Stored) -> Arrays:
    return {
        "embedding": w["embeddings.word_embeddings.weight"],
        "positions": w["embeddings.position_embeddings.weight"],
        "input.gamma": w["embeddings.LayerNorm.weight"],
        "input.beta": w["embeddings.LayerNorm.bias"],
    }


def _bert_block(w: Stored, at: int) -> Arrays:
    h = w.under(f"encoder.layer.{at}")
    return {
        "self.W_Q": h["attention.self.query.weight"].T,
        "self.b_Q": h["attention.self.query.bias"],
        "self.W_K": h["attention.self.key.weight"].T,
        "self.b_K": h["attention.self.key.bias"],
        "self.W_V": h["attention.self.value.weight"].T,
        "self.b_V": h["attention.self.value.bias"],
        "self.W_O": h["attention.output.dense.weight"].T,
        "self.b_O": h["attention.output.dense.bias"],
        "self.gamma": h["attention.output.LayerNorm.weight"],
        "self.beta": h["attention.output.LayerNorm.bias"],
        "feed.W_1": h["intermediate.dense.weight"].T,
        "feed.b_1": h["intermediate.dense.bias"],
        "feed.W_2": h["output.dense.weight"].T,
        "feed.b_2": h["output.dense.bias"],
        "feed.gamma": h["output.LayerNorm.weight"],
        "feed.beta": h["output.LayerNorm.bias"],
    }


def _distilbert_block(w: Stored, at: int) -> Arrays:
    h = w.under(f"layer.{at}")
    return {
        "self.W_Q": h["attention.q_lin.weight"].T,
        "self.b_Q": h["attention.q_lin.bias"],
        "self.W_K": h["attention.k_lin.weight"].T,
        "self.b_K": h["attention.k_lin.bias"],
        "self.W_V": h["attention.v_lin.weight"].T,
        "self.b_V": h["attention.v_lin.bias"],
        "self.W_O": h["attention.out_lin.weight"].T,
        "self.b_O": h["attention.out_lin.bias"],
        "self.gamma": h["sa_layer_norm.weight"],
        "self.beta": h["sa_layer_norm.bias"],
        "feed.W_1": h["ffn.lin1.weight"].T,
        "feed.b_1": h["ffn.lin1.bias"],
        "feed.W_2": h["ffn.lin2.weight"].T,
        "feed.b_2": h["ffn.lin2.bias"],
        "feed.gamma": h["output_layer_norm.weight"],
        "feed.beta": h["output_layer_norm.bias"],
    }
