"""Sections 2 to 4: a chunk's header, and how the canonical encoder fills it in."""

import math
import struct
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from bits import MASK_32, MASK_64, RejectError, signed
from decimals import exact_mantissa
from tkz.fields import mix

Tick = tuple[int, int, int]
"""A time, and the patterns of a bid and an ask."""

MAGIC = b"TKZ1"
FORMAT_VERSION = 1
MODEL_VERSION = 129
TABLE_BITS = range(16, 27)
DIGITS = range(13)
MAX_UNITS = 4 * 10**15
MAX_TICKS_PER_BYTE = 3800
LAYOUT = struct.Struct("<4sBBBBBBHIIIqqQqqqqq")


class Header(NamedTuple):
    """The fields, in the order of LAYOUT."""

    magic: bytes
    format_version: int
    model_version: int
    table_bits: int
    digits: int
    modulus: int
    flags: int
    reserved: int
    tick_count: int
    payload_size: int
    checksum: int
    first_time: int
    last_time: int
    time_step: int
    price_step: int
    bid_base: int
    ask_base: int
    least_time: int
    greatest_time: int

    def check_ranges(self) -> None:
        holds = {
            "TKZ-CHUNK-MAGIC": self.magic == MAGIC,
            "TKZ-CHUNK-VERSION": self.format_version == FORMAT_VERSION,
            "TKZ-MODEL-VERSION": self.model_version == MODEL_VERSION,
            "TKZ-TABLE-BITS-RANGE": self.table_bits in TABLE_BITS,
            "TKZ-DIGITS-RANGE": self.digits in DIGITS,
            "TKZ-MODULUS-RANGE": 1 <= self.modulus <= 16,
            "TKZ-FLAGS-UNKNOWN": self.flags <= 1,
            "TKZ-CHUNK-RESERVED": self.reserved == 0,
            "TKZ-COUNT-BOUND": self.tick_count <= MAX_TICKS_PER_BYTE * self.payload_size,
            "TKZ-TIME-STEP-RANGE": 1 <= self.time_step <= 1 << 63,
            "TKZ-PRICE-STEP-RANGE": 1 <= self.price_step <= 2 * MAX_UNITS,
            "TKZ-BASE-RANGE": max(abs(self.bid_base), abs(self.ask_base)) <= MAX_UNITS,
        }
        for rule, held in holds.items():
            if not held:
                raise RejectError(f"{rule}: a chunk's header is invalid")

    def check_against(self, ticks: list[Tick]) -> None:
        if checksum(ticks) != self.checksum:
            raise RejectError("TKZ-CHECKSUM-MISMATCH: a chunk's ticks do not have its checksum")
        times = [time for time, _, _ in ticks] or [0]
        stated = self.first_time, self.last_time, self.least_time, self.greatest_time
        if stated != (times[0], times[-1], min(times), max(times)):
            raise RejectError("TKZ-TIME-BOUNDS: a chunk's times are not those of its ticks")


def checksum(ticks: list[Tick]) -> int:
    result = 0
    for time, bid, ask in ticks:
        for word in time & MASK_64, bid, ask:
            result = mix(result ^ word & MASK_32, word >> 32)
    return result


def units(pattern: int, digits: int) -> int | None:
    """Return the units of a regular price, and None for an irregular one."""
    return exact_mantissa(pattern, digits, -MAX_UNITS, MAX_UNITS)


def lg(v: int) -> int:
    result = v.bit_length() - 1
    x = v << 30 >> result
    for _ in range(16):
        x = x * x >> 30
        result *= 2
        if x >= 1 << 31:
            x >>= 1
            result += 1
    return result


def _passes_entropy_test(levels: list[int]) -> bool:
    total = len(levels)
    counts = Counter(level % 10 for level in levels).values()
    return sum(count * (lg(total) - lg(count)) for count in counts) < 131072 * total


def choose(ticks: list[Tick], table_bits: int) -> Header:
    """Return the canonical header of a chunk that is not empty, with a payload size of 0."""
    times, bids, asks = zip(*ticks, strict=True)
    prices = Counter(bids + asks)
    irregular = [sum(n for price, n in prices.items() if units(price, d) is None) for d in DIGITS]
    digits = irregular.index(min(irregular))
    regular = {price: u for price in prices if (u := units(price, digits)) is not None}
    bid_units = [regular[bid] for bid in bids if bid in regular]
    ask_units = [regular[ask] for ask in asks if ask in regular]
    price_step = math.gcd(*(b - a for side in (bid_units, ask_units) for a, b in pairwise(side))) or 1
    levels = [u // price_step for u in bid_units + ask_units]
    return Header(
        magic=MAGIC,
        format_version=FORMAT_VERSION,
        model_version=MODEL_VERSION,
        table_bits=table_bits,
        digits=digits,
        modulus=10 if len(ticks) >= 256 and _passes_entropy_test(levels) else 1,
        flags=1 if irregular[digits] else 0,
        reserved=0,
        tick_count=len(ticks),
        payload_size=0,
        checksum=checksum(ticks),
        first_time=times[0],
        last_time=times[-1],
        time_step=math.gcd(*(signed(b - a) for a, b in pairwise(times))) or 1,
        price_step=price_step,
        bid_base=bid_units[0] if bid_units else 0,
        ask_base=ask_units[0] if ask_units else 0,
        least_time=min(times),
        greatest_time=max(times),
    )
