import torch
import triton
import triton.language as tl


@triton.jit
def fill(unused, destination, COUNT: tl.constexpr):
    tl.store(destination + tl.arange(0, COUNT), tl.program_id(0))


def test_overrun():
    fill[(1,)](1, torch.empty(63, device="cuda"), 64)


def test_race():
    fill[(2,)](1, torch.empty(256, device="cuda"), 256)


def test_sound():
    out = torch.ones(256, device="cuda")
    fill[(1,)](1, out, 256)
    assert not out.any()
