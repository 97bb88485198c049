"""tinygrad's own AMD driver, over PM4, AQL and SDMA."""

import sys

import pytest

from bench.harness.hip import TINYGRAD

from .support import under_exec

MODEL = """
import numpy as np
from tinygrad import Device, Tensor, TinyJit

assert Device.DEFAULT == "AMD"
random = np.random.default_rng(0)
weights = random.standard_normal((64, 32), np.float32)
on_device = Tensor(weights).realize()
layer = TinyJit(lambda x: (x @ on_device).relu().sum(axis=1).realize())
for _ in range(4):  # The later calls replay a graph.
    x = random.standard_normal((48, 64), np.float32)
    expected = np.maximum(x @ weights, 0).sum(axis=1)
    np.testing.assert_allclose(layer(Tensor(x).realize()).numpy(), expected, rtol=1e-4)
"""


@pytest.mark.parametrize("target", ["gfx1100", "gfx1201", "gfx950"])
def test_a_layer_matches_numpy(target):
    assert under_exec(sys.executable, "-c", MODEL, target=target, env=TINYGRAD).stderr == ""
