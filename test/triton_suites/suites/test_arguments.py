from typing import NamedTuple

import pytest
import torch
import triton
import triton.language as tl
from triton.experimental import gluon
from triton.experimental.gluon import language as gl
from triton.tools.tensor_descriptor import TensorDescriptor


@triton.jit
def copy(source, stride, out, COUNT: tl.constexpr):
    places = tl.arange(0, COUNT)
    tl.store(out + places, tl.load(source + places * stride).to(out.dtype.element_ty))


@pytest.mark.parametrize("dtype", ["bfloat16", "float8_e5m2", "float8_e4m3fn", "int64", "bool"])
def test_dtypes(dtype):
    x = torch.arange(64, device="cuda").to(getattr(torch, dtype))
    out = torch.empty(64, device="cuda")
    copy[(1,)](x, 1, out, 64)
    assert out.tolist() == x.float().tolist()


@triton.jit
def look_back(source, distance, out):
    tl.store(out, tl.load(source - distance))


def test_views_of_one_storage():
    x = torch.arange(256.0).cuda()
    look_back[(1,)](x[100:101], 30, x[129:])
    assert x[128:131].tolist() == [128, 70, 130]


def test_a_reinterpreted_tensor():
    x = torch.full((64,), -1, dtype=torch.int8, device="cuda")
    out = torch.empty(64, dtype=torch.int32, device="cuda")
    copy[(1,)](triton.reinterpret(x, tl.uint8), 1, out, 64)
    assert set(out.tolist()) == {255}


@triton.jit
def scalars(
    out, n: tl.int64, s: tl.float64, h: tl.float16, b: tl.bfloat16, flag, big, huge, absent
):
    tl.store(out, n * n)
    tl.store(out + 1, s)
    tl.store(out + 2, h)
    tl.store(out + 3, b)
    tl.store(out + 4, flag)
    tl.store(out + 5, big)
    tl.store(out + 6, huge)
    tl.static_assert(absent is None)


def test_scalars():
    out = torch.empty(7, dtype=torch.float64, device="cuda")
    scalars[(1,)](out, 100_000, 0.1, 1.5, -2.5, True, 2**63 + 2**12, 1e300, None)
    assert out.tolist() == [1e10, 0.1, 1.5, -2.5, 1, 2**63 + 2**12, float("inf")]


class Scaled(NamedTuple):
    data: torch.Tensor
    factors: tuple


@triton.jit
def scale(given, out):
    tl.store(out, tl.load(given.data) * given.factors[0] + given.factors[1] + given.factors[2])


def test_tuples():
    x, out = torch.tensor([3.0], device="cuda"), torch.empty(1, device="cuda")
    scale[(1,)](Scaled(x, (2.0, 1, 32)), out)
    assert out.item() == 39


@triton.jit
def move_tile(source, out):
    out.store([0, 32], source.load([16, 16]) + 1)


def test_host_descriptors():
    x, out = torch.randn(24, 40, device="cuda"), torch.zeros(16, 64, device="cuda")
    move_tile[(1,)](*(TensorDescriptor.from_tensor(each, [16, 32]) for each in (x, out)))
    expected = torch.nn.functional.pad(x[16:, 16:], (0, 8, 0, 8)) + 1
    assert torch.equal(out, torch.cat([torch.zeros_like(expected), expected], 1))


@triton.jit
def load_block(source, out):
    block = source.load([1, 0, 2, 0, 8]).reshape(2 * 2 * 2 * 4 * 8)
    tl.store(out + tl.arange(0, 256), block)


def test_a_descriptor_of_five_dimensions():
    x, out = torch.randn(3, 3, 5, 6, 16, device="cuda"), torch.zeros(256, device="cuda")
    load_block[(1,)](TensorDescriptor.from_tensor(x, [2, 2, 2, 4, 8]), out)
    assert torch.equal(out, x[1:3, :2, 2:4, :4, 8:].flatten())


@triton.jit
def follow(table, out):
    source = tl.load(table + tl.program_id(0)).to(tl.pointer_type(tl.float32))
    tl.store(out + tl.program_id(0), tl.load(source + 1))


def test_pointers_in_memory():
    rows = [torch.tensor([0.0, value], device="cuda") for value in (5, 6, 7)]
    table = torch.tensor([row.data_ptr() for row in rows], device="cuda")
    out = torch.empty(3, device="cuda")
    follow[(3,)](table, out)
    assert out.tolist() == [5, 6, 7]


@gluon.jit
def count(out, WAVE: gl.constexpr):
    places = gl.arange(0, 256, layout=gl.BlockedLayout([1], [WAVE], [4], [0]))
    gl.store(out + places, places)


def test_gluon():
    out = torch.empty(256, dtype=torch.int32, device="cuda")
    count[(1,)](out, triton.runtime.driver.active.get_current_target().warp_size)
    assert out.tolist() == list(range(256))


def test_an_empty_grid_and_an_empty_tensor():
    out = torch.ones(64, device="cuda")
    copy[(0,)](torch.empty(0, device="cuda"), 1, out, 64)
    assert out.sum() == 64


@triton.jit
def talk(x):
    value = tl.load(x + tl.program_id(0))
    tl.device_print("value", value)
    tl.device_assert(value < 10, "too large")


def test_print_and_assert(capsys):
    talk[(2,)](torch.tensor([3, 4], dtype=torch.int32, device="cuda"), debug=True, num_warps=1)
    lines = set(capsys.readouterr().out.splitlines())
    assert lines == {"pid (0, 0, 0) idx () value: 3", "pid (1, 0, 0) idx () value: 4"}
    with pytest.raises(RuntimeError, match="too large"):
        talk[(2,)](torch.tensor([3, 40], dtype=torch.int32, device="cuda"), debug=True, num_warps=1)


@triton.jit
def add_to_last(x, COUNT: tl.constexpr):
    tl.atomic_add(x + COUNT - 1, 1.5)


def test_an_atomic_on_the_last_half():
    x = torch.ones(15, dtype=torch.bfloat16, device="cuda")
    add_to_last[(2,)](x, 15)
    assert x[-2:].tolist() == [1, 4]
