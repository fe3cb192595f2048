"""Stages 1 to 5 of "The encoder's choices for a sequence", and the estimate."""

import math
from bisect import bisect_right
from collections import Counter
from operator import sub
from statistics import multimode

from bits import signed
from ticktable.code_choices import choose_code
from ticktable.costs import find_bins, grain_width, sample
from ticktable.fields import wrapped
from ticktable.sequence import MAX_BINS, Bin, Plan

CENTRE_SAMPLE = 256
FAVOURITES_SAMPLE = 1024
MAX_FAVOURITES = 128
BIN_PRICE = 24
ESTIMATE_PRICE = 6


def plan(numbers: list[int], stepped: bool) -> Plan:
    residuals = _residuals(numbers, stepped)
    start = signed(numbers[0] - residuals[0]) if stepped else None
    centre = _centre(sample(residuals, CENTRE_SAMPLE))
    unit, quotients = _unit_and_quotients(residuals, centre)
    bins, places = _bins_and_places(quotients)
    code = choose_code(places, len(bins)) if len(bins) > 1 else None
    return Plan(start, centre, unit, bins, code, places, quotients)


def estimate(numbers: list[int], stepped: bool) -> int:
    residuals = sample(_residuals(numbers, stepped), CENTRE_SAMPLE)
    _, quotients = _unit_and_quotients(residuals, _centre(residuals))
    return find_bins(sorted(quotients), ESTIMATE_PRICE)[1]


def _residuals(numbers: list[int], stepped: bool) -> list[int]:
    if not stepped:
        return numbers
    steps = wrapped(map(sub, numbers[1:], numbers))
    return (steps[:1] or [0]) + steps


def _centre(sampled: list[int]) -> int:
    most_frequent = sorted(multimode(sampled))
    return most_frequent[len(most_frequent) // 2]


def _unit_and_quotients(residuals: list[int], centre: int) -> tuple[int, list[int]]:
    deviations = wrapped([residual - centre for residual in residuals])
    unit = math.gcd(*deviations) or 1
    return unit, deviations if unit == 1 else [deviation // unit for deviation in deviations]


def _favourites(quotients: list[int]) -> set[int]:
    counts = Counter(sample(quotients, FAVOURITES_SAMPLE))
    found = [
        value
        for value, count in counts.items()
        if count >= 3 and grain_width(value) >= 3 and grain_width(value) * count >= 24
    ]
    return set(sorted(found)[:MAX_FAVOURITES])


def _bins_and_places(quotients: list[int]) -> tuple[list[Bin], list[int]]:
    favourites = _favourites(quotients)
    others = sorted(quotient for quotient in quotients if quotient not in favourites)
    price = BIN_PRICE
    while True:
        found, _ = find_bins(others, price)
        count = len(found) + len(favourites)
        if count <= MAX_BINS and not (16 < count <= 32 and 512 * price <= len(quotients)):
            break
        price *= 2
    bins = sorted(found + [Bin(value, 0) for value in favourites])

    # A favourite can lie inside a found bin, but the found bins never overlap one another.
    place_of_bin = {one: place for place, one in enumerate(bins)}
    lows, found_places = [low for low, _ in found], [place_of_bin[one] for one in found]
    place_of = {value: found_places[bisect_right(lows, value) - 1] for value in set(others)}
    place_of |= {value: place_of_bin[Bin(value, 0)] for value in favourites}
    return bins, list(map(place_of.__getitem__, quotients))
