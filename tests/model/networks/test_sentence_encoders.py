"""Sentence encoders, held to sentence-transformers and to the equations on transformers' output."""

import json
import shutil

import numpy as np
import pytest
import torch
from safetensors.torch import load

from explorer import model as ws
from explorer.model.networks.pretrained.encoding import encode, tokenize
from explorer.model.networks.pretrained.folder import encoder_rows
from explorer.model.networks.pretrained.vectors import document_vectors, embedding_sentence
from tests.corpora import corpus_of
from tests.published import WINDOW, add_modules, publish, reference, run_reference, write_json

TEXTS = ["cat", "Dog and KING", "piano 苹果 dogs", "queen guitar cat " * 30]
CLS = {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}
DENSE = {"in_features": 24, "out_features": 10}
PROMPTS = {"query": "king queen ", "document": "piano "}


def dense(activation, inputs=24, **options):
    name = f"torch.nn.modules.{activation}"
    return {"in_features": inputs, "out_features": 24, "activation_function": name, **options}


ENCODERS = {
    "bge": ("BertModel", CLS, {"later": ["Normalize"]}),
    "LaBSE": ("BertModel", CLS, {"later": [DENSE, "Normalize"]}),
    "mean": ("DistilBertForMaskedLM", {"pooling_mode_mean_tokens": True}, {"length": WINDOW}),
    "joined": ("XLMRobertaModel", CLS | {"pooling_mode_max_tokens": True}, {}),
    "joined in its own order": (
        "BertModel",
        {"pooling_mode": ["lasttoken", "mean_sqrt_len_tokens"]},
        {"later": [dense("linear.Identity", 48, bias=False)]},
    ),
    "activations": (
        "BertModel",
        {"pooling_mode": "max"},
        {"later": [dense(f"activation.{name}") for name in ("GELU", "ReLU", "Sigmoid")]},
    ),
    "SGPT": ("GPT2LMHeadModel", {"pooling_mode_weightedmean_tokens": True}, {}),
    "lower case": ("GPT2LMHeadModel", {"pooling_mode_lasttoken": True}, {"lowercase": True}),
    "default prompt": ("BertModel", {}, {"prompts": PROMPTS, "default_prompt_name": "query"}),
    "document prompt": ("BertModel", {}, {"prompts": PROMPTS}),
    "prompt left out": (
        "BertModel",
        {"pooling_mode": ["cls", "mean", "weightedmean"], "include_prompt": False},
        {"prompts": PROMPTS, "default_prompt_name": "query"},
    ),
    "truncated": ("BertModel", {}, {"later": ["Normalize"], "truncate_dim": 7}),
}


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return publish("BertModel", tmp_path_factory.mktemp("plain"))


@pytest.fixture
def bert(plain, tmp_path):
    return shutil.copytree(plain, tmp_path / "我的 bert")


def opened(folder):
    return ws.run(ws.load_network(folder))


def encoded(network, texts):
    return ws.run(encode(network, ws.run(tokenize(network, texts))))


def documents(network, texts, dim=None):
    return ws.run(document_vectors(network, corpus_of("\n".join(texts), min_count=1), dim))


@pytest.mark.slow
@pytest.mark.parametrize("name", ENCODERS)
def test_vectors_are_those_of_sentence_transformers(name, tmp_path):
    library = pytest.importorskip("sentence_transformers")
    family, pooling, options = ENCODERS[name]
    folder = add_modules(publish(family, tmp_path / "older"), pooling, **options)
    model = library.SentenceTransformer(str(folder), device="cpu", local_files_only=True)
    method = model.encode if model.default_prompt_name else model.encode_document
    expected = np.concatenate([method([text]) for text in TEXTS])
    np.testing.assert_allclose(encoded(opened(folder), TEXTS), expected, atol=2e-5)
    np.testing.assert_allclose(documents(opened(folder), TEXTS[:3]), expected[:3], atol=2e-5)
    # The library now saves other names, and keeps the length in another file.
    model.save(str(tmp_path / "newer"), create_model_card=False)
    np.testing.assert_allclose(encoded(opened(tmp_path / "newer"), TEXTS), expected, atol=2e-5)


def test_words_and_documents_follow_the_prompt_pooling_and_modules(bert):
    network = opened(add_modules(bert, CLS, [DENSE, "Normalize"], prompts=PROMPTS))
    model = reference(bert)
    weights = load((bert / "2_Dense/model.safetensors").read_bytes())

    def by_hand(text):
        ids = network.source.read(f"piano {text}")[1].tolist()
        h = run_reference(model, ids).hidden_states[-1][0, 0].float()
        y = torch.tanh(weights["linear.weight"] @ h + weights["linear.bias"])
        return (y / y.norm()).numpy()

    texts = ["cat dog", "xylophone", "苹果 queen"]
    expected = [by_hand(texts[0]), np.zeros(10), by_hand(texts[2])]
    np.testing.assert_allclose(documents(network, texts), expected, atol=1e-5)
    corpus = corpus_of("\n".join(texts), min_count=1)
    words = ws.run(ws.embed(network, corpus))
    assert "xylophone" not in words.vectors and len(words.notes) == 1
    expected = np.array(list(map(by_hand, words.vectors.words)))
    expected -= expected.mean(axis=0)
    matrix = words.vectors.matrix  # PCA only turns it, which leaves the dot products as they were
    np.testing.assert_allclose(matrix @ matrix.T, expected @ expected.T, atol=1e-5)
    sentence = embedding_sentence(words.record.settings)
    assert "first token (CLS) → Dense → Normalize" in sentence and "“piano ”" in sentence
    np.testing.assert_allclose(documents(network, texts, 1).sum(axis=0), [0], atol=1e-6)
    with pytest.raises(ws.WordscopeError, match="1 to 10"):
        ws.run(ws.embed(network, corpus, 11))


def test_a_document_is_read_whole_if_it_fits_and_otherwise_in_passages(bert):
    network = opened(add_modules(bert, CLS, ["Normalize"], length=8))
    cats, dogs, kings = ("cat " * 6, "dog " * 6, "king " * 6)
    cat, dog, king = encoded(network, [cats, dogs, kings])
    np.testing.assert_allclose(encoded(network, [cats + dogs])[0], cat, atol=1e-6)
    expected = np.array([cat, cat + dog, 5 * cat + 5 * dog + 4 * king])
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    texts = [cats, cats + dogs, cats * 50 + dogs * 50 + kings * 40]
    np.testing.assert_allclose(documents(network, texts), expected, atol=1e-5)


def test_a_folder_says_what_is_assumed(bert):
    network = opened(bert)
    assert "mean pooling is assumed, with no prompt and 40 tokens" in network.record.notes[0]
    assert encoder_rows(network)[0] == ("Pooling", "mean (assumed)")
    assert opened(add_modules(bert, CLS)).record.notes == []
    (bert / "sentence_bert_config.json").unlink()
    (bert / "config_sentence_transformers.json").unlink()
    length, prompt = opened(bert / "modules.json").record.notes
    assert "40 tokens are assumed" in length and "no prompt" in prompt


def test_all_that_changes_the_vectors_changes_the_fingerprint(bert):
    changes = [
        {},
        {"length": 17},
        {"lowercase": True},
        {"prompts": PROMPTS},
        {"truncate_dim": 3},
        {"later": ["Normalize"]},
        {"later": [dense("activation.Tanh")]},
        {"later": [dense("activation.ReLU")]},
    ]
    encoders = [opened(bert).sentence_encoder]
    encoders += [opened(add_modules(bert, {}, **change)).sentence_encoder for change in changes]
    encoders += [opened(add_modules(bert, CLS)).sentence_encoder]
    assert len({encoder.fingerprint for encoder in encoders}) == len(encoders)
    assert opened(bert).sentence_encoder.fingerprint == encoders[-1].fingerprint


def removing(name):
    return lambda folder: (folder / name).unlink()


def writing(name, content):
    return lambda folder: write_json(folder / name, content)


def changing_a_module(**changed):
    def change(folder):
        listed = json.loads((folder / "modules.json").read_text())
        write_json(folder / "modules.json", [*listed[:2], listed[2] | changed])

    return change


FAULTS = {
    "need .*modules.json": removing("modules.json"),
    "need .*1_Pooling.config.json": removing("1_Pooling/config.json"),
    "need .*2_Dense.model.safetensors": removing("2_Dense/model.safetensors"),
    "2_Dense has its weights only as a pickle": lambda folder: (
        folder / "2_Dense/model.safetensors"
    ).rename(folder / "2_Dense/pytorch_model.bin"),
    "model.safetensors is damaged": writing("2_Dense/model.safetensors", ""),
    "does not fit": writing("1_Pooling/config.json", {"pooling_mode": ["cls", "max"]}),
    "the one in 1_Pooling": writing("1_Pooling/config.json", {"model_type": "bert"}),
    "pooling_mode = median": writing("1_Pooling/config.json", {"pooling_mode": "median"}),
    "activation_function = own.Tanh": writing(
        "2_Dense/config.json", {"activation_function": "own.Tanh"}
    ),
    "use_residual = True": writing("2_Dense/config.json", {"use_residual": True}),
    "type = own.Dense": changing_a_module(type="own.Dense"),
    "type = sentence_transformers.models.CNN": changing_a_module(
        type="sentence_transformers.models.CNN"
    ),
    "path = ../other": changing_a_module(path="../other"),
    "modules.json is damaged": writing("modules.json", [1]),
    "sentence_bert_config.json is damaged": writing(
        "sentence_bert_config.json", {"max_seq_length": "long"}
    ),
    "config_sentence_transformers.json is damaged": writing(
        "config_sentence_transformers.json", {"default_prompt_name": "missing"}
    ),
    "leaves no room": writing(
        "config_sentence_transformers.json", {"prompts": {"document": "cat " * 14}}
    ),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_modules_that_cannot_be_followed_give_no_vectors_but_the_model_opens(bert, cause):
    FAULTS[cause](add_modules(bert, CLS, [DENSE]))
    network = opened(bert)
    assert len(ws.trace(network, "cat").source.ids) == 3
    for make in (ws.embed, document_vectors):
        with pytest.raises(ws.WordscopeError, match=cause):
            ws.run(make(network, corpus_of("cat dog", min_count=1)))
