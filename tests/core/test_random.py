import hashlib

import numpy as np
import pytest

from perceptron.core.random import Random


def draws(random, count):
    """Every method, one after another, so that each must also use up the right number of bits."""
    parts = [
        random.uniform(0, 6.28),
        random.random(count),
        random.standard_normal((count, 3)),
        random.permutation(count + 1),
        random.uniform(-1, 1, (count, 2)),
        random.normal(0, 0.15, (count, 2)),
        random.permutation(np.arange(5) * 2),
        random.uniform(0.02, 1, count),
    ]
    return np.concatenate([np.ravel(part) for part in parts])


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) >= "2.5.0", reason="NumPy may move on")
@pytest.mark.parametrize("seed", [0, 19, 2**32 - 1, [0, 1], [7, 2]])
def test_the_numbers_are_those_that_stored_links_were_made_with(seed):
    assert np.array_equal(draws(Random(seed), 20_000), draws(np.random.default_rng(seed), 20_000))


def test_the_numbers_never_change():
    # Single precision, since the last bit of a logarithm depends on the C library.
    found = draws(Random([3, 1]), 20_000).astype("<f4").tobytes()
    assert hashlib.sha256(found).hexdigest()[:16] == "c795abf96bd8ce84"
