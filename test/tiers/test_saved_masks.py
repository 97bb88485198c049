"""Tier 2 drops its masks where it finds that every lane is active. These waves belie that."""

import numpy as np
import pytest
import wavejit

from .assembling import assemble

START = """s_load_b64 s[0:1], s[0:1], 0
    v_lshlrev_b32 v0, 2, v0
    v_mov_b32 v1, 7"""
STORE = """s_mov_b32 exec_lo, -1
    global_store_b32 v0, v1, s[0:1]
    s_endpgm"""


def address_of(label):
    return f"""s_getpc_b64 s[2:3]
    here: s_add_u32 s2, s2, {label}-here
    s_addc_u32 s3, s3, 0"""


def run(lines, blocks=(32,)):
    device = wavejit.Device("gfx1100")
    kernel = assemble(device, lines, vgprs=4, sgprs=8)
    for block in blocks:
        buffer = device.allocate(32 * 4)
        kernel(buffer, groups=40, block=block, threads=1, tier=2)
    return buffer.numpy(np.uint32).tolist()


def test_a_function_may_return_with_fewer_lanes():
    lines = f"""{START}
    {address_of("function")}
    s_swappc_b64 s[2:3], s[2:3]
    v_mov_b32 v1, 9
    {STORE}
    function: s_mov_b32 exec_lo, 3
    s_setpc_b64 s[2:3]"""
    assert run(lines) == [9, 9] + [7] * 30


@pytest.mark.parametrize(("saved", "lanes"), [(15, 4), (-1, 32)])
def test_a_computed_jump_may_bring_another_saved_mask(saved, lanes):
    lines = f"""{START}
    s_mov_b32 s4, exec_lo
    s_mov_b32 exec_lo, 1
    s_cmp_eq_u64 s[0:1], 0
    s_cbranch_scc1 again
    s_mov_b32 s4, {saved}
    {address_of("again")}
    s_setpc_b64 s[2:3]
    again: s_add_u32 s5, s5, 1
    s_cmp_lt_u32 s5, 3
    s_cbranch_scc1 again
    s_or_b32 exec_lo, exec_lo, s4
    v_mov_b32 v1, 9
    {STORE}"""
    assert run(lines) == [9] * lanes + [7] * (32 - lanes)


def test_a_kernel_that_ran_with_full_waves_may_then_get_a_partial_one():
    lines = f"""{START}
    s_mov_b32 exec_lo, -1
    v_mbcnt_lo_u32_b32 v0, -1, 0
    v_lshlrev_b32 v0, 2, v0
    {STORE}"""
    assert run(lines, blocks=(32, 5)) == [7] * 5 + [0] * 27
