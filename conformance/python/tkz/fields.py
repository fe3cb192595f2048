"""The mixing function of section 5, and the table of fields of section 6."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import itemgetter

from bits import MASK_32

Features = dict[str, int]
"""The current value of each feature, under the document's name for it."""

FeatureList = Callable[[Features], tuple[int, int, int, int]]

ABSENT = "absent"
"""The name of a feature that is always 0, which fills a list up to four."""


def mix(a: int, b: int) -> int:
    """The document's H."""
    h = (a + 0x7F4A7C15) * 0x9E3779B1 & MASK_32
    h = ((h ^ h >> 15) + b) * 0x85EBCA6B & MASK_32
    h = (h ^ h >> 13) * 0xC2B2AE35 & MASK_32
    return h ^ h >> 16


def list_value(f1: int, f2: int, f3: int, f4: int) -> int:
    return (f1 + f2 * 0x2545F491 + f3 * 0x6C8E9CF5 + f4 * 0x1B873593) & MASK_32


@dataclass(frozen=True)
class Field:
    selector: FeatureList
    contexts: list[FeatureList]
    first_weights: list[int]


def _feature_list(names: list[str]) -> FeatureList:
    first, second, third, fourth = names + [ABSENT] * (4 - len(names))
    return itemgetter(first, second, third, fourth)


def _field(selector: str, contexts: str) -> Field:
    """Read a row of the table: each context is its first weight and then its features."""
    words = [context.split() for context in contexts.split(",")]
    return Field(
        _feature_list(selector.split()),
        [_feature_list(names) for _, *names in words],
        [int(weight) for weight, *_ in words],
    )


TIME_LENGTH = _field(
    "askTrend",
    "4 slowPace, 8 length1 spreadSize, 4 delta1, 8 clock100, 6 fastPace spreadMove, 6 type1 spreadGap, "
    "4 deltaPair",
)
TIME_HIGH = _field("", "4 hour, 3 length1, 6 phase100, 2 clock200, 2 clock100, 1 echo")
TIME_LOW = _field("", "10 prefix, 4 phase100, 3 phase200, 1 echo")
TYPE = _field(
    "type1 type2",
    "14 spreadSize pause, 3 spreadMove signs, 5 type1 delta, 4 type3 drifts, 6 bid1 spreadGap, "
    "6 ask1 spreadSize, 3 volatility",
)
ESCAPE_FLAG = _field(
    "type", "8 type escaped, 9 ownLevel type, 9 ownDrift type escaped, 8 drifts spreadSize type escaped"
)
PATTERN = _field("zone", "10 guess zone, 8 guess guessNext zone, 8 prefix, 8 nibble guess zone")
BID_RESIDUE = _field(
    "bidResidue",
    "6, 6 bidResidue, 6 bidResidue askResidue type, 6 bidResidue bid1, 4 bidLevel, "
    "6 bidResidue volatility type",
)
ASK_RESIDUE = _field(
    "askResidue",
    "6, 6 askResidue, 6 newResidue type, 6 newResidue bidResidue askResidue, 4 askLevel, "
    "6 askResidue spread bidMove",
)
BID_SIGN = _field(
    "pause type",
    "6 bid1 pause residueMove, 6 askTrend type, 14 spreadSize spreadGap type, 6 drifts signs pause type, "
    "6 spreadMove type, 5 bidLast type, 2 bid2",
)
BID_LENGTH = _field(
    "pause type sign",
    "15 spreadSize type residueMove sign, 9 bidLast sign, 5 volatility length, 5 signs pause sign, "
    "3 bidTrend drifts sign, 5 spreadMove type sign",
)
BID_BITS = _field("", "6 prefix, 8 spreadSize type sign, 8 echo, 6 length type")
ASK_SIGN = _field(
    "type1",
    "6 bid1 residueMove, 10 spreadSize, 8 spreadMove, 6 spreadGap, 6 drifts signs length, 6 askLast, 2 ask2",
)
ASK_LENGTH = _field(
    "sign",
    "6 delta residueMove, 10 ask1 askLast sign, 14 spreadSize sign, 6 spreadGap drifts pause sign, "
    "4 volatility length2",
)
ASK_BITS = _field("", "8 prefix, 6 spreadSize sign, 6 echo, 6 delta")
SPREAD_SIGN = _field(
    "pause bidSign",
    "3 fastPace length residueMove, 9 spread, 5 spreadMove, 5 spreadGap, 7 spreadSize drifts bidMove, "
    "6 signs bidMove",
)
SPREAD_LENGTH = _field(
    "sign",
    "8 residueMove lastSize, 5 signs bidMove sign, 14 spreadSize bidMove sign, 4 delta sign, "
    "4 drifts sign, 4 bidMove sign",
)
SPREAD_BITS = _field("sign", "7 prefix, 5 target, 6 bidMove sign, 6 delta sign")
RAW = _field("", "8, 8 nibble, 9 prefix, 9 prefix length1")
