"""Small random models, saved by the transformers library as a published model's folder is."""

import json
import sys
from pathlib import Path

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors
from tokenizers.trainers import BpeTrainer

from tests.corpora import topic_text

WINDOW = 40
_BERT = {
    "hidden_size": 24,
    "num_hidden_layers": 2,
    "num_attention_heads": 3,
    "intermediate_size": 40,
    "max_position_embeddings": WINDOW,
}
_ROBERTA = _BERT | {"max_position_embeddings": WINDOW + 2, "pad_token_id": 1}
SIZES = {
    "GPT2LMHeadModel": {"n_embd": 24, "n_layer": 2, "n_head": 3, "n_positions": WINDOW},
    "BertForMaskedLM": _BERT,
    "BertModel": _BERT,
    "DistilBertForMaskedLM": {
        "dim": 24,
        "n_layers": 2,
        "n_heads": 3,
        "hidden_dim": 40,
        "max_position_embeddings": WINDOW,
    },
    "RobertaForMaskedLM": _ROBERTA,
    "XLMRobertaModel": _ROBERTA,
}


def _of_bytes():
    """It has learnt no Chinese, so it reads that as bytes."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = BpeTrainer(special_tokens=["<end>"], initial_alphabet=alphabet, show_progress=False)
    tokenizer.train_from_iterator(filter(str.isascii, topic_text(50).splitlines()), trainer)
    return tokenizer


def _of_word_pieces():
    words = sorted(set(topic_text().replace(".", "").split()))
    own = [*filter(str.isascii, words), *sorted({c for c in "".join(words) if not c.isascii()})]
    tokens = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", "##s", *own]
    tokenizer = Tokenizer(models.WordPiece({each: at for at, each in enumerate(tokens)}))
    tokenizer.add_special_tokens(tokens[:5])
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    tokenizer.decoder = decoders.WordPiece()
    return tokenizer


def publish(name, folder, seed=0):
    """Every weight is random, the norms' and the biases too, so that none can be mislaid unseen."""
    import transformers

    transformers.logging.disable_progress_bar()
    made = getattr(transformers, name)
    tokenizer = _of_bytes() if name.startswith("GPT2") else _of_word_pieces()
    sizes = SIZES[name] | {"vocab_size": tokenizer.get_vocab_size()}
    model = made(made.config_class(**sizes, bos_token_id=0, eos_token_id=0))
    random = torch.Generator().manual_seed(seed)
    for weights in model.parameters():
        weights.data.normal_(0, 0.4, generator=random)
    model.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def write_json(path, content):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(content), "utf-8")


def add_modules(folder, pooling, later=(), length=16, lowercase=False, **prompts):
    """Make it a sentence encoder, in the form that most published ones have.

    `pooling` is that module's options. `later` has "Normalize", or a Dense module's options.
    """
    kinds = ["Transformer", "Pooling", *("Dense" if isinstance(m, dict) else m for m in later)]
    listed = [
        {
            "idx": at,
            "name": str(at),
            "path": f"{at}_{kind}" if at else "",
            "type": f"sentence_transformers.models.{kind}",
        }
        for at, kind in enumerate(kinds)
    ]
    write_json(folder / "modules.json", listed)
    write_json(folder / "1_Pooling/config.json", {"word_embedding_dimension": 24, **pooling})
    random = torch.Generator().manual_seed(0)
    for at, options in enumerate(later, 2):
        if isinstance(options, dict):
            write_json(folder / f"{at}_Dense/config.json", options)
            shape = (options["out_features"], options["in_features"])
            weights = {"linear.weight": torch.randn(shape, generator=random) / 4}
            if options.get("bias", True):
                weights["linear.bias"] = torch.randn(shape[0], generator=random)
            save_file(weights, folder / f"{at}_Dense/model.safetensors")
    own = {"max_seq_length": length, "do_lower_case": lowercase}
    write_json(folder / "sentence_bert_config.json", own)
    write_json(folder / "config_sentence_transformers.json", prompts)
    padding = "<end>" if "gpt2" in (folder / "config.json").read_text() else "[PAD]"
    tokenizer = {"tokenizer_class": "PreTrainedTokenizerFast", "pad_token": padding}
    if padding == "[PAD]":
        tokenizer |= {"cls_token": "[CLS]", "sep_token": "[SEP]"}
    write_json(folder / "tokenizer_config.json", tokenizer)
    return folder


def reference(folder):
    """The library's own model, in float64."""
    import transformers

    name = transformers.AutoConfig.from_pretrained(folder).architectures[0]
    made = getattr(transformers, name)
    return made.from_pretrained(folder, attn_implementation="eager", dtype=torch.float64).eval()


@torch.no_grad()
def run_reference(model, ids):
    return model(torch.tensor([list(ids)]), output_attentions=True, output_hidden_states=True)


def largest_differences(traced, model):
    """In any head's attention, any layer's output and, where there are some, the logits."""
    theirs = run_reference(model, traced.source.ids.tolist())
    layers = traced.to_json()["layers"]
    pairs = {
        "alpha": ([each["alpha"] for each in layers], torch.cat(theirs.attentions)),
        "output": ([each["output"] for each in layers], torch.cat(theirs.hidden_states[1:])),
    }
    if "logits" in theirs:
        pairs["logits"] = (traced.logits_of(traced.readout), theirs.logits[0])
    return {
        name: (torch.tensor(ours, dtype=torch.float64) - wanted).abs().max().item()
        for name, (ours, wanted) in pairs.items()
    }


if __name__ == "__main__":
    publish("BertForMaskedLM", Path(sys.argv[1]))
