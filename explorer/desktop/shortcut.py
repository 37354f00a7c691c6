"""A launcher to double-click, for this user alone, so that it needs no administrator."""

import os
import plistlib
import shlex
import shutil
import sys
from pathlib import Path

import platformdirs
import regex

import explorer
from explorer.model.base.files import replacing, writing
from explorer.model.base.language import _
from explorer.model.base.paths import RESOURCES, bundle_folder

_ICONS = RESOURCES / "icons"
_HOME_OF_THE_PACKAGE = Path(explorer.__file__).resolve().parents[1]


def shortcut_places(system: str = sys.platform) -> list[Path]:
    """Return the launcher's paths: in the applications menu, and on the desktop if there is one."""
    if system == "darwin":
        return [Path.home() / "Applications" / "Wordscope.app"]
    if system == "win32":
        roaming = Path(os.getenv("APPDATA") or Path.home() / "AppData/Roaming")
        menu = roaming / "Microsoft/Windows/Start Menu/Programs/Wordscope.lnk"
    else:
        menu = platformdirs.user_data_path() / "applications" / "wordscope.desktop"
    desktop = platformdirs.user_desktop_path()
    return [menu, *([desktop / menu.name] if desktop.is_dir() else [])]


def install_shortcut(system: str = sys.platform) -> list[Path]:
    places = shortcut_places(system)
    for path in places:
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            {"darwin": _bundle, "win32": _link}.get(system, _desktop_entry)(path)
    return places


def remove_shortcut(system: str = sys.platform) -> list[Path]:
    places = [place for place in shortcut_places(system) if place.exists()]
    for path in places:
        with writing(path):
            remove = shutil.rmtree if path.is_dir() else Path.unlink
            remove(path)
    return places


def _command() -> list[str]:
    """Return the command that opens the window. On Windows, it opens no console."""
    is_windows = sys.platform == "win32"
    if bundle := bundle_folder():
        return [str(bundle / ("Wordscope.exe" if is_windows else "wordscope"))]
    python = Path(sys.executable)
    return [str(python.with_name("pythonw.exe") if is_windows else python), "-m", "explorer"]


def _desktop_entry(path: Path) -> None:
    program, *arguments = _command()
    # Escape it once for the rules of Exec, and once more for those of any string in the file.
    program = regex.sub(r'(["`$\\])', r"\\\1", program).replace("\\", "\\\\").replace("%", "%%")
    fields = {
        "Type": "Application",
        "Name": "Wordscope",
        "Comment": _("From your own text to how machines represent it."),
        "Exec": " ".join([f'"{program}"', *arguments, "%f"]),
        "Path": _HOME_OF_THE_PACKAGE,
        "Icon": _ICONS / "wordscope.svg",
        "Terminal": "false",
        "Categories": "Education;",
        "StartupWMClass": "Wordscope",
    }
    _write_program(path, "[Desktop Entry]\n" + "".join(f"{k}={v}\n" for k, v in fields.items()))


def _bundle(path: Path) -> None:
    contents = path / "Contents"
    for folder in ("MacOS", "Resources"):
        (contents / folder).mkdir(parents=True, exist_ok=True)
    description = {
        "CFBundleName": "Wordscope",
        "CFBundleIdentifier": "local.wordscope",
        "CFBundleExecutable": "wordscope",
        "CFBundleIconFile": "wordscope.icns",
        "CFBundlePackageType": "APPL",
        "NSHighResolutionCapable": True,
        # A script has no architecture of its own, and would otherwise start under Rosetta.
        "LSArchitecturePriority": ["arm64", "x86_64"],
        "LSRequiresNativeExecution": True,
    }
    (contents / "Info.plist").write_bytes(plistlib.dumps(description))
    shutil.copyfile(_ICONS / "wordscope.icns", contents / "Resources" / "wordscope.icns")
    folder = shlex.quote(str(_HOME_OF_THE_PACKAGE))
    python = shlex.quote(sys.executable)
    _write_program(
        contents / "MacOS/wordscope", f'#!/bin/sh\ncd {folder}\nexec {python} -m explorer "$@"\n'
    )


def _link(path: Path) -> None:
    import pythoncom
    from win32com.shell import shell

    program, *arguments = _command()
    pythoncom.CoInitialize()
    link = pythoncom.CoCreateInstance(
        shell.CLSID_ShellLink, None, pythoncom.CLSCTX_INPROC_SERVER, shell.IID_IShellLink
    )
    link.SetPath(program)
    link.SetArguments(" ".join(arguments))
    link.SetWorkingDirectory(str(_HOME_OF_THE_PACKAGE))
    link.SetIconLocation(str(_ICONS / "wordscope.ico"), 0)
    try:
        link.QueryInterface(pythoncom.IID_IPersistFile).Save(str(path), 0)
    except pythoncom.com_error as error:
        raise OSError(None, error.strerror) from error


def _write_program(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())
    path.chmod(0o755)
