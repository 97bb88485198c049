"""Tier 2 against tier 1, whose instructions are tested one by one, on random assembly.

WAVEJIT_RANDOM_PROGRAMS raises the number of seeds.
"""

import os

import numpy as np
import pytest
import wavejit

from bench.harness.assembly import kernel_source
from bench.harness.targets import TARGETS

from .branches import Branches
from .fields import Fields
from .phases import Phases
from .rows import Rows
from .searches import Searches
from .sequence import HALF_BYTES, Sequence
from .trips import Trips
from .walks import Walks

SEEDS = range(max(16, int(os.environ.get("WAVEJIT_RANDOM_PROGRAMS", "0"))))
KINDS = [Sequence, Walks, Branches, Searches, Phases, Trips, Rows, Fields]
GRIDS = [(3, 128), (3, 128), (3, 90), (36, 100), (35, 24), (40, 1), (40, 64)]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", KINDS)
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


def run_on_40_groups(lines, block, stride):
    """The kernel gets a buffer with `stride` dwords for each workgroup."""
    directives = [".amdhsa_user_sgpr_kernarg_segment_ptr 1", ".amdhsa_wavefront_size32 1"]
    directives += [".amdhsa_next_free_vgpr 4", ".amdhsa_next_free_sgpr 4"]
    device = wavejit.Device("gfx1100")
    buffer = device.allocate(40 * stride * 4)
    device.assemble(kernel_source(lines, directives)).kernel()(
        buffer, groups=40, block=block, threads=1, tier=2
    )
    return buffer.numpy(np.uint32).reshape(40, stride)


def test_a_partial_last_wave_keeps_its_lanes_when_it_leaves_the_shortcut():
    lines = """s_load_b64 s[0:1], s[0:1], 0
    v_readfirstlane_b32 s3, v0
    v_lshl_add_u32 v0, s2, 6, v0
    v_lshlrev_b32 v0, 2, v0
    s_cmp_eq_u32 s3, 32
    s_cbranch_scc1 aside
    global_store_b32 v0, v0, s[0:1]
    s_endpgm
    aside:
    v_mov_b32 v1, exec_lo
    global_store_b32 v0, v1, s[0:1]
    s_endpgm"""
    got = run_on_40_groups(lines, 37, 64)
    np.testing.assert_array_equal(got[:, 32:], [[31] * 5 + [0] * 27] * 40)


def test_a_wave_that_leaves_the_shortcut_has_not_the_mode_of_the_wave_before():
    lines = """s_load_b64 s[0:1], s[0:1], 0
    v_readfirstlane_b32 s3, v0
    v_lshl_add_u32 v0, s2, 6, v0
    v_lshlrev_b32 v0, 2, v0
    s_cmp_eq_u32 s3, 32
    s_cbranch_scc1 aside
    s_setreg_imm32_b32 hwreg(1, 0, 2), 3
    s_endpgm
    aside:
    s_getreg_b32 s3, hwreg(1, 0, 2)
    v_add_nc_u32 v1, s3, 5
    global_store_b32 v0, v1, s[0:1]
    s_endpgm"""
    np.testing.assert_array_equal(run_on_40_groups(lines, 64, 64)[:, 32:], 5)


@pytest.mark.parametrize("block", [16, 27])
def test_lanes_past_a_small_workgroup_may_be_woken(block):
    """Their ids are zero here, so they store over the first work-item's result."""
    lines = """s_load_b64 s[0:1], s[0:1], 0
    s_mov_b32 exec_lo, -1
    v_lshl_add_u32 v0, s2, 5, v0
    v_lshlrev_b32 v0, 2, v0
    v_mbcnt_lo_u32_b32 v1, -1, 0
    global_store_b32 v0, v1, s[0:1]
    s_endpgm"""
    expected = [31, *range(1, block), *[0] * (32 - block)]
    np.testing.assert_array_equal(run_on_40_groups(lines, block, 32), [expected] * 40)


def test_a_load_from_one_address_sees_a_store_that_could_be_merged_with_later_ones():
    lines = """s_load_b64 s[0:1], s[0:1], 0
    s_lshl_b32 s3, s2, 9
    v_lshl_add_u32 v0, v0, 4, s3
    v_add_co_u32 v2, vcc_lo, s0, v0
    v_add_co_ci_u32 v3, vcc_lo, s1, 0, vcc_lo
    v_mov_b32 v1, 7
    global_store_b32 v[2:3], v1, off
    v_mov_b32 v1, s3
    global_load_b32 v1, v1, s[0:1]
    global_store_b32 v[2:3], v1, off offset:4
    global_store_b32 v[2:3], v1, off offset:8
    global_store_b32 v[2:3], v1, off offset:12
    s_endpgm"""
    np.testing.assert_array_equal(run_on_40_groups(lines, 32, 128), 7)
