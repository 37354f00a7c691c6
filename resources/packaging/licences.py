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
# Some packages, such as Qt's wheel, name these without giving their text.
_ONLY_NAMED = ("LGPL-2.1", "LGPL-3", "GPL-2", "GPL-3", "Apache-2.0", "BSD")
_PREFACE = """Wordscope comes with the work of others, each under its own licence. All are as their
makers published them, less the parts that Wordscope does not use. Each address leads to the source.
Qt and the other libraries under the LGPL are separate files, which you may replace.
Help > Manual > Credits names the texts and the data.
"""


def of_wheels(site: Path):
    for each in metadata.distributions(path=[str(site)]):
        facts = each.metadata
        classes = (e for e in facts.get_all("Classifier", []) if e.startswith("License"))
        named = facts["License-Expression"] or ", ".join(e.rpartition(":: ")[2] for e in classes)
        named = named or (facts["License"] or "").partition("\n")[0]
        files = [site / file for file in each.files or () if _IS_A_LICENCE.search(str(file))]
        texts = [file for file in files if file.is_file() and file.suffix not in (".py", ".pyc")]
        # Where a wheel has no such file, its description names the authors and the terms.
        texts = texts or [site / file for file in each.files or () if file.name == "METADATA"]
        if each.name != "wordscope":
            yield each.name, each.version, named, f"pypi.org/project/{each.name}", texts


def of_conda_packages(prefix: Path):
    for path in prefix.glob("conda-meta/*.json"):
        facts = json.loads(path.read_bytes())
        folder = Path(facts["extracted_package_dir"], "info", "licenses")
        texts = [each for each in folder.rglob("*") if each.is_file()]
        source = f"anaconda.org/conda-forge/{facts['name']}"
        yield facts["name"], facts["version"], facts.get("license", ""), source, texts


def main(top: Path, site: Path) -> None:
    folder = top / "licences"
    folder.mkdir()
    lines = [_PREFACE]
    for name, version, licence, source, texts in sorted(
        [*of_wheels(site), *of_conda_packages(top / "python")]
    ):
        lines.append(f"{name} {version}: {licence or 'see its file'} <https://{source}>")
        if texts:
            (folder / f"{name}.txt").write_bytes(b"\n\n".join(each.read_bytes() for each in texts))
    for name in _ONLY_NAMED:
        shutil.copyfile(_COMMON / name, folder / f"{name}.txt")
    (folder / "README.txt").write_text("\n".join(lines) + "\n", "utf-8")
    shutil.rmtree(top / "python" / "conda-meta", ignore_errors=True)  # it names the builder's paths


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
