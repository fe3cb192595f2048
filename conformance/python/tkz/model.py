"""Section 7: the model, which gives each decision its probability and learns from its bit."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from operator import mul

from tkz.coder import Decoder, Encoder
from tkz.fields import Features, Field, list_value, mix

NODES = 16  # Node 0 is unused, so that a node's number is its index.
NEW_COUNTER = 1 << 31
MAX_LOGIT = 2047
MAX_WEIGHT = 131072
BIAS_INPUT = 256


def clamp(number: int, low: int, high: int) -> int:
    return low if number < low else high if number > high else number


def _log(v: int) -> int:
    e = v.bit_length() - 1
    return 128 * e + (v << 7 >> e) - 128


def _read_curve(curve: list[int], logit: int) -> int:
    j, f = divmod(logit + 2048, 128)
    return (curve[j] * (128 - f) + curve[j + 1] * f) >> 11


KNOTS = [(65536 << i) // ((1 << i) + 65536) for i in range(33)]
STRETCH = [_log(2 * p + 1) - _log(8191 - 2 * p) for p in range(4096)]
SQUASH = {logit: _read_curve(KNOTS, logit) for logit in range(-MAX_LOGIT, MAX_LOGIT + 1)}


def learn(counter: int, bit: int) -> int:
    q, n = counter >> 10, counter & 1023
    if bit:
        q += 2 * ((1 << 22) - 1 - q) // (2 * n + 3)
    else:
        q -= 2 * q // (2 * n + 3)
    return q << 10 | (n + 1 if n < 255 else n)


def _train(weights: list[int], inputs: list[int], miss: int) -> list[int]:
    if miss == 0:
        return weights
    trained = [w + ((x * miss + 8192) >> 14) for w, x in zip(weights, inputs, strict=False)]
    if max(map(abs, trained)) <= MAX_WEIGHT:
        return trained
    return [clamp(w, -MAX_WEIGHT, MAX_WEIGHT) for w in trained]


@lru_cache(maxsize=1 << 16)
def _hash(features: tuple[int, int, int, int], salt: int) -> int:
    return mix(list_value(*features), salt)


@dataclass
class _Row:
    """Weights and a curve for each node. Training replaces a list of weights, so rows can share one."""

    weights: list[list[int]]
    curves: list[list[int]]

    def copy(self) -> "_Row":
        return _Row(self.weights.copy(), [curve.copy() for curve in self.curves])


class Model:
    def __init__(self, coder: Encoder | Decoder, table_bits: int) -> None:
        self._coder = coder
        self._table_bits = table_bits
        self._table: dict[int, list[int]] = defaultdict(lambda: [0] * NODES)
        self._class_rows: dict[int, _Row] = {}
        self._final_weights: dict[int, list[int]] = {}
        self._hashed_rows: dict[int, tuple[int, _Row]] = {}

    def start(self, field: Field, features: Features, class_: int, key: int) -> None:
        """Find the blocks and rows that the decisions of the next segment use."""
        self._blocks = [
            self._find_block(_hash(context(features), 8 * key + i))
            for i, context in enumerate(field.contexts)
        ]
        self._distinct_blocks = {id(block): block for block in self._blocks}.values()
        self._other_inputs = [0] * (7 - len(self._blocks)) + [BIAS_INPUT]
        self._class = class_
        if class_ not in self._class_rows:
            weights = [2048 * weight for weight in field.first_weights] + [0] * len(self._other_inputs)
            self._class_rows[class_] = _Row([weights] * NODES, [KNOTS] * NODES).copy()
            self._final_weights[class_] = [32768, 32768]
        self._class_row = self._class_rows[class_]
        self._hashed_row = self._find_row(_hash(field.selector(features), class_))

    def _find_block(self, hash_: int) -> list[int]:
        check = hash_ | 1
        number = hash_ >> (36 - self._table_bits)
        one = self._table[number]
        if one[0] == check:
            return one
        other = self._table[number ^ 1]
        if other[0] == check:
            return other
        block = other if other[1] & 1023 < one[1] & 1023 else one
        block[:] = [check] + [NEW_COUNTER] * 15  # In place: an earlier context may hold this block too.
        return block

    def _find_row(self, hash_: int) -> _Row:
        tagged = self._hashed_rows.get(hash_ >> 20)
        if tagged is None or tagged[0] != hash_ | 1:
            tagged = self._hashed_rows[hash_ >> 20] = hash_ | 1, self._class_row.copy()
        return tagged[1]

    def decide(self, node: int, bit: int) -> int:
        """Code the decision at one node of the segment, and return its bit."""
        weights1, curve1 = self._class_row.weights, self._class_row.curves[node]
        weights2, curve2 = self._hashed_row.weights, self._hashed_row.curves[node]
        final = self._final_weights[self._class]
        x = [STRETCH[block[node] >> 20] for block in self._blocks] + self._other_inputs
        s1 = clamp(sum(map(mul, x, weights1[node])) >> 16, -MAX_LOGIT, MAX_LOGIT)
        s2 = clamp(sum(map(mul, x, weights2[node])) >> 16, -MAX_LOGIT, MAX_LOGIT)
        s = clamp((s1 * final[0] + s2 * final[1]) >> 16, -MAX_LOGIT, MAX_LOGIT)
        p = (2 * SQUASH[s] + _read_curve(curve1, s) + _read_curve(curve2, s)) >> 2

        bit = self._coder.code(p or 1, bit)

        weights1[node] = _train(weights1[node], x, 8 * (4096 * bit - SQUASH[s1]))
        weights2[node] = _train(weights2[node], x, 8 * (4096 * bit - SQUASH[s2]))
        self._final_weights[self._class] = _train(final, [s1, s2], 6 * (4096 * bit - SQUASH[s]))
        j = (s + 2048 + 64) >> 7
        curve1[j] += (65662 * bit - curve1[j]) >> 7
        curve2[j] += (65662 * bit - curve2[j]) >> 7
        for block in self._distinct_blocks:
            block[node] = learn(block[node], bit)
        return bit
