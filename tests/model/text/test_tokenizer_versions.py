"""What a release saved goes on being cut as that release cut it."""

import json
from dataclasses import asdict, replace
from pathlib import Path

import pytest

from explorer import model as ws
from explorer.model.project.demos import demo_path
from explorer.model.project.entries import read_item
from explorer.model.project.files.corpus_file import pack_corpus
from explorer.model.project.files.migrations import migrated
from explorer.model.project.files.tensor_file import write_tensor_file
from explorer.model.text.search.concordance import hits
from explorer.model.text.search.finding import find
from explorer.model.text.settings import TOKENIZER_VERSION
from explorer.model.text.sources import TypedText
from explorer.model.text.tokenizing.tokenizer import Tokenizer
from tests.corpora import documents_of

FORMATS = Path(__file__).parents[2] / "formats"
TYPED = "贾宝玉的T恤 U.N. C# ２．５\n图 书 馆 关 门"
# As each release cut it, with 宝玉 in the user dictionary.
TOKENS = {
    1: "贾 宝玉 的 t 恤 u . n . c # 2 ． 5 图 书 馆 关 门",
    2: "贾宝玉 的 t 恤 u . n . c # 2 ． 5 图 书 馆 关 门",
    3: "贾宝玉 的 t恤 u.n. c# 2.5 图书馆 关门",
}


def tokens_of_typed_text(item):
    if isinstance(item, ws.Network):
        tokens = Tokenizer(item.source.reading).tokenize(TYPED)
        assert item.source.unit != "word" or item.source.split(TYPED) == tokens
        return " ".join(tokens)
    return " ".join(item.lexicon.tokenizer.tokenize(TYPED))


def saved_items(version, but=("imported", "recall", "experiment")):
    folder = FORMATS / str(version)
    entries = json.loads((folder / "wordscope-project.json").read_text("utf-8"))["entries"]
    own = (each for each in entries if each["name"] not in but)
    return {each["name"]: read_item(folder / f"{each['id']}.safetensors") for each in own}


@pytest.mark.parametrize("version", TOKENS)
def test_saved_items_keep_their_rules_even_when_saved_again(tmp_path, version):
    items = saved_items(version)
    ws.run(write_tensor_file(tmp_path / "corpus.safetensors", pack_corpus(items["corpus"])))
    ws.save_embedding(items["skipgram"], tmp_path / "vectors.safetensors")
    ws.save_network(items["seq2seq"], tmp_path / "network.safetensors")
    again = [read_item(each) for each in tmp_path.glob("*.safetensors")]
    assert len(again) == 3
    assert set(map(tokens_of_typed_text, [*items.values(), *again])) == {TOKENS[version]}


def test_a_model_takes_the_rules_of_the_corpus_that_it_learns_from():
    corpus = saved_items(2)["corpus"]
    model = ws.run(ws.PPMI(corpus, ws.PPMISettings(dim=2)).run())
    assert tokens_of_typed_text(model) == TOKENS[2]


@pytest.mark.parametrize("key", ["english", "chinese", "sentiment", "translation"])
def test_the_demos_keep_their_rules(key):
    assert "t 恤 u . n . c # 2 ． 5" in tokens_of_typed_text(read_item(demo_path(key))).lower()


@pytest.mark.parametrize(("version", "tokens"), [(1, ["C", "#"]), (2, ["C", "#"]), (3, ["C#"])])
def test_vectors_without_a_corpus_keep_their_rules(tmp_path, version, tokens):
    ws.save_embedding(saved_items(version, ())["imported"], tmp_path / "again.safetensors")
    assert read_item(tmp_path / "again.safetensors").lexicon.tokenizer.tokenize("C#") == tokens


@pytest.fixture
def old_corpus(monkeypatch):
    """Return a corpus of `TYPED` as version 2 read and described it."""
    with monkeypatch.context() as patch:
        patch.setattr("explorer.model.text.corpus.TOKENIZER_VERSION", 2)
        settings = ws.CorpusSettings(dictionary=("宝玉",), keep_punctuation=True)
        corpus = ws.run(ws.read_corpus(TypedText("old", TYPED), settings))
    saved = {"format": 2, "content": "corpus", "settings": settings.to_json()}
    return replace(corpus, settings=ws.CorpusSettings(**migrated(Path(), saved)["settings"]))


def cut(corpus):
    return " ".join(word for document in documents_of(corpus) for word in document)


def test_queries_find_their_places_in_an_old_corpus(old_corpus):
    assert cut(old_corpus) == TOKENS[2]
    for query in ("T恤", "U.N.", "C#", "２．５", "关 门"):
        assert [each.match for each in hits(find(old_corpus, query))] == [query]


def test_only_the_same_reading_of_an_old_corpus_keeps_its_rules(old_corpus):
    own = old_corpus.settings
    as_a_form_gives_them = ws.CorpusSettings(**own.to_json())
    assert as_a_form_gives_them == own
    assert cut(ws.run(ws.read_corpus(old_corpus, as_a_form_gives_them))) == TOKENS[2]
    assert cut(ws.run(ws.read_corpus(old_corpus, replace(own, min_count=1)))) == TOKENS[3]
    assert cut(ws.run(ws.read_corpus(TypedText("new", TYPED), own))) == TOKENS[3]


def test_the_version_is_saved_but_is_no_option():
    settings = ws.CorpusSettings()
    assert asdict(settings)["tokenizer_version"] == TOKENIZER_VERSION == max(TOKENS)
    assert "tokenizer_version" not in settings.options().keys() | settings.to_json().keys()
