"""gfx1250's tensor and asynchronous copies, with the descriptors and waits that Triton makes."""

import numpy as np
import pytest
import wavejit
from triton.experimental import gluon
from triton.experimental.gluon import language as gl
from triton.experimental.gluon.language.amd.gfx1250 import async_copy, mbarrier, tdm
from wavejit.triton import Kernel

LANES = gl.constexpr(gl.BlockedLayout([1, 8], [4, 8], [4, 1], [1, 0]))
PLAIN = gl.constexpr(gl.SwizzledSharedLayout(1, 1, 1, [1, 0]))
PADDED = gl.constexpr(gl.PaddedSharedLayout.with_identity_for([[64, 8]], [16, 64], [1, 0]))


@gluon.jit
def tile_of(array, pitch):
    rows = gl.arange(0, 16, gl.SliceLayout(1, LANES))
    return array + rows[:, None] * pitch + gl.arange(0, 64, gl.SliceLayout(0, LANES))[None, :]


@gluon.jit
def load_tile(source, out, rows, columns, WAIT: gl.constexpr):
    tensor = tdm.make_tensor_descriptor(source, (rows, columns), (columns, 1), (16, 64), PADDED)
    shared = gl.allocate_shared_memory(tensor.dtype, [16, 64], PADDED)
    if WAIT == "barrier":
        layout: gl.constexpr = mbarrier.MBarrierLayout()
        barrier = gl.allocate_shared_memory(gl.int64, [1], layout)
        mbarrier.init(barrier, count=4)
        tdm.async_load(tensor, [8, 32], shared, mbarrier=barrier)
        mbarrier.wait(barrier, 0)
    else:
        tdm.async_load(tensor, [8, 32], shared)
        tdm.async_wait(WAIT)
    gl.store(tile_of(out, 64), shared.load(LANES))


@gluon.jit
def store_tile(source, out, rows, columns):
    tensor = tdm.make_tensor_descriptor(out, (rows, columns), (columns, 1), (16, 64), PLAIN)
    shared = gl.allocate_shared_memory(tensor.dtype, [16, 64], PLAIN)
    shared.store(gl.load(tile_of(source, 64)))
    tdm.async_store(tensor, [8, 32], shared)
    tdm.async_wait(0)


@gluon.jit
def copy_block(source, out):
    layout: gl.constexpr = gl.SwizzledSharedLayout(1, 1, 1, [4, 3, 2, 1, 0])
    block: gl.constexpr = (4, 2, 2, 2, 16)
    a = tdm.make_tensor_descriptor(source, (5, 3, 4, 2, 20), (480, 160, 40, 20, 1), block, layout)
    b = tdm.make_tensor_descriptor(out, block, (128, 64, 32, 16, 1), block, layout)
    shared = gl.allocate_shared_memory(a.dtype, block, layout)
    tdm.async_load(a, [2, 1, 3, 0, 8], shared)
    tdm.async_wait(0)
    tdm.async_store(b, [0, 0, 0, 0, 0], shared)
    tdm.async_wait(0)


@gluon.jit
def gather_rows(source, indices, out):
    tensor = tdm.make_tensor_descriptor(source, (40, 64), (64, 1), (16, 64), PLAIN)
    shared = gl.allocate_shared_memory(tensor.dtype, [16, 64], PLAIN)
    whole: gl.constexpr = gl.SliceLayout(1, gl.BlockedLayout([16, 1], [1, 32], [1, 4], [1, 0]))
    tdm.async_gather(tensor, gl.load(indices + gl.arange(0, 16, whole)), shared)
    tdm.async_wait(0)
    gl.store(tile_of(out, 64), shared.load(LANES))


@gluon.jit
def copy_through_lds(source, out, PENDING: gl.constexpr):
    shared = gl.allocate_shared_memory(source.dtype.element_ty, [16, 64], PLAIN)
    async_copy.global_to_shared(shared, tile_of(source, 128))
    async_copy.commit_group()
    async_copy.wait_group(PENDING)
    async_copy.shared_to_global(tile_of(out, 64), shared)
    async_copy.commit_group()
    async_copy.wait_group(0)


def numbers(*shape, dtype="i2"):
    return np.random.default_rng(0).integers(1, 100, shape).astype(dtype)


def findings(function, *arguments, **options):
    """Runs it under the checks, then again in tier 2."""
    kernel, checker = Kernel(function, "gfx1250")[(1,)], wavejit.Checker("race,wait")
    again = [each.copy() if isinstance(each, np.ndarray) else each for each in arguments]
    kernel(*arguments, checker=checker, **options)
    kernel(*again, tier=2, **options)
    np.testing.assert_equal(again, list(arguments))
    return {finding["check"] for finding in checker.findings}


@pytest.mark.parametrize(("dtype", "wait"), [("i1", 0), ("i2", "barrier"), ("i8", 0)])
def test_a_load_is_padded_in_lds_and_zero_past_the_tensor(dtype, wait):
    source, out = numbers(21, 75, dtype=dtype), np.ones((16, 64), dtype)
    assert findings(load_tile, source, out, 21, 75, WAIT=wait) == set()
    np.testing.assert_array_equal(out, np.pad(source[8:, 32:], [(0, 3), (0, 21)]))


def test_a_store_stops_at_the_tensors_edge():
    source, out = numbers(16, 64), np.zeros((21, 75), "i2")
    assert findings(store_tile, source, out, 21, 75) == set()
    np.testing.assert_array_equal(out, np.pad(source[:13, :43], [(8, 0), (32, 0)]))


def test_five_dimensions():
    source, out = numbers(5, 3, 4, 2, 20), np.ones((4, 2, 2, 2, 16), "i2")
    assert findings(copy_block, source, out) == set()
    np.testing.assert_array_equal(out, np.pad(source, (0, 16))[2:6, 1:3, 3:5, :2, 8:24])


@pytest.mark.parametrize("dtype", ["i2", "i4"])
def test_gathered_rows(dtype):
    source, out = numbers(40, 64), np.ones((16, 64), "i2")
    indices = (np.arange(16) * 7 % 45).astype(dtype)
    assert findings(gather_rows, source, indices, out) == set()
    np.testing.assert_array_equal(out, np.pad(source, [(0, 5), (0, 0)])[indices])


def test_asynchronous_copies():
    source, out = numbers(16, 128), np.zeros((16, 64), "i2")
    assert findings(copy_through_lds, source, out, PENDING=0) == set()
    np.testing.assert_array_equal(out, source[:, :64])


def test_missing_waits_are_found():
    out = np.zeros((16, 64), "i2")
    assert "wait" in findings(copy_through_lds, numbers(16, 128), out, PENDING=1)
    assert "wait" in findings(load_tile, numbers(21, 75), out, 21, 75, WAIT=1)


def test_a_tensor_past_its_array_faults():
    with pytest.raises(wavejit.Fault, match="past the end of argument 0"):
        findings(load_tile, numbers(20, 75), np.zeros((16, 64), "i2"), 21, 75, WAIT=0)
