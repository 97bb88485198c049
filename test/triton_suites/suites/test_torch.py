from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
import triton
import triton.language as tl
from torch.utils.checkpoint import checkpoint


@triton.jit
def double(x, COUNT: tl.constexpr):
    places = x + tl.arange(0, COUNT)
    tl.store(places, 2 * tl.load(places))


def test_a_move_is_a_copy_and_staying_is_not():
    original = np.ones(8, "f4")
    for move in (
        torch.Tensor.cuda,
        lambda x: x.to("cuda:0"),
        lambda x: x.to(0),
        lambda x: torch.as_tensor(x, device=0),
    ):
        x = move(torch.from_numpy(original))
        before = x.cpu()
        double[(1,)](move(x).to(x.device).to(x), 8)
        assert (original[0], before[0], x[0]) == (1, 1, 2)


def test_tensors_know_where_they_are():
    x = torch.ones(4, device=triton.runtime.driver.active.get_active_torch_device())
    with torch.device("cuda"):
        by_default = torch.zeros(2)
    layer = torch.nn.Linear(4, 4).cuda()
    for each in (x, x[1:], x + 1, x.half(), x.new_zeros(2), x.max(0).values, layer(x), by_default):
        assert each.is_cuda and each.device == torch.device("cuda", 0)
    for each in (torch.ones(1), x.cpu(), x.to("cpu") * 2, torch.zeros_like(x, device="cpu")):
        assert not each.is_cuda and each.device.type == "cpu"


class Doubling(torch.autograd.Function):
    @staticmethod
    def forward(context, x):
        y = x.clone()
        double[(1,)](y, 8)
        return y

    @staticmethod
    def backward(context, gradient):
        assert gradient.is_cuda
        result = torch.empty(8, device="cuda").copy_(gradient)
        double[(1,)](result, 8)
        return result


def test_autograd():
    x = torch.randn(8, device="cuda", requires_grad=True)
    Doubling.apply(x).sum().backward()
    torch.testing.assert_close(x.grad, torch.full((8,), 2.0).cuda())


def test_seeds_streams_and_properties():
    generator = torch.Generator(device="cuda").manual_seed(3)
    torch.cuda.manual_seed(3)
    with torch.cuda.device(0), torch.cuda.stream(torch.cuda.Stream()):
        assert torch.rand(1, device="cuda") == torch.rand(1, device="cuda", generator=generator)
    torch.cuda.synchronize()
    with torch.autocast("cuda"):
        assert (torch.ones(2, 2).cuda() @ torch.ones(2, 2).cuda()).dtype == torch.float16
    target = triton.runtime.driver.active.get_current_target()
    properties = torch.cuda.get_device_properties(0)
    assert torch.version.hip and (properties.gcnArchName, properties.warp_size) == (
        target.arch,
        target.warp_size,
    )
    x = torch.zeros(8, device="cuda")
    assert triton.testing.do_bench(lambda: double[(1,)](x, 8), warmup=1, rep=1) > 0


@torch.library.custom_op("suite::doubled", mutates_args=(), device_types="cuda")
def doubled(x: torch.Tensor) -> torch.Tensor:
    y = torch.empty(8, device="cuda").copy_(x)
    double[(1,)](y, 8)
    return y


def test_operators_that_are_registered_for_the_gpu():
    x = torch.ones(8)
    assert doubled(x.cuda()).sum() == 16
    library = torch.library.Library("aten", "IMPL")
    library.impl("neg", doubled, "CUDA")
    library.impl("mul.Tensor", lambda tensor, _: doubled(tensor), "CUDA")
    assert (x.cuda().neg()[0], x.neg()[0], (x.cuda() * 5)[0], (x * 5)[0]) == (2, -1, 2, 5)
    library._destroy()
    assert x.cuda().neg()[0] == -1


def test_halves_are_summed_in_float32():
    layer = torch.nn.LayerNorm(8).to("cuda", torch.bfloat16)
    x = torch.tensor([1, -1], dtype=torch.bfloat16, device="cuda").repeat(4096, 4)
    layer(x).sum().backward()
    assert layer.bias.grad.tolist() == [4096] * 8
    assert torch.mm(x.T, x, out_dtype=torch.float32)[0, :2].tolist() == [4096, -4096]


def test_training_on_another_thread():
    def train():
        layer = torch.nn.Linear(4, 4, device="cuda")
        optimizer, before = torch.optim.AdamW(layer.parameters()), layer.bias.detach().cpu()
        checkpoint(layer, torch.ones(4, device="cuda"), use_reentrant=False).sum().backward()
        optimizer.step()
        return (layer.bias.cpu() < before).all()

    with ThreadPoolExecutor() as pool:
        assert pool.submit(train).result()


@triton.jit
def fill(x, COUNT: tl.constexpr, value):
    tl.store(x + tl.arange(0, COUNT), value)


def test_a_compiled_kernel_needs_its_constants_too():
    x = torch.zeros(8, device="cuda")
    compiled = fill[(1,)](x, 8, 2.0)
    with pytest.raises(TypeError, match="arguments"):
        compiled[(1, 1, 1)](x, 3.0)
