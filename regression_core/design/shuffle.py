"""A shuffle that can be asked about any row alone, so that partitions need not know of each other."""

import numpy as np

ROUNDS = 4
# Below this, drawing the whole permutation is the quicker way, and mixes the few bits better.
MOST_DRAWN_WHOLE = 2**16


def shuffled_ranks(numbers: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Where each of `numbers` stands in the shuffle of 0 … count − 1 that this seed gives."""
    generator = np.random.default_rng(abs(seed))
    if count <= MOST_DRAWN_WHOLE:
        return generator.permutation(count)[numbers]
    # A Feistel network permutes the whole numbers of so many bits. One that lands past the count goes again.
    bits = (count - 1).bit_length()
    low_bits = bits // 2
    high_size, low_size = 1 << (bits - low_bits), 1 << low_bits
    rounds = [
        (generator.integers(high_size, size=low_size), generator.integers(low_size, size=high_size))
        for _ in range(ROUNDS // 2)
    ]

    def permute(values: np.ndarray) -> np.ndarray:
        high, low = values >> low_bits, values & (low_size - 1)
        for for_high, for_low in rounds:
            high ^= for_high[low]
            low ^= for_low[high]
        return high << low_bits | low

    ranks = permute(numbers.astype(np.int64))
    outside = np.flatnonzero(ranks >= count)
    while len(outside):
        ranks[outside] = permute(ranks[outside])
        outside = outside[ranks[outside] >= count]
    return ranks
