"""Sequences that tier 2 replaces, and near misses that it must not, against NumPy."""

import numpy as np
import pytest
import wavejit

from bench.harness.assembly import kernel_source

WAVES = 64
DIVISION = """v_frexp_mant_f32 v3, v1
v_frexp_mant_f32 v4, v2
v_rcp_f32 v5, v4
v_frexp_exp_i32_f32 v6, v1
v_frexp_exp_i32_f32 v7, v2
v_mul_f32 v8, v3, v5
v_sub_nc_u32 v9, v6, v7
v_ldexp_f32 v1, v8, v9"""


def ldexp_toward_zero(mantissa, exponent):
    exact = np.ldexp(mantissa.astype("f8"), exponent)
    nearest = exact.astype("f4")
    return np.where(abs(nearest) > abs(exact), np.nextafter(nearest, np.float32(0)), nearest)


# Each replaces some text, and gives the result from the mantissas and exponents.
CHANGES = {
    "none": ("", "", lambda m, e, n, f: np.ldexp(m * (1 / n), e - f)),
    "swapped factors": ("v3, v5", "v5, v3", lambda m, e, n, f: np.ldexp((1 / n) * m, e - f)),
    "swapped exponents": ("v6, v7", "v7, v6", lambda m, e, n, f: np.ldexp(m * (1 / n), f - e)),
    "one exponent": ("v6, v7", "v6, v6", lambda m, e, n, f: m * (1 / n)),
    "a sum of exponents": ("v_sub", "v_add", lambda m, e, n, f: np.ldexp(m * (1 / n), e + f)),
    "a sum of mantissas": ("v_mul", "v_add", lambda m, e, n, f: np.ldexp(m + (1 / n), e - f)),
    "a negated factor": ("v3, v5", "-v3, v5", lambda m, e, n, f: np.ldexp(-m * (1 / n), e - f)),
    "no reciprocal": ("v3, v5", "v3, v4", lambda m, e, n, f: np.ldexp(m * n, e - f)),
    "one mantissa": ("v5, v4", "v5, v3", lambda m, e, n, f: np.ldexp(m * (1 / m), e - f)),
    "another rounding": (
        "v_ldexp",
        "s_round_mode 3\nv_ldexp",
        lambda m, e, n, f: ldexp_toward_zero(m * (1 / n), e - f),
    ),
}


def operands(seed):
    """Each wave's exponents lie close together, so that whole waves are moderate or extreme."""
    rng = np.random.default_rng(seed)
    centres = rng.choice([1, 30, 64, 79, 80, 127, 127, 127, 127, 174, 175, 190, 254], (WAVES, 1))
    exponents = centres + rng.integers(-1, 2, (WAVES, 32)) * rng.integers(0, 2, (WAVES, 1))
    bits = rng.integers(0, 2**32, (WAVES, 32)) & 0x807FFFFF | exponents << 23
    bits[rng.integers(0, WAVES, 8), rng.integers(0, 32, 8)] &= 0xFF800000 * (seed % 2)
    return bits.astype("u4").view("f4").ravel()


@pytest.mark.parametrize("tier", [1, 2])
@pytest.mark.parametrize("name", CHANGES)
def test_division_by_mantissas(name, tier):
    old, new, model = CHANGES[name]
    lines = f"""s_load_b128 s[4:7], s[0:1], 0
    v_lshl_add_u32 v0, s2, 5, v0
    v_lshlrev_b32 v0, 2, v0
    global_load_b32 v1, v0, s[4:5]
    global_load_b32 v2, v0, s[6:7]
    {DIVISION.replace(old, new)}
    global_store_b32 v0, v1, s[4:5]
    s_endpgm"""
    directives = [".amdhsa_user_sgpr_kernarg_segment_ptr 1", ".amdhsa_wavefront_size32 1"]
    directives += [".amdhsa_next_free_vgpr 10", ".amdhsa_next_free_sgpr 8"]
    directives += [".amdhsa_float_denorm_mode_32 3"]
    device = wavejit.Device("gfx1100")
    values = operands(0), operands(1)
    buffers = [device.allocate(each.nbytes) for each in values]
    for buffer, each in zip(buffers, values, strict=True):
        buffer.numpy(np.float32)[:] = each
    kernel = device.assemble(kernel_source(lines, directives)).kernel()
    kernel(*buffers, groups=WAVES, block=32, threads=1, tier=tier)

    with np.errstate(all="ignore"):
        expected = model(*np.frexp(values[0]), *np.frexp(values[1]))
    got = buffers[0].numpy(np.float32)
    np.testing.assert_array_equal(got, expected, strict=True)
    numbers = ~np.isnan(expected)
    np.testing.assert_array_equal(np.signbit(got[numbers]), np.signbit(expected[numbers]))
