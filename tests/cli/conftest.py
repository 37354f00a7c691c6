import json

import pytest

from explorer.launch import main


@pytest.fixture
def wordscope(capsys):
    """Runs a command. Returns its output, parsed under --json, or its error if it should fail."""

    def call(*arguments, fails=False):
        status = main([str(each) for each in arguments])
        output, errors = capsys.readouterr()
        assert status == int(fails), errors
        return errors if fails else json.loads(output) if "--json" in arguments else output

    return call
