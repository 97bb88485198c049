"""What gfx1250's manual says of its matrix products, beyond their layouts."""

import numpy as np
import pytest
import wavejit

from .layouts import FLOATS, Shape
from .product import INDEX, SCALE_A, SCALE_B, A, B, C, D, Product
from .running import launch, step

OVERFLOW_LIMIT = "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 23, 1), 1"


def product(name, **options):
    return Product(Shape("gfx1250", name, 32), **options)


def check_after(setting, p, expected, modifiers=""):
    words = p.output_registers(expected)
    text = f"{setting}\n{p.text(modifiers)}"
    got = launch(p.shape, text, p.registers("vvv", D), None, slice(D, D + len(words)))
    np.testing.assert_array_equal(got, words)


@pytest.mark.parametrize(
    ("name", "bits", "one"),
    [("v_swmmac_f32_16x16x64_f16", 16, 0x3C00), ("v_swmmac_f32_16x16x128_fp8_fp8", 8, 0x38)],
)
def test_an_index_may_lie_in_the_other_half_of_the_wave(name, bits, one):
    """As rocjitsu's test corpus found it: lane 0 ends with the index of lane 16's eighth pair."""
    p, count = product(name), 256 // bits
    a, b = np.zeros((32, count), f"u{bits // 8}"), np.zeros((32, 2 * count), f"u{bits // 8}")
    a[16, count // 2 - 1] = b[16, count - 2] = one
    indices = np.zeros((2, 32), np.uint32)
    indices[count // 16 - 1, 0] = 2 << 30
    registers = {A: a.view(np.uint32).T, B: b.view(np.uint32).T, INDEX: indices}
    _, got = step(p.shape, p.text(), registers)
    assert got[D].view(np.float32)[0] == 1


def test_there_is_no_second_set_of_indices():
    p = product("v_swmmac_f32_16x16x64_f16")
    with pytest.raises(wavejit.Fault, match="does not implement"):
        step(p.shape, p.text("index_key:1"), {})


@pytest.mark.parametrize("name", ["v_wmma_f16_16x16x32_f16", "v_swmmac_f16_16x16x64_f16"])
def test_fp16_ovfl_limits_finite_sums(name):
    p = product(name)
    p.a *= 1024
    p.c[..., 0, 0] = np.inf
    total = p.dot() + p.c
    assert (abs(total[..., 1:]) > 65520).any()
    check_after(OVERFLOW_LIMIT, p, np.where(np.isinf(total), total, total.clip(-65504, 65504)))


def test_fp16_ovfl_saturates_integers():
    p = product("v_wmma_i32_16x16x64_iu8", signed=(False, False))
    p.c[:] = 2**31 - 9
    check_after(OVERFLOW_LIMIT, p, np.full_like(p.c, 2**31 - 1))


def test_f32_denormals_are_kept_in_any_mode():
    p = product("v_wmma_f32_16x16x4_f32")
    p.a *= 2.0**-140
    p.c[:] = 0
    check_after("s_denorm_mode 0", p, p.dot())


def test_e5m3_scales():
    """E5M3 is the top of an f16 with no sign."""
    p = product("v_wmma_scale_f32_32x16x128_f4")
    codes = p.random.integers(0x74, 0x84, (2, 32, 4), np.uint8)
    p.more = {SCALE_A: codes[0].view(np.uint32).T, SCALE_B: codes[1].view(np.uint32).T}
    a, b = (codes.astype(np.uint16) << 7).view(FLOATS["f16"]).astype(np.float64).repeat(32, axis=2)
    formats = "matrix_a_scale_fmt:MATRIX_SCALE_FMT_E5M3 matrix_b_scale_fmt:MATRIX_SCALE_FMT_E5M3"
    p.check(p.dot(p.a * a, p.b * b[:16]) + p.c, formats, d=C)
