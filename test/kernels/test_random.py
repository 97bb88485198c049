"""Random programs, bit for bit against PoCL. WAVEJIT_RANDOM_PROGRAMS sets how many.

Seeds 99 and 102 fail when optimised: on one path through a `switch`, clang 22's code reads a
register that it has never written.
"""

import os

import numpy as np
import pytest

from bench.harness.launch import In, Launch, Out

from .device import devices_for, pocl_outputs
from .random_program import BLOCK, OUTPUTS, VARIABLES, generate
from .table import EXACT

GROUPS = 3
SEEDS = range(int(os.environ.get("WAVEJIT_RANDOM_PROGRAMS", "2")))


@pytest.mark.parametrize(
    ("seed", "device"), [(s, d) for s in SEEDS for d in devices_for(s)], ids=str
)
def test_random_program(device, seed):
    source = generate(seed)
    print(f"seed {seed}:\n{source}")  # pytest shows this if the test fails.
    rng, count = np.random.default_rng(seed), GROUPS * BLOCK * VARIABLES
    inputs = rng.integers(-(2**63), 2**63, count) >> rng.choice([0, 0, 32, 56], count)
    arguments = [In(inputs), Out("u8", GROUPS * BLOCK * OUTPUTS)]
    launch = Launch(source, "generated", (GROUPS,), (BLOCK,), arguments, EXACT)
    device.check(launch, pocl_outputs(launch))
