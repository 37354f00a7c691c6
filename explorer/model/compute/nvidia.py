"""Why an NVIDIA card goes unused, as far as its driver can tell without torch."""

import sys
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from explorer import __version__
from explorer.model.base.language import _
from explorer.model.base.paths import bundle_folder

# For each major version of CUDA, from NVIDIA's "Minor Version Compatibility".
_OLDEST_DRIVERS = {11: 450, 12: 525, 13: 580}


class Card(NamedTuple):
    name: str
    driver: str  # its version, such as "535.183.01"


@cache
def first_card() -> Card | None:
    with suppress(Exception):  # no driver, no card, or macOS
        import pynvml

        pynvml.nvmlInit()
        name = pynvml.nvmlDeviceGetName(pynvml.nvmlDeviceGetHandleByIndex(0))
        return Card(str(name), str(pynvml.nvmlSystemGetDriverVersion()))
    return None


def advice_without_cuda() -> str | None:
    """Return what to add to a torch that was built without CUDA, if there is a card for it."""
    if (card := first_card()) is None:
        return None
    if (bundle := bundle_folder()) is None:
        message = _("The {card} is not in use. Install a torch with CUDA, as the manual says.")
        return message.format(card=card.name)
    ending = "windows-gpu.zip" if sys.platform == "win32" else "linux-gpu.tar.xz"
    message = _("The {card} is not in use. Unpack {file}, and put its folder gpu into {folder}.")
    return message.format(card=card.name, file=f"wordscope-{__version__}-{ending}", folder=bundle)


def advice_on_the_driver(cuda: str | None) -> str | None:
    """Return the driver found, the one needed and the remedy, if it is too old for this CUDA."""
    needed = _OLDEST_DRIVERS.get(_major(cuda or ""))
    if needed is None or (card := first_card()) is None or not 0 < _major(card.driver) < needed:
        return None
    advice = _(
        "The {card} is not in use: its driver is version {found}, and this build of torch needs "
        "{needed} or later. Update the NVIDIA driver, and start Wordscope again."
    ).format(card=card.name, found=card.driver, needed=needed)
    suited = [
        version for version, oldest in _OLDEST_DRIVERS.items() if oldest <= _major(card.driver)
    ]
    if bundle_folder() or not suited:
        return advice
    other = _("{advice} Or install a torch for CUDA {cuda}, as the manual says.")
    return other.format(advice=advice, cuda=max(suited))


def _major(version: str) -> int:
    first = version.partition(".")[0]
    return int(first) if first.isdecimal() else 0
