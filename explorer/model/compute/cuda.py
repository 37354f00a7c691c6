"""Kernels for NVIDIA cards, compiled on the spot.

The compiler is NVRTC, a library that every CUDA build of torch carries, and the driver does the
launching. So the user needs neither the CUDA toolkit nor a C compiler, as Triton would.
"""

import ctypes
import sys
from ctypes import byref, c_char_p, c_double, c_int, c_int64, c_size_t, c_void_p
from functools import cache
from pathlib import Path

import torch
from torch import Tensor

_WARP = 32
_HEADER = Path(__file__).with_name("warp.cuh")


@cache
def _nvrtc() -> ctypes.CDLL:
    """Return the compiler's library, which torch has loaded or put on the search path."""
    major = str(torch.version.cuda).partition(".")[0]
    is_windows = sys.platform == "win32"
    return ctypes.CDLL(f"nvrtc64_{major}0_0.dll" if is_windows else f"libnvrtc.so.{major}")


@cache
def _driver() -> ctypes.CDLL:
    return ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")


def _call(function: str, *arguments: object) -> None:
    if status := getattr(_driver(), function)(*arguments):
        message = c_char_p()
        _driver().cuGetErrorString(status, byref(message))
        raise RuntimeError(f"CUDA error in {function}: {(message.value or b'').decode()}")


def machine_code(source: str, capability: tuple[int, int]) -> bytes:
    """Return CUDA source compiled for a card of this compute capability."""
    nvrtc = _nvrtc()
    program = c_void_p()
    size = c_size_t()
    nvrtc.nvrtcCreateProgram(byref(program), source.encode(), b"kernel.cu", 0, None, None)
    options = (c_char_p * 2)(b"--gpu-architecture=sm_%d%d" % capability, b"--use_fast_math")
    failed = nvrtc.nvrtcCompileProgram(program, len(options), options)
    product = "ProgramLog" if failed else "CUBIN"
    getattr(nvrtc, f"nvrtcGet{product}Size")(program, byref(size))
    result = ctypes.create_string_buffer(size.value)
    getattr(nvrtc, f"nvrtcGet{product}")(program, result)
    nvrtc.nvrtcDestroyProgram(byref(program))
    if failed:
        raise RuntimeError(f"CUDA error in NVRTC: {result.value.decode()}")
    return result.raw


class Kernel:
    """A function of some CUDA source, run with one warp to a block."""

    def __init__(self, source: str, name: str, card: int) -> None:
        self._card = card
        self._context = c_void_p()
        self._function = c_void_p()
        code = machine_code(source, torch.cuda.get_device_capability(card))
        handle = c_int()
        module = c_void_p()
        _call("cuDeviceGet", byref(handle), card)
        _call("cuDevicePrimaryCtxRetain", byref(self._context), handle)  # the one that torch uses
        _call("cuCtxSetCurrent", self._context)
        _call("cuModuleLoadData", byref(module), code)
        _call("cuModuleGetFunction", byref(self._function), module, name.encode())

    def launch(self, warps: int, *arguments: Tensor | int | float) -> None:
        """Start the function on torch's current stream.

        It receives a contiguous tensor as a pointer, an int as an int64, and a float as a double.
        """
        values = [_as_c(each) for each in arguments]
        addresses = (c_void_p * len(values))(*map(ctypes.addressof, values))
        stream = c_void_p(torch.cuda.current_stream(self._card).cuda_stream)
        _call("cuCtxSetCurrent", self._context)  # each thread has its own current context
        grid_and_block = (warps, 1, 1, _WARP, 1, 1)
        _call("cuLaunchKernel", self._function, *grid_and_block, 0, stream, addresses, None)


def _as_c(value: Tensor | int | float) -> c_void_p | c_int64 | c_double:
    if isinstance(value, Tensor):
        return c_void_p(value.data_ptr())
    return c_double(value) if isinstance(value, float) else c_int64(value)


def _source_of(path: Path, **constants: float) -> str:
    """Return a kernel's whole source. Sizes are constants, so that vectors live in registers."""
    lines = [f"#define {name} {value!r}" for name, value in constants.items()]
    return "\n".join([*lines, _HEADER.read_text("utf-8"), path.read_text("utf-8")])


_compiled = cache(Kernel)


def kernel_from(path: Path, name: str, device: str, **constants: float) -> Kernel:
    """Return the function `name` of a .cu file, compiled once for each card and set of sizes."""
    return _compiled(_source_of(path, **constants), name, _card(device))


def _card(device: str) -> int:
    return torch.device(device).index or 0


@cache
def can_compile(device: str) -> bool:
    """Return whether a kernel can be compiled for the device, and loaded onto it.

    It cannot on ROCm, on a build without NVRTC, or on a card that its NVRTC does not know.
    """
    try:
        Kernel('extern "C" __global__ void probe() {}', "probe", _card(device))
    except (OSError, RuntimeError):
        return False
    return True
