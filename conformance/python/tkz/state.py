"""Section 6: what a chunk remembers from tick to tick, and the features that come of it."""

from dataclasses import dataclass
from functools import lru_cache

from bits import RejectError
from decimals import from_mantissa
from tkz.fields import ABSENT, Features
from tkz.header import MAX_UNITS, Header, units
from tkz.model import clamp


def sign(v: int) -> int:
    return (v > 0) - (v < 0)


@lru_cache(maxsize=4096)
def bucket(v: int) -> int:
    e = max(v.bit_length() - 3, 0)  # bit_length ignores the sign.
    return sign(v) * (4 * e + (abs(v) >> e))


def _slen(v: int) -> int:
    return sign(v) * v.bit_length()


def _slen8(v: int) -> int:
    return sign(v) * (abs(v) >> 3).bit_length()


class Side:
    """The bid or the ask."""

    def __init__(self, header: Header, base: int) -> None:
        self._header = header
        self.level, self._offset = divmod(base, header.price_step)
        self._least_level = -((MAX_UNITS + self._offset) // header.price_step)
        self._greatest_level = (MAX_UNITS - self._offset) // header.price_step
        self.coarse, self.residue = divmod(self.level, header.modulus)
        self.drift = self.last_pattern = 0
        self.move1 = self.move2 = self.last_move = self.sum = 0

    def level_of(self, pattern: int) -> int | None:
        """Return a regular price's level, and None for an irregular one."""
        u = units(pattern, self._header.digits)
        return None if u is None else u // self._header.price_step

    def at(self, n: int) -> int:
        """Return the pattern of the price n levels from this side's own."""
        level = clamp(self.level + n, self._least_level, self._greatest_level)
        return from_mantissa(level * self._header.price_step + self._offset, self._header.digits)

    def go_to(self, level: int) -> int:
        """Take a new level, and return the move."""
        if not self._least_level <= level <= self._greatest_level:
            raise RejectError(f"TKZ-PRICE-RANGE: the level {level} is out of range")
        before = self.coarse
        self.level = level
        self.coarse, self.residue = divmod(level, self._header.modulus)
        return self.coarse - before

    def remember(self, move: int) -> None:
        self.move2, self.move1 = self.move1, move
        self.last_move = move or self.last_move
        self.sum += 16 * move
        self.sum -= self.sum >> 2


@dataclass
class State:
    time: int
    """Unsigned."""
    bid: Side
    ask: Side
    dt1: int = 0
    dt2: int = 0
    types: tuple[int, int, int] = (0, 0, 0)
    signs: int = 0
    fast: int = 0
    slow: int = 0
    mean_move: int = 0

    def __post_init__(self) -> None:
        self.mean_spread = 16 * (self.ask.coarse - self.bid.coarse)
        self.latest = [0, 0, 0, 0]

    def update(self, dt: int, tick_type: int, bid_move: int, ask_move: int) -> None:
        """Step 6 of a tick."""
        self.dt2, self.dt1 = self.dt1, dt
        self.latest[0] = dt
        self.types = tick_type, self.types[0], self.types[1]
        self.bid.remember(bid_move)
        self.ask.remember(ask_move)
        self.signs = (4 * self.signs + sign(bid_move + ask_move) % 4) % 64
        self.fast += (4096 * dt.bit_length() - self.fast) >> 3
        self.slow += (4096 * dt.bit_length() - self.slow) >> 6
        self.mean_move += (256 * abs(bid_move) - self.mean_move) >> 4
        self.mean_spread += (16 * (self.ask.coarse - self.bid.coarse) - self.mean_spread + 8) >> 4

    def features(self) -> Features:
        """Return the features that are worked out before a tick's first decision."""
        bid, ask = self.bid, self.ask
        spread = ask.coarse - bid.coarse
        return {
            ABSENT: 0,
            "clock100": self.time % 100 >> 2,
            "clock200": self.time % 200 >> 4,
            "hour": self.time // 3600000 % 24,
            "length1": self.dt1.bit_length(),
            "length2": self.dt2.bit_length(),
            "delta1": bucket(self.dt1),
            "deltaPair": bucket(self.dt1 + self.dt2),
            "fastPace": self.fast >> 12,
            "slowPace": self.slow >> 11,
            "type1": self.types[0],
            "type2": self.types[1],
            "type3": self.types[2],
            "signs": self.signs,
            "bid1": bucket(bid.move1),
            "bid2": bucket(bid.move2),
            "bidLast": bucket(bid.last_move),
            "ask1": bucket(ask.move1),
            "ask2": bucket(ask.move2),
            "askLast": bucket(ask.last_move),
            "bidTrend": _slen8(bid.sum),
            "askTrend": _slen8(ask.sum),
            "volatility": bucket(self.mean_move >> 5) >> 1,
            "spreadMove": bucket(ask.move1 - bid.move1),
            "spread": spread,
            "spreadSize": bucket(spread),
            "spreadGap": _slen8(16 * spread - self.mean_spread),
            "bidLevel": bid.level,
            "askLevel": ask.level,
            "bidResidue": bid.residue,
            "askResidue": ask.residue,
            "drifts": 64 * _slen(bid.drift) + _slen(ask.drift),
        }
