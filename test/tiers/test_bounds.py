"""Tier 2 guards a regular access by its ends, and that must be exact to the byte."""

import numpy as np
import pytest
import wavejit

from .assembling import assemble

GROUPS = 20
# Each trip of each work-item takes the next place. The base lies before the buffer, so that an
# offset can name bytes on both sides of it.
WALK = """s_load_b64 s[0:1], s[0:1], 0
s_sub_u32 s0, s0, 64
s_subb_u32 s1, s1, 0
s_mul_i32 s2, s2, {block} * {trips}
v_add_nc_u32 v0, s2, v0
v_mul_lo_u32 v0, v0, {step}
v_add_nc_u32 v0, 64 + {first}, v0
v_mov_b32 v1, -1
s_mov_b32 s3, {trips} - 1
again: {access}
v_add_nc_u32 v0, {block} * {step}, v0
s_sub_u32 s3, s3, 1
{repeat}
done: s_endpgm"""
LOAD, STORE = "global_load_b32 v1, v0, s[0:1]", "global_store_b32 v0, v1, s[0:1]"


@pytest.mark.parametrize("access", [LOAD, STORE], ids=["load", "store"])
@pytest.mark.parametrize("step", [4, -4, 12])
@pytest.mark.parametrize(("block", "trips"), [(64, 1), (100, 1), (64, 3), (1, 6000)])
def test_the_last_access_may_touch_the_edge_but_not_pass_it(access, step, block, trips):
    places = GROUPS * block * trips
    size = abs(step) * (places - 1) + 4
    device = wavejit.Device("gfx1100")
    buffer = device.allocate(size)

    repeat = "s_cbranch_scc1 done\ns_branch again" * (trips > 1)
    fields = {"block": block, "trips": trips, "step": step, "access": access, "repeat": repeat}

    def run(excess):
        lines = WALK.format(first=excess if step > 0 else size - 4 - excess, **fields)
        kernel = assemble(device, lines, vgprs=4, sgprs=8)
        kernel(buffer, groups=GROUPS, block=block, threads=1, tier=2)

    run(excess=0)
    assert np.count_nonzero(buffer.numpy(np.uint32)) == places * (access == STORE)
    last = rf"workgroup \({GROUPS - 1}, .*lane {(block - 1) % 32}\b"
    with pytest.raises(wavejit.Fault, match=last):
        run(excess=1)
