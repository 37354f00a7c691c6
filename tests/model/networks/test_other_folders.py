"""Fine-tuned classifiers, and folders whose tokenizer is only a vocabulary."""

import hashlib
import json
import shutil

import numpy as np
import pytest
import torch
from safetensors.torch import load, save_file
from tokenizers import Tokenizer, decoders, models, processors

from explorer import model as ws
from explorer.model.networks.inference import gradient_reach
from explorer.model.networks.pretrained.fingerprints import fingerprint
from explorer.model.networks.pretrained.pieces import pieces_of
from explorer.model.project.files.network_file import unpack_network
from explorer.model.project.files.tensor_file import TensorFile
from tests.model.networks.test_pretrained import TEXT, configure, opened
from tests.published import LABELS, publish, reference, run_reference, write_json


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return publish("BertForSequenceClassification", tmp_path_factory.mktemp("classifier"))


@pytest.fixture
def classifier(original, tmp_path):
    return shutil.copytree(original, tmp_path / "classifier")


@pytest.mark.parametrize("family", ["DistilBert", "Qwen3"])
def test_a_classifier_labels_and_explains_as_the_library_would(family, tmp_path):
    folder = publish(f"{family}ForSequenceClassification", tmp_path)
    network, model = opened(folder), reference(folder)
    assert network.is_classifier and tuple(network.target.tokens) == LABELS
    texts = [TEXT, "cat", "piano dog 苹果 king", "dog<|endoftext|>"]
    encodings = network.source.encodings(texts)
    logits = torch.cat([run_reference(model, encoding.ids).logits for encoding in encodings])
    assert ws.run(ws.predict(network, texts)) == [LABELS[at] for at in logits.argmax(dim=1)]
    found = ws.run(ws.explain(network, texts[-1], "中性"))
    assert found.converged
    assert found.margin == pytest.approx((logits[-1, 1] - logits[-1, ::2].mean()).item(), abs=1e-4)
    traced = ws.trace(network, TEXT)
    x = model.get_input_embeddings()(torch.tensor(traced.source.ids[None])).detach()
    model(inputs_embeds=x.requires_grad_()).logits[0, 2].backward()
    np.testing.assert_allclose(gradient_reach(traced, 0, 2), x.grad[0].norm(dim=-1), rtol=5e-3)


def test_a_long_text_is_truncated_before_its_closing_token(original):
    pieces = opened(original).source
    ids = pieces.truncated(pieces.read("cat dog " * 9)[1], 5)
    assert ids.tolist() == pieces.read("cat dog cat")[1].tolist()


@pytest.mark.parametrize(
    ("stated", "cause"),
    [
        ({"problem_type": "multi_label_classification"}, "multi_label_classification"),
        ({"problem_type": "regression"}, "regression"),
        ({"id2label": {"0": "score"}}, "num_labels = 1"),
    ],
)
def test_a_head_that_is_no_softmax_is_left_off_by_name(classifier, stated, cause):
    configure(classifier, **stated)
    network = opened(classifier)
    assert not network.predicts and cause in network.refused_head


def test_labels_are_distinct_and_as_many_as_the_outputs(classifier):
    configure(classifier, id2label={"2": "b", "0": "a", "1": "a"})
    assert opened(classifier).target.tokens == ["a (0)", "a (1)", "b"]
    configure(classifier, id2label={"0": "a", "1": "b"})
    with pytest.raises(ws.WordscopeError, match="does not describe"):
        opened(classifier)


def test_a_fingerprint_covers_the_head_and_a_released_projects_is_still_known(classifier):
    path = classifier / "model.safetensors"
    weights = load(path.read_bytes())
    positions = weights["bert.embeddings.position_embeddings.weight"].numpy()
    last = weights["bert.encoder.layer.1.output.dense.weight"].numpy().T
    released = hashlib.sha256(positions.tobytes() + last[:8].tobytes()).hexdigest()
    network = unpack_network(TensorFile({"folder": str(classifier), "fingerprint": released}, {}))
    weights["classifier.weight"] *= 2
    save_file(weights, path)
    assert fingerprint(opened(classifier)) != fingerprint(network)
    configure(classifier, architectures=["BertModel"])
    assert fingerprint(opened(classifier)) == released


def leave_only_the_vocabulary(folder, options):
    path = folder / "tokenizer.json"
    Tokenizer.from_file(str(path)).model.save(str(folder))
    path.unlink()
    write_json(folder / "tokenizer_config.json", options)


def assert_cut_as_the_library_does(folder):
    from transformers import AutoTokenizer

    text = "The Cat dögs 苹果 2024 it's\n\n[SEP]<end><|im_start|> piano"
    expected = AutoTokenizer.from_pretrained(folder)(text).input_ids
    assert opened(folder).source.read(text)[1].tolist() == expected


@pytest.mark.parametrize(
    "options",
    [{}, {"do_lower_case": False}, {"strip_accents": False, "tokenize_chinese_chars": False}],
)
def test_vocab_txt_is_read_with_its_options(classifier, options):
    leave_only_the_vocabulary(classifier, options)
    path = classifier / "vocab.txt"
    path.write_bytes(
        path.read_bytes().replace(b"##s\n", "\u2028\n".encode()).replace(b"\n", b"\r\n")
    )
    assert_cut_as_the_library_does(classifier)


def test_a_tokenizer_that_cannot_be_built_is_named(classifier):
    leave_only_the_vocabulary(classifier, {"tokenizer_class": "BertJapaneseTokenizer"})
    with pytest.raises(ws.WordscopeError, match="tokenizer_class = BertJapaneseTokenizer"):
        opened(classifier)


ENDS = dict.fromkeys(("unk_token", "bos_token", "eos_token"), "<end>")
ROBERTA = ENDS | dict.fromkeys(("cls_token", "sep_token", "pad_token", "mask_token"), "<end>")
STARTS = {"added_tokens_decoder": {"1": {"content": "<|im_start|>", "special": True}}}


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("GPT2LMHeadModel", ENDS | {"add_bos_token": True, "add_prefix_space": True}),
        ("GPT2LMHeadModel", ROBERTA | {"tokenizer_class": "RobertaTokenizer"}),
        ("Qwen2ForCausalLM", STARTS),
    ],
)
def test_vocab_json_and_merges_are_read_with_their_options(kind, options, tmp_path):
    leave_only_the_vocabulary(publish(kind, tmp_path), options)
    assert_cut_as_the_library_does(tmp_path)
    (tmp_path / "merges.txt").unlink()
    with pytest.raises(ws.WordscopeError, match=r"has no merges\.txt"):
        opened(tmp_path)


def test_a_gpt2_with_berts_tokenizer_gets_no_sep_after_its_prompt(original, tmp_path):
    size = json.loads((original / "config.json").read_text())["vocab_size"]
    folder = publish("GPT2LMHeadModel", tmp_path, vocab_size=size, eos_token_id=None)
    shutil.copy(original / "tokenizer.json", folder)
    pieces = opened(folder).source
    assert pieces.read("苹果")[0] == ["[CLS]", "苹", "果"]
    assert pieces.read("苹果[SEP]")[0] == ["[CLS]", "苹", "果", "[SEP]"]
    assert pieces.tokens[pieces.end] == "[SEP]"


def test_sentencepieces_bytes_and_added_tokens_are_shown_as_text():
    tokens = ["<s>", "a", *(f"<0x{byte:02X}>" for byte in "\n果".encode())]
    vocabulary = {token: at for at, token in enumerate(tokens)}
    tokenizer = Tokenizer(models.BPE(vocabulary, [], byte_fallback=True))
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 0)])
    assert pieces_of(tokenizer, 6).read("a\n果")[0] == ["<s>", "a", "\n", "果¹⁄₃", "果²⁄₃", "果³⁄₃"]
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens(["<｜User｜>"])
    assert pieces_of(tokenizer, 7).tokens[6] == "<｜User｜>"


def test_a_pickle_is_called_by_its_own_name(classifier):
    (classifier / "model.safetensors").rename(classifier / "pytorch_model-00001-of-00002.bin")
    with pytest.raises(ws.WordscopeError, match=r"pickle, pytorch_model-00001-of-00002\.bin, "):
        opened(classifier)
