"""Corners of the loops that tier 2 runs for one lane at a time, which random ones seldom reach."""

import numpy as np
import pytest
import wavejit

from .assembling import assemble

DWORDS = 2048
TRIPS = 100
# Each lane walks its row with v[2:3] and counts in v1. The last one's result is stored at the end.
# s4 collects the lanes that have left, and VCC says whether to break out.
LOOP = """s_load_b64 s[0:1], s[0:1], 0
s_mov_b32 exec_lo, {lanes}
s_mov_b32 s4, 0
s_lshl_b32 s2, s2, 13
v_mad_u32_u24 v0, v0, v0, s2
v_add_co_u32 v2, vcc_lo, s0, v0
v_add_co_ci_u32 v3, vcc_lo, s1, 0, vcc_lo
v_mov_b32 v1, 0
v_mov_b32 v4, 0
again:
{body}
v_add_co_u32 v2, s5, v2, {step}
v_add_co_ci_u32 v3, s5, v3, 0, s5
v_add_nc_u32 v1, 1, v1
v_cmp_le_u32 s5, {trips}, v1
s_or_b32 s5, s5, vcc_lo
s_or_b32 s4, s4, s5
s_and_not1_b32 exec_lo, exec_lo, s4
s_cbranch_execnz again
s_mov_b32 exec_lo, 1
s_mov_b32 vcc_lo, 0
v_readlane_b32 s6, {result}, {last}
v_mov_b32 v1, s6
v_mov_b32 v0, s2
global_store_b32 v0, v1, s[0:1]
s_endpgm"""


def run(row, tier, body, step=4, result="v1", lanes=1):
    """Gives the result for a row of memory. A first workgroup has each access find the buffer."""
    lines = LOOP.format(
        body=body, step=step, trips=TRIPS, result=result, lanes=lanes, last=lanes.bit_length() - 1
    )
    device = wavejit.Device("gfx1100")
    kernel = assemble(device, lines, vgprs=8, sgprs=8)
    buffer = device.allocate(8 * DWORDS)
    memory = buffer.numpy(np.uint32)
    memory[DWORDS:] = row
    kernel(buffer, groups=2, block=32, threads=1, tier=tier)
    return memory[DWORDS]


@pytest.mark.parametrize("tier", [1, 2])
@pytest.mark.parametrize("place", [30, 47, 70])
def test_a_search_that_compares_with_the_trip_before(place, tier):
    memory = np.where(np.arange(DWORDS) == place, 7, 0)
    body = """global_load_b32 v5, v[2:3], off
    v_cmp_gt_u32 vcc_lo, v4, v5
    v_mov_b32 v4, v5"""
    assert run(memory, tier, body) == place + 2


@pytest.mark.parametrize("tier", [1, 2])
def test_a_load_sees_a_store_to_its_last_byte(tier):
    """Each load takes the first byte of a dword, and the trip before has stored its count there."""
    body = """global_load_b32 v5, v[2:3], off offset:9
    v_lshrrev_b32 v5, 24, v5
    v_add_nc_u32 v4, v4, v5
    global_store_b8 v[2:3], v1, off offset:20
    v_cmp_eq_u32 vcc_lo, 255, v5"""
    got = run(np.zeros(DWORDS), tier, body, step=8, result="v4")
    assert got == sum(range(TRIPS - 1))


@pytest.mark.parametrize("tier", [1, 2])
@pytest.mark.parametrize(("offset", "index"), [(1000, 8 * DWORDS - 1000), (-8, 4)])
def test_the_second_of_two_gathers_with_one_index_is_checked(offset, index, tier):
    body = f"""global_load_b32 v5, v[2:3], off
    v_add_nc_u32 v5, 8, v5
    global_load_b32 v6, v5, s[0:1]
    global_load_b32 v7, v5, s[0:1] offset:{offset}
    v_add3_u32 v4, v4, v6, v7
    s_mov_b32 vcc_lo, 0"""
    memory = np.zeros(DWORDS, np.int64)
    memory[60] = (index - 8) % 2**32
    with pytest.raises(wavejit.Fault, match=f"offset:{offset}"):
        run(memory, tier, body, result="v4")


@pytest.mark.parametrize("tier", [1, 2])
@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("v_mov_b32 v5, 3; v_mul_lo_u32 v5, v5, v5", 9),
        ("v_and_b32 v5, 1, v0", 1),
        ("v_mbcnt_lo_u32_b32 v5, -1, 0", 1),
        ("v_cndmask_b32 v5, 5, 6, s7", 6),
        ("v_mov_b32 v5, 3; v_and_b32 v5, 1, v0", 1),
    ],
)
def test_a_lane_alone_reads_the_first_lane_s_value(lines, expected, tier):
    """Lanes 1 and 2 run."""
    lines = lines.replace("; ", "\n")
    body = f"""s_mov_b32 s7, 2
    global_load_b32 v6, v[2:3], off
    {lines}
    v_readfirstlane_b32 s6, v5
    v_add_nc_u32 v4, s6, v4
    v_cmp_eq_u32 vcc_lo, 1, v6"""
    got = run(np.zeros(DWORDS), tier, body, result="v4", lanes=0b110)
    assert got == expected * TRIPS


@pytest.mark.parametrize("tier", [1, 2])
def test_a_row_shows_a_lone_lane_s_store(tier):
    """In each pass, every lane sums 12 dwords of its row. Then the first lane refills its own."""
    lines = """s_load_b64 s[0:1], s[0:1], 0
    v_lshlrev_b32 v0, 7, v0
    v_mov_b32 v1, 0
    s_mov_b32 s2, 499
    pass: v_mov_b32 v2, v0
    s_mov_b32 s3, 11
    sum: global_load_b32 v3, v2, s[0:1]
    v_add_nc_u32 v1, v1, v3
    v_add_nc_u32 v2, 4, v2
    s_sub_u32 s3, s3, 1
    s_cbranch_scc1 summed
    s_branch sum
    summed: s_mov_b32 exec_lo, 1
    v_mov_b32 v2, 0
    v_mov_b32 v3, s2
    fill: global_store_b32 v2, v3, s[0:1]
    v_add_nc_u32 v2, 4, v2
    v_cmp_gt_u32 vcc_lo, 48, v2
    s_cbranch_vccz filled
    s_branch fill
    filled: s_mov_b32 exec_lo, -1
    s_sub_u32 s2, s2, 1
    s_cbranch_scc0 pass
    global_store_b32 v0, v1, s[0:1]
    s_endpgm"""
    device = wavejit.Device("gfx1100")
    buffer = device.allocate(8 * DWORDS)
    assemble(device, lines, vgprs=8, sgprs=8)(buffer, block=32, groups=1, tier=tier)
    assert buffer.numpy(np.uint32)[0] == 12 * sum(range(500))


@pytest.mark.parametrize("tier", [1, 2])
def test_a_lone_lane_keeps_its_registers_when_it_leaves_a_loop_inactive(tier):
    lines = """s_load_b64 s[0:1], s[0:1], 0
    v_mov_b32 v1, 0
    again: v_add_nc_u32 v1, 1, v1
    v_cmpx_gt_u32 10000, v1
    s_cbranch_execnz again
    v_mov_b32 v1, 5
    s_or_b32 exec_lo, exec_lo, 1
    global_store_b32 v0, v1, s[0:1]
    s_endpgm"""
    device = wavejit.Device("gfx1100")
    buffer = device.allocate(4)
    assemble(device, lines, vgprs=8, sgprs=8)(buffer, block=1, groups=1, tier=tier)
    assert buffer.numpy(np.uint32)[0] == 10000
