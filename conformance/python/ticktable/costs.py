"""Samples, costs and the search for bins, from "The encoder's choices for a sequence"."""

from bisect import bisect_left
from functools import cache

from ticktable.sequence import Bin

BIT = 1024  # Costs are in 1024ths of a bit.


def sample(items: list[int], most: int) -> list[int]:
    stride = -(-len(items) // most) | 1
    return items[::-stride]


def lg(number: int) -> int:
    dropped = max(number.bit_length() - 10, 0)
    return BIT * dropped + _lg_of_ten_bits(number >> dropped)


@cache
def _lg_of_ten_bits(number: int) -> int:
    return (number**1024).bit_length() - 1


def grain_width(quotient: int) -> int:
    return max((~quotient if quotient < 0 else quotient).bit_length() - 9, 0)


def find_bins(ascending: list[int], price: int) -> tuple[list[Bin], int]:
    """Return the bins for sorted quotients, in ascending order, and their cost."""
    lg_total = lg(len(ascending))

    def cover(begin: int, end: int) -> tuple[list[Bin], int]:
        if begin == end:
            return [], 0
        least, count = ascending[begin], end - begin
        grain = grain_width(least)
        width = max((least ^ ascending[end - 1]).bit_length(), grain)
        low = least >> width << width
        cost = count * (BIT * width + lg_total - lg(count)) + BIT * price
        if width > grain:
            halves = cover_both(begin, end, low + (1 << (width - 1)))
            if halves[1] < cost:
                return halves
        return [Bin(low, width)], cost

    def cover_both(begin: int, end: int, border: int) -> tuple[list[Bin], int]:
        middle = bisect_left(ascending, border, begin, end)
        (lower, lower_cost), (upper, upper_cost) = cover(begin, middle), cover(middle, end)
        return lower + upper, lower_cost + upper_cost

    return cover_both(0, len(ascending), 0)
