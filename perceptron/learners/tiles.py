"""A tile is some rows on their side, so that the processor adds up all their sums at once.

Numba's own loop would write the running totals to memory after each input. These few vector
instructions keep them in registers, which is several times as fast. LLVM fits them to any
processor. Nothing checks the arrays' sizes, and each row of an array must be contiguous.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending
from numba.core import cgutils, types
from numpy.typing import NDArray

TILE = 64  # rows
SQUARE = 8  # rows and inputs that are turned at once
CACHE_LINE = 64  # bytes
intrinsic: Callable[[Any], Any] = extending.intrinsic  # Its own type miscounts arguments.


def aligned_empty(shape: tuple[int, ...], dtype: type[np.floating]) -> NDArray[Any]:
    """It starts at a cache line, or each load would span two."""
    memory = np.empty(math.prod(shape) + CACHE_LINE, dtype)
    return np.ndarray(shape, dtype, memory, -memory.ctypes.data % CACHE_LINE)


def column_summer(width: int) -> Any:
    """Makes the function that sums the first `width` columns of a table, each by itself."""

    @intrinsic
    def column_sums(_: Any, table: Any, factors: Any, totals: Any) -> Any:
        """totals[c] = 0 + factors[0] * table[0, c] + factors[1] * table[1, c] + ...

        In double precision that is exactly a plain loop's sum. In single precision, which is only
        ever an estimate, a product and its addition may share one rounding.
        """
        flags = ("contract",) if table.dtype == types.float32 else ()

        def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            cells, by, into = (
                context.make_array(kind)(context, builder, value)
                for kind, value in zip(signature.args, arguments, strict=True)
            )
            vector = ir.VectorType(context.get_value_type(table.dtype), width)
            running = cgutils.alloca_once_value(builder, vector(None))
            stride = builder.extract_value(cells.strides, 0)
            with cgutils.for_range(builder, by.nitems) as loop:
                offset = builder.mul(loop.index, stride)
                line = cgutils.pointer_add(builder, cells.data, offset, running.type)
                factor = _repeated(builder, builder.load(builder.gep(by.data, [loop.index])), width)
                products = builder.fmul(factor, builder.load(line, align=1), flags=flags)
                builder.store(builder.fadd(builder.load(running), products, flags=flags), running)
            builder.store(builder.load(running), builder.bitcast(into.data, running.type), align=1)

        return types.void(table, factors, totals), write

    return column_sums


tile_sums = column_summer(TILE)


@intrinsic
def transpose_square(_: Any, source: Any, target: Any) -> Any:
    """target[:SQUARE, :SQUARE] = source[:SQUARE, :SQUARE].T"""

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def lines(place: int) -> list[Any]:
            kind = signature.args[place]
            array = context.make_array(kind)(context, builder, arguments[place])
            line = ir.VectorType(context.get_value_type(kind.dtype), SQUARE).as_pointer()
            stride = builder.extract_value(array.strides, 0)
            offsets = (builder.mul(stride, stride.type(i)) for i in range(SQUARE))
            return [cgutils.pointer_add(builder, array.data, each, line) for each in offsets]

        rows, half = [builder.load(line, align=1) for line in lines(0)], SQUARE // 2
        for _ in range(half.bit_length()):  # as a pack of cards is shuffled
            rows = [
                builder.shuffle_vector(rows[i], rows[i + half], _interleaving(start))
                for i in range(half)
                for start in (0, half)
            ]
        for values, line in zip(rows, lines(1), strict=True):
            builder.store(builder.fptrunc(values, line.type.pointee), line, align=1)

    return types.void(source, target), write


def _interleaving(start: int) -> Any:
    places = [start + i // 2 + i % 2 * SQUARE for i in range(SQUARE)]
    return ir.VectorType(ir.IntType(32), SQUARE)(places)


@intrinsic
def rows_above(_: Any, totals: Any, limit: Any) -> Any:
    """A bit for each row of a tile, from the lowest: whether its total is above the limit."""

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        limits = _repeated(builder, arguments[1], TILE)
        data = context.make_array(totals)(context, builder, arguments[0]).data
        values = builder.load(builder.bitcast(data, limits.type.as_pointer()), align=1)
        return builder.bitcast(builder.fcmp_ordered(">", values, limits), ir.IntType(TILE))

    return types.int64(totals, totals.dtype), write


@intrinsic
def prefetch(_: Any, values: Any) -> Any:
    """Asks for the cache line at which an array starts, and does not wait for it."""

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(values)(context, builder, arguments[0]).data
        given = [builder.bitcast(data, cgutils.voidptr_t), *map(cgutils.int32_t, (0, 3, 1))]
        kind = ir.FunctionType(ir.VoidType(), [each.type for each in given])
        builder.call(
            cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), given
        )

    return types.void(values), write


@intrinsic
def count_bits(_: Any, bits: Any) -> Any:
    return bits(bits), lambda context, builder, signature, arguments: builder.ctpop(*arguments)


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The place of the lowest that is set."""

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(*arguments, cgutils.false_bit)

    return bits(bits), write


def _repeated(builder: Any, number: Any, times: int) -> Any:
    zeros = ir.VectorType(number.type, times)(None)
    first = builder.insert_element(zeros, number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, zeros, ir.VectorType(ir.IntType(32), times)(None))
