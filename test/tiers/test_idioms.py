"""Sequences that tier 2 replaces, and near misses that it must not, against NumPy."""

import random
import re

import numpy as np
import pytest
import wavejit

from .assembling import assemble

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


def compute(lines, values, tier):
    """The lines find the operands in v1 and v2, or v[2:3] and v[4:5], and replace the first."""
    size = values[0].itemsize
    first, second = ("v1", "v2") if size == 4 else ("v[2:3]", "v[4:5]")
    lines = f"""s_load_b128 s[4:7], s[0:1], 0
    v_lshl_add_u32 v0, s2, 5, v0
    v_mul_u32_u24 v0, {size}, v0
    global_load_b{8 * size} {first}, v0, s[4:5]
    global_load_b{8 * size} {second}, v0, s[6:7]
    {lines}
    global_store_b{8 * size} v0, {first}, s[4:5]
    s_endpgm"""
    device = wavejit.Device("gfx1100")
    buffers = [device.allocate(each.nbytes) for each in values]
    for buffer, each in zip(buffers, values, strict=True):
        buffer.numpy(each.dtype)[:] = each
    kernel = assemble(device, lines, ".amdhsa_float_denorm_mode_32 3", vgprs=20, sgprs=8)
    kernel(*buffers, groups=len(values[0]) // 32, block=32, threads=1, tier=tier)
    return buffers[0].numpy(values[0].dtype).copy()


def assert_same_numbers(got, expected):
    np.testing.assert_array_equal(got, expected, strict=True)
    numbers = ~np.isnan(expected)
    np.testing.assert_array_equal(np.signbit(got[numbers]), np.signbit(expected[numbers]))


@pytest.mark.parametrize("tier", [1, 2])
@pytest.mark.parametrize("name", CHANGES)
def test_division_by_mantissas(name, tier):
    old, new, model = CHANGES[name]
    values = operands(0), operands(1)
    with np.errstate(all="ignore"):
        expected = model(*np.frexp(values[0]), *np.frexp(values[1]))
    assert_same_numbers(compute(DIVISION.replace(old, new), values, tier), expected)


@pytest.mark.parametrize("mode", [0xF0, 0xF1, 0xF2, 0xF3, 0x00, 0x10, 0x20])
def test_division_by_mantissas_at_every_pair_of_exponents(mode):
    """A wave for each pair. The mode has the rounding, and above it what is done with denormals."""
    rng = np.random.default_rng(mode)
    values = []
    for exponents in np.indices((256, 256)).reshape(2, -1, 1):
        fractions = rng.choice([0, 0x7FFFFF, *rng.integers(0, 2**32, 30) & 0x807FFFFF], (65536, 4))
        values.append(np.tile(fractions | exponents << 23, 8).astype("u4").view("f4").ravel())
    lines = f"s_setreg_imm32_b32 hwreg(1, 0, 8), {mode}\n{DIVISION}"
    assert compute(lines, values, 2).tobytes() == compute(lines, values, 1).tobytes()


IEEE_DIVISIONS = {
    "f4": """v_div_scale_f32 v6, null, v2, v2, v1
    v_div_scale_f32 v8, vcc_lo, v1, v2, v1
    v_rcp_f32 v10, v6
    v_fma_f32 v12, -v6, v10, 1.0
    v_fmac_f32 v10, v12, v10
    v_mul_f32 v14, v8, v10
    v_fma_f32 v12, -v6, v14, v8
    v_fmac_f32 v14, v12, v10
    v_fma_f32 v12, -v6, v14, v8
    v_div_fmas_f32 v12, v12, v10, v14
    v_div_fixup_f32 v1, v12, v2, v1""",
    "f8": """v_div_scale_f64 v[6:7], null, v[4:5], v[4:5], v[2:3]
    v_div_scale_f64 v[8:9], vcc_lo, v[2:3], v[4:5], v[2:3]
    v_rcp_f64 v[10:11], v[6:7]
    v_fma_f64 v[12:13], -v[6:7], v[10:11], 1.0
    v_fma_f64 v[10:11], v[10:11], v[12:13], v[10:11]
    v_fma_f64 v[12:13], -v[6:7], v[10:11], 1.0
    v_fma_f64 v[10:11], v[10:11], v[12:13], v[10:11]
    v_mul_f64 v[14:15], v[8:9], v[10:11]
    v_fma_f64 v[12:13], -v[6:7], v[14:15], v[8:9]
    v_div_fmas_f64 v[12:13], v[12:13], v[10:11], v[14:15]
    v_div_fixup_f64 v[2:3], v[12:13], v[4:5], v[2:3]""",
}


def hard_operands(dtype):
    """Quotients that lie as near as can be to a midpoint, then extreme and all-ones operands."""
    info, rng = np.finfo(dtype), random.Random(0)
    bits = info.nmant + 1
    pairs = []
    while len(pairs) < 32 * 200:
        bottom = rng.getrandbits(bits) | 1 << bits - 1 | 1
        rest = rng.choice([1, -1])
        midpoint = pow(bottom, -1, 2 << bits) * rest % (2 << bits)
        if midpoint >> bits:
            pairs.append(((midpoint * bottom - rest) >> bits + 1, bottom))
    pairs += [(rng.getrandbits(bits), (1 << bits) - 1) for _ in range(32 * 8)]
    with np.errstate(all="ignore"):
        extremes = [operands(seed).astype(dtype) ** (info.bits // 32) ** 3 for seed in (0, 1)]
    return [
        np.append(np.array(each, dtype), extremes[i])
        for i, each in enumerate(zip(*pairs, strict=True))
    ]


@pytest.mark.parametrize("tier", [1, 2])
@pytest.mark.parametrize("dtype", IEEE_DIVISIONS)
def test_ieee_division(dtype, tier):
    top, bottom = hard_operands(dtype)
    with np.errstate(all="ignore"):
        assert_same_numbers(compute(IEEE_DIVISIONS[dtype], (top, bottom), tier), top / bottom)


@pytest.mark.parametrize("mode", [0xF0, 0xF2, 0x00])
@pytest.mark.parametrize("name", ["mantissas", *IEEE_DIVISIONS])
def test_division_of_zeros(name, mode):
    """Each wave has one divisor, and zeros of both signs beside one other dividend."""
    lines, dtype = IEEE_DIVISIONS.get(name, DIVISION), "f8" if name == "f8" else "f4"
    info = np.finfo(dtype)
    sizes = [0, info.smallest_subnormal, info.tiny, 2**-30, 1, 4, info.max, np.inf, np.nan]
    sizes = np.array([*sizes, *np.negative(sizes)], dtype)
    other, bottom = (np.repeat(each, 32) for each in np.meshgrid(sizes, sizes))
    top = np.where(np.arange(len(other)) % 32 == 7, other, np.resize(sizes[::9], len(other)))
    lines = f"s_setreg_imm32_b32 hwreg(1, 0, 8), {mode}\n{lines}"
    got = compute(lines, (top, bottom), 2)
    assert got.tobytes() == compute(lines, (top, bottom), 1).tobytes()
    if mode == 0xF0:
        with np.errstate(all="ignore"):
            assert_same_numbers(got[top == 0], (top / bottom)[top == 0])


IEEE_ROOT = """v_rsq_f64 v[6:7], v[2:3]
v_mul_f64 v[8:9], v[2:3], v[6:7]
v_mul_f64 v[6:7], v[6:7], 0.5
v_fma_f64 v[10:11], -v[6:7], v[8:9], 0.5
v_fma_f64 v[8:9], v[8:9], v[10:11], v[8:9]
v_fma_f64 v[6:7], v[6:7], v[10:11], v[6:7]
v_fma_f64 v[10:11], -v[8:9], v[8:9], v[2:3]
v_fma_f64 v[8:9], v[10:11], v[6:7], v[8:9]
v_fma_f64 v[10:11], -v[8:9], v[8:9], v[2:3]
v_fma_f64 v[6:7], v[10:11], v[6:7], v[8:9]
v_ldexp_f64 v[2:3], v[6:7], 0"""


def hard_squares():
    """Every double in [1, 4) within 2^-96 of a midpoint's square, at three scales."""
    squares = []
    for distance in range(-1023, 1024, 8):
        root = 1
        for bit in range(3, 54):
            root += ((root * root - distance) >> bit & 1) << bit - 1
        squares += [midpoint**2 - distance for midpoint in (2**53 + root, 2**54 - root)]
    exact = np.array([each for each in squares if float(each) == each], "f8")
    return np.concatenate([np.ldexp(np.resize(exact, 512), by) for by in (-488, -106, 274)])


@pytest.mark.parametrize("tier", [1, 2])
def test_ieee_root(tier):
    values = hard_squares()
    assert_same_numbers(compute(IEEE_ROOT, (values, values), tier), np.sqrt(values))


def near_misses(sequence):
    """Each changes one source operand, or what the steps run under."""
    for match in re.finditer(r"(?<=, )(-?v\d+|-?v\[\d+:\d+]|1\.0|0\.5)", sequence):
        other = match[0][1:] if match[0][0] == "-" else "2.0"
        if "fmac" in sequence[: match.start()].rpartition("\n")[2]:
            other = "v6"
        yield sequence[: match.start()] + other + sequence[match.end() :]
    yield sequence.replace("v_div_fmas", "s_mov_b32 vcc_lo, 5\nv_div_fmas")
    yield "s_round_mode 15\n" + sequence


@pytest.mark.parametrize("dtype", IEEE_DIVISIONS)
def test_near_misses_of_ieee_division_are_left_as_they_are(dtype):
    values = hard_operands(dtype)
    for lines in near_misses(IEEE_DIVISIONS[dtype]):
        assert compute(lines, values, 2).tobytes() == compute(lines, values, 1).tobytes(), lines


def test_extreme_and_near_misses_of_ieee_root_are_left_as_they_are():
    extreme = hard_operands("f8")[0][-32 * WAVES :]
    special = np.resize([0, -0.0, np.inf, -np.inf, np.nan, -np.nan, 5e-324, 2], 32)
    values = [np.concatenate([hard_squares(), -hard_squares(), abs(extreme), special])] * 2
    swapped = IEEE_ROOT.replace("v[10:11], v[6:7], v[8:9]", "v[6:7], v[10:11], v[8:9]")
    for lines in [IEEE_ROOT, swapped, *near_misses(IEEE_ROOT)]:
        assert compute(lines, values, 2).tobytes() == compute(lines, values, 1).tobytes(), lines
