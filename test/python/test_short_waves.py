"""Tier 2 assumes that a short wave's addresses are regular. These kernels break that on purpose."""

import random

import numpy as np
import pytest
import wavejit

from bench.harness.assembly import kernel_source

ITEMS = 512
EDGES = [0, 5, 1000, 2**30 - 77, 2**31 - 200, 2**32 - 300, 2**32 - 1]

# Each changes v1, or the pair v[1:2], with the scalar s, which is s6 or a literal.
STEPS = [
    ("v_add_nc_u32 v1, {s}, v1", lambda x, y, s: (x + s, y)),
    ("v_subrev_nc_u32 v1, {s}, v1", lambda x, y, s: (x - s, y)),
    ("v_sub_nc_u32 v1, {s}, v1", lambda x, y, s: (s - x, y)),
    ("v_add_nc_u32 v1, v1, v1", lambda x, y, s: (x + x, y)),
    ("v_mul_lo_u32 v1, {s}, v1", lambda x, y, s: (x * s, y)),
    ("v_and_b32 v1, {s}, v1", lambda x, y, s: (x & s, y)),
    ("v_or_b32 v1, {s}, v1", lambda x, y, s: (x | s, y)),
    ("v_lshlrev_b32 v1, {s}, v1", lambda x, y, s: (x << s % 32, y)),
    ("v_lshrrev_b32 v2, {s}, v1", lambda x, y, s: (x, x >> s % 32)),
    ("v_ashrrev_i32 v2, 31, v1", lambda x, y, s: (x, -(x >> 31))),
    ("v_lshlrev_b64 v[1:2], 2, v[1:2]", lambda x, y, s: (x << 2, y << 2 | x >> 30)),
    (
        "v_add_co_u32 v1, vcc_lo, {s}, v1\nv_add_co_ci_u32 v2, vcc_lo, 0, v2, vcc_lo",
        lambda x, y, s: (x + s, y + (x + s >> 32)),
    ),
    (
        "v_mad_u64_u32 v[4:5], null, v1, {s}, v[1:2]\nv_mov_b32 v1, v4\nv_mov_b32 v2, v5",
        lambda x, y, s: (x * s + x, y + (x * s + x >> 32)),
    ),
]


def assemble(body):
    """s[4:5] is the array, s6 the number and v3 the work-item's index."""
    start = "s_load_b64 s[4:5], s[0:1], 0\ns_load_b32 s6, s[0:1], 8\n"
    start += "v_lshl_add_u32 v3, s2, 7, v0\ns_waitcnt lgkmcnt(0)\n"
    fields = ["user_sgpr_kernarg_segment_ptr 1", "next_free_vgpr 8", "next_free_sgpr 16"]
    directives = [f".amdhsa_{field}" for field in [*fields, "wavefront_size32 1"]]
    text = kernel_source(f"{start}{body}\ns_endpgm", directives)
    return wavejit.Device("gfx1100").assemble(text).kernel()


def launch(kernel, array, number, tier=2):
    shape = {"groups": ITEMS // 128, "block": 128, "threads": 1, "tier": tier}
    return kernel(array, np.uint32(number), **shape).wave_instructions


@pytest.mark.parametrize("seed", range(30))
def test_carries_between_lanes(seed):
    choose = random.Random(seed)
    literals = [None, 1, 2, 3, 5, 12, 31, 63, 256, 1023, 0xFFFFFF00, 0xFFFFFFF0]
    steps = [(*STEPS[0], None)]
    steps += [(*choose.choice(STEPS), choose.choice(literals)) for _ in range(4)]
    body = "\n".join(text.format(s=literal or "s6") for text, _, literal in steps)
    kernel = assemble(f"""v_mov_b32 v1, v3\nv_mov_b32 v2, 0\n{body}
        v_lshlrev_b32 v3, 3, v3\nglobal_store_b64 v3, v[1:2], s[4:5]""")
    for number in EDGES:
        expected = [(item, 0) for item in range(ITEMS)]
        for _, rule, literal in steps:
            expected = [[n % 2**32 for n in rule(*pair, literal or number)] for pair in expected]
        pairs = np.zeros((ITEMS, 2), np.uint32)
        launch(kernel, pairs, number)
        assert pairs.tolist() == expected, f"{body}\nwith s6 = {number}"


INCREMENT = """v_lshlrev_b32 v4, 2, v3\nglobal_load_b32 v1, v4, s[4:5]\ns_waitcnt vmcnt(0)
    v_add_nc_u32 v1, 1, v1\nglobal_store_b32 v4, v1, s[4:5]\n"""


def test_a_store_is_not_repeated_when_a_carry_follows_it():
    kernel = assemble(INCREMENT + "v_add_co_u32 v1, vcc_lo, s6, v3\n" + INCREMENT)
    counts = np.zeros(ITEMS, np.uint32)
    launch(kernel, counts, 2**32 - 300)
    assert counts.tolist() == [2] * ITEMS


def test_a_taken_branch_keeps_the_registers():
    kernel = assemble("""v_lshlrev_b32 v4, 2, v3\nv_add_nc_u32 v1, 7, v3\ns_add_i32 s7, s6, 1
        v_cmpx_gt_u32 s6, v3\ns_cbranch_execz over\nv_mov_b32 v1, 0
        over:\ns_mov_b32 exec_lo, -1\nv_add_nc_u32 v1, s7, v1\nglobal_store_b32 v4, v1, s[4:5]""")
    values = np.zeros(ITEMS, np.uint32)
    instructions = launch(kernel, values, 200)
    assert values.tolist() == [201 + (item + 7 if item >= 200 else 0) for item in range(ITEMS)]
    assert instructions == 7 * 14 + 9 * 13


def test_a_fault_is_the_same_in_both_tiers():
    kernel = assemble(INCREMENT)
    for tier in (1, 2):
        counts = np.zeros(300, np.uint32)
        with pytest.raises(wavejit.Fault) as raised:
            launch(kernel, counts, 0, tier)
        assert (raised.value.workgroup, raised.value.wave, raised.value.lane) == ((2, 0, 0), 1, 12)
        assert counts.tolist() == [1] * 288 + [0] * 12
