"""Run the GPU's tests, `check` and a short benchmark, on a machine that need not have Qt.

Without a GPU it is a rehearsal, in which torch's CPU device stands in for one.
In a copy made by `tests.gpu.pack`, the packages in the folder `wheels` are used, and nothing is
installed. Until they are unpacked, only the standard library is at hand.
"""

import os
import subprocess
import sys
import tempfile
import time
import zipfile
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).parents[2]
TOO_LARGE_TO_CARRY = ("torch", "numba", "numpy", "scipy")
_CHECK = """
import sys, tests.devices
from explorer.launch import main
sys.exit(main(["check"]))
"""


def unpack_wheels(folder):
    """Unpack those that were carried. A machine's own scikit-learn suits its scipy, and is kept."""
    own = f"cp{sys.version_info.major}{sys.version_info.minor}"
    for wheel in sorted(ROOT.glob("wheels/*.whl")):
        name, *_version, python, abi, _platform = wheel.stem.split("-")
        if abi not in ("none", "abi3", own):
            version = f"{sys.version_info.major}.{sys.version_info.minor}"
            sys.exit(f"{wheel.name} is for {python}. Pack the copy again, with --python {version}.")
        if not (name == "scikit_learn" and find_spec("sklearn")):
            with zipfile.ZipFile(wheel) as archive:
                archive.extractall(folder)


def files_with_gpu_tests():
    """The other files may import Qt or gensim, so they are not even collected."""
    signs = ("NEEDS_GPU", "NEEDS_CUDA", "EVERYWHERE")
    files = sorted(ROOT.glob("tests/model/**/test_*.py"))
    return [each for each in files if any(sign in each.read_text("utf-8") for sign in signs)]


def main():
    if missing := [name for name in TOO_LARGE_TO_CARRY if not find_spec(name)]:
        sys.exit(f"{sys.executable} needs these packages too: {' '.join(missing)}")
    # The usual options name pytest-qt's, and a machine's own plugins may expect anything.
    pytest = ["-m", "pytest", "-q", "-m", "gpu", "-o", "addopts=--import-mode=importlib -ra"]
    pytest += ["-W", "ignore:Unknown config option", "-p", "no:cacheprovider"]
    parts = {
        "tests": [*pytest, *files_with_gpu_tests()],
        "check": ["-c", _CHECK],
        "benchmark": ["-m", "tests.benchmarks.short"],
    }
    outcomes = []
    with tempfile.TemporaryDirectory() as folder:
        packages = Path(folder, "packages")
        unpack_wheels(packages)
        paths = filter(None, [ROOT, packages, os.getenv("PYTHONPATH")])
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(map(str, paths)),
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "WORDSCOPE_HOME": str(Path(folder, "home")),
            "WORDSCOPE_REHEARSAL": "1",
        }
        for name, arguments in parts.items():
            print(f"\n==== {name}", flush=True)
            started = time.perf_counter()
            status = subprocess.call([sys.executable, *arguments], cwd=ROOT, env=environment)
            outcomes.append((name, status, time.perf_counter() - started))
    print()
    for name, status, seconds in outcomes:
        print(f"{name:<12}{'FAILED' if status else 'passed'} in {seconds:.0f} s")
    return int(any(status for _name, status, _seconds in outcomes))


if __name__ == "__main__":
    sys.exit(main())
