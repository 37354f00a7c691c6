"""Vector registers for numba kernels.

numba's own vectoriser cannot keep a block of running sums in registers, which is where the
training kernels get their speed. `Floats` is an LLVM vector of `LANES` float32 values, with the
arithmetic operators; LLVM lowers it to AVX-512, AVX2 or NEON. Nothing here checks bounds.
"""

import operator
import os
import re
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

import explorer
from explorer.model.base.paths import cache_folder

# Without this, `cache=True` raises when the package is installed in a read-only place.
os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder() / "kernels"))

import numba
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

_FEATURES = numba.config.CPU_FEATURES
if _FEATURES is None:
    _FEATURES = binding.get_host_cpu_features().flatten()
LANES = 16 if "+avx512f" in _FEATURES else 8
CACHE_LINE_FLOATS = 16

_PACKAGE = Path(explorer.__file__).parent
_OWN_IMPORT = re.compile(r"^(?:from|import) explorer\.([\w.]+)", re.MULTILINE)

_INT = ir.IntType(32)
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(_INT, LANES)

# Without reference counting (`_nrt`), passing an array costs no atomic instruction, on which
# the threads would queue. In return a kernel cannot allocate.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False}
inlined = numba.njit(forceinline=True, **_OPTIONS)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls, keeping the result on disk where that is allowed."""
    # numba notices changes only to a kernel's own file, so a checksum of the files that it may
    # inline goes into its name.
    function.__qualname__ += f"_{_checksum_with_imports(Path(function.__code__.co_filename)):x}"
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # no writable folder
        return numba.njit(**_OPTIONS)(function)


@cache
def _checksum_with_imports(path: Path) -> int:
    """Return a checksum of a source file and of all our modules that it imports, transitively."""
    sources: dict[Path, bytes] = {}
    waiting = [path]
    while waiting:
        file = waiting.pop()
        if file not in sources:
            sources[file] = file.read_bytes()
            for name in _OWN_IMPORT.findall(sources[file].decode()):
                module = _PACKAGE.joinpath(*name.split("."))
                waiting += module.glob("*.py") if module.is_dir() else [module.with_suffix(".py")]
    return zlib.crc32(b"".join(sources[source] for source in sorted(sources)))


def aligned_rows(count: int, length: int) -> np.ndarray:
    """Return zeros of shape (count, length rounded up), each row starting on a cache line."""
    padded = -(-length // CACHE_LINE_FLOATS) * CACHE_LINE_FLOATS
    buffer = np.zeros(count * padded + CACHE_LINE_FLOATS, np.float32)
    skip = -(buffer.ctypes.data // 4) % CACHE_LINE_FLOATS
    return buffer[skip : skip + count * padded].reshape(count, padded)


def read_only(array: np.ndarray) -> np.ndarray:
    """Return a read-only view of an array.

    numba compiles again for a writable array, so every corpus is passed read-only, as memory-mapped
    ones are.
    """
    view = array.view()
    view.flags.writeable = False
    return view


class Floats(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Floats")


_floats = Floats()


@register_model(Floats)
class _FloatsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Return the address of element `arguments[1]` in the contiguous array `arguments[0]`."""
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    offset = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.gep(array.data, [offset], inbounds=True)


def _as_vector(context: Any, builder: Any, value: Any, numba_type: Any) -> Any:
    if numba_type == _floats:
        return value
    number = context.cast(builder, value, numba_type, types.float32)
    first = builder.insert_element(_VECTOR(ir.Undefined), number, _INT(0))
    return builder.shuffle_vector(first, first, _INTEGERS([0] * LANES))


def _lanewise(emit: Callable[..., Any]) -> Any:
    """Return an intrinsic that applies `emit` lane by lane. Scalar operands are broadcast."""

    def typer(typing: Any, operands: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = zip(cgutils.unpack_tuple(builder, arguments[0]), operands, strict=True)
            return emit(builder, *(_as_vector(context, builder, *operand) for operand in values))

        return _floats(operands), generate

    return intrinsic(typer)


def _call(builder: Any, name: str, *operands: Any) -> Any:
    signature = ir.FunctionType(_VECTOR, [_VECTOR] * len(operands))
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{LANES}f32")
    return builder.call(function, operands)


def _define_operator(symbol: Any, instruction: str) -> None:
    # "contract" lets a product and a sum fuse into one instruction.
    apply = _lanewise(lambda builder, a, b: getattr(builder, instruction)(a, b, flags=["contract"]))

    @overload(symbol, jit_options={"forceinline": True})
    def _(a, b):  # type: ignore[no-untyped-def]  # numba compares this with the lambda
        return (lambda a, b: apply((a, b))) if _floats in (a, b) else None


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")

_splat = _lanewise(lambda builder, a: a)
_sqrt = _lanewise(lambda builder, a: _call(builder, "sqrt", a))
_floor = _lanewise(lambda builder, a: _call(builder, "floor", a))
_if_less = _lanewise(
    lambda builder, a, b, then, otherwise: builder.select(
        builder.fcmp_ordered("<", a, b), then, otherwise
    )
)
# 2ⁿ for a whole n, written straight into the exponent bits.
_power_of_two = _lanewise(
    lambda builder, n: builder.bitcast(
        builder.shl(
            builder.add(builder.fptosi(n, _INTEGERS), _INTEGERS([127] * LANES)),
            _INTEGERS([23] * LANES),
        ),
        _VECTOR,
    )
)


@intrinsic
def load(typing: Any, array: Any, offset: Any) -> Any:
    """Load `LANES` numbers, starting at `offset` in the flattened array."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments)
        return builder.load(builder.bitcast(address, _VECTOR.as_pointer()), align=4)

    return _floats(array, offset), generate


@intrinsic
def load_eight(typing: Any, array: Any, offset: Any) -> Any:
    """Load eight numbers, repeated to fill the lanes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments)
        pointer = builder.bitcast(address, ir.VectorType(ir.FloatType(), 8).as_pointer())
        eight = builder.load(pointer, align=4)
        return builder.shuffle_vector(eight, eight, _INTEGERS([lane % 8 for lane in range(LANES)]))

    return _floats(array, offset), generate


@intrinsic
def store(typing: Any, array: Any, offset: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments)
        builder.store(arguments[2], builder.bitcast(address, _VECTOR.as_pointer()), align=4)

    return types.void(array, offset, value), generate


@intrinsic
def element(typing: Any, array: Any, offset: Any) -> Any:
    """Return `array.flat[offset]`, without the test for a negative index."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments))

    return array.dtype(array, offset), generate


@intrinsic
def put(typing: Any, array: Any, offset: Any, value: Any) -> Any:
    """Set `array.flat[offset] = value`, without the test for a negative index."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        number = context.cast(builder, arguments[2], signature.args[2], array.dtype)
        builder.store(number, _address(context, builder, signature, arguments))

    return types.void(array, offset, value), generate


def _neighbours(within_blocks: bool) -> tuple[Any, Any]:
    """Return two shuffle masks that line up neighbours in a pair of vectors, for adding.

    Shuffles are cheap when they stay within blocks of four lanes, or move whole blocks.
    """
    lanes = np.arange(2 * LANES).reshape(2, -1, 4)  # (vector, block, lane)
    pairs = lanes.swapaxes(0, 1).reshape(-1, 2, 1) if within_blocks else lanes.reshape(-1, 2, 4)
    even, odd = (_INTEGERS(pairs[:, side].ravel().tolist()) for side in (0, 1))
    return even, odd


@intrinsic
def store_sums(typing: Any, array: Any, offset: Any, vectors: Any) -> Any:
    """Store the sum of each vector's lanes, in order, with zeros up to a multiple of `LANES`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        level = cgutils.unpack_tuple(builder, arguments[2])
        for halving in range(LANES.bit_length() - 1):
            even, odd = _neighbours(within_blocks=halving < 2)
            level += [_VECTOR(None)] * (len(level) % 2)
            level = [
                builder.fadd(builder.shuffle_vector(a, b, even), builder.shuffle_vector(a, b, odd))
                for a, b in zip(level[::2], level[1::2], strict=True)
            ]
        address = _address(context, builder, signature, arguments)
        for index, sums in enumerate(level):
            target = builder.gep(address, [_INT(index * LANES)])
            builder.store(sums, builder.bitcast(target, _VECTOR.as_pointer()), align=4)

    return types.void(array, offset, vectors), generate


@intrinsic
def total(typing: Any, vector: Any) -> Any:
    """Return the sum of a vector's lanes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sums = arguments[0]
        for step in reversed(range(LANES.bit_length() - 1)):
            partner = _INTEGERS([lane ^ (1 << step) for lane in range(LANES)])
            sums = builder.fadd(sums, builder.shuffle_vector(sums, sums, partner))
        return builder.extract_element(sums, _INT(0))

    return types.float32(vector), generate


@intrinsic(prefer_literal=True)
def prefetch(typing: Any, array: Any, offset: Any, to_write: Any) -> Any:
    """Start bringing a cache line in. `to_write` must be a literal True or False."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        write = _INT(int(to_write.literal_value))
        keep_close = _INT(3)
        data = _INT(1)
        builder.call(
            function, [builder.bitcast(address, cgutils.voidptr_t), write, keep_close, data]
        )

    return types.void(array, offset, to_write), generate


@intrinsic
def take_next(typing: Any, counter: Any) -> Any:
    """Return `counter[0]` and add one to it, atomically, so that threads can share out work."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = context.make_array(counter)(context, builder, arguments[0]).data
        return builder.atomic_rmw("add", address, ir.IntType(64)(1), "monotonic")

    return types.int64(counter), generate


@inlined
def zeros() -> Any:
    return _splat((0.0,))


@inlined
def minimum(a: Any, b: Any) -> Any:
    return _if_less((b, a, b, a))


@inlined
def maximum(a: Any, b: Any) -> Any:
    return _if_less((a, b, b, a))


def _fit(function: Callable[[np.ndarray], np.ndarray], degree: int) -> tuple[np.float32, ...]:
    """Return a polynomial that equals `function` on [0, 1] to float32's precision.

    Its coefficients come with the highest power first.
    """
    fitted = np.polynomial.Chebyshev.interpolate(function, degree, domain=[0, 1])
    return tuple(fitted.convert(kind=np.polynomial.Polynomial).coef[::-1].astype(np.float32))


_EXP2 = _fit(np.exp2, 5)
_LOG1P_OVER_X = _fit(lambda x: np.log1p(x) / x, 7)
_LOG2_E = np.log2(np.e)


@inlined
def _polynomial(coefficients: Any, x: Any) -> Any:
    value = _splat((coefficients[0],))
    for index in range(1, len(coefficients)):
        value = value * x + coefficients[index]
    return value


@inlined
def sqrt(x: Any) -> Any:
    return _sqrt((x,))


@inlined
def exp_of_negative(x: Any) -> Any:
    """Return exp(x) for x ≤ 0. x is clamped at −20, so later products avoid slow denormals."""
    exponent = maximum(x, -20.0) * _LOG2_E
    whole = _floor((exponent,))
    return _polynomial(_EXP2, exponent - whole) * _power_of_two((whole,))


@inlined
def logistic_loss(x: Any) -> Any:
    """Return the loss −log σ(x), and σ(−x), which is how fast that loss falls as x grows."""
    e = exp_of_negative(minimum(x, 0.0 - x))  # exp(−|x|), which cannot overflow
    loss = e * _polynomial(_LOG1P_OVER_X, e) - minimum(x, 0.0)
    return loss, _if_less((x, 0.0, 1.0, e)) / (1.0 + e)
