"""Floats on a decimal grid: from mantissas to words ("The block", step 2), and back for the encoder."""

import struct
from dataclasses import dataclass
from typing import Any

DIVIDED, MULTIPLIED, SPLIT = FORMS = 2, 3, 4
MAX_SCALE = 22
MANTISSA_BITS = 51
MAX_CORRECTION = 7

# The codes of `struct` for a float and for its cell, by the type's bits.
FLOAT_CODE = {64: "d", 32: "f"}
CELL_CODE = {64: "q", 32: "I"}


@dataclass(frozen=True)
class Grid:
    form: int
    scale: int
    bits: int

    def words(self, mantissas: list[int]) -> list[int]:
        power = 10**self.scale
        if self.form == DIVIDED:
            floats = [mantissa / power for mantissa in mantissas]
        elif self.form == MULTIPLIED:
            inverse = 1 / power
            floats = [mantissa * inverse for mantissa in mantissas]
        else:
            floats = [_split(mantissa, power) for mantissa in mantissas]
        return _recast(floats, FLOAT_CODE[self.bits], CELL_CODE[self.bits])

    def nearest(self, cells: list[int]) -> list[tuple[int, int] | None]:
        """Return each cell's mantissa and correction, or None if the cell is not near."""
        power, limit = float(10**self.scale), 1 << (MANTISSA_BITS - 1)
        products = [value * power for value in _recast(cells, CELL_CODE[self.bits], FLOAT_CODE[self.bits])]
        # A NaN, an infinity or a huge product gets a mantissa that is just out of range.
        mantissas = [round(product) if abs(product) < 2 * limit else limit for product in products]
        return [
            (mantissa, cell - word)
            if -limit <= mantissa < limit and abs(cell - word) <= MAX_CORRECTION
            else None
            for cell, mantissa, word in zip(cells, mantissas, self.words(mantissas), strict=True)
        ]


def _split(mantissa: int, power: int) -> float:
    whole, rest = divmod(abs(mantissa), power)  # Python's own division rounds down, not towards zero.
    return whole + rest / power if mantissa >= 0 else -(whole + rest / power)


def _recast(values: list[Any], code: str, new_code: str) -> list[Any]:
    return list(struct.unpack(f"<{len(values)}{new_code}", struct.pack(f"<{len(values)}{code}", *values)))
