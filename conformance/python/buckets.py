"""The section "Deltas of deltas", and each format's table of buckets."""

from dataclasses import dataclass

from bits import BitReader, BitWriter, RejectError, signed


@dataclass(frozen=True)
class Bucket:
    """A row of a table: it holds 2^width numbers from `least` on, and stores each plus `bias`."""

    prefix: str
    width: int
    least: int
    bias: int = 0


def _short(prefix: str, width: int) -> Bucket:
    return Bucket(prefix, width, 1 - (1 << (width - 1)))


def _biased(prefix: str, width: int) -> Bucket:
    bias = (1 << (width - 1)) - 1
    return Bucket(prefix, width, -bias, bias)


def _wide(prefix: str, width: int) -> Bucket:
    return Bucket(prefix, width, -(1 << (width - 1)))


Table = tuple[Bucket, ...]

_ZERO = Bucket("0", 0, 0)
GORILLA: Table = (_ZERO, _short("10", 7), _short("110", 9), _short("1110", 12), _wide("1111", 32))
PROMETHEUS: Table = (_ZERO, _short("10", 14), _short("110", 17), _short("1110", 20), _wide("1111", 64))
TICKPACK: Table = (
    _ZERO,
    _biased("10", 7),
    _biased("110", 9),
    _biased("1110", 12),
    _wide("11110", 32),
    _wide("11111", 64),
)


@dataclass
class TimeState:
    """The last time and delta of a series whose arithmetic wraps at `time_width` bits."""

    table: Table
    time: int
    delta: int
    time_width: int = 64

    def write(self, out: BitWriter, time: int) -> None:
        delta = time - self.time
        delta_of_delta = signed(delta - self.delta, self.time_width)
        self.time, self.delta = time, delta
        for bucket in self.table:
            if 0 <= delta_of_delta - bucket.least < 1 << bucket.width:
                out.write_bits(bucket.prefix)
                out.write(delta_of_delta + bucket.bias, bucket.width)
                return
        raise RejectError(f"GORILLA-DOD-RANGE: no bucket holds a delta of delta of {delta_of_delta}")

    def read(self, source: BitReader) -> int:
        """Return the next time, as a signed number of `time_width` bits."""
        bucket = self.table[source.read_ones(len(self.table) - 1)]
        field = source.read(bucket.width)
        # Of all numbers that would be stored as this field, one lies in the bucket's range.
        self.delta += bucket.least + (field - bucket.bias - bucket.least) % (1 << bucket.width)
        self.time = signed(self.time + self.delta, self.time_width)
        return self.time
