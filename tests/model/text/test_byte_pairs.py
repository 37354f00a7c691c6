"""Byte-pair merges, against a hand calculation and the tokenizers library."""

import json
import random
from collections import Counter

import pytest
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from tokenizers.trainers import BpeTrainer

from explorer import model as ws
from explorer.model.analyses.text.byte_pairs import BytePairAnalysis
from explorer.model.base.errors import WordscopeError
from explorer.model.networks.pretrained.merges import PretrainedMerges
from explorer.model.text import byte_pairs
from explorer.model.text.byte_pairs import (
    byte_ids,
    count_words,
    learn_merges,
    merge_steps,
    ranks_of,
    words_of,
)
from explorer.model.text.readers.reader import read_corpus
from explorer.model.text.samples.bundled import Sample
from explorer.model.text.settings import CorpusSettings
from explorer.model.text.sources import text_part
from tests.corpora import corpus_of, topic_text
from tests.published import publish

SENTENCES = ("The  king's 12 horses, aaaaa!", "苹果和火車 🐈 café", " <|im_end|>cat<end> goat\n")


def test_the_merges_of_sennrichs_example():
    counts = {b"low": 5, b"lower": 2, b"newest": 6, b"widest": 3}
    learnt = ws.run(learn_merges(counts, 100))
    found = [(learnt.tokens[m.left], learnt.tokens[m.right], m.frequency) for m in learnt.merges]
    assert found[:7] == [
        (b"e", b"s", 9),
        (b"es", b"t", 9),
        (b"l", b"o", 7),
        (b"lo", b"w", 7),
        (b"e", b"w", 6),
        (b"n", b"ew", 6),
        (b"new", b"est", 6),
    ]
    assert len(found) == 12 and set(counts) < set(learnt.tokens)
    steps = merge_steps([byte_ids(b"lowest")], learnt.merges, ranks_of(learnt.merges))
    spelled = [b" ".join(learnt.tokens[token] for token in step.ids) for step in steps]
    assert spelled == [b"l o w e s t", b"l o w es t", b"l o w est", b"lo w est", b"low est"]


def test_the_merges_and_the_tokens_are_those_of_the_librarys_trainer():
    chance = random.Random(0)
    runs = ["".join(chance.choices("aab 猫猫'1s.", k=30)).strip() for _ in range(300)]
    lines = [*topic_text(300).splitlines(), *runs]
    theirs = Tokenizer(models.BPE())
    theirs.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    options = {"initial_alphabet": alphabet, "min_frequency": 2, "show_progress": False}
    theirs.train_from_iterator(lines, BpeTrainer(vocab_size=5000, **options))
    counts, share = ws.run(count_words(corpus_of("\n".join(lines))))
    assert share == 1 and counts == Counter(word for line in lines for word in words_of(line))
    merges = ws.run(learn_merges(counts, 5000)).merges
    assert len(merges) > 300
    assert [m[:3] for m in merges] == [m[:3] for m in PretrainedMerges(theirs).merges]
    for text in (*SENTENCES, *runs[:20]):
        steps = merge_steps(list(map(byte_ids, words_of(text))), merges, ranks_of(merges))
        assert steps[-1].ids == theirs.encode(text).ids


@pytest.mark.slow
@pytest.mark.parametrize("name", ["GPT2LMHeadModel", "LlamaForCausalLM", "BertModel"])
def test_a_pretrained_models_steps_end_in_its_own_tokens(name, tmp_path):
    network = ws.run(ws.load_network(publish(name, tmp_path / "model")))
    tokenizer = Tokenizer.from_file(str(tmp_path / "model" / "tokenizer.json"))
    own = PretrainedMerges(network.source.tokenizer)
    for text in SENTENCES:
        steps = own.steps(text)
        assert steps[-1].ids == tokenizer.encode(text, add_special_tokens=False).ids
        assert all(step.rank is not None for step in steps[1:])
    asked = BytePairAnalysis(sentence="goat 苹", step=0)
    result = ws.run(ws.analyse(asked, corpus_of("a b"), network))
    if name == "BertModel":
        assert result["model_tokens"].tokens == ["goat", "苹"]
        assert "WordPiece tokenizer has no merges" in result["model_merge"].text
        assert "unknown" in result["reason"].text
    else:
        assert result["model_tokens"].tokens == [*"goat␣", "苹¹⁄₃", "苹²⁄₃", "苹³⁄₃"]


def test_merges_of_characters_and_words_that_are_taken_whole():
    ids = {token: at for at, token in enumerate(["▁", "a", "b", "ab", "▁ab", "▁ba", "<0x63>"])}
    tokenizer = Tokenizer(models.BPE(ids, [("▁", "ab"), ("a", "b")], byte_fallback=True))
    tokenizer.normalizer = normalizers.Replace(" ", "▁")
    steps = PretrainedMerges(tokenizer).steps(" ab abc")
    assert [step.rank for step in steps] == [None, 1, 0, 1, 0] and steps[-1].ids == [4, 4, 6]
    described = json.loads(tokenizer.to_str())
    described["model"]["ignore_merges"] = True
    steps = PretrainedMerges(Tokenizer.from_str(json.dumps(described))).steps(" ba")
    assert steps == [(None, [0, 2, 1], []), (None, [5], [0])]


def test_no_word_runs_from_one_row_into_the_next():
    rows = Sample("rows", "", "line", lambda: [text_part(name, "你好", {}) for name in "abc"])
    counts, _share = ws.run(count_words(ws.run(read_corpus(rows, CorpusSettings()))))
    assert counts == {"你好".encode(): 3}


def test_a_large_corpus_is_sampled_openly(monkeypatch):
    monkeypatch.setattr(byte_pairs, "MOST_TEXT_BYTES", 20_000)
    corpus = corpus_of("猫 cat " * 10_000)
    counts, share = ws.run(count_words(corpus))
    assert 0.25 <= share < 0.36 and counts[b" cat"] == pytest.approx(10_000 * share, abs=2)
    result = ws.run(ws.analyse(BytePairAnalysis(), corpus))
    assert f"random {100 * share:.3g}%" in result["learnt"].text in result.methods


def test_a_language_that_has_no_merges_costs_its_bytes():
    corpus = corpus_of("the then they\n" * 3)
    result = ws.run(ws.analyse(BytePairAnalysis(sentence="the 猫", step=1), corpus))
    assert result["tokens"].tokens == ["t", "he", "␣", "猫¹⁄₃", "猫²⁄₃", "猫³⁄₃"]
    assert (
        result["merge"].text == "Merge 1: “h” + “e” → “he”, seen 9 times." and result.answer == "6"
    )
    _texts, characters, sizes, tokens = result["cost"].to_dict().values()
    assert tokens[1] == sizes[1] == 3 * characters[1] and tokens[0] < sizes[0] == characters[0]
    assert "0 of 5 merges are for Chinese" in result["reason"].text
    with pytest.raises(WordscopeError, match="301 characters"):
        ws.run(ws.analyse(BytePairAnalysis(sentence="a" * 301), corpus))
