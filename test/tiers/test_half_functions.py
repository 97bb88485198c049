"""The exact f16 functions on every input, in both tiers."""

import numpy as np
import pytest
import wavejit

from .assembling import assemble

HALVES = np.arange(1 << 16, dtype="u4")
IEEE, KEEP_DENORMALS, FP16_OVFL = 0x200, 0xC0, 1 << 23


def results(target, mode, instruction, tier):
    lines = f"""s_load_b64 s[0:1], s[0:1], 0
    s_setreg_imm32_b32 hwreg(HW_REG_MODE), {mode}
    v_lshlrev_b32 v0, 2, v0
    s_movk_i32 s2, 256
    s_waitcnt lgkmcnt(0)
    again:
    global_load_b32 v1, v0, s[0:1]
    s_waitcnt vmcnt(0)
    {instruction}
    global_store_b32 v0, v1, s[0:1]
    v_add_nc_u32 v0, 1024, v0
    s_add_i32 s2, s2, -1
    s_cmp_lg_u32 s2, 0
    s_cbranch_scc1 again
    s_endpgm"""
    words = HALVES.copy()
    assemble(wavejit.Device(target), lines, vgprs=2, sgprs=4)(words, block=256, tier=tier)
    return words


def digest(words):
    """FNV-1a, a word at a time."""
    state = 0xCBF29CE484222325
    for word in words.tolist():
        state = (state ^ word) * 0x100000001B3 % 2**64
    return state


# Digests of the hardware's results, which rocjitsu captured.
@pytest.mark.parametrize("tier", [1, 2])
@pytest.mark.parametrize(
    ("target", "mode", "instruction", "captured"),
    [
        ("gfx1100", KEEP_DENORMALS, "v_exp_f16 v1, v1", 0x590D5C6485394589),
        ("gfx1100", KEEP_DENORMALS, "v_log_f16 v1, v1", 0x1A7DC0DF37544143),
        ("gfx1100", IEEE | FP16_OVFL, "v_log_f16 v1, v1", 0x3999DFCE791D6C29),
        ("gfx1201", FP16_OVFL, "v_exp_f16_e64 v1, v1 mul:4", 0xEB9C191E40F92250),
        ("gfx1201", KEEP_DENORMALS, "v_log_f16_e64 v1, v1 div:2", 0x04A7A4407B6B6943),
    ],
)
def test_every_result_is_the_hardwares(target, mode, instruction, captured, tier):
    assert digest(results(target, mode, instruction, tier)) == captured


@pytest.mark.parametrize("tier", [1, 2])
@pytest.mark.parametrize(("name", "power"), [("rcp", -1), ("rsq", -0.5), ("sqrt", 0.5)])
def test_powers_are_correctly_rounded(name, power, tier):
    positive = HALVES[1:0x7C00]
    got = results("gfx1100", IEEE | KEEP_DENORMALS, f"v_{name}_f16 v1, v1", tier)[positive]
    with np.errstate(over="ignore"):
        wanted = (positive.astype("u2").view("f2").astype("f8") ** power).astype("f2")
    np.testing.assert_array_equal(got, wanted.view("u2"))
