"""Gathers the licences of everything in a download into its folder `licences`.

python licences.py TOP SITE_PACKAGES
"""

import json
import re
import shutil
import sys
from importlib import metadata
from pathlib import Path

_IS_A_LICENCE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_COMMON = Path("/usr/share/common-licenses")


def of_wheels(site: Path):
    for each in metadata.distributions(path=[str(site)]):
        facts = each.metadata
        classes = (e for e in facts.get_all("Classifier", []) if e.startswith("License"))
        named = facts["License-Expression"] or ", ".join(e.rpartition(":: ")[2] for e in classes)
        files = [site / file for file in each.files or () if _IS_A_LICENCE.search(str(file))]
        texts = [file for file in files if file.is_file() and file.suffix not in (".py", ".pyc")]
        yield each.name, each.version, named or (facts["License"] or "").partition("\n")[0], texts


def of_conda_packages(prefix: Path):
    for path in prefix.glob("conda-meta/*.json"):
        facts = json.loads(path.read_bytes())
        folder = Path(facts["extracted_package_dir"], "info", "licenses")
        texts = [each for each in folder.rglob("*") if each.is_file()]
        yield facts["name"], facts["version"], facts.get("license", ""), texts


def main(top: Path, site: Path) -> None:
    folder = top / "licences"
    folder.mkdir()
    lines = ["Wordscope comes with the work of others, each under its own licence.", ""]
    for name, version, licence, texts in sorted(
        [*of_wheels(site), *of_conda_packages(top / "python")]
    ):
        lines.append(f"{name} {version}: {licence}")
        if texts:
            (folder / f"{name}.txt").write_bytes(b"\n\n".join(each.read_bytes() for each in texts))
    for name in ("LGPL-3", "GPL-3", "Apache-2.0"):  # which Qt's wheel, for one, only names
        shutil.copyfile(_COMMON / name, folder / f"{name}.txt")
    (folder / "README.txt").write_text("\n".join(lines) + "\n", "utf-8")
    shutil.rmtree(top / "python" / "conda-meta", ignore_errors=True)  # it names the builder's paths


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
