"""The numbers that R, from 3.6 on, draws for `set.seed(seed); sample(population, size)`."""

from collections.abc import Iterator
from itertools import accumulate

import numpy as np

# Above this, R redraws repeats instead of shuffling.
LARGEST_SHUFFLED = 10**7


def r_sample(population: int, size: int, *, seed: int) -> np.ndarray:
    """`size` distinct numbers below `population`: R's, less one."""
    chunks = _chunks(seed)
    if population > LARGEST_SHUFFLED:
        distinct: dict[int, None] = {}
        while len(distinct) < size:
            distinct[_below(population, chunks)] = None
        return np.array(list(distinct))
    drawn, moved = [], dict[int, int]()
    for last in range(population - 1, population - size - 1, -1):
        place = _below(last + 1, chunks)
        drawn.append(moved.get(place, place))
        moved[place] = moved.get(last, last)
    return np.array(drawn)


def _chunks(seed: int) -> Iterator[int]:
    """The upper 16 bits of a Mersenne twister whose state comes from a congruential generator."""
    words = list(accumulate(range(675), lambda word, _: (69069 * word + 1) % 2**32, initial=seed))
    twister = np.random.MT19937()
    key = np.array(words[-624:], np.uint32)
    twister.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": 624}}
    while True:
        yield from (twister.random_raw(4096) >> 16).tolist()


def _below(limit: int, chunks: Iterator[int]) -> int:
    bits = (limit - 1).bit_length()
    while True:
        number = 0
        for _ in range(bits // 16 + 1):
            number = number << 16 | next(chunks)
        if (number := number % (1 << bits)) < limit:
            return number
