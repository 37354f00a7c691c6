"""What this computer has, for the System page and for reports of a fault."""

import platform
from importlib import metadata

import psutil

from explorer import __version__
from explorer.model.base.language import _
from explorer.model.base.paths import user_folder
from explorer.model.compute.devices import byte_size
from explorer.model.compute.gpus import describe_device, found_gpus, why_no_gpu

_LIBRARIES = ("torch", "numpy", "numba", "scipy", "scikit-learn", "PySide6-Essentials", "pyqtgraph")


def log_path() -> str:
    return str(user_folder() / "wordscope.log")


def _processor() -> str:
    """Return the CPU's microarchitecture, and the widest SIMD that the kernels can use on it."""
    from llvmlite import binding

    features = binding.get_host_cpu_features()
    widest = [name for name in ("avx512f", "avx2", "neon") if features.get(name)][:1]
    return " ".join([binding.get_host_cpu_name(), *widest])


def describe_system() -> list[tuple[str, str]]:
    versions = {
        package.name.lower().replace("_", "-"): package.version
        for package in metadata.distributions()
    }
    reason = why_no_gpu()
    found = map(describe_device, found_gpus())
    return [
        (_("Processor"), f"{describe_device('cpu')}, {_processor()}"),
        (_("Why no GPU"), reason) if reason else (_("GPU"), ", ".join(found)),
        (_("Memory in all"), byte_size(psutil.virtual_memory().total)),
        (_("System"), platform.platform()),
        ("Wordscope", __version__),
        ("Python", platform.python_version()),
        *((name, versions.get(name.lower(), "—")) for name in _LIBRARIES),
        (_("Log"), log_path()),
        (_("Tested on"), _("Linux and Wine, on a CPU. Not on Windows itself, macOS or a GPU.")),
    ]
