"""The hardware's bits, against the same rules in exact fractions."""

import os
import subprocess
import sys
from types import SimpleNamespace

import ml_dtypes
import numpy as np
import pytest
import wavejit

from . import models
from .layouts import FLOATS, Shape, over, pack, width
from .product import D, Product
from .running import launch, step

KINDS = ["usual", "wide", "few", "tiny", "huge", "special"]


def operand(random, element, size, kind, is_sum=False):
    """Values of the format, which may be any NaN."""
    info = ml_dtypes.finfo(FLOATS[element])
    lowest, highest = info.minexp - info.nmant, info.maxexp - 1
    root = 1 if is_sum else 2
    exponents = {
        "wide": (max(lowest, -40), min(highest, 20)),
        "tiny": (lowest, info.minexp // root + 6) if is_sum or lowest > -100 else (-78, -50),
        "huge": (highest // root - 3, highest // root + 1),
    }.get(kind, (-3, 2))
    values = random.uniform(1, 2, size) * 2.0 ** random.integers(*exponents, size)
    if kind == "few":
        values = random.choice([0, 0, 1, 1, 2, 3, 2.0**-6, 1 + 2.0**-info.nmant, 128], size)
    with np.errstate(over="ignore"):
        typed = (values * random.choice([-1, 1], size)).astype(FLOATS[element])
    codes = typed.view(f"u{typed.itemsize}")
    if kind == "special":
        edges = np.array([0, -0.0, np.inf, -np.inf, np.nan, info.max, info.smallest_subnormal])
        edges = random.choice(edges.astype(typed.dtype).view(codes.dtype), size)
        anything = random.integers(0, 1 << info.bits, size, codes.dtype)
        choice = random.random(size)
        codes[:] = np.select([choice < 0.08, choice < 0.16], [edges, anything], codes)
    return typed


def floats(typed, element):
    if element == "xf32":
        typed = (typed.view(np.uint32) & 0xFFFFE000).view(np.float32)
    with np.errstate(invalid="ignore"):
        return typed.astype(np.float64)


def codes_of(typed):
    return typed.view(f"u{typed.itemsize}")


def is_sampled(shape):
    """Shapes of 32 differ only in their layout, and the model is slow."""
    return shape.size < 32 or shape.a == "f16"


@over(lambda s: models.has_model(s) and is_sampled(s))
def test_a_product_has_the_models_bits(shape):
    p = Product(shape)
    for kind in KINDS:
        p.a = operand(p.random, shape.a, p.a.shape, kind)
        p.b = operand(p.random, shape.b, p.b.shape, kind)
        p.c = operand(p.random, shape.result, p.c.shape, kind, is_sum=True)
        text, registers = p.text(), p.registers("vvv", D)
        tile = slice(D, D + len(p.output_registers(p.c)))
        got = step(shape, text, registers)[1][tile]
        np.testing.assert_array_equal(launch(shape, text, registers, None, tile), got)

        a, b = floats(p.a, shape.a), p.met(floats(p.b, shape.b))
        wanted, is_checked = codes_of(p.c).copy(), p.random.random(p.c.shape) < 48 / p.c.size
        for at in zip(*is_checked.nonzero(), strict=True):
            wanted[at] = models.dot(shape, a[at[:2]].tolist(), b[at].tolist(), int(wanted[at]))
        if shape.target == "gfx90a":  # Its model has no NaNs of its own.
            got[np.isnan(got.view(np.float32))] = 0x7FC00000
            wanted[np.isnan(wanted.view(np.float32))] = 0x7FC00000
        bits = 32 if shape.replicated else width(shape.result)
        checked = is_checked * ((1 << width(shape.result)) - 1)
        checked, wanted = (pack(x, shape.output_place, bits, shape.wave) for x in (checked, wanted))
        np.testing.assert_array_equal(got & checked, wanted & checked, kind)


@pytest.mark.parametrize(
    ("c", "second", "wanted"),
    [(1.5, -32, 0), (1.5, -31, 1), (2 - 2.0**-22, -32, 0), (2.0**-127, -32, 0)],
)
def test_cdna3_keeps_31_bits_before_it_rounds(c, second, wanted):
    """The first product is half of C's last place, and the second may break the tie."""
    p = Product(Shape("gfx942", "v_mfma_f32_16x16x16_bf16", 64))
    scale = 2.0**-63 if c < 1 else 1.0
    p.a[:], p.b[:], p.c[:] = 0, scale, c
    p.a[..., :2] = scale * 2.0**-24, scale * 2.0**second
    got = step(p.shape, p.text(), p.registers("vvv", D))[1][D]
    assert (got == np.float32(c).view(np.uint32) + wanted).all()


DOTS = [
    (target, f"v_dot2_{result}_{element}", (element, element), result)
    for target in ("gfx1100", "gfx1201")
    for result, element in [("f32", "f16"), ("f32", "bf16"), ("f16", "f16"), ("bf16", "bf16")]
] + [
    ("gfx1201", f"v_dot4_f32_{a}_{b}", (a, b), "f32")
    for a in ("fp8", "bf8")
    for b in ("fp8", "bf8")
]


@pytest.mark.parametrize(("target", "name", "formats", "result"), DOTS)
def test_a_dot_product_is_one_step_whatever_mode_says(target, name, formats, result):
    random = np.random.default_rng(11)
    shape = SimpleNamespace(target=target, wave=64, cdna=False)
    text = f"s_round_mode 0xf\ns_denorm_mode 0\n{name} v4, v1, v2, v3"
    for kind in KINDS * 4:
        a, b = (operand(random, each, (64, 32 // width(each)), kind) for each in formats)
        c = codes_of(operand(random, result, 64, kind, is_sum=True))
        rows = np.stack([a.view(np.uint32)[:, 0], b.view(np.uint32)[:, 0], c.astype(np.uint32)])
        lanes = zip(floats(a, "").tolist(), floats(b, "").tolist(), c.tolist(), strict=True)
        wanted = [models.STEPS[target](*lane, formats, result) for lane in lanes]
        for tier in (1, 2):
            got = launch(shape, text, {1: rows, 4: np.zeros((1, 64))}, None, slice(4, 5), tier=tier)
            np.testing.assert_array_equal(got[0], wanted, kind)


@over(lambda s: s.a == "bf16" and s.result == "f32" and s.size == 16 and s.depth == 16)
def test_fast_adds_the_products_to_c_in_order_of_k(shape):
    p = Product(shape)
    p.a *= 2.0 ** p.random.integers(-12, 12, p.a.shape)
    total = p.c
    for k in range(shape.depth):
        total = np.float32(total + p.dot(p.a[..., [k]], p.b[..., [k]]))
    assert (total != np.float32(p.dot() + p.c)).any()
    p.check(total)


@pytest.mark.parametrize("host", ["avx2", "avx2x2"])
def test_other_hosts_give_the_same_bits(host):
    chosen = (
        "in_order_of_k or models_bits and (16x16x16_bf16 or 32_fp8_bf8 or 16b_f16 or 32_f16-64)"
    )
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", __file__, "-k", chosen],
        env={**os.environ, "WAVEJIT_HOST": host},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout


def test_an_unknown_rule_lists_the_choices():
    shape = SimpleNamespace(target="gfx1100", wave=32, cdna=False)
    with pytest.raises(wavejit.ArgumentError, match="'exact' or 'fast', not 'quick'"):
        launch(shape, "", {}, None, slice(1, 2), matrix="quick")


@pytest.mark.parametrize("tier", [1, 2])
def test_kernels_neither_see_nor_change_the_rule(tier):
    shape = SimpleNamespace(target="gfx1100", wave=32, cdna=False)
    text = """s_setreg_imm32_b32 hwreg(HW_REG_MODE), {}
              s_getreg_b32 s2, hwreg(HW_REG_MODE)
              v_mov_b32 v4, s2
              v_dot2_f32_f16 v5, v1, v1, -2.0"""
    ones = {1: np.full((1, 32), 0x3C003C00)}
    for mode, matrix, total in [(0x4000F0, "exact", 0x34000000), (0xF0, "fast", 0)]:
        got = launch(shape, text.format(mode), ones, None, slice(4, 6), tier=tier, matrix=matrix)
        assert got[:, 0].tolist() == [0xF0, total]
