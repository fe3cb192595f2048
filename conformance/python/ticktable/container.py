"""The section "The container": the file header, the blocks with their headers, and the end mark."""

import struct
from collections.abc import Iterator
from typing import NamedTuple
from zlib import crc32

from bits import INT64_MAX, INT64_MIN, RejectError, check_count
from ticktable import rows
from ticktable.block import decode_block
from ticktable.column_choices import encode_block
from ticktable.fields import ByteReader
from ticktable.schema import TYPES, Cells, Column, check_columns, parse_columns

MAGIC_AND_VERSION = b"TKTB\x01"
BLOCK_MARK = b"TBLK"
END_MARK = b"TEND"
UNITS = (None, "s", "ms", "us", "ns")
ALLOWS_NULLS = 128
MAX_BLOCK_ROWS = 1 << 16
MAX_BLOCK_CELLS = 1 << 19
MAX_BLOCK_LENGTH = 1 << 25
DEFAULT_COLUMNS = "at:time,price:f64,size:u32?,side:u8"

# A block header between its mark and its own checksum.
HEADER_FIELDS = struct.Struct("<IIqqI")


class StoredBlock(NamedTuple):
    row_count: int
    time_range: tuple[int, int]
    data: bytes


def encode(
    words: list[int], columns: str = DEFAULT_COLUMNS, unit: str | None = None, block: int | None = None
) -> bytes:
    schema = parse_columns(columns)
    most = min(MAX_BLOCK_ROWS, MAX_BLOCK_CELLS // len(schema))
    block_rows = most if block is None else block
    if unit not in UNITS or not 1 <= block_rows <= most:
        raise RejectError(f"TABLE-PARAMETER-RANGE: {unit=}, {block=}")
    file_header = _file_header(schema, unit)
    file_checksum = crc32(file_header)
    parts = [file_header, file_checksum.to_bytes(4, "little")]
    block_words = block_rows * rows.row_size(schema)
    for first in range(0, len(words), block_words):
        cells = rows.split(schema, words[first : first + block_words])
        data = encode_block(schema, cells)
        fields = len(cells[0].values), len(data), *_time_range(schema, cells), crc32(data)
        header = BLOCK_MARK + HEADER_FIELDS.pack(*fields)
        parts += [header, crc32(header, file_checksum).to_bytes(4, "little"), data]
    return b"".join([*parts, END_MARK])


def decode(stream: bytes) -> list[int]:
    source = ByteReader(stream)
    schema, file_checksum = _read_file_header(source)
    blocks = list(_read_blocks(source, len(schema), file_checksum))
    check_count(sum(stored.row_count for stored in blocks))
    words = []
    for stored in blocks:
        cells = decode_block(schema, stored.row_count, stored.data)
        if _time_range(schema, cells) != stored.time_range:
            raise RejectError("TABLE-TIME-MISMATCH: a block header's times are not those of its block")
        words += rows.join(schema, cells)
    return words


def _time_range(schema: list[Column], block: list[Cells]) -> tuple[int, int]:
    time_columns = (cells for column, cells in zip(schema, block, strict=True) if column.type == "time")
    times = next(map(Cells.present, time_columns), [])
    return min(times, default=INT64_MAX), max(times, default=INT64_MIN)


def _file_header(schema: list[Column], unit: str | None) -> bytes:
    header = MAGIC_AND_VERSION + bytes([UNITS.index(unit), len(schema)])
    for column in schema:
        type_byte = TYPES.index(column.type) + ALLOWS_NULLS * column.allows_nulls
        header += bytes([type_byte, len(column.name)]) + column.name.encode()
    return header


def _read_file_header(source: ByteReader) -> tuple[list[Column], int]:
    """Return the columns and the file checksum."""
    if source.read(len(MAGIC_AND_VERSION)) != MAGIC_AND_VERSION:
        raise RejectError("TABLE-MAGIC: this is no ticktable of version 1")
    unit, column_count = source.read(2)
    if unit >= len(UNITS):
        raise RejectError(f"TABLE-UNIT-RANGE: the time unit is {unit}")
    schema = []
    for _ in range(column_count):
        type_byte, name_length = source.read(2)
        if type_byte % ALLOWS_NULLS >= len(TYPES):
            raise RejectError(f"TABLE-TYPE-RANGE: a column has the type {type_byte}")
        name = source.read(name_length).decode("latin-1")
        schema.append(Column(name, TYPES[type_byte % ALLOWS_NULLS], type_byte >= ALLOWS_NULLS))
    check_columns(schema)
    file_checksum = crc32(_file_header(schema, UNITS[unit]))
    if int.from_bytes(source.read(4), "little") != file_checksum:
        raise RejectError("TABLE-CHECKSUM-MISMATCH: the file checksum is wrong")
    return schema, file_checksum


def _read_blocks(source: ByteReader, column_count: int, file_checksum: int) -> Iterator[StoredBlock]:
    while (mark := source.read(4)) == BLOCK_MARK:
        fields = source.read(HEADER_FIELDS.size)
        if int.from_bytes(source.read(4), "little") != crc32(mark + fields, file_checksum):
            raise RejectError("TABLE-CHECKSUM-MISMATCH: a header checksum is wrong")
        row_count, length, least, greatest, checksum = HEADER_FIELDS.unpack(fields)
        if not 1 <= row_count <= MAX_BLOCK_ROWS:
            raise RejectError(f"TABLE-ROWS-RANGE: a block has {row_count} rows")
        if row_count * column_count > MAX_BLOCK_CELLS:
            raise RejectError(f"TABLE-CELLS-RANGE: a block has {row_count} rows of {column_count} columns")
        if length > MAX_BLOCK_LENGTH:
            raise RejectError(f"TABLE-LENGTH-RANGE: a block has {length} bytes")
        data = source.read(length)
        if crc32(data) != checksum:
            raise RejectError("TABLE-CHECKSUM-MISMATCH: a block checksum is wrong")
        yield StoredBlock(row_count, (least, greatest), data)
    if mark != END_MARK:
        raise RejectError(f"TABLE-BLOCK-MARK: {mark.hex()} is neither a block mark nor the end mark")
    if source.bytes_left():
        raise RejectError("TABLE-TRAILING: bytes follow the end mark")
