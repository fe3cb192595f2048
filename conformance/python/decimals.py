"""Floats on a decimal grid, as tickpack-price and tkz find them. A float is its 64 bits."""

import math
import struct


def from_mantissa(mantissa: int, scale: int) -> int:
    # Without float(), Python divides the exact integers, which differs above 2^53.
    return int.from_bytes(struct.pack(">d", float(mantissa) / 10**scale))


def exact_mantissa(value: int, scale: int, least: int, greatest: int) -> int | None:
    """Return the float times 10^scale, rounded, if that is within bounds and gives the float back."""
    product = struct.unpack(">d", value.to_bytes(8))[0] * 10**scale
    if not math.isfinite(product):
        return None
    fraction, whole = math.modf(product)
    mantissa = int(whole) + (fraction >= 0.5) - (fraction <= -0.5)  # round() takes halves to even.
    return mantissa if least <= mantissa <= greatest and from_mantissa(mantissa, scale) == value else None
