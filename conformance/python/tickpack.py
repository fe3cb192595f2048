"""The formats tickpack-time and tickpack-size, and the blocks that tickpack-price has too."""

import buckets
from bits import BitReader, BitWriter, RejectError, check_count, signed, unzigzag, zigzag
from buckets import TimeState

DEFAULT_BLOCK = 1024


def write_count_and_split(out: BitWriter, values: list[int], block: int) -> list[list[int]]:
    """Write the count and the block size, and return the blocks."""
    if block == 0:
        raise RejectError("BLOCK-SIZE-REFUSE: the block size is 0")
    out.write_varint(len(values))
    out.write_varint(block)
    return [values[first : first + block] for first in range(0, len(values), block)]


def read_block_lengths(source: BitReader) -> list[int]:
    """Read the count and the block size, and return the number of rows in each block."""
    count = check_count(source.read_varint())
    block = source.read_varint()
    if count == 0:
        return []
    if block == 0:
        raise RejectError("BLOCK-SIZE-ZERO: there are values, and the block size is 0")
    return [min(block, count - first) for first in range(0, count, block)]


def encode_time(times: list[int]) -> bytes:
    out = BitWriter()
    out.write_varint(len(times))
    if times:
        out.write(times[0], 64)
        state = TimeState(buckets.TICKPACK, times[0], 0)
        for time in times[1:]:
            state.write(out, time)
    return out.to_bytes()


def decode_time(stream: bytes) -> list[int]:
    source = BitReader(stream)
    count = check_count(source.read_varint())
    times = []
    if count:
        state = TimeState(buckets.TICKPACK, signed(source.read(64)), 0)
        times.append(state.time)
        times += [state.read(source) for _ in range(count - 1)]
    source.expect_end()
    return times


def encode_size(sizes: list[int], block: int = DEFAULT_BLOCK) -> bytes:
    out = BitWriter()
    for rows in write_count_and_split(out, sizes, block):
        minimum = min(rows)
        out.write_varint(zigzag(minimum))
        for size in rows:
            out.write_varint(size - minimum)
    return out.to_bytes()


def decode_size(stream: bytes) -> list[int]:
    source = BitReader(stream)
    sizes = []
    for length in read_block_lengths(source):
        minimum = unzigzag(source.read_varint())
        sizes += [signed(minimum + source.read_varint()) for _ in range(length)]
    if source.bits_left():
        raise RejectError("SIZE-TRAILING: bytes follow the last value")
    return sizes
