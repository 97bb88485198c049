"""Triton's programs of several workgroups, and its specialised warps, on gfx1250."""

import numpy as np
import pytest
import triton
import triton.language as tl
import wavejit
from triton.experimental import gluon
from triton.experimental.gluon import language as gl
from triton.experimental.gluon.language.amd.gfx1250 import async_copy, cluster, tdm
from wavejit.triton import Kernel


@triton.jit
def number(out):
    places = (tl.program_id(1) * 3 + tl.program_id(0)) * 512 + tl.arange(0, 512)
    tl.store(out + places, tl.load(out + places) + places)


# Pairs of workgroups want the same rows, so their loads are multicast.
@gluon.jit
def copy_tile(source, out, BY_TENSOR: gl.constexpr):
    groups: gl.constexpr = [[0, 0], [1, 0]]
    lanes: gl.constexpr = gl.BlockedLayout([1, 8], [4, 8], [4, 1], [1, 0], groups)
    layout: gl.constexpr = gl.SwizzledSharedLayout(1, 1, 1, [1, 0], groups)
    first = 32 * gl.program_id(0)
    rows = first + gl.arange(0, 32, gl.SliceLayout(1, lanes))
    places = rows[:, None] * 64 + gl.arange(0, 64, gl.SliceLayout(0, lanes))[None, :]
    shared = gl.allocate_shared_memory(gl.int16, [32, 64], layout)
    cluster.arrive()
    cluster.wait()
    if BY_TENSOR:
        tensor = tdm.make_tensor_descriptor(source, (96, 64), (64, 1), (32, 64), layout)
        tdm.async_load(tensor, [first, 0], shared)
        tdm.async_wait(0)
    else:
        async_copy.global_to_shared(shared, source + places)
        async_copy.commit_group()
        async_copy.wait_group(0)
    gl.store(out + places, shared.load(lanes))


@gluon.jit
def running_sum(source, out, WARPS: gl.constexpr):
    places = gl.arange(0, 256, gl.BlockedLayout([1], [32], [WARPS], [0]))
    gl.store(out + places, gl.associative_scan(gl.load(source + places), 0, add))


@gluon.jit
def add(a, b):
    return a + b


@gluon.jit
def two_sums(source, out):
    gl.warp_specialize(
        [(running_sum, (source, out, 4)), (running_sum, (source + 256, out + 256, 4))], [4]
    )


WAYS = [{"tier": 1, "threads": 1}, {"tier": 2, "threads": 2}]


def run(function, grid, *arguments, **options):
    """Gives the last argument after each way to run it, and the instructions that it reached."""
    kernel, results = Kernel(function, "gfx1250"), []
    checker = wavejit.Checker("race,wait", profile=True)
    for way in [*WAYS, {"checker": checker}]:
        results.append(np.zeros_like(arguments[-1]))
        kernel[grid](*arguments[:-1], results[-1], **way, **options)
    assert not checker.findings
    return results, {row["instruction"].split()[0] for row in checker.profile}


def numbers(*shape, dtype):
    return np.random.default_rng(0).integers(1, 9, shape).astype(dtype)


@pytest.mark.parametrize("groups", [2, 4, 16])
def test_the_workgroups_of_a_program_share_its_tensors(groups):
    expected = np.arange(6 * 512, dtype="i4")
    results, _ = run(number, (3, 2), expected, num_ctas=groups, num_warps=1)
    np.testing.assert_equal(results, 3 * [expected])


@pytest.mark.parametrize(
    ("by_tensor", "load"), [(True, "tensor_load_to_lds"), (False, "cluster_load_async_to_lds_b128")]
)
def test_multicast(by_tensor, load):
    source = numbers(96, 64, dtype="i2")
    results, reached = run(copy_tile, (3,), source, source, BY_TENSOR=by_tensor, num_ctas=4)
    np.testing.assert_equal(results, 3 * [source])
    assert load in reached


def test_specialised_warps_meet_at_named_barriers():
    source = numbers(2, 256, dtype="i4")
    results, reached = run(two_sums, (1,), source, source)
    np.testing.assert_equal(results, 3 * [source.cumsum(axis=1)])
    assert "s_barrier_join" in reached
