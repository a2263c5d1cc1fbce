"""A tile is some rows on their side, so that the processor adds up all their sums at once.

Numba's own loop would write the running totals to memory after each input. These few vector
instructions keep them in registers, which is several times as fast. LLVM fits them to any processor.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic
from numpy.typing import NDArray

TILE = 64  # rows
_CACHE_LINE = 64  # bytes


def empty_tiles(count: int, inputs: int, dtype: type[np.floating]) -> NDArray[Any]:
    """Zeros, tiles by inputs by rows. They start at a cache line, or each load would span two."""
    shape = (count, inputs, TILE)
    memory = np.zeros(math.prod(shape) + _CACHE_LINE, dtype)
    return np.ndarray(shape, dtype, memory, -memory.ctypes.data % _CACHE_LINE)


@intrinsic
def tile_sums(_: Any, tile: Any, w: Any, totals: Any) -> Any:
    """For each row: totals[row] = 0 + w[0] * tile[0, row] + w[1] * tile[1, row] + ...

    In double precision that is exactly a plain loop's sum. In single precision, which is only ever
    an estimate, a product and its addition may share one rounding. All arrays are contiguous.
    """
    flags = ("contract",) if tile.dtype == types.float32 else ()

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        cells, weights, into = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args, arguments, strict=True)
        )
        vector = ir.VectorType(context.get_value_type(tile.dtype), TILE)
        inputs = builder.bitcast(cells.data, vector.as_pointer())
        running = cgutils.alloca_once_value(builder, vector(None))
        with cgutils.for_range(builder, builder.extract_value(cells.shape, 0)) as loop:
            weight = builder.load(builder.gep(weights.data, [loop.index]))
            values = builder.load(builder.gep(inputs, [loop.index]), align=1)
            products = builder.fmul(_for_each_row(builder, weight), values, flags=flags)
            builder.store(builder.fadd(builder.load(running), products, flags=flags), running)
        builder.store(builder.load(running), builder.bitcast(into.data, inputs.type), align=1)

    return types.void(tile, w, totals), write


@intrinsic
def rows_above(_: Any, totals: Any, limit: Any) -> Any:
    """A bit for each row of a tile, the first row's lowest: whether its total is above the limit."""

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        limits = _for_each_row(builder, arguments[1])
        data = context.make_array(totals)(context, builder, arguments[0]).data
        values = builder.load(builder.bitcast(data, limits.type.as_pointer()), align=1)
        return builder.bitcast(builder.fcmp_ordered(">", values, limits), ir.IntType(TILE))

    return types.int64(totals, totals.dtype), write


@intrinsic
def count_bits(_: Any, bits: Any) -> Any:
    return bits(bits), lambda context, builder, signature, arguments: builder.ctpop(*arguments)


def _for_each_row(builder: Any, number: Any) -> Any:
    zeros = ir.VectorType(number.type, TILE)(None)
    first = builder.insert_element(zeros, number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, zeros, ir.VectorType(ir.IntType(32), TILE)(None))
