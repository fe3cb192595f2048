"""What the formats share: 64-bit arithmetic, bit fields and varints.

Python's integers never wrap, so every sum that a document takes modulo 2^64 goes through
`signed` or `MASK_64`. Floats travel as their 64 bits, which keeps every NaN as it is.
"""

MASK_32 = (1 << 32) - 1
MASK_64 = (1 << 64) - 1
INT64_MIN = -(1 << 63)
INT64_MAX = (1 << 63) - 1
MAX_ROWS = 1 << 20


class RejectError(Exception):
    """The input is turned down on purpose. The message starts with the id of the rule."""


def signed(number: int, width: int = 64) -> int:
    """Read the low `width` bits of a number as two's complement."""
    half = 1 << (width - 1)
    return (number + half) % (2 * half) - half


def zigzag(number: int) -> int:
    return (number << 1) ^ (number >> 63)


def unzigzag(form: int) -> int:
    return (form >> 1) ^ -(form & 1)


def check_count(count: int) -> int:
    """Return a claimed number of rows, unless it is more than a decoder should set out to give."""
    if count > MAX_ROWS:
        raise RejectError(f"STREAM-LIMIT: {count} rows are more than {MAX_ROWS}")
    return count


class BitWriter:
    """Collects fields, top bit first, as strings of 0 and 1: Python's quickest plain way."""

    def __init__(self) -> None:
        self._fields: list[str] = []

    def __len__(self) -> int:
        return sum(map(len, self._fields))

    def write(self, number: int, width: int) -> None:
        """Write the low `width` bits of a number."""
        sentinel = 1 << width  # Keeps the leading zeros, and is cut off with the "0b".
        self._fields.append(bin(number % sentinel + sentinel)[3:])

    def write_bits(self, bits: str) -> None:
        self._fields.append(bits)

    def write_varint(self, number: int) -> None:
        while number >= 0x80:
            self.write(number | 0x80, 8)
            number >>= 7
        self.write(number, 8)

    def write_sized(self, number: int) -> None:
        self.write(number.bit_length(), 7)
        self.write(number, number.bit_length())

    def extend(self, other: "BitWriter") -> None:
        self._fields += other._fields

    def to_bytes(self) -> bytes:
        bits = "".join(self._fields)
        padding = -len(bits) % 8
        return (int("0" + bits, 2) << padding).to_bytes((len(bits) + padding) // 8)


class BitReader:
    """Hands out fields, top bit first, and rejects a stream that ends inside one."""

    def __init__(self, stream: bytes) -> None:
        self._bits = bin(int.from_bytes(b"\x01" + stream))[3:]
        self._position = 0

    def bits_left(self) -> int:
        return len(self._bits) - self._position

    def read(self, width: int) -> int:
        start = self._position
        self._position = end = start + width
        if end > len(self._bits):
            raise RejectError("STREAM-CUT: the stream ends inside a field")
        return int(self._bits[start:end], 2) if width else 0

    def read_bits(self, count: int) -> str:
        """Return the next bits as a string of 0 and 1, for a caller that splits many fields itself."""
        if count > self.bits_left():
            raise RejectError("STREAM-CUT: the stream ends inside a field")
        self._position += count
        return self._bits[self._position - count : self._position]

    def read_ones(self, most: int) -> int:
        """Read a prefix such as 0, 10 or 110, or `most` ones with no zero, and count its ones."""
        ones = 0
        while ones < most and self.read(1):
            ones += 1
        return ones

    def read_varint(self) -> int:
        number = 0
        for shift in range(0, 63, 7):
            byte = self.read(8)
            number |= (byte & 0x7F) << shift
            if byte < 0x80:
                return number
        tenth = self.read(8)
        if tenth > 1:
            raise RejectError("VARINT-OVERFLOW: a varint has more than 64 bits")
        return number | tenth << 63

    def read_sized(self, rule: str) -> int:
        """Read a width and a number of that width. `rule` is the format's rule against a width above 64."""
        width = self.read(7)
        if width > 64:
            raise RejectError(f"{rule}: a sized field has the width {width}")
        return self.read(width)

    def take(self, bits: str) -> bool:
        """Pass over these bits if they come next, and say whether they did."""
        found = self._bits.startswith(bits, self._position)
        if found:
            self._position += len(bits)
        return found

    def skip_padding(self) -> None:
        self.read(self.bits_left() % 8)

    def expect_end(self) -> None:
        if self.bits_left() >= 8:
            raise RejectError("STREAM-TRAILING: bytes follow the end of the stream")
