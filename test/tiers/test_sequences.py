"""Tier 2 against tier 1, whose instructions are tested one by one, on random assembly.

WAVEJIT_RANDOM_PROGRAMS raises the number of seeds.
"""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import wavejit

from bench.harness.targets import TARGETS

from .branches import Branches
from .chains import Chains
from .fields import Fields
from .jumps import Jumps
from .loners import Loners
from .masks import Masks
from .phases import Phases
from .rounds import Rounds
from .rows import Rows
from .searches import Searches
from .sequence import HALF_BYTES, Sequence
from .shapes import Shapes
from .tiles import Tiles
from .trips import Trips
from .walks import Walks

PROGRAMS = max(16, int(os.environ.get("WAVEJIT_RANDOM_PROGRAMS", "0")))
BATCHES = [range(first, first + 16) for first in range(0, PROGRAMS, 16)]
KINDS = [Sequence, Walks, Branches, Searches, Phases, Trips, Rows, Fields, Loners]
KINDS += [Tiles, Masks, Rounds, Jumps, Shapes, Chains]


def runner_of(kind, seed):
    """Its function gives the count of instructions or the fault's text, and the memory."""
    target = TARGETS[seed % len(TARGETS)]
    program = kind(seed, target)
    source = program.source()
    print(source)  # pytest shows this if the test fails.
    device = wavejit.Device(target.processor)
    kernel = device.assemble(source, wave_size=64 if target.wave_size == 64 else None).kernel()
    buffer = device.allocate(2 * HALF_BYTES)
    memory = buffer.numpy(np.uint32)

    groups, block = program.grid()

    def run(tier):
        memory[:] = np.random.default_rng(seed).integers(0, 2**32, len(memory), np.uint32)
        try:
            result = kernel(buffer, groups=groups, block=block, threads=1, tier=tier)
        except wavejit.Fault as fault:
            return str(fault), memory.copy()
        return result.wave_instructions, memory.copy()

    return run


def compare_tiers(kind, seed):
    """Tells whether the program finished."""
    run = runner_of(kind, seed)
    expected_end, expected = run(1)
    for _ in range(2):  # A fast arm needs each access to have found its buffer before.
        end, got = run(2)
        assert end == expected_end, f"seed {seed}"
        np.testing.assert_array_equal(got, expected, f"seed {seed}")
    return isinstance(expected_end, int)


@pytest.mark.parametrize("seeds", BATCHES, ids=lambda seeds: f"from {seeds.start}")
@pytest.mark.parametrize("kind", KINDS)
def test_both_tiers_give_the_same_bits_counts_and_faults(kind, seeds):
    finished = sum(compare_tiers(kind, seed) for seed in seeds)
    assert finished >= len(seeds) // 4, "a program that faults early tests little"


@pytest.mark.parametrize("kind", KINDS)
def test_they_agree_at_the_other_vector_width(kind):
    has_avx512 = "avx512vl" in Path("/proc/cpuinfo").read_text()
    script = f"from {__name__} import *\nfor seed in 0, 6, 8: compare_tiers({kind.__name__}, seed)"
    env = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    env["WAVEJIT_HOST"] = "avx2" if has_avx512 else "avx2x2"
    subprocess.run([sys.executable, "-c", script], env=env, check=True)
