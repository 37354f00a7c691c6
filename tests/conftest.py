import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

from explorer.model.base.language import set_language
from tests.corpora import corpus_of, topic_text

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if "WINDIR" in os.environ:  # offscreen, Qt finds no fonts there by itself
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))
# Tests run side by side, and torch's threads would spin on cores that the others need.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # so would these, which the window also limits
os.environ["LC_ALL"] = os.environ["LANGUAGE"] = "C.UTF-8"  # the tests read English messages

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "gpu(missing): needs a GPU; see tests/devices.py")


def pytest_collection_modifyitems(items):
    for item in items:
        if (mark := item.get_closest_marker("gpu")) and mark.kwargs["missing"]:
            item.add_marker(pytest.mark.skip(reason=mark.kwargs["missing"]))


def pytest_collection_finish():
    gc.collect()
    gc.freeze()  # or every full collection would walk all the objects of the imported libraries


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDSCOPE_HOME", str(tmp_path / "home"))
    set_language("en")


@pytest.fixture(scope="session")
def public_data():
    folder = os.environ.get("WORDSCOPE_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("WORDSCOPE_DATA does not name a folder of public corpora and evaluation sets")
    return Path(folder)


@pytest.fixture(scope="session")
def topics():
    return corpus_of(topic_text())


@pytest.fixture
def topics_file(tmp_path):
    path = tmp_path / "主题 topics.txt"
    path.write_text(topic_text(), "utf-8")
    return path
