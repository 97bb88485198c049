"""Tier 2 against tier 1, whose instructions are tested one by one, on random assembly.

WAVEJIT_RANDOM_PROGRAMS raises the number of seeds.
"""

import os

import numpy as np
import pytest
import wavejit

from bench.harness.targets import TARGETS

from .branches import Branches
from .phases import Phases
from .sequence import HALF_BYTES, Sequence
from .walks import Walks

SEEDS = range(max(16, int(os.environ.get("WAVEJIT_RANDOM_PROGRAMS", "0"))))
GRIDS = [(3, 128), (3, 128), (3, 90), (3, 128), (35, 24)]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", [Sequence, Walks, Branches, Phases])
def test_both_tiers_give_the_same_bits_counts_and_faults(kind, seed):
    target = TARGETS[seed % len(TARGETS)]
    source = kind(seed, target).source()
    print(source)  # pytest shows this if the test fails.
    device = wavejit.Device(target.processor)
    kernel = device.assemble(source, wave_size=64 if target.wave_size == 64 else None).kernel()
    buffer = device.allocate(2 * HALF_BYTES)
    memory = buffer.numpy(np.uint32)

    groups, block = GRIDS[seed % len(GRIDS)]

    def run(tier):
        memory[:] = np.random.default_rng(seed).integers(0, 2**32, len(memory), np.uint32)
        try:
            result = kernel(buffer, groups=groups, block=block, threads=1, tier=tier)
        except wavejit.Fault as fault:
            return str(fault), memory.copy()
        return result.wave_instructions, memory.copy()

    expected_end, expected = run(1)
    for _ in range(2):  # A shortcut needs each access to have found its buffer before.
        end, got = run(2)
        assert end == expected_end
        np.testing.assert_array_equal(got, expected)
