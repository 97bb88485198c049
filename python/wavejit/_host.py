"""Host memory through the buffer protocol or DLPack, with no need for NumPy."""

import ctypes
from typing import TYPE_CHECKING, Any

from . import _dlpack
from ._errors import ArgumentError

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

# Py_buffer is ten words, and the first is the address. Its layout is part of the stable ABI.
_PyBuffer = ctypes.c_size_t * 10
_get_buffer = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, _PyBuffer, ctypes.c_int)(
    ("PyObject_GetBuffer", ctypes.pythonapi)
)
_release_buffer = ctypes.PYFUNCTYPE(None, _PyBuffer)(("PyBuffer_Release", ctypes.pythonapi))
first_byte = ctypes.c_char.from_buffer
_KINDS = {
    code: kind
    for codes, kind in {
        "bhilqn": "int",
        "BHILQNPc": "uint",
        "efdg": "float",
        "Z": "complex",
        "?": "bool",
    }.items()
    for code in codes
}


def describe(value: object) -> str:
    return "None" if value is None else type(value).__name__


def view_of(value: Any, expected: str = "an array") -> memoryview:
    """A checked view, which keeps the memory from being freed or resized."""
    try:
        view = memoryview(value)
    except TypeError:
        raise ArgumentError(f"expected {expected}, but got {describe(value)}") from None
    except ValueError as error:
        if not hasattr(value, "dtype"):
            raise ArgumentError(str(error)) from None
        # The protocol has no format for bfloat16 and its like.
        view = memoryview(value.view(f"V{value.dtype.itemsize}"))
    if not view.c_contiguous and view.nbytes:
        raise ArgumentError(
            f"the array is not C-contiguous (shape {view.shape}, strides {view.strides});"
            " numpy.ascontiguousarray makes a copy that is"
        )
    if len(view.format) > 1 or view.format == "O":
        _check_format(view)
    return view


def array_of(value: Any) -> tuple[memoryview, str]:
    """A view as `view_of` gives, and NumPy's name for its numbers, which is empty for records."""
    try:
        view = view_of(value)
    except ArgumentError:
        if not hasattr(value, "__dlpack__") or hasattr(value, "__array_interface__"):
            raise
        shared = _dlpack.share(value)
        view = view_at(shared.address, shared.nbytes, shared.capsule)
        return view.toreadonly() if shared.readonly else view, shared.type
    code = view.format.lstrip("<=@")
    if code[0] == "T":
        return view, ""
    if code[-1] == "x":  # The protocol has no format for it.
        return view, str(getattr(getattr(value, "dtype", None), "name", f"void{8 * view.itemsize}"))
    return view, f"{_KINDS.get(code[0], 'void')}{8 * view.itemsize}"


def _check_format(view: memoryview) -> None:
    codes = "".join(view.format.split(":")[::2])  # Without the names of fields.
    if "O" in codes:
        raise ArgumentError("the array holds Python objects, not numbers")
    if view.itemsize > 1 and (">" in codes or "!" in codes):
        raise ArgumentError("the byte order is big-endian, and the GPU's is little-endian")


def address_of(view: memoryview) -> int:
    if not view.nbytes:
        return 0
    if not view.readonly:
        return ctypes.addressof(first_byte(view))
    buffer = _PyBuffer()
    _get_buffer(view, buffer, 0)
    address: int = buffer[0]
    _release_buffer(buffer)
    return address


def view_at(address: int | None, size: int, owner: object) -> memoryview:
    """Bytes that belong to `owner`, which the view keeps alive."""
    # ctypes caches an array type for each length, so all views are cut from one.
    memory: Any = _AllMemory.from_address(address or 0)
    memory.owner = owner
    return memoryview(memory).cast("B")[:size]


_AllMemory = ctypes.c_ubyte * (1 << 47)


def as_array(view: memoryview, dtype: "DTypeLike") -> "NDArray[Any]":
    import numpy

    return numpy.frombuffer(view, dtype)
