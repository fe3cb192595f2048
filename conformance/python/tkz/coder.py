"""Section 8: the arithmetic coder.

Both directions have one method, `code(p, bit)`, which returns the bit. The decoder ignores the bit that
it is given, so the model and the steps of a tick are written once and serve both.
"""

from bits import MASK_32, RejectError


class Encoder:
    def __init__(self) -> None:
        self._low = 0
        self._high = MASK_32
        self._payload = bytearray()

    def code(self, p: int, bit: int) -> int:
        mid = self._low + ((self._high - self._low) * p >> 12)
        low, high = (self._low, mid) if bit else (mid + 1, self._high)
        while low >> 24 == high >> 24:
            self._payload.append(low >> 24)
            low, high = low << 8 & MASK_32, (high << 8 | 255) & MASK_32
        self._low, self._high = low, high
        return bit

    def flush(self) -> bytes:
        return bytes(self._payload) + self._low.to_bytes(4)


class Decoder:
    def __init__(self, payload: bytes) -> None:
        self._low = 0
        self._high = MASK_32
        self._payload_size = len(payload)
        self._bytes = payload + bytes(4)  # TKZ-PAYLOAD-ZEROS
        self._window = int.from_bytes(self._bytes[:4])
        self._position = 4

    def code(self, p: int, _: int) -> int:
        mid = self._low + ((self._high - self._low) * p >> 12)
        bit = 1 if self._window <= mid else 0
        low, high = (self._low, mid) if bit else (mid + 1, self._high)
        while low >> 24 == high >> 24:
            if self._position == len(self._bytes):
                raise RejectError("TKZ-PAYLOAD-OVERRUN: the ticks need more bytes than the payload has")
            self._window = (self._window << 8 | self._bytes[self._position]) & MASK_32
            self._position += 1
            low, high = low << 8 & MASK_32, (high << 8 | 255) & MASK_32
        self._low, self._high = low, high
        return bit

    def expect_end(self) -> None:
        if self._position < self._payload_size:
            raise RejectError("TKZ-PAYLOAD-EXTRA: bytes are left after the last tick")
