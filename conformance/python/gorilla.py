"""The formats gorilla, gorilla-tsz, gorilla-prometheus and gorilla-xor."""

import buckets
from bits import MASK_64, BitReader, BitWriter, RejectError, check_count, signed, unzigzag, zigzag
from buckets import TimeState
from xor import Window, XorState

Point = tuple[int, int]
"""A time, and the bits of a float."""

PERIOD = 7200
FIRST_DELTA_WIDTH = 14
TSZ_TIMES = range(1 << 32)
TSZ_END_MARKER = "1" * 36
PROMETHEUS_MAX_POINTS = 65535


def _default_start(points: list[Point]) -> int:
    return points[0][0] // PERIOD * PERIOD if points else 0


def _write_points(out: BitWriter, points: list[Point], first_delta: int, time_width: int) -> None:
    """Write what follows the start in gorilla and gorilla-tsz."""
    if not 0 <= first_delta < 1 << FIRST_DELTA_WIDTH:
        raise RejectError(f"GORILLA-FIRST-DELTA-RANGE: the first time is {first_delta} from the start")
    first_time, first_value = points[0]
    times = TimeState(buckets.GORILLA, first_time, first_delta, time_width)
    values = XorState()
    out.write(first_delta, FIRST_DELTA_WIDTH)
    values.write(out, first_value)
    for time, value in points[1:]:
        times.write(out, time)
        values.write(out, value)


def encode_paper(points: list[Point], start: int | None = None) -> bytes:
    if start is None:
        start = _default_start(points)
    out = BitWriter()
    out.write(start, 64)
    if points:
        _write_points(out, points, signed(points[0][0] - start), 64)
    return out.to_bytes()


def decode_paper(stream: bytes, count: int) -> list[Point]:
    source = BitReader(stream)
    start = source.read(64)
    points = []
    if check_count(count):
        first_delta = source.read(FIRST_DELTA_WIDTH)
        times = TimeState(buckets.GORILLA, signed(start + first_delta), first_delta)
        values = XorState()
        points.append((times.time, values.read(source)))
        points += [(times.read(source), values.read(source)) for _ in range(count - 1)]
    source.expect_end()
    return points


def encode_tsz(points: list[Point], start: int | None = None) -> bytes:
    if start is None:
        start = _default_start(points)
    if start not in TSZ_TIMES or any(time not in TSZ_TIMES for time, _ in points):
        raise RejectError("TSZ-TIME-RANGE: the start or a time is outside 0 to 2^32 - 1")
    out = BitWriter()
    out.write(start, 32)
    if points:
        _write_points(out, points, points[0][0] - start, 32)
    out.write_bits(TSZ_END_MARKER + "0")
    return out.to_bytes()


def decode_tsz(stream: bytes) -> list[Point]:
    source = BitReader(stream)
    start = source.read(32)
    points = []
    if source.bits_left() >= FIRST_DELTA_WIDTH + 64:
        first_delta = source.read(FIRST_DELTA_WIDTH)
        times = TimeState(buckets.GORILLA, start + first_delta, first_delta, 32)
        values = XorState()
        points.append((times.time, values.read(source)))
        while not source.take(TSZ_END_MARKER):
            points.append((times.read(source), values.read(source)))
    elif not source.take(TSZ_END_MARKER):
        raise RejectError("STREAM-CUT: neither a point nor the end marker follows the start")
    if source.read(1):
        raise RejectError("TSZ-END-LAST-BIT: the end marker's last bit is 1")
    source.expect_end()
    return [(time % (1 << 32), value) for time, value in points]


def encode_prometheus(points: list[Point]) -> bytes:
    if len(points) > PROMETHEUS_MAX_POINTS:
        raise RejectError(f"PROM-COUNT-RANGE: {len(points)} points do not fit a chunk")
    out = BitWriter()
    out.write(len(points), 16)
    times = TimeState(buckets.PROMETHEUS, 0, 0)
    values = XorState()
    for row, (time, value) in enumerate(points):
        if row == 0:
            times.time = time
            out.write_varint(zigzag(time))
        elif row == 1:
            times.time, times.delta = time, time - times.time
            out.write_varint(times.delta & MASK_64)
        else:
            times.write(out, time)
        values.write(out, value)
    return out.to_bytes()


def decode_prometheus(stream: bytes) -> list[Point]:
    source = BitReader(stream)
    times = TimeState(buckets.PROMETHEUS, 0, 0)
    values = XorState(window=Window(length=64, trailing=0))  # PROM-IMPLIED-WINDOW
    points = []
    for row in range(source.read(16)):
        if row == 0:
            times.time = unzigzag(source.read_varint())
        elif row == 1:
            times.delta = source.read_varint()
            times.time = signed(times.time + times.delta)
        else:
            times.read(source)
        points.append((times.time, values.read(source)))
    source.skip_padding()
    source.take("00000000")  # PROM-ZERO-BYTE
    source.expect_end()
    return points


def encode_xor(values: list[int]) -> bytes:
    out = BitWriter()
    out.write_varint(len(values))
    state = XorState()
    for value in values:
        state.write(out, value)
    return out.to_bytes()


def decode_xor(stream: bytes) -> list[int]:
    source = BitReader(stream)
    state = XorState()
    values = [state.read(source) for _ in range(check_count(source.read_varint()))]
    source.expect_end()
    return values
