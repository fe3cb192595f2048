"""The section "The code": the places of a sequence, coded with tANS in eight lanes."""

from dataclasses import dataclass
from itertools import chain

from bits import BitReader, BitWriter, RejectError
from ticktable.fields import read_counted, read_small, write_counted, write_small

LANES = 8
MAX_GROUP = 2
MAX_SYMBOLS = 256
MIN_LOG, MAX_LOG = 4, 12


@dataclass(frozen=True)
class Code:
    """`cuts` is empty with one table. `weights` has a list for each table, with every symbol's weight."""

    group: int
    log: int
    cuts: list[int]
    weights: list[list[int]]


def classes(cuts: list[int], symbol_count: int) -> list[int]:
    """Return the class of every symbol."""
    return [sum(cut <= symbol for cut in cuts) for symbol in range(symbol_count)]


def lane_length(place_count: int, group: int) -> int:
    return -(-place_count // (LANES << group))


def to_symbols(places: list[int], bin_count: int, group: int) -> list[int]:
    """Return the symbols of all lanes, one lane after another. The places after the last are 0."""
    symbols = places + [0] * (-len(places) % (LANES << group))
    base = bin_count
    for _ in range(group):
        symbols = [low + high * base for low, high in zip(symbols[::2], symbols[1::2], strict=True)]
        base *= base
    return symbols


def tables_used(symbols: list[int], class_of: list[int]) -> list[int]:
    """Return the number of the table that codes each symbol (TABLE-CONTEXT)."""
    tables = [0, *map(class_of.__getitem__, symbols[:-1])]
    tables[:: len(symbols) // LANES] = [0] * LANES
    return tables


def _spread(weights: list[int], log: int) -> list[int]:
    """Return the symbol of every slot (TABLE-SPREAD)."""
    size = 1 << log
    listed = list(chain.from_iterable([symbol] * weight for symbol, weight in enumerate(weights)))
    stride = (size * 633 // 1024) | 1
    return [listed[slot * stride % size] for slot in range(size)]


def read_places(source: BitReader, bin_count: int, count: int) -> list[int]:
    code = _read_code(source, bin_count)
    symbols = _decode(code, read_counted(source), lane_length(count, code.group))
    digits = [
        [symbol // bin_count**digit % bin_count for digit in range(1 << code.group)]
        for symbol in range(len(code.weights[0]))
    ]
    return list(chain.from_iterable(map(digits.__getitem__, symbols)))[:count]


def _read_code(source: BitReader, bin_count: int) -> Code:
    group = source.read(2)
    symbol_count = bin_count ** (1 << group)
    if group > MAX_GROUP or symbol_count > MAX_SYMBOLS:
        raise RejectError(f"TABLE-GROUP-RANGE: the group is {group}, with {bin_count} bins")
    log = source.read(4)
    if not MIN_LOG <= log <= MAX_LOG:
        raise RejectError(f"TABLE-LOG-RANGE: the table log is {log}")
    cuts = [read_small(source), read_small(source)] if source.read(1) else []
    return Code(group, log, cuts, [_read_weights(source, symbol_count, log) for _ in range(len(cuts) + 1)])


def _read_weights(source: BitReader, symbol_count: int, log: int) -> list[int]:
    weights = []
    rest = 1 << log
    for _ in range(symbol_count - 1):
        weights.append(read_small(source) if rest else 0)
        rest -= weights[-1]
        if rest < 0:
            raise RejectError(f"TABLE-WEIGHT-SUM: a table's weights add up to more than {1 << log}")
    return [*weights, rest]


def _decoding_steps(code: Code) -> list[tuple[int, int, int]]:
    """Return, for each slot, its symbol, its number of state bits, and the slot that those are added to.

    The tables stand one after another, so that one number says both a lane's table and its state.
    """
    class_of = classes(code.cuts, len(code.weights[0]))
    steps = []
    for weights in code.weights:
        ranks = weights.copy()
        for symbol in _spread(weights, code.log):
            count = code.log + 1 - ranks[symbol].bit_length()
            steps.append((symbol, count, (ranks[symbol] << count) + ((class_of[symbol] - 1) << code.log)))
            ranks[symbol] += 1
    return steps


def _decode(code: Code, bits: str, rounds: int) -> list[int]:
    too_short = RejectError(f"TABLE-CODE-LENGTH: the code needs more than its {len(bits)} bits")
    position = LANES * code.log
    if position > len(bits):
        raise too_short
    slots = [int(bits[begin : begin + code.log], 2) for begin in range(0, position, code.log)]
    steps = _decoding_steps(code)
    padded = bits + "0" * (LANES * code.log)  # So the length is checked once a round, not once a symbol.
    symbols = []
    for _ in range(rounds):
        for lane in range(LANES):
            symbol, count, slot = steps[slots[lane]]
            symbols.append(symbol)
            if count:
                slot += int(padded[position : position + count], 2)
                position += count
            slots[lane] = slot
        if position > len(bits):
            raise too_short
    if position < len(bits):
        raise RejectError(f"TABLE-CODE-LENGTH: the code takes {position} bits, not {len(bits)}")
    return list(chain.from_iterable(symbols[lane::LANES] for lane in range(LANES)))


def write_places(out: BitWriter, code: Code, bin_count: int, places: list[int]) -> None:
    out.write(code.group, 2)
    out.write(code.log, 4)
    out.write(bool(code.cuts), 1)
    for cut in code.cuts:
        write_small(out, cut)
    for weights in code.weights:
        rest = 1 << code.log
        for weight in weights[:-1]:
            if rest:
                write_small(out, weight)
            rest -= weight
    write_counted(out, _encode(code, to_symbols(places, bin_count, code.group)))


def _slots_by_symbol(weights: list[int], log: int) -> list[list[int]]:
    """Return each symbol's slots in the order of their ranks. There are as many as its weight."""
    slots: list[list[int]] = [[] for _ in weights]
    for slot, symbol in enumerate(_spread(weights, log)):
        slots[symbol].append(slot)
    return slots


def _encode(code: Code, symbols: list[int]) -> str:
    size, rounds = 1 << code.log, len(symbols) // LANES
    slots_of = [_slots_by_symbol(weights, code.log) for weights in code.weights]
    tables = tables_used(symbols, classes(code.cuts, len(code.weights[0])))
    # The lanes share nothing but the order of their fields, so each is coded whole, from its end.
    fields = [""] * (LANES + len(symbols))
    for lane in range(LANES):
        state = 0
        backwards = []
        for index in reversed(range(lane * rounds, (lane + 1) * rounds)):
            slots = slots_of[tables[index]][symbols[index]]
            full, weight = state + size, len(slots)
            count = (full // weight).bit_length() - 1  # The least for which full >> count < 2 * weight.
            backwards.append(bin(full)[-count:] if count else "")
            state = slots[(full >> count) - weight]
        backwards.append(bin(state + size)[3:])
        fields[lane::LANES] = backwards[::-1]
    return "".join(fields)
