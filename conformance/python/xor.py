"""The section "XOR values" of the Gorilla formats and of tickpack-price."""

from dataclasses import dataclass
from typing import NamedTuple

from bits import BitReader, BitWriter, RejectError

MAX_LEADING = 31


class Window(NamedTuple):
    length: int
    trailing: int

    @classmethod
    def around(cls, xor: int) -> "Window":
        """Return the canonical window for an XOR that is not zero."""
        leading = min(64 - xor.bit_length(), MAX_LEADING)
        trailing = (xor & -xor).bit_length() - 1
        return cls(64 - leading - trailing, trailing)

    def fits(self, xor: int) -> bool:
        return xor.bit_length() <= self.length + self.trailing and xor % (1 << self.trailing) == 0


@dataclass
class XorState:
    previous: int | None = None
    window: Window | None = None

    def write(self, out: BitWriter, value: int) -> None:
        previous, self.previous = self.previous, value
        if previous is None:
            out.write(value, 64)
            return
        xor = value ^ previous
        if xor == 0:
            out.write_bits("0")
            return
        if self.window and self.window.fits(xor):
            out.write_bits("10")
        else:
            self.window = Window.around(xor)
            out.write_bits("11")
            out.write(64 - self.window.length - self.window.trailing, 5)
            out.write(self.window.length % 64, 6)
        out.write(xor >> self.window.trailing, self.window.length)

    def read(self, source: BitReader) -> int:
        if self.previous is None:
            self.previous = source.read(64)
        elif source.read(1):
            if source.read(1):
                self.window = _read_window(source)
            elif self.window is None:
                raise RejectError("XOR-NO-WINDOW: 10 comes before any window")
            self.previous ^= source.read(self.window.length) << self.window.trailing
        return self.previous


def _read_window(source: BitReader) -> Window:
    leading = source.read(5)
    length = source.read(6) or 64
    if leading + length > 64:
        raise RejectError(f"XOR-WINDOW-RANGE: {leading} leading zeros and a length of {length}")
    return Window(length, 64 - leading - length)
