"""The format tickpack-price."""

import math
from itertools import accumulate, groupby, pairwise

from bits import INT64_MAX, INT64_MIN, BitReader, BitWriter, RejectError, signed, unzigzag, zigzag
from decimals import exact_mantissa, from_mantissa
from tickpack import DEFAULT_BLOCK, read_block_lengths, write_count_and_split
from xor import XorState

TAG_GRID, TAG_XOR = 0, 1
PACKED, ZERO_FLAG, ZERO_RUNS = 0, 1, 2
MAX_SCALE = 12
SIZED_RULE = "PRICE-SIZED-WIDTH-RANGE"


def encode(values: list[int], block: int = DEFAULT_BLOCK) -> bytes:
    out = BitWriter()
    state = XorState()
    for rows in write_count_and_split(out, values, block):
        # Whichever block is written, the XOR state moves as the XOR block moves it.
        xor_block = _xor_block(state, rows)
        grid_block = _grid_block(rows)
        if grid_block is not None and len(grid_block) < len(xor_block):
            out.write(TAG_GRID, 2)
            out.extend(grid_block)
        else:
            out.write(TAG_XOR, 2)
            out.extend(xor_block)
    return out.to_bytes()


def decode(stream: bytes) -> list[int]:
    source = BitReader(stream)
    state = XorState()
    values = []
    for length in read_block_lengths(source):
        tag = source.read(2)
        if tag == TAG_GRID:
            rows = _read_grid_block(source, length)
            _xor_block(state, rows)  # PRICE-GRID-WINDOW
        elif tag == TAG_XOR:
            rows = [state.read(source) for _ in range(length)]
        else:
            raise RejectError(f"PRICE-TAG-RESERVED: a block has the tag {tag:02b}")
        values += rows
    source.expect_end()
    return values


def _xor_block(state: XorState, rows: list[int]) -> BitWriter:
    out = BitWriter()
    for value in rows:
        state.write(out, value)
    return out


def _exact_mantissas(rows: list[int], scale: int) -> list[int] | None:
    mantissas = []
    for value in rows:
        mantissa = exact_mantissa(value, scale, INT64_MIN, INT64_MAX)
        if mantissa is None:
            return None
        mantissas.append(mantissa)
    return mantissas


def _grid_block(rows: list[int]) -> BitWriter | None:
    """Return the canonical grid block without its tag, or None if the rows have none."""
    for scale in range(MAX_SCALE + 1):
        if mantissas := _exact_mantissas(rows, scale):
            break
    else:
        return None
    differences = [after - before for before, after in pairwise(mantissas)]
    if not all(INT64_MIN <= difference <= INT64_MAX for difference in differences):
        return None
    tick = math.gcd(*differences) or 1
    out = BitWriter()
    out.write(scale, 4)
    out.write_sized(zigzag(mantissas[0]))
    out.write_sized(tick)
    _write_steps(out, [difference // tick for difference in differences])
    return out


def _read_grid_block(source: BitReader, length: int) -> list[int]:
    scale = source.read(4)
    if scale > MAX_SCALE:
        raise RejectError(f"PRICE-SCALE-RANGE: the scale is {scale}")
    first = unzigzag(source.read_sized(SIZED_RULE))
    tick = source.read_sized(SIZED_RULE)
    moves = (step * tick for step in _read_steps(source, length - 1))
    return [from_mantissa(signed(mantissa), scale) for mantissa in accumulate(moves, initial=first)]


def _write_steps(out: BitWriter, steps: list[int]) -> None:
    """Write the minimum step, the step width, the cheapest mode and its payload."""
    minimum = min(steps, default=0)
    width = (max(steps, default=0) - minimum).bit_length()
    longest_run = max((len(list(run)) for step, run in groupby(steps) if step == 0), default=0)
    run_width = longest_run.bit_length()
    moves = len(steps) - steps.count(0)
    ends_in_run = steps[-1:] == [0]
    costs = [
        len(steps) * width,
        len(steps) + moves * width,
        6 + moves * (run_width + width) + ends_in_run * run_width,
    ]
    mode = costs.index(min(costs))

    out.write_sized(zigzag(minimum))
    out.write(width, 7)
    out.write(mode, 2)
    if mode == PACKED:
        for step in steps:
            out.write(step - minimum, width)
    elif mode == ZERO_FLAG:
        for step in steps:
            out.write(step != 0, 1)
            if step:
                out.write(step - minimum, width)
    else:
        out.write(run_width, 6)
        run = 0
        for step in steps:
            if step:
                out.write(run, run_width)
                out.write(step - minimum, width)
            run = 0 if step else run + 1
        if run:
            out.write(run, run_width)


def _read_steps(source: BitReader, count: int) -> list[int]:
    minimum = unzigzag(source.read_sized(SIZED_RULE))
    width = source.read(7)
    if width > 64:
        raise RejectError(f"PRICE-STEP-WIDTH-RANGE: the step width is {width}")
    mode = source.read(2)
    if mode == PACKED:
        return [minimum + source.read(width) for _ in range(count)]
    if mode == ZERO_FLAG:
        return [minimum + source.read(width) if source.read(1) else 0 for _ in range(count)]
    if mode != ZERO_RUNS:
        raise RejectError(f"PRICE-MODE-RESERVED: the mode is {mode}")
    run_width = source.read(6)
    steps: list[int] = []
    while len(steps) < count:
        run = source.read(run_width)
        if run > count - len(steps):
            raise RejectError(f"PRICE-RUN-PAST-END: a run of {run} passes the end of its block")
        steps += [0] * run
        if len(steps) < count:
            steps.append(minimum + source.read(width))
    return steps
