"""The section "Bits and numbers": the fields that all else is made of.

Every number, word and cell in this package is a signed 64-bit integer, unless it is a count.
"""

from collections.abc import Iterable

from bits import BitReader, BitWriter, RejectError


class ByteReader:
    """Hands out whole bytes, and rejects a stream that ends before they do."""

    def __init__(self, stream: bytes) -> None:
        self._stream = stream
        self._position = 0

    def bytes_left(self) -> int:
        return len(self._stream) - self._position

    def read(self, count: int) -> bytes:
        if count > self.bytes_left():
            raise RejectError("STREAM-CUT: the stream ends inside a field")
        self._position += count
        return self._stream[self._position - count : self._position]

    def read_varint(self) -> int:
        ahead = BitReader(self._stream[self._position : self._position + 10])
        before = ahead.bits_left()
        number = ahead.read_varint()
        self._position += (before - ahead.bits_left()) // 8
        return number


def wrapped(numbers: Iterable[int], width: int = 64) -> list[int]:
    """Read the low bits of each number as signed. Most lists already fit, which is quick to see."""
    numbers = list(numbers)
    half, mask = 1 << (width - 1), (1 << width) - 1
    if -half <= min(numbers, default=0) and max(numbers, default=0) < half:
        return numbers
    return [((number + half) & mask) - half for number in numbers]


def write_small(out: BitWriter, number: int) -> None:
    # The one bit that ends the zeros is the number's own top bit.
    out.write(number or 1, 2 * number.bit_length() or 1)


def read_small(source: BitReader) -> int:
    width = 0
    while not source.take("1"):
        source.read(1)
        width += 1
        if width > 64:
            raise RejectError("TABLE-NUMBER-WIDTH: a small field starts with more than 64 zero bits")
    return 1 << (width - 1) | source.read(width - 1) if width else 0


def write_counted(out: BitWriter, bits: str) -> None:
    """Write bits after their number, as the code and the offsets are."""
    write_small(out, len(bits))
    out.write_bits(bits)


def read_counted(source: BitReader) -> str:
    return source.read_bits(read_small(source))
