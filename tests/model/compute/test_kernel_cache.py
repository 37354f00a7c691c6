import shutil
from pathlib import Path

import pytest

import explorer
from explorer.model.compute import simd


@pytest.mark.parametrize(
    ("imported", "matters"),
    [
        ("compute/kernel_random", True),
        ("compute/simd", True),
        ("base/errors", True),
        ("lessons", False),
    ],
)
def test_a_kernel_is_compiled_again_when_what_it_imports_changes(
    tmp_path, monkeypatch, imported, matters
):
    """`errors` stands for a file that is reached only through others."""

    def cache_name(folder, addition):
        package = tmp_path / folder
        shutil.copytree(
            Path(explorer.__file__).parent / "model",
            package / "model",
            ignore=shutil.ignore_patterns("__pycache__"),
        )
        with (package / "model" / f"{imported}.py").open("a") as file:
            file.write(addition)
        monkeypatch.setattr(simd, "_PACKAGE", package)
        source = package / "model" / "embedding" / "methods" / "glove" / "tiles.py"
        made = {}
        exec(compile("def work(): pass", source, "exec"), made)
        return simd.kernel(made["work"]).__qualname__

    monkeypatch.setattr(simd.numba, "njit", lambda **_options: lambda function: function)
    assert (cache_name("before", "") != cache_name("after", "CHANGED = 1\n")) == matters
