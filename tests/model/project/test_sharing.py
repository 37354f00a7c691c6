"""Secrets are planted, and then sought in every byte of what is made for someone else."""

import json
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from explorer import model as ws
from explorer.model.project.copies import unpack_archive
from explorer.model.project.files.sharing import in_order_of
from explorer.model.project.manifest import MANIFEST
from explorer.model.project.packing import write_archive
from explorer.model.project.project import Project
from tests.corpora import corpus_of, topic_text
from tests.published import publish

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
