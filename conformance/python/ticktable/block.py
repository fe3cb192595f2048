"""The section "The block", as a decoder reads it."""

from operator import add

from bits import BitReader, RejectError
from ticktable import grid, sequence
from ticktable.fields import ByteReader, read_small, wrapped
from ticktable.schema import Cells, Column
from xor import XorState

WORDS, XOR = 0, 1
NULL_MARK, EXCEPTION_MARK = 8, 9


def decode_block(schema: list[Column], row_count: int, data: bytes) -> list[Cells]:
    source = ByteReader(data)
    block = []
    earlier: list[list[int]] = []
    for column in schema:
        fields = BitReader(source.read(source.read_varint()))
        cells, integers = _read_column(fields, column, row_count, earlier)
        if fields.bits_left() >= 8:
            raise RejectError(f"TABLE-COLUMN-END: bytes follow the last field of {column.name}")
        block.append(cells)
        earlier.append(integers)
    if source.bytes_left():
        raise RejectError("TABLE-BLOCK-END: bytes follow the last column")
    return block


def _read_column(
    source: BitReader, column: Column, row_count: int, earlier: list[list[int]]
) -> tuple[Cells, list[int]]:
    """Return a column's cells and its integers. `earlier` has the integers of the columns before it."""
    form = source.read(3)
    if form > (grid.SPLIT if column.is_float else WORDS):
        raise RejectError(f"TABLE-FORM-RANGE: a column of {column.type} has the form {form}")
    scale = source.read(5) if form in grid.FORMS else 0
    if scale > grid.MAX_SCALE:
        raise RejectError(f"TABLE-SCALE-RANGE: the scale is {scale}")
    reference = read_small(source)
    if reference > len(earlier):
        raise RejectError(f"TABLE-REFERENCE-RANGE: column {len(earlier)} refers {reference} back")
    marks, exceptions = _read_marks(source, column, row_count) if source.read(1) else ([], [])

    if form == XOR:
        state = XorState()
        integers = wrapped(state.read(source) for _ in range(row_count))
    else:
        integers = sequence.read(source, row_count)
    if reference:
        integers = wrapped(map(add, integers, earlier[-reference]))
    words = integers
    if form in grid.FORMS:
        words = grid.Grid(form, scale, column.bits).words(wrapped(integers, grid.MANTISSA_BITS))
    if marks:
        unused = iter(exceptions)
        words = [
            0 if mark == NULL_MARK else next(unused) if mark == EXCEPTION_MARK else word + mark
            for word, mark in zip(words, marks, strict=True)
        ]
    null_rows = frozenset(row for row, mark in enumerate(marks) if mark == NULL_MARK)
    return Cells(column.cells_of(words), null_rows), integers


def _read_marks(source: BitReader, column: Column, row_count: int) -> tuple[list[int], list[int]]:
    """Return the marks and the exceptions."""
    marks = sequence.read(source, row_count)
    if not column.allows_nulls and NULL_MARK in marks:
        raise RejectError(f"TABLE-NULL-FORBIDDEN: {column.name} has a null")
    count = read_small(source)
    if count != marks.count(EXCEPTION_MARK):
        raise RejectError(f"TABLE-EXCEPTION-COUNT: {count} is not the number of rows with the mark 9")
    return marks, sequence.read(source, count) if count else []
