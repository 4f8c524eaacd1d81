"""How the kernels are compiled, and the few machine operations that numba does not offer."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import types
from numba.extending import intrinsic

_Function = TypeVar("_Function", bound=Callable[..., Any])

WORD = 64
"""Bars to a word of a bit set. Bar `i` is bit `i % WORD` of word `i // WORD`."""

_LANES = 8

OPERAND = np.dtype([("address", np.int64), ("value", np.float64)])
"""A series of bars, by its address, or else (at address 0) one value for all bars.

A kernel is handed many series this way without copying them. The caller keeps them alive.
"""

# Kernels allocate nothing, so they do without reference counts, which threads would fight over.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_INNER: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True}
_SOURCES = zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))


def kernel(function: _Function) -> _Function:
    """Compile a function that Python calls."""
    # Numba's cache goes by name, and would not notice a change to a step in another file.
    function.__qualname__ += f"_{_SOURCES:08x}"
    return cast(_Function, numba.njit(nogil=True, cache=True, **_OPTIONS)(function))


def step(function: _Function) -> _Function:
    """Compile a part of a kernel, which is inlined there."""
    return cast(_Function, numba.njit(forceinline=True, fastmath=False, **_INNER)(function))


def reduction(function: _Function) -> _Function:
    """Compile a step that sums finite numbers in any order, which lets it use vector registers."""
    flags = {"reassoc", "contract", "nsz", "nnan"}
    return cast(_Function, numba.njit(fastmath=flags, **_INNER)(function))


def _operation(define: Callable[..., Any]) -> Any:
    return intrinsic(define)


@_operation
def floats_at(typing: Any, address: Any) -> Any:
    """A pointer to float64, to be indexed like an array."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(signature.return_type))

    return types.CPointer(types.float64)(types.int64), emit


@_operation
def lowest_bit(typing: Any, word: Any) -> Any:
    """The position of the lowest set bit."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), emit


@_operation
def prefetch(typing: Any, address: Any) -> Any:
    """Start to fetch what will soon be read. Any address is safe."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], shape)
        for_reading, to_keep, data = flag(0), flag(3), flag(1)
        builder.call(
            function, [builder.inttoptr(arguments[0], pointer), for_reading, to_keep, data]
        )
        return context.get_dummy_value()

    return types.none(types.int64), emit


def _extreme(name: str) -> Any:
    """Of two floats that are not NaN. Unlike `min` and `max`, it lets a loop be vectorised."""

    def define(typing: Any, x: Any, y: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            double = ir.DoubleType()
            shape = ir.FunctionType(double, [double, double])
            function = builder.module.declare_intrinsic(name, [double], shape)
            return builder.call(function, arguments, fastmath=("nnan", "nsz"))

        return types.float64(types.float64, types.float64), emit

    return _operation(define)


lesser, greater = _extreme("llvm.minnum"), _extreme("llvm.maxnum")


@_operation
def clear_signs(typing: Any, left: Any, right: Any, margin: Any) -> Any:
    """For the `WORD` floats `x` and `y` at two addresses: the sign bits of `x - y`, and whether
    all of those differences are further from zero than `margin * abs(y)`, which NaN is not.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word, index = ir.IntType(WORD), ir.IntType(32)
        floats, ints = (ir.VectorType(item, _LANES) for item in (ir.DoubleType(), word))

        def magnitude(values: Any) -> Any:
            unsigned = builder.and_(builder.bitcast(values, ints), ints([2**63 - 1] * _LANES))
            return builder.bitcast(unsigned, floats)

        def packed(flags: Any) -> Any:
            return builder.zext(builder.bitcast(flags, ir.IntType(_LANES)), word)

        first = builder.insert_element(floats(None), arguments[2], index(0))
        margin = builder.shuffle_vector(first, first, ir.VectorType(index, _LANES)(None))
        sides = [builder.inttoptr(address, floats.as_pointer()) for address in arguments[:2]]
        signs, clear = word(0), ir.VectorType(ir.IntType(1), _LANES)([1] * _LANES)
        for part in range(WORD // _LANES):
            x, y = (builder.load(builder.gep(side, [index(part)]), align=8) for side in sides)
            lead = builder.fsub(x, y)
            negative = builder.icmp_signed("<", builder.bitcast(lead, ints), ints(None))
            signs = builder.or_(signs, builder.shl(packed(negative), word(part * _LANES)))
            apart = builder.fcmp_ordered(">", magnitude(lead), builder.fmul(margin, magnitude(y)))
            clear = builder.and_(clear, apart)
        all_clear = builder.icmp_unsigned("==", packed(clear), word(2**_LANES - 1))
        return context.make_tuple(builder, signature.return_type, [signs, all_clear])

    return types.Tuple([types.int64, types.boolean])(types.int64, types.int64, types.float64), emit
