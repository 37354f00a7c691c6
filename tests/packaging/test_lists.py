"""The downloads' lists of wheels keep up with pyproject.toml."""

import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]


def listed(name):
    text = (ROOT / "resources/packaging" / name).read_text("utf-8")
    lines = (line.partition("#")[0].strip() for line in text.splitlines())
    return dict(line.partition("==")[::2] for line in lines if line)


@pytest.mark.parametrize(("system", "platform"), [("linux", "linux"), ("windows", "win32")])
def test_the_list_has_every_dependency_and_nothing_that_is_left_out(system, platform):
    wheels = listed(f"{system}/wheels.txt")
    if system == "linux":  # the build fetches torch apart, since PyPI's has CUDA
        wheels |= listed("../scripts/torch.txt")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    unmet = [
        str(each)
        for each in map(Requirement, project["dependencies"])
        if not each.marker or each.marker.evaluate({"sys_platform": platform})
        if (name := canonicalize_name(each.name)) not in wheels
        or wheels[name] not in each.specifier
    ]
    assert not unmet, "run: sh resources/packaging/build.sh lock"
    assert wheels.keys().isdisjoint(listed("left-out.txt"))
