"""The format gorilla-xor in several calls: a reader that can skip, and an appender that can resume."""

from bits import BitReader, BitWriter, check_count
from xor import XorState


class Reader:
    """Reads one stream at a time. `reset` begins the next."""

    def __init__(self) -> None:
        self.reset(b"\x00")

    def reset(self, stream: bytes) -> None:
        self.source = BitReader(stream)
        self.state = XorState()
        self.left = check_count(self.source.read_varint())

    def read(self, count: int) -> list[int]:
        """Return the next `count` values, or all that are left."""
        count = min(count, self.left)
        self.left -= count
        return [self.state.read(self.source) for _ in range(count)]

    def skip(self, count: int) -> None:
        """Pass over values. Each depends on the one before, so they are still decoded."""
        self.read(count)

    def read_rest(self) -> list[int]:
        values = self.read(self.left)
        self.source.expect_end()
        return values


class Appender:
    """Keeps the values' bits apart from the count, which may grow longer."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._count = 0
        self._body = BitWriter()
        self._state = XorState()

    def resume(self, stream: bytes) -> None:
        """Continue a stored stream, at the bit where its padding begins."""
        reader = Reader()
        reader.reset(stream)
        after_count = reader.source.bits_left()
        self._count = len(reader.read_rest())
        padding = reader.source.bits_left()
        self._body = BitWriter()
        self._body.write(int.from_bytes(stream) >> padding, after_count - padding)
        self._state = reader.state

    def extend(self, values: list[int]) -> None:
        for value in values:
            self._state.write(self._body, value)
        self._count += len(values)

    def to_bytes(self) -> bytes:
        out = BitWriter()
        out.write_varint(self._count)
        out.extend(self._body)
        return out.to_bytes()
