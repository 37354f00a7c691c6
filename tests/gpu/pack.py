"""Make a small copy of the source, in which `python -m tests.gpu` needs no network.

It carries wheels of all that the command imports, but for torch, numba, numpy and scipy.
"""

import shutil
import subprocess
import sys
import tomllib
from argparse import ArgumentParser
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]
_SOURCE = ("explorer", "resources", "tests", "pyproject.toml")
_LEFT_OUT = ("__pycache__", "demos", "manual", "ui", "journeys", "packaging")
WITH_THEIR_DEPENDENCIES = ("hypothesis", "pytest")
# pip would fetch numpy and scipy for these, so what else they need is listed by hand.
ALONE = (
    *("chardet", "filelock", "nvidia-ml-py", "OpenCC", "platformdirs", "polib", "psutil"),
    *("rapidfuzz", "regex", "rjieba", "safetensors", "threadpoolctl"),
    *("python-dateutil", "six"),
    *("sacrebleu", "colorama", "lxml", "portalocker", "tabulate"),
    *("scikit-learn", "cloudpickle", "joblib", "narwhals"),
)
_PLATFORMS = ("manylinux_2_28_x86_64", "manylinux_2_27_x86_64", "manylinux2014_x86_64")


def copy_source(out):
    out.mkdir(parents=True)
    for name in _SOURCE:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, out / name, ignore=shutil.ignore_patterns(*_LEFT_OUT))
        else:
            shutil.copy(ROOT / name, out)


def download_wheels(folder, python, platforms):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    ranges = {each.name: each.specifier for each in map(Requirement, project["dependencies"])}
    command = [sys.executable, "-m", "pip", "download", "-q", "--only-binary=:all:", "-d", folder]
    command += [f"--python-version={python}", *(f"--platform={each}" for each in platforms)]
    subprocess.run([*command, *WITH_THEIR_DEPENDENCIES], check=True)
    alone = [f"{name}{ranges.get(name, '')}" for name in ALONE]
    subprocess.run([*command, "--no-deps", *alone], check=True)


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="a new folder")
    here = f"{sys.version_info.major}.{sys.version_info.minor}"
    parser.add_argument("--python", default=here, help="the other machine's version, such as 3.12")
    parser.add_argument("--platform", action="append", help="pip's tag for it, if not x86-64 Linux")
    given = parser.parse_args()
    if given.out.exists():
        parser.error(f"{given.out} is there already")
    copy_source(given.out)
    download_wheels(given.out / "wheels", given.python, given.platform or _PLATFORMS)
    size = sum(each.stat().st_size for each in given.out.rglob("*") if each.is_file())
    print(f"{given.out} takes {size / 1e6:.0f} MB. In it, run: python -m tests.gpu")


if __name__ == "__main__":
    main()
