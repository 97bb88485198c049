import os
import subprocess
import sys

import numpy as np
import pytest
import wavejit

from .layouts import F8F6F4, FLOATS, Shape, over, width
from .product import SCALE_A, SCALE_B, A, B, C, D, Product
from .running import assemble, launch, step


def signs(shape):
    return "neg_lo:[1,1,0]" if shape.a.startswith("iu") else ""


def is_small(shape):
    """Keeps the tests of modifiers to the shapes that compile quickest."""
    return shape.size < 32 and shape.target != "gfx950"


@over(lambda s: s.cdna or not s.scaled)
def test_product(shape):
    p = Product(shape)
    p.check(p.dot() + p.c, signs(shape))


@over(lambda s: is_small(s) and s.a in ("f16", "f64", "i8"))
def test_exec_is_ignored_and_d_may_be_c(shape):
    p = Product(shape)
    p.check(p.dot() + p.c, d=C, lanes=0b101)


@over(lambda s: s.cdna and is_small(s) and s.blocks == 1 and s.a in ("f32", "f16") and not s.sparse)
@pytest.mark.parametrize("d", [A, B, C - 2, C + 2])
def test_d_may_overlap_any_operand(shape, d):
    p = Product(shape)
    p.check(p.dot() + p.c, d=d)


@over(lambda s: is_small(s) and s.result in ("f32", "f64") and s.a in ("f16", "f32", "f64"))
def test_a_product_adds_to_the_one_before(shape):
    first, second = Product(shape), Product(shape)
    second.a, second.b = -2 * first.a[..., ::-1], first.b[:, ::-1]
    registers = first.registers("vvv", C)
    registers |= {D: second.input_registers("a"), D + 16: second.input_registers("b")}
    text = first.text(d=C) + "\n" + second.text(d=C, a=D, b=D + 16)
    words = first.output_registers(first.c + first.dot() + second.dot())
    got = launch(shape, text, registers, None, slice(C, C + len(words)), matrix="fast")
    np.testing.assert_array_equal(got, words)


@over(lambda s: is_small(s) and not s.sparse and s.a in ("f16", "bf16", "f64", "i8", "iu8"))
def test_constant_c(shape):
    p = Product(shape)
    value = -3 if shape.result == "i32" else 2.0
    p.check(p.dot() + value, signs(shape), constant=str(value))


@over(lambda s: not s.cdna and width(s.a) == 16 and s.wave == 32)
def test_negated_halves_and_c(shape):
    p = Product(shape)
    a, b = p.a.copy(), p.b.copy()
    a[..., 0::2] *= -1
    (a if shape.sparse and shape.target != "gfx1250" else b)[..., 1::2] *= -1
    bit = int(not shape.sparse)
    c = p.c if shape.sparse else -abs(p.c)
    p.check(p.dot(a, b) + c, f"neg_lo:[1,0,{bit}] neg_hi:[0,1,{bit}]")


@over(lambda s: s.a.startswith("iu") and s.wave == 32)
@pytest.mark.parametrize("signed", [(0, 0), (0, 1)])
@pytest.mark.parametrize("clamp", ["", "clamp"])
def test_unsigned_operands_and_overflow(shape, signed, clamp):
    p = Product(shape, signed)
    p.c = p.random.choice([-(2.0**31) + 9, 2.0**31 - 9, 5], p.c.shape)
    total, products = p.c, p.a[:, :, None] * p.met(p.b)
    steps = 1 if shape.target == "gfx1250" else width(shape.a) if shape.replicated else 2
    for some in np.split(products, steps, axis=-1):
        total = total + some.sum(axis=-1)
        total = total.clip(-(2**31), 2**31 - 1) if clamp else total
    p.check(total, f"neg_lo:[0,{signed[1]},0] {clamp}")


@over(lambda s: s.a.startswith("iu") and s.wave == 32)
def test_an_inactive_lane_saturates_too(shape):
    p = Product(shape, (0, 0))
    p.c = np.zeros_like(p.c)
    p.c[..., -1, -1] = 2.0**31 - 1
    p.check(np.minimum(p.dot() + p.c, 2**31 - 1), "clamp", lanes=1)


@over(lambda s: s.replicated and width(s.result) == 16)
@pytest.mark.parametrize("high", [0, 1])
def test_op_sel_picks_a_half_and_keeps_the_other(shape, high):
    p = Product(shape)
    p.high_half = high
    p.more[D] = np.full((8, shape.wave), 0x12345678)
    p.check(p.dot() + p.c, f"op_sel:[0,0,{high}]")


@over(lambda s: s.sparse and s.size == 16 and Product(s).index_bits() < 32)
def test_last_index_set(shape):
    p = Product(shape)
    p.index_set = 32 // p.index_bits() - 1
    key = "abid" if shape.cdna else "index_key"
    p.check(p.dot() + p.c, f"{key}:{p.index_set} {signs(shape)}")
    if shape.cdna:
        p.index_set = 0
        p.check(p.dot() + p.c, "cbsz:1 abid:1")


@over(lambda s: s.sparse and s.size == 16 and s.a == "f16" and s.result == "f32")
def test_sparse_product_skips_unselected_infinities(shape):
    p = Product(shape)
    p.b[..., 5] = np.inf
    assert np.isfinite(p.dot()).any()
    p.check(p.dot() + p.c)


def fill_with_every_code(values, element):
    """Gives each row one code of the format, at a k that varies, and yields after each batch."""
    codes = np.arange(1 << width(element), dtype=np.uint8).view(FLOATS[element])
    for batch in codes.astype(np.float64).reshape(-1, 16):
        values[:] = 0
        values[0, range(16), range(16)] = batch
        yield


@over(
    lambda s: (
        s.size == 16 and s.depth < 64 and not s.sparse and s.name.endswith(("fp8_bf8", "bf8_fp8"))
    )
)
def test_every_byte_value(shape):
    p = Product(shape)
    p.c[:] = 0
    for _ in fill_with_every_code(p.a, shape.a):
        p.check(p.dot() + p.c)


@over(lambda s: s.size == 16 and s.a == "f16" and s.result == "f32" and not s.sparse)
def test_denormals_are_kept_except_on_gfx90a(shape):
    p = Product(shape)
    p.a *= 2.0**-20
    p.c[:] = 0
    p.check(p.c if shape.target == "gfx90a" else p.dot() + p.c)


@over(lambda s: s.cdna and is_small(s) and s.a in ("f16", "f64"))
@pytest.mark.parametrize("files", ["ava", "vav"])
def test_accumulation_registers(shape, files):
    p = Product(shape)
    p.check(p.dot() + p.c, files=files)


@over(lambda s: s.target == "gfx942" and s.blocks > 1 and s.a == "f16")
def test_cbsz_and_abid_broadcast_a(shape):
    p = Product(shape)
    blocks = np.arange(shape.blocks)
    for cbsz in range(1, shape.blocks.bit_length()):
        abid = max(2**cbsz - 2, 1)
        p.check(p.dot(a=p.a[(blocks >> cbsz << cbsz) + abid]) + p.c, f"cbsz:{cbsz} abid:{abid}")


@over(lambda s: s.name in ("v_mfma_f32_16x16x4_4b_f16", "v_mfma_f32_16x16x1f32"))
def test_blgp_swizzles_b(shape):
    p = Product(shape)
    quarters = [[0, 1, 0, 1], [2, 3, 2, 3], [1, 2, 3, 0], [0] * 4, [1] * 4, [2] * 4, [3] * 4]
    for blgp, order in enumerate(quarters, 1):
        p.check(p.dot(b=p.b[order]) + p.c, f"blgp:{blgp}")


@over(lambda s: s.a == "f64" and s.target != "gfx90a")
def test_f64_negation(shape):
    p = Product(shape)
    p.check(-p.dot() + p.c, "neg:[1,0,0]")
    p.check(-p.dot() - p.c, "neg:[0,1,1]")


@over(lambda s: s.a == "xf32")
def test_xf32_drops_13_bits(shape):
    p = Product(shape)
    expected = p.dot() + p.c
    p.a = (p.a.astype(np.float32).view(np.uint32) | 0x1FFF).view(np.float32)
    p.check(expected)


@over(lambda s: s.mixed and s.cdna)
@pytest.mark.parametrize(("a", "b"), [(0, 4), (1, 2), (2, 3), (3, 0), (4, 1)])
def test_mixed_formats_and_scales(shape, a, b):
    shape = Shape(shape.target, shape.name, 64)
    shape.a, shape.b = F8F6F4[a], F8F6F4[b]
    p = Product(shape)
    modifiers = f"cbsz:{a} blgp:{b}"
    if shape.family == "mfma":
        p.check(p.dot() + p.c, modifiers)
        if shape.size == 16:
            for _ in fill_with_every_code(p.a, shape.a):
                p.c[:] = 0
                p.check(p.dot() + p.c, modifiers)
        return
    # The scales are far from 1, but cancel.
    exponents = p.random.integers(0, 3, (2, 64)) + np.array([[252], [0]])
    p.more = {SCALE_A: exponents[:1] << 8 | 0x55, SCALE_B: exponents[1:] << 16 | 0x55}
    scales = (2.0 ** (exponents - 127)).reshape(2, -1, shape.size).swapaxes(1, 2).repeat(32, axis=2)
    p.more[SCALE_A][0, 3] = 0xFF00
    scales[0, 3, :32] = np.nan
    expected = p.dot(p.a * scales[0], p.b * scales[1]) + p.c
    p.check(expected, f"op_sel:[1,0,0] op_sel_hi:[0,1,0] {modifiers}")


FORMAT_NAMES = "matrix_a_fmt:MATRIX_FMT_{} matrix_b_fmt:MATRIX_FMT_{}"


@over(lambda s: s.target == "gfx1250" and s.family == "wmma" and s.mixed)
@pytest.mark.parametrize(("a", "b"), [(0, 4), (1, 2), (2, 3), (3, 0), (4, 1)])
def test_wmma_mixes_formats(shape, a, b):
    shape = Shape(shape.target, shape.name, 32)
    shape.a, shape.b = F8F6F4[a], F8F6F4[b]
    p = Product(shape)
    p.check(p.dot() + p.c, FORMAT_NAMES.format(shape.a.upper(), shape.b.upper()))


@over(lambda s: s.target == "gfx1250" and s.scaled)
def test_wmma_scales_each_block(shape):
    """A's scales are E8M0, and B's are E4M3 in the second half of the wave."""
    shape = Shape(shape.target, shape.name, 32)
    shape.a = shape.b = "fp4"
    p, block = Product(shape), 16 if shape.family.endswith("16") else 32
    exponents = p.random.integers(126, 129, (32, 128 // block), np.uint8)
    factors = p.random.choice([0.5, 1.5, 2], exponents.shape).astype(FLOATS["fp8"])
    p.more = {SCALE_A: exponents.view(np.uint32).T, SCALE_B: factors.view(np.uint32).T}
    a = p.a * (2.0 ** (exponents[: shape.rows] - 127.0)).repeat(block, axis=1)
    b = p.b * factors[16:].astype(np.float64).repeat(block, axis=1)
    formats = FORMAT_NAMES.format("FP4", "FP4") if shape.mixed else ""
    scales = "matrix_b_scale:MATRIX_SCALE_ROW1 matrix_b_scale_fmt:MATRIX_SCALE_FMT_E4M3"
    p.check(p.dot(a, b) + p.c, f"{formats} {scales}")


@pytest.mark.parametrize(("scale", "factor"), [("0", 1), ("s2", 4)])
def test_a_scalar_scale_on_gfx1250(scale, factor):
    """The manual: an SGPR gives its low byte, and the constant 0 is a scale of 1."""
    name = "v_wmma_scale_f32_16x16x128_f8f6f4"
    text = f"s_mov_b32 s2, 0x12345681\n{name} v[24:31], v[8:23], v[8:23], 0, {scale}, 0"
    got = launch(
        Shape("gfx1250", name, 32), text, {8: np.full((16, 32), 0x38383838)}, None, slice(24, 32)
    )
    assert (got.view(np.float32) == 128 * factor).all()


def test_4x4_blocks_leave_the_vector_registers_alone():
    text = "v_mfma_f32_4x4x1f32 a[0:3], v0, v1, 0"
    lanes = np.arange(64)
    inputs = {0: np.float32([lanes, *np.ones((7, 64))]).view(np.uint32)}
    wanted, got = step(Shape("gfx90a", text.split()[0], 64), text, inputs, accum_offset=8)
    wanted[256:260] = np.float32([(lanes & ~3) + i for i in range(4)]).view(np.uint32)
    np.testing.assert_array_equal(got, wanted)


def test_a_scale_of_two_doubles_a_product_of_ones():
    name = "v_mfma_scale_f32_16x16x128_f8f6f4"
    text = f"{name} v[0:3], v[4:11], v[12:19], 0, v20, v21 op_sel_hi:[0,0,0]"
    inputs = {4: np.full((16, 64), 0x38383838), 20: np.full((2, 64), [[128], [127]])}
    _, got = step(Shape("gfx950", name, 64), text, inputs)
    assert (got[:4].view(np.float32) == 256).all()


@pytest.mark.parametrize("host", ["avx2", "avx2x2"])
def test_other_hosts_give_the_same_bits(host):
    chosen = "test_product[ and f32_16x16x16 and not (gfx950 or 8_ or bf16)"
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", __file__, "-k", chosen],
        env={**os.environ, "WAVEJIT_HOST": host},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("target", ["gfx1100", "gfx1201", "gfx942"])
def test_mxfp4_is_refused_by_name(target):
    name = "v_mfma_scale_f32_16x16x128_f8f6f4"
    with pytest.raises(wavejit.Error, match=f"(?s)not supported.*{name}|{name}.*not supported"):
        assemble(target, 64, f"{name} v[0:3], v[4:7], v[8:11], 0, v20, v21 cbsz:4 blgp:4")


def test_another_targets_machine_code_faults():
    # gfx950's v_mfma_f32_16x16x32_f16 v[0:3], v[4:7], v[8:11], 0
    body = ".long 0xd3d40000, 0x02021104"
    assemble("gfx950", 64, body).wave(block=64).step()
    with pytest.raises(wavejit.Fault, match="d3d40000"):
        assemble("gfx942", 64, body).wave(block=64).step()
