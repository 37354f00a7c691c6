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
_DISTILBERT = {
    "dim": 24,
    "n_layers": 2,
    "n_heads": 3,
    "hidden_dim": 40,
    "max_position_embeddings": WINDOW,
}
_GPT2 = {"n_embd": 24, "n_layer": 2, "n_head": 3, "n_positions": WINDOW}
CHAT_WINDOW = 256  # a chat template takes many tokens
_LLAMA = _BERT | {
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "max_position_embeddings": CHAT_WINDOW,
}
_QWEN3 = _LLAMA | {"head_dim": 8, "tie_word_embeddings": True}
LABELS = ("negative", "中性", "positive")
_LABELLED = {"id2label": dict(enumerate(LABELS))}
CHAT_TEMPLATE = (
    "{% for message in messages %}"
    "{{ '<|im_start|>' + message['role'] + '\\n' + message['content'] + '<|im_end|>\\n' }}"
    "{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}"
)
_CHAT_TOKENS = ["<|endoftext|>", "<|im_start|>", "<|im_end|>", "<|begin_of_text|>"]
SIZES = {
    "GPT2LMHeadModel": _GPT2,
    "LlamaForCausalLM": _LLAMA,
    "Qwen2ForCausalLM": _LLAMA | {"tie_word_embeddings": True},
    "Qwen3ForCausalLM": _QWEN3,
    "BertForMaskedLM": _BERT,
    "BertModel": _BERT,
    "DistilBertForMaskedLM": _DISTILBERT,
    "RobertaForMaskedLM": _ROBERTA,
    "XLMRobertaModel": _ROBERTA,
    "BertForSequenceClassification": _BERT | _LABELLED,
    "DistilBertForSequenceClassification": _DISTILBERT | _LABELLED,
    "RobertaForSequenceClassification": _ROBERTA | _LABELLED,
    "XLMRobertaForSequenceClassification": _ROBERTA | _LABELLED,
    "GPT2ForSequenceClassification": _GPT2 | _LABELLED | {"pad_token_id": 0},
    "Qwen3ForSequenceClassification": _QWEN3 | _LABELLED | {"pad_token_id": 0},
}


def _of_bytes(special=("<end>",)):
    """It has learnt no Chinese, so it reads that as bytes."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = BpeTrainer(special_tokens=[*special], initial_alphabet=alphabet, show_progress=False)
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


def _of_a_chat_model(name):
    """Llama's opens every text with a token of its own, and Qwen's does not."""
    tokenizer = _of_bytes(_CHAT_TOKENS)
    if name.startswith("Llama"):
        tokenizer.post_processor = processors.TemplateProcessing(
            single="<|begin_of_text|> $A", special_tokens=[("<|begin_of_text|>", 3)]
        )
    return tokenizer


def _add_chat_files(folder):
    tokens = {"bos_token": "<|begin_of_text|>", "eos_token": "<|im_end|>"}
    options = {"tokenizer_class": "PreTrainedTokenizerFast", "pad_token": "<|endoftext|>"}
    write_json(
        folder / "tokenizer_config.json", options | tokens | {"chat_template": CHAT_TEMPLATE}
    )
    sampling = {"do_sample": True, "temperature": 0.7, "top_k": 20, "top_p": 0.8}
    write_json(folder / "generation_config.json", sampling | {"eos_token_id": [2, 0]})


def publish(name, folder, seed=0, *, dtype=torch.float32, shard_size="1GB", **config):
    """Every weight is random, the norms' and the biases too, so that none can be mislaid unseen.

    A Llama or a Qwen also has a chat template and a generation_config.json.
    """
    import transformers

    transformers.logging.disable_progress_bar()
    made = getattr(transformers, name)
    is_chat = name.startswith(("Llama", "Qwen"))
    if is_chat:
        tokenizer = _of_a_chat_model(name)
    else:
        tokenizer = _of_bytes() if name.startswith("GPT2") else _of_word_pieces()
    ends = {"bos_token_id": 3 if is_chat else 0, "eos_token_id": 2 if is_chat else 0}
    sizes = SIZES[name] | {"vocab_size": tokenizer.get_vocab_size()}
    model = made(made.config_class(**sizes | ends | config))
    random = torch.Generator().manual_seed(seed)
    for weights in model.parameters():
        weights.data.normal_(0, 0.4, generator=random)
    model.to(dtype).save_pretrained(folder, max_shard_size=shard_size)
    tokenizer.save(str(folder / "tokenizer.json"))
    if is_chat:
        _add_chat_files(folder)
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


def largest_differences(traced, model, relative=False):
    """In any head's attention, any layer's output and, where there are some, the logits.

    A relative difference is a share of that layer's largest value.
    """
    theirs = run_reference(model, traced.source.ids.tolist())
    layers = traced.to_json()["layers"]
    pairs = {
        "alpha": ([each["alpha"] for each in layers], torch.cat(theirs.attentions)),
        "output": ([each["output"] for each in layers], torch.cat(theirs.hidden_states[1:])),
    }
    if "logits" in theirs:
        logits = traced.logits_of(traced.readout)
        pairs["logits"] = (logits[-1:] if theirs.logits.ndim == 2 else logits[None], theirs.logits)
    found = {}
    for name, (ours, wanted) in pairs.items():
        errors = (torch.tensor(ours, dtype=torch.float64) - wanted).abs().flatten(1).amax(dim=1)
        sizes = wanted.abs().flatten(1).amax(dim=1) if relative else 1
        found[name] = (errors / sizes).max().item()
    return found


if __name__ == "__main__":
    publish("BertForMaskedLM", Path(sys.argv[1]))
