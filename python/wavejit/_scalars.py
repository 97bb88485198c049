"""The types that metadata names, and Python's numbers as values of them."""

import ctypes
import operator
import struct
from collections.abc import Sequence
from typing import Any, SupportsIndex

from ._errors import ArgumentError
from ._host import describe

_CODES = {
    **{f"int{8 << i}": code for i, code in enumerate("bhiq")},
    **{f"uint{8 << i}": code for i, code in enumerate("BHIQ")},
    **{f"float{16 << i}": code for i, code in enumerate("efd")},
}


class NumberType:
    def __init__(self, name: str) -> None:
        """The name is NumPy's."""
        self.name = name
        self.struct = struct.Struct("<" + _CODES[name])

    def pack(self, value: Any) -> bytes:
        if type(value) is not int and type(value) is not float:
            value = _plain_number(value)
        try:
            return self.struct.pack(value)
        except (struct.error, OverflowError):
            if isinstance(value, float) and "int" in self.name:
                raise ArgumentError(f"expected an integer, but got the float {value}") from None
            raise ArgumentError(f"{value} is out of range for {self.name}") from None


def _plain_number(value: Any) -> int | float:
    if isinstance(value, ctypes._SimpleCData):
        value = value.value
    elif getattr(value, "shape", None) == () and hasattr(value, "item"):
        value = value.item()
    if not isinstance(value, int | float):
        raise ArgumentError(f"expected a number, but got {describe(value)}")
    return value


def unsigned(value: Any, bits: int, what: str) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise ArgumentError(f"{what} must be an integer, not {value!r}") from None
    if number >> bits:
        raise ArgumentError(f"{what} must be from 0 to {(1 << bits) - 1}, not {number}")
    return number


Shape = SupportsIndex | Sequence[SupportsIndex]


def sizes_of(shape: Any, what: str) -> tuple[int, int, int, int]:
    """The number of dimensions, then the size in each of three."""
    if type(shape) is int and 0 <= shape < 2**32:
        return 1, shape, 1, 1
    if not hasattr(shape, "__len__") or getattr(shape, "ndim", None) == 0:
        return 1, unsigned(shape, 32, what), 1, 1
    if not 1 <= len(shape) <= 3:
        raise ArgumentError(f"{what} must have one to three dimensions, not {len(shape)}")
    x, y, z, *_ = *[unsigned(size, 32, what) for size in shape], 1, 1
    return len(shape), x, y, z
