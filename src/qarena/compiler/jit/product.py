"""The compiled form of the matrix product.

It follows Goto and van de Geijn, "Anatomy of high-performance matrix multiplication". A few columns
of the right factor are copied to a *panel*, which stays in the nearest cache. Each *tile* of the result then stays in
registers while the whole panel goes by. Every sum is taken in order, so the size of a tile changes no result.

A BLAS library would do for large matrices. Ours are so small that its copying and locking cost as much as the sums.
"""

import contextlib
from collections.abc import Iterator
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from qarena.compiler.jit.records import INT
from qarena.core.arithmetic import PANEL_ROWS, WIDEST_PANEL

TILE_ROWS = 6
LANES = WIDEST_PANEL if llvm.get_host_cpu_features().get("avx512f") else WIDEST_PANEL // 2
"""The columns of a tile, which with its rows fill most of the vector registers."""
FLOAT, LANE = ir.FloatType(), ir.IntType(32)
VECTOR, MASK = ir.VectorType(FLOAT, LANES), ir.VectorType(ir.IntType(1), LANES)
FLOAT_BYTES, CACHE_LINE = 4, 64


class _Product:
    """This writes the instructions of one product."""

    def __init__(self, builder: Any, arrays: list[Any], numbers: list[Any]) -> None:
        self.builder = builder
        self.out, self.left, self.right, room = arrays
        self.left_strides, self.right_strides, (self.rows, self.inner, self.columns) = numbers
        line = builder.and_(builder.add(builder.ptrtoint(room, INT), INT(CACHE_LINE - 1)), INT(-CACHE_LINE))
        self.panel = builder.inttoptr(line, FLOAT.as_pointer())

    def at(self, start: Any, strides: Any, row: Any, column: Any) -> Any:
        builder = self.builder
        return builder.gep(start, [builder.add(builder.mul(row, strides[0]), builder.mul(column, strides[1]))])

    def in_panel(self, row: Any, column: Any) -> Any:
        return self.at(self.panel, (INT(LANES), INT(1)), row, column)

    def least(self, first: Any, second: Any) -> Any:
        return self.builder.select(self.builder.icmp_signed("<", first, second), first, second)

    @contextlib.contextmanager
    def blocks(self, length: Any, size: int) -> Iterator[tuple[Any, Any]]:
        """Loop over a length in blocks, with the start and the size of each."""
        with cgutils.for_range_slice(self.builder, INT(0), length, INT(size)) as (start, _):
            yield start, self.least(self.builder.sub(length, start), INT(size))

    def spread(self, value: Any) -> Any:
        """Return a vector with `value` in every lane."""
        first = self.builder.insert_element(ir.VectorType(value.type, LANES)(None), value, LANE(0))
        return self.builder.shuffle_vector(first, first, ir.VectorType(LANE, LANES)(None))

    def call(self, name: str, result: Any, *arguments: Any) -> Any:
        kind = ir.FunctionType(result, [argument.type for argument in arguments])
        return self.builder.call(cgutils.get_or_insert_function(self.builder.module, kind, name), arguments)

    def load(self, address: Any, mask: Any) -> Any:
        return self.call(f"llvm.masked.load.v{LANES}f32.p0", VECTOR, address, LANE(FLOAT_BYTES), mask, VECTOR(None))

    def store(self, value: Any, address: Any, mask: Any) -> None:
        self.call(f"llvm.masked.store.v{LANES}f32.p0", ir.VoidType(), value, address, LANE(FLOAT_BYTES), mask)

    def fill_panel(self, corner: Any, depth: Any, width: Any, mask: Any) -> None:
        builder, whole = self.builder, MASK([True] * LANES)
        with builder.if_else(builder.icmp_signed("==", self.right_strides[1], INT(1))) as (plain, transposed):
            with plain, cgutils.for_range(builder, depth) as row:
                value = self.load(self.at(corner, self.right_strides, row.index, INT(0)), mask)
                self.store(value, self.in_panel(row.index, INT(0)), whole)
            with transposed, cgutils.for_range(builder, depth) as row:
                value, last = VECTOR(None), builder.sub(width, INT(1))
                for lane in range(LANES):
                    number = builder.load(self.at(corner, self.right_strides, row.index, self.least(INT(lane), last)))
                    value = builder.insert_element(value, number, LANE(lane))
                self.store(value, self.in_panel(row.index, INT(0)), whole)

    def add_tile(self, top: Any, column: Any, start: Any, depth: Any, mask: Any) -> None:
        builder = self.builder
        # A tile that would pass the last row works that row out again, so the edge needs no code of its own.
        rows = [self.least(builder.add(top, INT(row)), builder.sub(self.rows, INT(1))) for row in range(TILE_ROWS)]
        places = [self.at(self.out, (self.columns, INT(1)), row, column) for row in rows]
        totals = [cgutils.alloca_once_value(builder, VECTOR(None)) for _ in rows]
        with cgutils.for_range(builder, depth) as step:
            across = self.load(self.in_panel(step.index, INT(0)), MASK([True] * LANES))
            for row, total in zip(rows, totals, strict=True):
                factor = builder.load(self.at(self.left, self.left_strides, row, builder.add(start, step.index)))
                terms = (self.spread(factor), across, builder.load(total))
                builder.store(self.call(f"llvm.fmuladd.v{LANES}f32", VECTOR, *terms), total)
        sums = [builder.fadd(self.load(at, mask), builder.load(part)) for at, part in zip(places, totals, strict=True)]
        for place, value in zip(places, sums, strict=True):
            self.store(value, place, mask)

    def write(self) -> None:
        with self.blocks(self.columns, LANES) as (column, width), self.blocks(self.inner, PANEL_ROWS) as (start, depth):
            lanes = ir.VectorType(LANE, LANES)(list(range(LANES)))
            mask = self.builder.icmp_signed("<", lanes, self.spread(self.builder.trunc(width, LANE)))
            self.fill_panel(self.at(self.right, self.right_strides, start, column), depth, width, mask)
            with self.blocks(self.rows, TILE_ROWS) as (top, _):
                self.add_tile(top, column, start, depth, mask)


@intrinsic
def add_product(
    typing: Any, out: Any, left: Any, left_strides: Any, right: Any, right_strides: Any, shape: Any, panel: Any
) -> Any:
    """Compile a call of `core.arithmetic.add_product`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        arrays = [context.make_array(out)(context, builder, args[number]).data for number in (0, 1, 3, 6)]
        _Product(builder, arrays, [cgutils.unpack_tuple(builder, args[number]) for number in (2, 4, 5)]).write()
        return context.get_dummy_value()

    pair = types.UniTuple(types.int64, 2)
    return types.none(out, left, pair, right, pair, types.UniTuple(types.int64, 3), panel), emit
