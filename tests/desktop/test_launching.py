import configparser
import os
import plistlib
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from explorer import __version__
from explorer.desktop import shortcut
from explorer.launch import main
from explorer.model.base.files import replacing
from explorer.model.compute import gpus, nvidia

MAIN = Path(__file__).parents[2] / "main.py"
on_unix = pytest.mark.skipif(sys.platform == "win32", reason="runs a Unix launcher")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("HOME", "APPDATA", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "用户 one"))
    for name in (
        "XDG_DATA_HOME",
        "XDG_DESKTOP_DIR",
        "XDG_CONFIG_HOME",
        "DISPLAY",
        "WAYLAND_DISPLAY",
    ):
        monkeypatch.delenv(name, raising=False)


def version_from(*command, **options):
    return subprocess.run([*command, "--version"], capture_output=True, text=True, **options).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="about Linux desktops")
def test_the_desktop_entry_starts_the_program_and_can_be_removed():
    assert main(["install-shortcut"]) == 0
    (path,) = shortcut.shortcut_places()
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(path, "utf-8")
    fields = entry["Desktop Entry"]
    assert Path(fields["Icon"]).exists() and fields["Terminal"] == "false"
    assert __version__ in version_from(*shlex.split(fields["Exec"])[:-1], cwd=fields["Path"])
    assert main(["install-shortcut", "--remove"]) == 0 and not path.exists()


@on_unix
def test_the_macos_bundle_starts_the_program():
    (bundle,) = shortcut.install_shortcut("darwin")
    described = plistlib.loads((bundle / "Contents/Info.plist").read_bytes())
    assert (bundle / "Contents/Resources" / described["CFBundleIconFile"]).exists()
    assert __version__ in version_from(bundle / "Contents/MacOS" / described["CFBundleExecutable"])


@pytest.mark.skipif(sys.platform != "win32", reason="about Windows' shell")
def test_the_windows_link_is_to_the_python_without_a_console():
    link = shortcut.install_shortcut()[0].read_bytes()
    assert b"pythonw.exe" in link and "-m explorer".encode("utf-16-le") in link


def test_an_unused_card_names_the_file_to_add(monkeypatch, tmp_path):
    monkeypatch.setattr(nvidia, "first_card", lambda: nvidia.Card("RTX 4060", "580.65"))
    monkeypatch.setattr(gpus, "found_gpus", list)
    monkeypatch.setattr("torch.backends.cuda.is_built", lambda: False)
    assert "Install a torch with CUDA" in gpus.unused_card()
    monkeypatch.setenv("WORDSCOPE_BUNDLE", str(tmp_path))
    advice = gpus.unused_card()
    assert all(each in advice for each in ("RTX 4060", f"wordscope-{__version__}-", str(tmp_path)))


def test_a_file_that_windows_holds_for_a_moment_is_still_replaced(monkeypatch, tmp_path):
    held = PermissionError()
    held.winerror = 32
    refusals = [held, held]
    replace = Path.replace

    def refusing(old, new):
        if refusals:
            raise refusals.pop()
        return replace(old, new)

    monkeypatch.setattr(Path, "replace", refusing)
    with replacing(tmp_path / "saved") as file:
        file.write(b"whole")
    assert (tmp_path / "saved").read_bytes() == b"whole" and not refusals


@pytest.mark.parametrize(
    ("broken", "arguments", "bundle", "message"),
    [
        ("numpy", [], "", "missing or broken: it is broken"),
        ("PySide6", [], "", "libxcb-cursor0" if sys.platform == "linux" else "--force-reinstall"),
        ("torch", ["train", "recall"], "", "pip install --force-reinstall torch"),
        ("PySide6", [], "somewhere", "unpack Wordscope again"),  # a download has no pip
        ("torch", ["train", "recall"], "somewhere", "unpack Wordscope again"),
    ],
)
def test_a_broken_installation_says_what_to_install(tmp_path, broken, arguments, bundle, message):
    (tmp_path / f"{broken}.py").write_text("raise ImportError('it is broken')")
    if sys.platform == "win32":  # its message would wait for a click
        closing = "import ctypes; ctypes.windll.user32.MessageBoxW = lambda *_: 1"
        (tmp_path / "sitecustomize.py").write_text(closing)
    changed = {"PYTHONPATH": str(tmp_path), "PATH": "", "WORDSCOPE_BUNDLE": bundle}
    command = [sys.executable, MAIN, *arguments]
    done = subprocess.run(
        command, env=os.environ | changed, capture_output=True, text=True, errors="replace"
    )
    assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (1, True, False)
