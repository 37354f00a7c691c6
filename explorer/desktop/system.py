"""What this computer has, for the System page and for reports of a fault."""

import platform
from importlib import metadata

import psutil

from explorer import __version__
from explorer.model.base.language import _
from explorer.model.base.paths import user_folder
from explorer.model.compute.devices import byte_size, choose_device, describe_device, why_no_gpu

_LIBRARIES = ("torch", "numpy", "numba", "scipy", "scikit-learn", "PySide6-Essentials", "pyqtgraph")


def log_path() -> str:
    return str(user_folder() / "wordscope.log")


def describe_system() -> list[tuple[str, str]]:
    versions = {
        each.name.lower().replace("_", "-"): each.version for each in metadata.distributions()
    }
    reason = why_no_gpu()
    return [
        (_("Device"), describe_device(choose_device("auto"))),
        *([(_("Why no GPU"), reason)] if reason else []),
        (_("Memory in all"), byte_size(psutil.virtual_memory().total)),
        (_("System"), platform.platform()),
        ("Wordscope", __version__),
        ("Python", platform.python_version()),
        *((name, versions.get(name.lower(), "—")) for name in _LIBRARIES),
        (_("Log"), log_path()),
        (_("Tested on"), _("Linux, on a CPU. Windows, macOS and GPUs have not been tried.")),
    ]
