"""The section "The encoder's choices for a column": a block, as the canonical encoder writes it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from operator import sub

from bits import MASK_64, BitWriter
from ticktable import grid, sequence
from ticktable.block import EXCEPTION_MARK, NULL_MARK, WORDS, XOR
from ticktable.costs import BIT, sample
from ticktable.fields import wrapped, write_small
from ticktable.schema import Cells, Column
from ticktable.sequence_choices import CENTRE_SAMPLE, estimate, plan
from xor import XorState

GRID_SAMPLE = 256
MAX_CANDIDATES = 3


@dataclass(frozen=True)
class Draft:
    """A column in one form, before it is written. `scale` is None unless the form is a grid."""

    column: Column
    form: int
    scale: int | None
    integers: list[int]
    marks: list[int]
    exceptions: list[int]

    def is_like(self, other: "Draft") -> bool:
        if not self.column.is_float and not other.column.is_float:
            return True
        same_kind = self.scale == other.scale and XOR not in (self.form, other.form)
        return same_kind and self.column.type == other.column.type


def encode_block(schema: list[Column], block: list[Cells]) -> bytes:
    parts = []
    earlier: list[Draft] = []
    for column, cells in zip(schema, block, strict=True):
        draft, data = min(_contenders(column, cells, earlier), key=lambda contender: len(contender[1]))
        length = BitWriter()
        length.write_varint(len(data))
        parts += [length.to_bytes(), data]
        earlier.append(draft)
    return b"".join(parts)


def _contenders(column: Column, cells: Cells, earlier: list[Draft]) -> Iterator[tuple[Draft, bytes]]:
    forms = [WORDS, XOR] if column.is_float else [WORDS]
    present = cells.present()
    if column.is_float and (chosen := _choose_grid(sample(present, GRID_SAMPLE), column.bits)):
        draft = _draft_on_grid(column, cells, chosen)
        data = _write(draft, earlier)
        yield draft, data
        if 64 * len(data) <= 3 * column.bits * len(present) and 32 * len(draft.exceptions) <= len(present):
            forms.remove(WORDS)
    marks = [NULL_MARK if row in cells.null_rows else 0 for row in range(len(cells.values))]
    integers = _fill_gaps(cells.values, marks)
    for form in forms:
        draft = Draft(column, form, None, integers, marks, [])
        yield draft, _write(draft, earlier)


def _choose_grid(sampled: list[int], bits: int) -> grid.Grid | None:
    best_scale, best_misses, best_cost = 0, 0, math.inf
    for scale in range(grid.MAX_SCALE + 1):
        if scale * len(sampled) >= best_cost:
            break  # No greater scale can be cheaper.
        misses = grid.Grid(grid.DIVIDED, scale, bits).nearest(sampled).count(None)
        if (cost := scale * len(sampled) + 24 * misses) < best_cost:
            best_scale, best_misses, best_cost = scale, misses, cost
    if 2 * best_misses > len(sampled):
        return None
    return max(
        (grid.Grid(form, best_scale, bits) for form in grid.FORMS),
        key=lambda one: sum(near is not None and near[1] == 0 for near in one.nearest(sampled)),
    )


def _draft_on_grid(column: Column, cells: Cells, chosen: grid.Grid) -> Draft:
    nearest = chosen.nearest(cells.values)
    marks = [near[1] if near else EXCEPTION_MARK for near in nearest]
    for row in cells.null_rows:
        marks[row] = NULL_MARK
    exceptions = [cell for cell, mark in zip(cells.values, marks, strict=True) if mark == EXCEPTION_MARK]
    integers = _fill_gaps([near[0] if near else 0 for near in nearest], marks)
    return Draft(column, chosen.form, chosen.scale, integers, marks, exceptions)


def _fill_gaps(integers: list[int], marks: list[int]) -> list[int]:
    """Give each null and exception the integer of an ordinary row (TABLE-GAP-FILLED)."""
    gaps = NULL_MARK, EXCEPTION_MARK
    last = next((integer for integer, mark in zip(integers, marks, strict=True) if mark not in gaps), 0)
    return [
        last if mark in gaps else (last := integer) for integer, mark in zip(integers, marks, strict=True)
    ]


def _write(draft: Draft, earlier: list[Draft]) -> bytes:
    out = BitWriter()
    out.write(draft.form, 3)
    if draft.scale is not None:
        out.write(draft.scale, 5)
    if draft.form == XOR:
        write_small(out, 0)
        _write_marks(out, draft)
        state = XorState()
        for integer in draft.integers:
            state.write(out, integer & MASK_64)
    else:
        reference, numbers, stepped = _predict(draft, earlier)
        write_small(out, reference)
        _write_marks(out, draft)
        sequence.write(out, plan(numbers, stepped))
    return out.to_bytes()


def _write_marks(out: BitWriter, draft: Draft) -> None:
    marked = any(draft.marks)
    out.write(marked, 1)
    if marked:
        sequence.write(out, plan(draft.marks, stepped=False))
        write_small(out, len(draft.exceptions))
    if draft.exceptions:
        stepped = estimate(draft.exceptions, stepped=True) < estimate(draft.exceptions, stepped=False)
        sequence.write(out, plan(draft.exceptions, stepped))


def _predict(draft: Draft, earlier: list[Draft]) -> tuple[int, list[int], bool]:
    """Return the reference, the numbers that it leaves, and whether they are stepped."""
    candidates = [back for back in range(1, len(earlier) + 1) if draft.is_like(earlier[-back])]
    numbers = {0: draft.integers}
    for back in candidates[:MAX_CANDIDATES]:
        numbers[back] = wrapped(map(sub, draft.integers, earlier[-back].integers))
    bonus = BIT // 2 * len(sample(draft.integers, CENTRE_SAMPLE))
    # On a tie the least tuple is the one that the document tries first.
    _, reference, stepped = min(
        (estimate(numbers[back], stepped) - (bonus if back and stepped else 0), back, stepped)
        for back in numbers
        for stepped in (False, True)
    )
    return reference, numbers[reference], stepped
