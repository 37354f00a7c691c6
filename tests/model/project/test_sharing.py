"""Secrets are planted, and then sought in every byte of what is made for someone else."""

import json
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from explorer import model as ws
from explorer.model.base.progress import Progress
from explorer.model.catalogue import KINDS
from explorer.model.project.copies import unpack_archive
from explorer.model.project.files.sharing import in_order_of, network_to_share
from explorer.model.project.files.tensor_file import TensorFile
from explorer.model.project.manifest import MANIFEST
from explorer.model.project.packing import write_archive
from explorer.model.project.project import Project
from tests.corpora import corpus_of, topic_text
from tests.networks import SMALL, labelled_rows, table_of
from tests.published import publish

FORMATS = Path(__file__).parents[2] / "formats"
RARE = ["zhangwei", "13800138000", "schizophrenia", "精神分裂症"]
WITHHELD = ["refusenik", "不同意"]
PASSAGE = "piano cat piano cat piano cat"


def found_in(path, secrets):
    """Return the secrets that a file holds, unpacked, as UTF-8 or with JSON's escapes."""
    data = path.read_bytes()
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            data = b"".join(name.encode() + archive.read(name) for name in archive.namelist())
    data = data.replace(b"\\\\", b"\\")
    return [e for e in secrets if e.encode() in data or json.dumps(e)[1:-1].encode() in data]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "user-lihua").mkdir()
    return tmp_path / "user-lihua"


@pytest.fixture
def survey(folder):
    lines = [*topic_text(150).splitlines(), " ".join(RARE), *[PASSAGE] * 3]
    rows = [f"{line},yes,{'ab'[at % 2]}" for at, line in enumerate(lines)]
    rows[5:5] = [f"{' '.join(WITHHELD)},no,a"] * 9
    (folder / "survey.csv").write_text("\n".join(["text,consent,group", *rows]), "gb18030")
    settings = ws.CorpusSettings(where="consent = yes", min_count=2, label_column="group")
    return ws.run(ws.read_corpus(folder / "survey.csv", settings))


@pytest.fixture
def project(folder):
    return Project.open(folder / "project")


def vectors_of(corpus, **settings):
    return ws.run(ws.SkipGram(corpus, ws.SkipGramSettings(dim=4, epochs=2, **settings)).run())


def unpacked(project, folder, **options):
    ws.run(write_archive(project, folder / "a.wordscope", **options))
    ws.run(unpack_archive(folder / "a.wordscope", folder / "copy"))
    return Project.open(folder / "copy")


@pytest.mark.parametrize("ending", [".safetensors", ".txt", ".bin", ".glove", ".tsv"])
def test_exported_vectors_hold_no_word_below_the_minimum_count(survey, folder, ending):
    model = vectors_of(survey)
    assert set(RARE[:3]) < set(model.lexicon.origin.dropped_words)
    ws.save_embedding(model, folder / f"out{ending}")
    written = list(folder.glob("out*"))
    assert written and not any(found_in(e, [*RARE, *WITHHELD, folder.name]) for e in written)
    assert ws.run(ws.load_embedding(folder / f"out{ending}")).vectors.words == model.vectors.words


@pytest.mark.parametrize("subwords", [False, True])
def test_the_rarest_words_of_a_small_text_do_not_spell_it_out(folder, subwords):
    sentence = ["zhangwei", "suffers", "from", "acute", "schizophrenia"]
    corpus = corpus_of(f"{topic_text(30)}\n{' '.join(sentence)}")
    model = vectors_of(corpus, subwords=subwords)
    assert [word for word in model.vectors.words if word in sentence] == sentence
    ws.save_embedding(model, folder / "out.safetensors")
    back = ws.run(ws.load_embedding(folder / "out.safetensors"))
    assert [word for word in back.vectors.words if word in sentence] == sorted(sentence)
    for word in [*model.vectors.words, *["suffering"] * subwords]:
        assert np.array_equal(back.vectors[word], model.vectors[word])
    assert not subwords or back.subwords.pieces == sorted(model.subwords.pieces)
    again = in_order_of(corpus, back)
    assert again.was_trained_on(corpus) and not back.was_trained_on(corpus)
    assert np.array_equal(again.weights["context"], model.weights["context"])
    assert np.array_equal(again.timeline.unit, model.timeline.unit)


def test_an_exported_network_holds_no_passage_and_predicts_as_before(survey, folder):
    for trainer in (
        ws.LanguageModel(survey, ws.LanguageModelSettings(hidden=8, epochs=1)),
        ws.Classifier(survey, ws.ClassifierSettings(hidden=8, epochs=1)),
    ):
        network = ws.run(trainer.run())
        texts = [each.text for each in network.examples if len(each.text) > 20]
        ws.save_network(network, folder / "out.safetensors")
        secrets = [*texts, *RARE[:3], *WITHHELD, folder.name, "survey.csv"]
        assert texts and not found_in(folder / "out.safetensors", secrets)
        back = ws.run(ws.load_network(folder / "out.safetensors"))
        assert ws.run(ws.predict(back, [PASSAGE])) == ws.run(ws.predict(network, [PASSAGE]))


def test_a_packed_text_lacks_the_rows_set_aside_and_its_former_name(survey, project, folder):
    corpus = ws.run(project.add(replace(survey, name="oldname"), "oldname"))
    model = ws.run(project.add(vectors_of(project.load(corpus)), "vectors", corpus))
    project.rename(corpus, "interviews")
    copy = unpacked(project, folder)
    assert not found_in(folder / "a.wordscope", [*WITHHELD, "oldname", folder.name])
    theirs = copy.load(corpus)
    assert copy.load(model).was_trained_on(theirs)
    again = ws.run(ws.read_corpus(theirs, theirs.settings))
    assert np.array_equal(again.token_ids, survey.token_ids)
    assert found_in(project.path(corpus.id), WITHHELD) == WITHHELD  # the owner loses nothing


def test_a_pack_without_the_text_holds_nothing_that_quotes_it(survey, project, folder):
    corpus = ws.run(project.add(survey, "text"))
    model = ws.run(project.add(vectors_of(survey), "vectors", corpus))
    settings = ws.LanguageModelSettings(hidden=8, epochs=1)
    ws.run(project.add(ws.run(ws.LanguageModel(survey, settings).run()), "network", corpus))
    project.keep_place({"items": [model.id], "views": {"concordance": {"typed": RARE[0]}}})
    project.save_view("hits", {"note": RARE[1], "place": {"items": [corpus.id]}})
    project.save_view("map", {"note": "", "place": {"items": [model.id]}})
    project.note("region names", corpus.id, {RARE[2]: "mine"})
    project.note("word lists", "patients", RARE)
    project.note("word lists", "pets", ["cat"])
    copy = unpacked(project, folder, left_out=[corpus.id, "word lists/patients"])
    assert not found_in(folder / "a.wordscope", [*RARE, *WITHHELD, PASSAGE, folder.name])
    assert (list(copy.notes("views")), list(copy.notes("word lists"))) == (["map"], ["pets"])
    assert len(list(map(copy.load, copy.entries))) == 2


def test_a_packed_published_model_has_no_path_and_is_found_again(project, folder):
    published = ws.run(ws.load_network(publish("BertForMaskedLM", folder / "bert")))
    entry = ws.run(project.add(published, "bert"))
    copy = unpacked(project, folder)
    assert not found_in(folder / "a.wordscope", [folder.name])
    with pytest.raises(ws.WordscopeError, match="bert does not travel"):
        copy.load(entry)
    assert ws.run(copy.add(published, "bert")) == entry and copy.load(entry).folder


@pytest.mark.parametrize("way", ["purge", "erase", "reopen"])
def test_deleting_for_good_takes_the_questions_too(survey, project, way):
    corpus = ws.run(project.add(survey, "text"))
    asked = {"items": [corpus.id], "selection": {"query": [[1, RARE[0]]]}}
    project.keep_place(asked)
    project.save_view("mine", {"note": "kept", "place": asked})
    project.note("region names", corpus.id, {RARE[1]: "mine"})
    project.erase(corpus) if way == "erase" else project.remove(corpus)
    if way == "purge":
        project.purge()
    project.close()
    if way == "reopen":
        Project.open(project.folder)
    assert found_in(project.folder / MANIFEST, [*RARE, "kept"]) == ["kept"]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the unfinished file has a name")
def test_a_killed_pack_leaves_nothing_beside_its_target(survey, project, folder):
    ws.run(project.add(survey, "text"))
    (folder / "out").mkdir()
    script = """
import os, sys
from pathlib import Path
from explorer.model.project.packing import write_archive
from explorer.model.project.project import Project
for progress in write_archive(Project.open(Path(sys.argv[1])), Path(sys.argv[2])):
    if progress.stage.startswith("Packing") and progress.fraction == 1:
        os.kill(os.getpid(), 9)
"""
    command = [sys.executable, "-c", script, project.folder, folder / "out" / "a.wordscope"]
    assert subprocess.run(command).returncode == -9
    assert not list((folder / "out").iterdir())


SENTENCE = ["zhangwei", "telephone", "13800138000", "suffers", "from", "acute", "schizophrenia"]


def in_sentence(tokens):
    return [token for token in tokens if token in SENTENCE]


def network_with_a_secret(kind, architecture):
    """Its rarest tokens are in the order of the text, as in any network that 0.2.0 trained."""
    secret = " ".join(SENTENCE)
    rows = [(text, text if kind == "seq2seq" else label) for text, label in labelled_rows(120)]
    rows.insert(60, (secret, secret if kind == "seq2seq" else "music"))
    units = (
        {"source_unit": "word", "target_unit": "word"} if kind == "seq2seq" else {"unit": "word"}
    )
    settings = KINDS[kind].settings_type(**SMALL | units, architecture=architecture)
    network = ws.run(KINDS[kind].make(table_of(rows), settings).run())
    for side in ("source", "target"):
        vocabulary = getattr(network, side)
        if vocabulary.unit != "class":
            assert in_sentence(vocabulary.tokens) == sorted(SENTENCE)
            words = iter(SENTENCE)
            tokens = [next(words) if each in SENTENCE else each for each in vocabulary.tokens]
            network = replace(network, **{side: replace(vocabulary, tokens=tokens)})
    return network


def predictions(network, text):
    """Return the probability of each token at the first step, by its spelling."""
    return dict(zip(network.target.tokens, ws.trace(network, text).probabilities(0), strict=True))


@pytest.mark.parametrize("architecture", ["recurrent", "transformer"])
@pytest.mark.parametrize("kind", ["lm", "classifier", "seq2seq"])
def test_a_networks_rarest_tokens_do_not_spell_out_its_text(project, folder, kind, architecture):
    network = network_with_a_secret(kind, architecture)
    assert in_sentence(network.source.tokens) == SENTENCE
    ws.save_network(network, folder / "out.safetensors")
    entry = ws.run(project.add(network, "network"))
    exported = ws.run(ws.load_network(folder / "out.safetensors"))
    for back in (exported, unpacked(project, folder).load(entry)):
        assert in_sentence(back.source.tokens) == sorted(SENTENCE)
        assert in_sentence(back.target.tokens) == sorted(in_sentence(network.target.tokens))
        for text in (" ".join(SENTENCE), "acute piano", PASSAGE):
            assert predictions(back, text) == pytest.approx(predictions(network, text), abs=1e-6)
        texts = [PASSAGE, "zhangwei suffers"]
        assert ws.run(ws.predict(back, texts)) == ws.run(ws.predict(network, texts))
    assert in_sentence(project.load(entry).source.tokens) == SENTENCE  # the owner's is unchanged


def test_a_pack_holds_nothing_that_a_network_made_of_an_unticked_text(survey, project, folder):
    corpus = ws.run(project.add(survey, "text"))
    entry = ws.run(project.add(network_with_a_secret("lm", "recurrent"), "network"))

    def read_the_text():
        yield Progress("Reading")
        return TensorFile({"content": "projection"}, {"vectors": np.ones((5, 3), np.float32)})

    ws.run(project.cached(entry, (corpus.id, RARE[0]), read_the_text))
    copy = unpacked(project, folder, left_out=[corpus.id])
    assert list(project.folder.glob("*.cache")) and not list(copy.folder.glob("*.cache"))


def test_a_networks_input_vectors_do_not_spell_out_its_text(folder):
    model = network_with_a_secret("lm", "recurrent").input_vectors()
    assert in_sentence(model.vectors.words) == SENTENCE
    ws.save_embedding(model, folder / "out.bin")
    back = ws.run(ws.load_embedding(folder / "out.bin")).vectors
    assert in_sentence(back.words) == sorted(SENTENCE)
    assert all(np.array_equal(back[word], model.vectors[word]) for word in model.vectors.words)


def test_common_tokens_stay_first_however_often_a_network_is_passed_on():
    text = "zebra zebra zebra yak yak"
    corpus = corpus_of("\n".join(f"{text} a{chr(97 + at)}" for at in range(26)))
    network = ws.run(ws.LanguageModel(corpus, ws.LanguageModelSettings(**SMALL)).untrained())
    shared = network_to_share(network)
    assert shared.source.tokens[:5] == ["<unk>", "<end>", "zebra", "yak", "aa"]
    assert network_to_share(shared).source.tokens == shared.source.tokens


def test_a_shared_network_reads_the_other_script_as_before():
    network = network_with_a_secret("lm", "recurrent")
    tokens = [*network.source.tokens[:-2], "髮", "發"]  # both are 发 in Simplified
    vocabulary = replace(network.source, tokens=tokens)
    shared = network_to_share(replace(network, source=vocabulary, target=vocabulary)).source
    assert shared.decode(shared.encode_typed(["发"])) == "髮"


@pytest.mark.parametrize("version", [1, 2])
def test_networks_that_releases_saved_are_shared_in_another_order(tmp_path, version):
    """Each row of their text has its number, from 0 to 23, so the order of the text shows."""
    project = Project.open(shutil.copytree(FORMATS / str(version), tmp_path / "copy"))
    network = project.load(next(each for each in project.entries if each.name == "lm"))
    ws.save_network(network, tmp_path / "out.safetensors")
    back = ws.run(ws.load_network(tmp_path / "out.safetensors"))
    before, after = (list(filter(str.isdigit, each.source.tokens)) for each in (network, back))
    assert before == sorted(before, key=int) != after == sorted(before)
    assert predictions(back, "12 reads") == pytest.approx(predictions(network, "12 reads"))
