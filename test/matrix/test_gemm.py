"""examples/gemm, where the compiler's code surrounds the matrix instructions."""

import numpy as np
import pytest

from examples.gemm.gemm import Gemm, check


@pytest.mark.parametrize(
    ("target", "element"),
    [("gfx1100", "f16"), ("gfx1201", "fp8"), ("gfx90a", "i8"), ("gfx942", "bf16")],
)
def test_both_tiers_give_numpys_product_in_the_same_bits(target, element):
    gemm, random = Gemm(target, element), np.random.default_rng(0)
    rows, columns = gemm.random_rows(random, 128, 128), gemm.random_rows(random, 256, 128)
    first, second = (gemm(rows, columns, tier=tier)[0] for tier in (1, 2))
    check(first, rows, columns)
    assert first.tobytes() == second.tobytes()
