"""Workgroups whose waves share a region's state, or must leave it."""

import numpy as np
import pytest
import wavejit

from .assembling import assemble


@pytest.mark.parametrize("barrier", ["", "s_barrier"])
@pytest.mark.parametrize("limit", [1_000_001, 2_399_999])
def test_tier_2_stops_at_the_limit_where_tier_1_does(limit, barrier):
    lines = f"""s_load_b64 s[0:1], s[0:1], 0
    v_lshl_add_u32 v0, s2, 6, v0
    v_lshlrev_b32 v0, 2, v0
    {barrier or "s_nop 0"}
    global_store_b32 v0, v0, s[0:1]
    s_endpgm"""
    device, groups = wavejit.Device("gfx1100"), 200_000
    kernel = assemble(device, lines, vgprs=4, sgprs=4)
    ends = []
    for tier in (1, 2):
        buffer = device.allocate(groups * 64 * 4)
        with pytest.raises(wavejit.Fault, match="passed the limit") as fault:
            kernel(buffer, groups=groups, block=64, threads=1, tier=tier, max_instructions=limit)
        ends.append((str(fault.value), np.count_nonzero(buffer.numpy(np.uint32))))
    assert ends[0] == ends[1]
    assert abs(ends[0][1] - limit * 32 / 6) < 100


def run_on_40_groups(lines, block, stride, processor="gfx1100"):
    """The kernel gets a buffer with `stride` dwords for each workgroup."""
    device = wavejit.Device(processor)
    buffer = device.allocate(40 * stride * 4)
    assemble(device, lines, vgprs=4, sgprs=4)(buffer, groups=40, block=block, threads=1, tier=2)
    return buffer.numpy(np.uint32).reshape(40, stride)


def test_a_partial_last_wave_keeps_its_lanes_when_it_branches():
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


def test_a_wave_has_not_the_mode_of_the_wave_before():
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


@pytest.mark.parametrize("barrier", ["", "s_barrier_signal -1\ns_barrier_wait -1"])
def test_a_function_that_late_waves_call_finds_their_numbers_and_fresh_registers(barrier):
    lines = f"""s_load_b64 s[0:1], s[0:1], 0
    v_readfirstlane_b32 s3, v0
    v_lshl_add_u32 v0, ttmp9, 7, v0
    v_lshlrev_b32 v0, 2, v0
    v_mov_b32 v1, 7
    {barrier}
    s_cmp_lt_u32 s3, 64
    s_cbranch_scc1 store
    s_getpc_b64 s[2:3]
    here: s_add_u32 s2, s2, function-here
    s_addc_u32 s3, s3, 0
    s_swappc_b64 s[2:3], s[2:3]
    store: global_store_b32 v0, v1, s[0:1]
    s_endpgm
    function: v_bfe_u32 v1, ttmp8, 25, 5
    v_add_nc_u32 v1, v1, v2
    v_mov_b32 v2, 100
    s_setpc_b64 s[2:3]"""
    got = run_on_40_groups(lines, 128, 128, "gfx1201")
    np.testing.assert_array_equal(got, [np.repeat([7, 7, 2, 3], 32)] * 40)


@pytest.mark.parametrize("later_block", [(1, 64), (2, 32), (64, 1)])
def test_a_region_for_columns_serves_no_other_shape(later_block):
    lines = """s_load_b64 s[0:1], s[0:1], 0
    v_lshl_add_u32 v1, s2, 16, v0
    v_lshlrev_b32 v1, 2, v1
    v_add_nc_u32 v0, 1, v0
    global_store_b32 v1, v0, s[0:1]
    s_endpgm"""
    device = wavejit.Device("gfx1100")
    kernel = assemble(device, lines, ".amdhsa_system_vgpr_workitem_id 1", vgprs=4, sgprs=4)
    buffer = device.allocate(40 * 64 * 1024 * 4)
    memory = buffer.numpy(np.uint32).reshape(40, 64, 1024)
    y, x = np.indices((64, 1024))
    for block in (1, 64), later_block:
        memory[:] = 0
        kernel(buffer, groups=40, block=block, threads=1, tier=2)
        expected = (1 + x + 1024 * y) * (x < block[0]) * (y < block[1])
        np.testing.assert_array_equal(memory, [expected] * 40)


@pytest.mark.parametrize("processor", ["gfx1100", "gfx1201"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_region_follows_the_rows_of_each_launch(processor, order):
    x, y = ("s2", "s3") if processor == "gfx1100" else ("ttmp9", "ttmp7")
    lines = f"""s_load_b64 s[0:1], s[0:1], 0
    v_lshl_add_u32 v0, {x}, 5, v0
    v_lshl_add_u32 v0, {y}, 11, v0
    v_add_nc_u32 v1, 1, v0
    v_lshlrev_b32 v0, 2, v0
    global_store_b32 v0, v1, s[0:1]
    s_endpgm"""
    device = wavejit.Device(processor)
    kernel = assemble(device, lines, ".amdhsa_system_sgpr_workgroup_id_y 1", vgprs=4, sgprs=4)
    buffer = device.allocate(64 * 64 * 32 * 4)
    memory = buffer.numpy(np.uint32).reshape(64, 64, 32)
    rows, columns, _ = np.indices(memory.shape)
    for groups in [(1, 60), (50, 3)][::order]:
        memory[:] = 0
        kernel(buffer, groups=groups, block=32, threads=1, tier=2)
        numbers = 1 + np.arange(memory.size).reshape(memory.shape)
        np.testing.assert_array_equal(memory, numbers * (columns < groups[0]) * (rows < groups[1]))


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


@pytest.mark.parametrize(("lanes", "expected"), [(0, 7), (1, 0), (0b10110, 4)])
def test_of_lanes_that_store_to_one_address_the_last_wins(lanes, expected):
    """The address is loaded, so no prologue can test it. The first workgroup has every lane, so
    that the store has found its buffer."""
    lines = f"""s_load_b64 s[0:1], s[0:1], 0
    s_lshl_b32 s2, s2, 2
    v_mov_b32 v1, s2
    v_mov_b32 v2, 7
    global_store_b32 v1, v2, s[0:1]
    s_load_b32 s3, s[0:1], 0
    s_and_b32 s3, s3, 0x100
    s_cmp_eq_u32 s2, 0
    s_cselect_b32 exec_lo, -1, {lanes}
    s_add_u32 s3, s3, s2
    v_mov_b32 v1, s3
    global_store_b32 v1, v0, s[0:1]
    s_endpgm"""
    np.testing.assert_array_equal(run_on_40_groups(lines, 32, 1)[1:], expected)
