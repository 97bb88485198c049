"""Hand-offs and releases on each generation. No tier may move an access across them."""

import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import wavejit

SOURCE = Path(__file__).with_name("orders.cl")
GENERATIONS = ["gfx1100", "gfx1151", "gfx1201", "gfx1250", "gfx90a", "gfx942", "gfx950"]
GROUPS, BLOCK, LINE = 64, 128, 64
HAND_OFFS = [
    f"{flag}_{read}"
    for flag in ("lds_atomic", "lds_flag", "global_flag")
    for read in ("by_scalar_load", "by_vector_load", "from_lds")
]
each_generation = pytest.mark.parametrize("target", GENERATIONS)


@cache
def kernels(target):
    return wavejit.Device(target).load(SOURCE)


@each_generation
@pytest.mark.parametrize("name", [*HAND_OFFS, "no_barrier"])
def test_a_wave_sees_what_another_released(target, name):
    for tier in (1, 2):
        for producer, consumer in ((0, 64), (64, 0)):
            boxes, out = np.zeros(GROUPS * LINE, "u4"), np.zeros(GROUPS * BLOCK, "u4")
            launch = {"groups": GROUPS, "block": BLOCK, "tier": tier, "timeout": 60}
            kernels(target)[name](boxes, out, producer, consumer, **launch)
            assert set(out) == {42}, (tier, producer)


@each_generation
@pytest.mark.parametrize("step", [1, -1])
def test_a_workgroup_sees_what_another_released(target, step):
    for tier in (1, 2):
        for threads in (1, 2):
            boxes = np.zeros((GROUPS + 2, LINE), "u4")
            boxes[::step][0, 32] = 1
            launch = {"groups": GROUPS, "block": 1, "tier": tier, "threads": threads}
            kernels(target)["chain"](boxes, step, **launch, timeout=60)
            assert boxes[::step][:-1, 0].tolist() == list(range(GROUPS + 1))


@each_generation
def test_a_store_is_made_before_its_release(target):
    script = Path(__file__).with_name("first_flag.py")
    done = subprocess.run([sys.executable, script, SOURCE, target], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.split() == ["42"] * 4
