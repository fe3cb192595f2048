"""The section "Sequences": numbers as places in a list of bins, and offsets within those bins."""

from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

from bits import BitReader, BitWriter, RejectError, signed, unzigzag, zigzag
from ticktable import ans
from ticktable.fields import read_counted, read_small, wrapped, write_counted, write_small

MAX_BINS = 256
SIZED_RULE = "TABLE-NUMBER-WIDTH"


class Bin(NamedTuple):
    low: int
    width: int


@dataclass(frozen=True)
class Plan:
    """All that an encoder has decided about a sequence. `start` is None if the sequence is flat."""

    start: int | None
    centre: int
    unit: int
    bins: list[Bin]
    code: ans.Code | None
    places: list[int]
    quotients: list[int]


def read(source: BitReader, count: int) -> list[int]:
    start = unzigzag(source.read_sized(SIZED_RULE)) if source.read(1) else None
    centre = unzigzag(source.read_sized(SIZED_RULE))
    unit = signed(source.read_sized(SIZED_RULE))
    bins = _read_bins(source)
    places = ans.read_places(source, len(bins), count) if len(bins) > 1 else [0] * count

    offsets = read_counted(source)
    widths = [width for _, width in bins]
    bounds = list(accumulate(map(widths.__getitem__, places), initial=0))
    if bounds[-1] != len(offsets):
        raise RejectError(f"TABLE-OFFSETS-LENGTH: the offsets take {bounds[-1]} bits, not {len(offsets)}")
    bases = [signed(centre + low * unit) for low, _ in bins]
    residuals = [
        bases[place] + int(offsets[begin:end], 2) * unit if end > begin else bases[place]
        for place, (begin, end) in zip(places, pairwise(bounds), strict=True)
    ]
    if start is None:
        return wrapped(residuals)
    residuals[0] += start
    return wrapped(accumulate(residuals))


def _read_bins(source: BitReader) -> list[Bin]:
    bins = []
    end = width = 0
    for _ in range(source.read(8) + 1):
        low = end + unzigzag(read_small(source))
        width += unzigzag(read_small(source))
        if not 0 <= width <= 63:
            raise RejectError(f"TABLE-BIN-WIDTH: a bin has the width {width}")
        bins.append(Bin(low, width))
        end = low + (1 << width)
    return bins


def write(out: BitWriter, plan: Plan) -> None:
    out.write(plan.start is not None, 1)
    if plan.start is not None:
        out.write_sized(zigzag(plan.start))
    out.write_sized(zigzag(plan.centre))
    out.write_sized(plan.unit)
    _write_bins(out, plan.bins)
    if plan.code:
        ans.write_places(out, plan.code, len(plan.bins), plan.places)
    # Adding 2^width keeps an offset's leading zeros, and that bit is cut off with the "0b".
    shifts = [(1 << width) - low for low, width in plan.bins]
    pairs = zip(plan.quotients, plan.places, strict=True)
    write_counted(out, "".join([bin(quotient + shifts[place])[3:] for quotient, place in pairs]))


def _write_bins(out: BitWriter, bins: list[Bin]) -> None:
    out.write(len(bins) - 1, 8)
    end = last_width = 0
    for low, width in bins:
        write_small(out, zigzag(signed(low - end)))
        write_small(out, zigzag(width - last_width))
        end, last_width = low + (1 << width), width
