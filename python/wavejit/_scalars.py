"""The types that metadata names, and Python's numbers as values of them."""

import ctypes
import operator
import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, SupportsIndex

from ._errors import ArgumentError
from ._host import describe

_CODES = {
    "char": "b",
    "uchar": "B",
    "short": "h",
    "ushort": "H",
    "int": "i",
    "uint": "I",
    "long": "q",
    "ulong": "Q",
    "half": "e",
    "float": "f",
    "double": "d",
}
_CODES |= {f"{u}int{8 << i}_t": c for u in ("", "u") for i, c in enumerate("BHIQ" if u else "bhiq")}
_CODES |= {f"{k}{8 << i}": c for k in "iu" for i, c in enumerate("bhiq" if k == "i" else "BHIQ")}
_CODES |= {"f16": "e", "f32": "f", "f64": "d"}
_TYPE = re.compile(rf"({'|'.join(_CODES)})(2|3|4|8|16)?")
FLOAT_CODES = "efd"


@dataclass(frozen=True)
class NumberType:
    code: str  # As in the struct module.
    size: int
    lanes: int = 1

    @staticmethod
    def parse(name: str) -> "NumberType | None":
        """None for a struct, a typedef or no name at all."""
        name = re.sub(r"\b(const|volatile|restrict)\b", "", name).strip()
        match = _TYPE.fullmatch(name.replace("unsigned ", "u"))
        if match is None:
            return None
        code = _CODES[match[1]]
        return NumberType(code, struct.calcsize(code), int(match[2] or 1))

    @property
    def name(self) -> str:
        """NumPy's name for one lane."""
        kind = "float" if self.code in FLOAT_CODES else "int" if self.code.islower() else "uint"
        return f"{kind}{8 * self.size}"

    def pack(self, value: Any) -> bytes:
        """One lane's bytes."""
        if type(value) is not int and type(value) is not float:
            value = _plain_number(value)
        try:
            return struct.pack("<" + self.code, value)
        except (struct.error, OverflowError):
            if isinstance(value, float) and self.code not in FLOAT_CODES:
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


def pack_untyped(value: int | float, size: int) -> bytes:
    """A number for a parameter of which only the size is known."""
    if isinstance(value, float):
        codes = {2: "e", 4: "f", 8: "d"}
    else:
        codes = dict(zip((1, 2, 4, 8), "bhiq" if value < 0 else "BHIQ", strict=True))
    if size not in codes:
        raise ArgumentError(f"expected {size} bytes, but got {describe(value)}")
    return NumberType(codes[size], size).pack(value)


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
