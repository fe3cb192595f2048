"""Section 2: the file header, and the chunks that follow it."""

import struct
from collections.abc import Iterator

from bits import MAX_ROWS, RejectError, signed
from tkz import payload
from tkz.header import LAYOUT, TABLE_BITS, Header, Tick, choose

FILE_LAYOUT = struct.Struct("<4sHH32si20s")
FILE_MAGIC = b"TKZF"
FILE_VERSION = 1
MAX_CHUNK = 1 << 24


def encode(
    ticks: list[Tick], chunk: int = 100_000, table_bits: int = 20, symbol: str = "", digits: int = -1
) -> bytes:
    if not 1 <= chunk <= MAX_CHUNK or table_bits not in TABLE_BITS or signed(digits, 32) != digits:
        raise RejectError(f"TKZ-PARAMETER-RANGE: {chunk=}, {table_bits=}, {digits=}")
    whole_characters = symbol.encode()[:32].decode(errors="ignore").encode()
    parts = [FILE_LAYOUT.pack(FILE_MAGIC, FILE_VERSION, FILE_LAYOUT.size, whole_characters, digits, b"")]
    for first in range(0, len(ticks), chunk):
        rows = ticks[first : first + chunk]
        header = choose(rows, table_bits)
        coded = payload.encode(header, rows)
        parts += [LAYOUT.pack(*header._replace(payload_size=len(coded))), coded]
    return b"".join(parts)


def decode(archive: bytes) -> list[Tick]:
    _check_file_header(archive)
    chunks = list(_split_chunks(archive))
    if sum(header.tick_count for header, _ in chunks) > MAX_ROWS:
        raise RejectError(f"TKZ-LIMIT: the archive claims more than {MAX_ROWS} ticks")
    ticks = []
    for header, coded in chunks:
        rows = payload.decode(header, coded)
        header.check_against(rows)
        ticks += rows
    return ticks


def _part(archive: bytes, position: int, size: int) -> bytes:
    if position + size > len(archive):
        raise RejectError("TKZ-CUT: the archive ends inside a header or a payload")
    return archive[position : position + size]


def _check_file_header(archive: bytes) -> None:
    magic, version, size, _, _, reserved = FILE_LAYOUT.unpack(_part(archive, 0, FILE_LAYOUT.size))
    if magic != FILE_MAGIC:
        raise RejectError("TKZ-FILE-MAGIC: this is no TKZ archive")
    if version != FILE_VERSION:
        raise RejectError(f"TKZ-FILE-VERSION: the file version is {version}")
    if size != FILE_LAYOUT.size:
        raise RejectError(f"TKZ-FILE-HEADER-SIZE: the header size is {size}")
    if any(reserved):
        raise RejectError("TKZ-FILE-RESERVED: a reserved byte is not zero")


def _split_chunks(archive: bytes) -> Iterator[tuple[Header, bytes]]:
    position = FILE_LAYOUT.size
    while position < len(archive):
        header = Header(*LAYOUT.unpack(_part(archive, position, LAYOUT.size)))
        header.check_ranges()
        yield header, _part(archive, position + LAYOUT.size, header.payload_size)
        position += LAYOUT.size + header.payload_size
