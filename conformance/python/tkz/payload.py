"""Section 5: the segments of a tick.

Every method takes what the encoder wants to write and returns what was coded. A decoder passes
placeholders, which its coder ignores, so only returned values may steer the steps or enter the state.
"""

from typing import NamedTuple

from bits import MASK_32, MASK_64, RejectError, signed
from tkz import fields
from tkz.coder import Decoder, Encoder
from tkz.fields import Features, Field, mix
from tkz.header import Header, Tick
from tkz.model import Model, clamp
from tkz.state import Side, State, bucket, sign

TIME, BID, ASK, SPREAD = range(4)
SIGN_FIELDS = {BID: fields.BID_SIGN, ASK: fields.ASK_SIGN, SPREAD: fields.SPREAD_SIGN}
LENGTH_FIELDS = (fields.TIME_LENGTH, fields.BID_LENGTH, fields.ASK_LENGTH, fields.SPREAD_LENGTH)
BITS_FIELDS = (fields.TIME_LOW, fields.BID_BITS, fields.ASK_BITS, fields.SPREAD_BITS)
NEITHER, ASK_ONLY, BID_ONLY, APART, ALIKE = 4, 5, 6, 14, 15
RAW_LENGTH = 30
MAX_DRIFT = 1 << 20


class _Wanted(NamedTuple):
    """A tick as the encoder means to write it. An escape is a pattern, or None."""

    delta: int = 0
    bid_level: int = 0
    ask_level: int = 0
    bid_escape: int | None = None
    ask_escape: int | None = None


def encode(header: Header, ticks: list[Tick]) -> bytes:
    encoder = Encoder()
    coder = _TickCoder(header, encoder)
    for tick in ticks:
        coder.tick(coder.plan(tick))
    return encoder.flush()


def decode(header: Header, payload: bytes) -> list[Tick]:
    decoder = Decoder(payload)
    coder = _TickCoder(header, decoder)
    placeholder = _Wanted()
    ticks = [coder.tick(placeholder) for _ in range(header.tick_count)]
    decoder.expect_end()
    return ticks


class _TickCoder:
    def __init__(self, header: Header, coder: Encoder | Decoder) -> None:
        self._header = header
        self._model = Model(coder, header.table_bits)
        self._bid, self._ask = Side(header, header.bid_base), Side(header, header.ask_base)
        self._state = State(header.first_time & MASK_64, self._bid, self._ask)
        self._features: Features = {}

    def plan(self, tick: Tick) -> _Wanted:
        time, bid, ask = tick
        bid_level, ask_level = self._bid.level_of(bid), self._ask.level_of(ask)
        return _Wanted(
            signed(time - self._state.time) // self._header.time_step & MASK_64,
            self._bid.level if bid_level is None else bid_level,
            self._ask.level if ask_level is None else ask_level,
            bid if bid_level is None else None,
            ask if ask_level is None else None,
        )

    def tick(self, wanted: _Wanted) -> Tick:
        state, bid, ask = self._state, self._bid, self._ask
        features = self._features = state.features()

        delta = self._number(TIME, wanted.delta)
        dt = min(delta, 1 << 29)
        features.update(length=dt.bit_length(), pause=dt.bit_length() // 3, delta=bucket(dt))

        tick_type = features["type"] = self._type(wanted.bid_level - bid.level, wanted.ask_level - ask.level)

        bid_escape = ask_escape = None
        if self._header.flags and tick_type in (NEITHER, ASK_ONLY):
            features["escaped"] = 0
            bid_escape = self._escape(bid, 257, bid.drift, wanted.bid_escape)
        if self._header.flags and tick_type in (NEITHER, BID_ONLY):
            features["escaped"] = int(bid_escape is not None)
            drift = ask.drift if bid_escape is None else bid.drift
            ask_escape = self._escape(ask, 258, drift, wanted.ask_escape)
        if bid_escape is None:
            bid.drift = 0
        if ask_escape is None:
            ask.drift = 0

        bid_move, ask_move = (0, 0) if tick_type == NEITHER else self._levels(tick_type, wanted)

        state.time = (state.time + delta * self._header.time_step) & MASK_64
        state.update(dt, tick_type, bid_move, ask_move)
        return (
            signed(state.time),
            bid.at(0) if bid_escape is None else bid_escape,
            ask.at(0) if ask_escape is None else ask_escape,
        )

    def _segment(self, field: Field, class_: int, width: int, number: int, key: int | None = None) -> int:
        """Code the low `width` bits of a number."""
        self._model.start(field, self._features, class_, class_ if key is None else key)
        node = 1
        for shift in reversed(range(width)):
            node = 2 * node + self._model.decide(node, number >> shift & 1)
        return node - (1 << width)

    def _type(self, bid_change: int, ask_change: int) -> int:
        self._model.start(fields.TYPE, self._features, 256, 256)
        node = 2 + self._model.decide(1, bid_change != 0)
        node = 2 * node + self._model.decide(node, ask_change != 0)
        if node == 7:
            node = 2 * node + self._model.decide(node, bid_change == ask_change)
        return node

    def _levels(self, tick_type: int, wanted: _Wanted) -> tuple[int, int]:
        """Steps 4 and 5 of a tick. Return the moves of the bid and the ask."""
        bid, ask, modulus = self._bid, self._ask, self._header.modulus
        old_bid_level = bid.level
        bid_move = bid_shift = 0
        if tick_type != ASK_ONLY:
            bid_shift = self._residue_move(bid, fields.BID_RESIDUE, 259, wanted.bid_level)
            move = self._move(BID, wanted.bid_level // modulus - bid.coarse, bid_shift != 0)
            bid_move = bid.go_to(bid.level + move * modulus + bid_shift)
        if tick_type == BID_ONLY:
            return bid_move, 0
        if tick_type == ALIKE:
            return bid_move, ask.go_to(ask.level + bid.level - old_bid_level)

        self._features.update(bidMove=bucket(bid_move), bidSign=sign(bid_move), newResidue=bid.residue)
        ask_shift = self._residue_move(ask, fields.ASK_RESIDUE, 260, wanted.ask_level)
        # Where the ask changes alone, the bid's move and shift are 0, and only the group differs.
        group = ASK if tick_type == ASK_ONLY else SPREAD
        move = self._move(group, wanted.ask_level // modulus - ask.coarse - bid_move, ask_shift != bid_shift)
        return bid_move, ask.go_to(ask.level + (bid_move + move) * modulus + ask_shift)

    def _residue_move(self, side: Side, field: Field, class_: int, level: int) -> int:
        """Code a side's new residue, and return it less the old one."""
        modulus = self._header.modulus
        residue = self._segment(field, class_, 4, level % modulus) if modulus > 1 else 0
        if residue >= modulus:
            raise RejectError(f"TKZ-RESIDUE-RANGE: the residue {residue} with a modulus of {modulus}")
        self._features["residueMove"] = residue - side.residue
        return residue - side.residue

    def _move(self, group: int, move: int, may_be_zero: bool) -> int:
        if may_be_zero:
            class_ = 260 + 2 * group
            self._model.start(SIGN_FIELDS[group], self._features, class_, class_)
            if not self._model.decide(1, move != 0):
                return 0
            negative = self._model.decide(3, move < 0)
        else:
            negative = self._segment(SIGN_FIELDS[group], 259 + 2 * group, 1, move < 0)
        self._features.update(sign=negative, lastSize=bucket(self._state.latest[group]))
        number = self._state.latest[group] = self._number(group, abs(move) - 1)
        return -(number + 1) if negative else number + 1

    def _number(self, group: int, number: int) -> int:
        wanted_length = min(number.bit_length(), RAW_LENGTH)
        length = self._segment(LENGTH_FIELDS[group], 64 * group, 4, min(wanted_length, 15))
        if length == 15:
            length += self._segment(LENGTH_FIELDS[group], 64 * group + 1, 4, wanted_length - 15)
        if length <= 1:
            return length
        if length == RAW_LENGTH:
            return self._raw(64 * group + 2, number)
        got = 1
        for i, remaining in enumerate(range(length - 1, 0, -4)):
            width = min(remaining, 4)
            self._set_bits_features(group, length, got, width, remaining - width)
            field = fields.TIME_HIGH if group == TIME and i == 0 else BITS_FIELDS[group]
            class_ = 64 * group + 3 + 3 * (min(length, 21) - 2) + min(i, 2)
            key = 64 * group + 3 + 512 * remaining
            got = got << width | self._segment(field, class_, width, number >> (remaining - width), key)
        return got

    def _set_bits_features(self, group: int, length: int, got: int, width: int, after: int) -> None:
        features = self._features
        least = got << (width + after)
        features["prefix"] = 4096 * length + got % 4096
        features["echo"] = clamp((self._state.latest[group] >> after) - (got << width), -8, 24)
        if group == TIME:
            time = (self._state.time + least * self._header.time_step) & MASK_64
            features.update(phase100=time % 100 >> after, phase200=time % 200 >> after)
        else:
            features["target"] = (features["spread"] + (-least if features["sign"] else least)) >> after

    def _raw(self, class_: int, number: int) -> int:
        got = 0
        for i in range(16):
            self._features.update(prefix=mix(got & MASK_32, got >> 32), nibble=got % 16)
            got = 16 * got + self._segment(fields.RAW, class_, 4, number >> (60 - 4 * i), class_ + 512 * i)
        return got

    def _escape(self, side: Side, class_: int, drift: int, pattern: int | None) -> int | None:
        """Code whether a side is escaped, and if so its pattern, guessed from `drift`."""
        self._features.update(ownLevel=side.level, ownDrift=bucket(side.drift))
        if self._segment(fields.ESCAPE_FLAG, class_, 1, pattern is not None):
            return self._pattern(side, drift, pattern or 0)
        return None

    def _pattern(self, side: Side, drift: int, pattern: int) -> int:
        stride = max(side.at(1) - side.at(0), 0)
        target = side.at(drift)
        retries = 3
        got = 0
        for i in range(16):
            shift = 60 - 4 * i
            if target >> (shift + 4) != got and stride > 0 and retries > 0:
                low = got << (shift + 4)
                high = low + (1 << (shift + 4)) - 1
                if target < low:
                    drift += (low - target + stride - 1) // stride
                else:
                    drift -= (target - high + stride - 1) // stride
                drift = clamp(drift, -MAX_DRIFT, MAX_DRIFT)
                target = side.at(drift)
                retries -= 1
            fits = target >> (shift + 4) == got
            guess = (target >> shift) % 16 if fits else 16
            nibble = (side.last_pattern >> shift) % 16 if side.last_pattern >> (shift + 4) == got else 16
            above = stride.bit_length() - shift
            zone = 4 if i == 15 else 3 if above > 4 else 2 if above > 0 else 1 if above > -8 else 0
            self._features.update(
                guess=guess,
                guessNext=(target >> (shift - 4)) % 16 if fits and i < 15 else 0,
                nibble=nibble,
                zone=zone,
                prefix=i if fits and zone <= 1 else mix((got + i) & MASK_32, got >> 32),
            )
            class_ = 272 + 4 * i + fits + 2 * (nibble == guess)
            got = 16 * got + self._segment(fields.PATTERN, class_, 4, pattern >> shift, 272)
        side.last_pattern = got
        side.drift = drift if abs(got - target) <= 16 else 0
        return got
