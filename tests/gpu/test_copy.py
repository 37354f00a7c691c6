"""The small copy for a GPU machine keeps up with what the program imports."""

import subprocess
import sys
from importlib.metadata import packages_distributions

from packaging.utils import canonicalize_name

from tests.gpu import pack
from tests.gpu.__main__ import TOO_LARGE_TO_CARRY

_IMPORTS = """
import sys
before = set(sys.modules)
import explorer.cli.main
print(*{name.partition(".")[0] for name in set(sys.modules) - before} - {"explorer"})
"""


def test_it_has_all_that_a_command_imports_as_it_starts(tmp_path):
    copy = tmp_path / "copy"
    pack.copy_source(copy)
    modules = subprocess.check_output([sys.executable, "-c", _IMPORTS], cwd=copy, text=True).split()
    owners = packages_distributions()
    needed = {canonicalize_name(name) for module in modules for name in owners.get(module, ())}
    there = (*pack.ALONE, *pack.WITH_THEIR_DEPENDENCIES, *TOO_LARGE_TO_CARRY)
    assert "numpy" in needed and needed <= set(map(canonicalize_name, there))
