"""Triton's kernels against NumPy, under the checkers and in tier 2."""

import json
import subprocess
import sys

import ml_dtypes
import numpy as np
import pytest
import triton
import triton.language as tl
import wavejit
from wavejit.triton import Kernel

from examples.triton import kernels, reference

on_targets = pytest.mark.parametrize("target", ["gfx1201", "gfx1250", "gfx942"])


def random(*shape, dtype="f4"):
    return np.random.default_rng(shape).standard_normal(shape).astype(dtype)


def launch(function, target, grid, *arguments, **options):
    """The last array is the output. A checker keeps a launch in tier 1, so tier 2 has its own."""
    *_, out = (each for each in arguments if isinstance(each, np.ndarray))
    kernel, checker = Kernel(function, target)[grid], wavejit.Checker("race,wait,uninit")
    kernel(*arguments, checker=checker, **options)
    assert str(checker) == ""
    first = out.tobytes()
    out.fill(0)
    kernel(*arguments, tier=2, **options)
    assert out.tobytes() == first


@pytest.mark.parametrize("target", ["gfx1100", "gfx1201", "gfx1250", "gfx950"])
def test_matmul(target):
    a, b, c = random(70, 80, dtype="f2"), random(100, 80, dtype="f2"), np.zeros((70, 100), "f4")
    launch(kernels.matmul, target, (2, 2), a, b, c, 70, 100, 80, TILE=64, DEPTH=32)
    np.testing.assert_allclose(c, a.astype("f8") @ b.astype("f8").T, atol=1e-4)


@on_targets
def test_softmax(target):
    x, y = random(5, 781), np.zeros((5, 781), "f4")
    launch(kernels.softmax, target, (5,), x, y, 781, WIDTH=1024)
    np.testing.assert_allclose(y, reference.softmax(x), rtol=1e-5)


@on_targets
def test_layer_norm(target):
    x, (gain, bias), y = random(4, 300, dtype="f2"), random(2, 300), np.zeros((4, 300), "f4")
    launch(kernels.layer_norm, target, (4,), x, gain, bias, y, 300, 1e-5, WIDTH=512)
    x = x.astype("f8")
    expected = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5)
    np.testing.assert_allclose(y, expected * gain + bias, atol=1e-5)


@on_targets
def test_flash_attention(target):
    (q, k, v), out = random(3, 2, 90, 32, dtype="f2"), np.zeros((2, 90, 32), "f4")
    launch(kernels.attention, target, (3, 2), q, k, v, out, 90, 0.2, HEAD=32, TILE=32, num_warps=2)
    np.testing.assert_allclose(out, reference.attention(q, k, v, 0.2), atol=2e-3)


@triton.autotune([triton.Config({"COUNT": 4})], key=[])
@triton.jit
def gather(source, stride, out, COUNT: tl.constexpr):
    tl.store(out + tl.arange(0, COUNT), tl.load(source + tl.arange(0, COUNT) * stride))


def test_strides_and_mistakes():
    kernel, out = Kernel(gather, "gfx1100"), np.zeros(4, "f4")
    column = random(4, 5)[:, 2]
    kernel[lambda meta: (meta["COUNT"] // 4,)](column, 5, out)
    assert out.tolist() == column.tolist()
    with pytest.raises(wavejit.Fault, match="past the end of argument 0"):
        kernel[(1,)](column, 6, out)
    with pytest.raises(wavejit.ArgumentError, match="'num_wraps'"):
        kernel[(1,)](column, 5, out, num_wraps=2)


def test_without_triton():
    script = "import sys; sys.modules['triton'] = None; import wavejit.triton"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "pip install triton" in done.stderr


@triton.autotune(
    [triton.Config({"ADDED": n}, pre_hook=lambda given: given["out"].fill(7)) for n in (1, 2, 3)],
    key=[],
    prune_configs_by={"early_config_prune": lambda configs, *_, **__: configs[1:]},
    restore_value=["out"],
)
@triton.jit
def annotated(small, out, n: tl.int64, s: tl.float64, ADDED: tl.constexpr):
    tl.store(out, tl.load(out) + ADDED + n * n + s + tl.load(small).to(tl.float32))


def test_triton_binds_the_arguments():
    small, out = np.full(1, 1.5, ml_dtypes.float8_e5m2), np.zeros(1)
    before = triton.runtime.driver._active
    assert Kernel(annotated, "gfx942")[(1,)](small, out, 100_000, 0.1).wave_instructions > 0
    assert out[0] == 7 + 2 + 1e10 + 0.1 + 1.5
    assert triton.runtime.driver._active is before


@triton.jit
def scaled(a, scales, c):
    rows, pairs, blocks = tl.arange(0, 32), tl.arange(0, 64), tl.arange(0, 4)
    left = tl.load(a + rows[:, None] * 64 + pairs[None, :])
    right = tl.load(a + rows[None, :] * 64 + pairs[:, None])
    scale = tl.load(scales + rows[:, None] * 4 + blocks[None, :])
    tl.store(
        c + rows[:, None] * 32 + rows[None, :],
        tl.dot_scaled(left, scale, "e2m1", right, scale, "e2m1"),
    )


@pytest.mark.parametrize("target", ["gfx1100", "gfx1201", "gfx942", "gfx950", "gfx1250"])
def test_its_assembly_gives_what_its_binary_does(target, tmp_path):
    ones, twos = np.full((32, 64), 0x22, np.uint8), np.full((32, 4), 128, np.uint8)
    c = np.zeros((32, 32), "f4")
    Kernel(scaled, target)[(1,)](ones, twos, c)
    assert (c == 128 * 2 * 2).all()
    c.fill(0)
    (assembly,), (details,) = tmp_path.rglob("*.amdgcn"), tmp_path.rglob("scaled.json")
    kernel, null = wavejit.load(assembly).kernel(), wavejit.Address(0)
    lds = json.loads(details.read_text())["shared"]
    kernel(ones, twos, c, null, null, block=4 * kernel.info.wave_size, lds=lds)
    assert (c == 128 * 2 * 2).all()
