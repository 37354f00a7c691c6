import pytest

from explorer.model import CorpusSettings, read_corpus, run


@pytest.fixture
def read(tmp_path):
    def call(name, content, saved_as="utf-8", **options):
        data = content if isinstance(content, bytes) else content.encode(saved_as)
        (tmp_path / name).write_bytes(data)
        return run(read_corpus(tmp_path / name, CorpusSettings(**options)))

    return call
