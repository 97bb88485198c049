"""The host memory behind a pointer argument."""

import gc
import sys
from typing import Any

import numpy as np

from .._arguments import HOST, HOST_READ_ONLY
from .._errors import ArgumentError

# The kind of wavejit_argument, the first byte that may be reached, the pointer, and the end.
Extent = tuple[int, int, int, int]


class Array(np.ndarray[Any, Any]):
    """A NumPy array with the methods that Triton and its autotuner call on a tensor."""

    def data_ptr(self) -> int:
        return int(self.ctypes.data)

    def ptr_range(self) -> int:
        if self.flags.c_contiguous or not self.size:
            return self.nbytes
        steps = zip(self.shape, self.strides, strict=True)
        return sum((count - 1) * step for count, step in steps) + self.itemsize

    def zero_(self) -> None:
        self[...] = 0

    def clone(self) -> "Array":
        return self.copy()

    def copy_(self, other: "Array") -> None:
        self[...] = other


def _extent_of_tensor(torch: Any, tensor: Any) -> Extent:
    # A mode would be called for each of these.
    with torch._C.DisableTorchFunction():
        if not tensor.is_cpu:
            raise ArgumentError(f"it is on the device {tensor.device}, and must be on the CPU")
        storage, pointer = tensor.untyped_storage(), tensor.data_ptr()
    start = storage.data_ptr()
    # A tensor with no elements has a null pointer.
    return (HOST, start, pointer, start + storage.nbytes()) if pointer else (HOST, 0, 0, 0)


def extent_of(value: Any) -> Extent:
    """A kernel may reach a tensor's whole storage, but only the span of an array's elements."""
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(value, torch.Tensor):
        return _extent_of_tensor(torch, value)
    if isinstance(value, Array):
        start = value.data_ptr()
        return (
            HOST if value.flags.writeable else HOST_READ_ONLY,
            start,
            start,
            start + value.ptr_range(),
        )
    if hasattr(value, "base"):  # As triton.reinterpret makes.
        kind, start, _, end = extent_of(value.base)
        return kind, start, value.data_ptr(), end
    raise ArgumentError(f"the size of the memory of a {type(value).__name__} is unknown")


def live_tensors() -> list[Any]:
    """Every tensor of the process that a pointer in memory could point at."""
    torch = sys.modules.get("torch")
    if torch is None:
        return []
    tensors = [each for each in gc.get_objects() if issubclass(type(each), torch.Tensor)]
    with torch._C.DisableTorchFunction():
        return [
            each
            for each in tensors
            if type(each) in (torch.Tensor, torch.nn.Parameter)
            and each.is_cpu
            and torch._C._has_storage(each)
        ]
