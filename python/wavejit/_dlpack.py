"""Arrays that share their memory through DLPack, as PyTorch's and JAX's do. See dlpack.h."""

import ctypes
import math
from typing import Any, NamedTuple

from ._errors import ArgumentError

_HOST_DEVICES = (1, 3, 11)  # Plain memory, and memory that CUDA or ROCm has pinned.
_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
_BOOL = 6
_READ_ONLY = 1
_VERSIONED = b"dltensor_versioned"


class _Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_size_t),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


class _Versioned(ctypes.Structure):
    _fields_ = (("head", ctypes.c_uint64 * 3), ("flags", ctypes.c_uint64), ("tensor", _Tensor))


_name_of = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(
    ("PyCapsule_GetName", ctypes.pythonapi)
)
_pointer_of = ctypes.PYFUNCTYPE(ctypes.c_size_t, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class Shared(NamedTuple):
    address: int
    nbytes: int
    readonly: bool
    type: str  # As NumPy would name it.
    capsule: object  # It keeps the memory alive.


def _export(array: Any) -> object:
    if getattr(array, "requires_grad", False):
        array = array.detach()
    try:
        try:
            return array.__dlpack__(max_version=(1, 0), copy=False)
        except TypeError:  # It is from before DLPack 1.0.
            return array.__dlpack__()
    except (BufferError, RuntimeError, ValueError) as error:
        raise ArgumentError(f"the array cannot share its memory: {error}") from None


def _check_contiguous(tensor: _Tensor, shape: list[int]) -> None:
    if not tensor.strides or 0 in shape:
        return
    strides = tensor.strides[: tensor.ndim]
    if any(n != 1 and strides[i] != math.prod(shape[i + 1 :]) for i, n in enumerate(shape)):
        raise ArgumentError(
            f"the array is not C-contiguous (shape {tuple(shape)}, strides {tuple(strides)});"
            " in PyTorch, .contiguous() makes a copy that is"
        )


def share(array: Any) -> Shared:
    capsule = _export(array)
    name = _name_of(capsule)
    if name == _VERSIONED:
        managed = _Versioned.from_address(_pointer_of(capsule, name))
        tensor, readonly = managed.tensor, bool(managed.flags & _READ_ONLY)
    else:
        tensor, readonly = _Tensor.from_address(_pointer_of(capsule, name)), False
    if tensor.device_type not in _HOST_DEVICES:
        raise ArgumentError("the array is on a device, and must be in the host's memory")
    shape = tensor.shape[: tensor.ndim]
    _check_contiguous(tensor, shape)
    # The later codes are all small floats.
    kind = "bool" if tensor.code == _BOOL else f"{_KINDS.get(tensor.code, 'float')}{tensor.bits}"
    nbytes = -(-math.prod(shape) * tensor.bits * tensor.lanes // 8)
    return Shared(tensor.data + tensor.byte_offset, nbytes, readonly, kind, capsule)
