"""examples/gemm, where the compiler's code surrounds the matrix instructions."""

import numpy as np
import pytest
import wavejit

from examples.gemm.gemm import Gemm, Layout, check

M, N, K = 130, 37, 168


@pytest.mark.parametrize(
    ("target", "element", "sparse"),
    [
        ("gfx1100", "f16", False),
        ("gfx1201", "fp8", False),
        ("gfx1201", "bf16", True),
        ("gfx1201", "fp8", True),
        ("gfx1250", "bf16", False),
        ("gfx1250", "fp8", False),
        ("gfx90a", "i8", False),
        ("gfx942", "bf16", False),
        ("gfx950", "f16", False),
    ],
)
def test_padded_batches_with_split_k(target, element, sparse):
    gemm, random = Gemm(target, element, sparse), np.random.default_rng(0)
    k = K if sparse else K - 3
    rows = gemm.random_rows(random, 2, M + 1, K + 8, is_a=True)[:, :M, :k]
    columns = gemm.random_rows(random, 2, N + 2, K + 5)[:, :N, :k]
    padded, checker = (
        np.full((2, M + 3, N + 1), 77, gemm.sum_dtype),
        wavejit.Checker("race,wait,uninit"),
    )
    c = padded[:, :M, :N]
    gemm(rows, columns, c, splits=2, checker=checker)
    check(c, rows, columns)
    assert str(checker) == "" and (padded[:, M:] == 77).all() and (padded[:, :, N:] == 77).all()

    # A checker keeps a launch in tier 1.
    first = padded.tobytes()
    c.fill(77)
    gemm(rows, columns, c, splits=2, tier=2)
    assert padded.tobytes() == first


def test_both_tiers_give_the_same_bits():
    gemm, random = Gemm("gfx1201", "f16"), np.random.default_rng(0)
    rows, columns = gemm.random_rows(random, M, K), gemm.random_rows(random, N, K)
    first, second = (gemm(rows, columns, tier=tier)[0] for tier in (1, 2))
    check(first, rows, columns)
    assert first.tobytes() == second.tobytes()

    a, b, c = (Layout.of(matrix[None]) for matrix in (rows, columns, first))
    with pytest.raises(wavejit.Fault, match="argument 1 'b'"):
        gemm.launch((1, M, N, K), a, b._replace(leading=K + 1), c)


def test_a_type_that_the_target_lacks_is_named():
    with pytest.raises(ValueError, match="gfx1100 has no matrix instruction for fp8"):
        Gemm("gfx1100", "fp8")
    with pytest.raises(ValueError, match="sparse f16"):
        Gemm("gfx942", "f16", sparse=True)
