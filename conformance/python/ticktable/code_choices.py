"""Stages 6 to 10 of "The encoder's choices for a sequence": the code for its places."""

from collections import Counter
from itertools import accumulate

from ticktable import ans
from ticktable.costs import BIT, lg


def choose_code(places: list[int], bin_count: int) -> ans.Code:
    count = len(places)
    most_symbols = min(ans.MAX_SYMBOLS, count // 128)
    group = max((g for g in range(ans.MAX_GROUP + 1) if bin_count ** (1 << g) <= most_symbols), default=0)
    symbol_count = bin_count ** (1 << group)
    symbols = ans.to_symbols(places, bin_count, group)
    cuts = [cut * symbol_count // bin_count for cut in _thirds(places, bin_count)]

    used = Counter(zip(ans.tables_used(symbols, ans.classes(cuts, symbol_count)), symbols, strict=True))
    three = [[used[table, symbol] for symbol in range(symbol_count)] for table in range(3)]
    one = [sum(counts) for counts in zip(*three, strict=True)]
    symbol_width = (symbol_count - 1).bit_length()
    if sum(map(_table_cost, three)) + BIT * (count // 64) < _table_cost(one):
        tables, log = three, max((count // 3).bit_length() - 5, symbol_width + 2)
    else:
        tables, log, cuts = [one], max(count.bit_length() - 5, symbol_width + 3), []
    log = min(max(log, ans.MIN_LOG), ans.MAX_LOG)
    return ans.Code(group, log, cuts, [_weights(counts, log) for counts in tables])


def _thirds(places: list[int], bin_count: int) -> list[int]:
    """Return how many bins have their middle in the first third of all quotients, and in the first two."""
    counts = Counter(places)
    doubled_middles = []
    before = 0
    for place in range(bin_count):
        doubled_middles.append(2 * before + counts[place])
        before += counts[place]
    return [sum(3 * middle < limit * len(places) for middle in doubled_middles) for limit in (2, 4)]


def _table_cost(counts: list[int]) -> int:
    total = sum(counts)
    return sum(count * (lg(total) - lg(count)) + 8 * BIT for count in counts if count)


def _weights(counts: list[int], log: int) -> list[int]:
    total = sum(counts)
    if not total:
        return [1 << log, *counts[1:]]
    spare = (1 << log) - sum(map(bool, counts))
    due = [(running * spare + total // 2) // total for running in accumulate(counts, initial=0)]
    return [1 + due[symbol + 1] - due[symbol] if count else 0 for symbol, count in enumerate(counts)]
