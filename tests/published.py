"""Small random models, saved by the transformers library as a published model's folder is."""

import sys
from pathlib import Path

import torch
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
