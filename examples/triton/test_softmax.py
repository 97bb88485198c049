# mypy: ignore-errors
"""A test as it is written for a GPU. Run it with pytest --wavejit-triton, or as a script."""

import torch
from kernels import softmax


def test_softmax():
    x = torch.randn(8, 1000, device="cuda")
    y = torch.empty_like(x)
    softmax[(8,)](x, y, 1000, WIDTH=1024)
    torch.testing.assert_close(y, x.softmax(1))


if __name__ == "__main__":
    test_softmax()
    print("The softmax is right on", torch.cuda.get_device_properties(0).gcnArchName)
