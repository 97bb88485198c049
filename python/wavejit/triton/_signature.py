"""From the arguments that Triton has bound to the flat list that its machine code takes."""

import ctypes
import struct
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from . import _descriptors
from ._interface import decompose_descriptor, expand_signature

POINTER = "*"
_DESCRIPTOR = "tensordesc"

# Each has a `value`, which converts as C does in Triton's own launcher.
_CELLS: dict[str, Any] = {
    **{f"i{bits}": getattr(ctypes, f"c_int{bits}") for bits in (8, 16, 32, 64)},
    **{f"u{bits}": getattr(ctypes, f"c_uint{bits}") for bits in (8, 16, 32, 64)},
    **dict.fromkeys(("i1", "u1"), ctypes.c_uint8),
    **dict.fromkeys(("fp32", "f32"), ctypes.c_float),
    "fp64": ctypes.c_double,
}


def _packed_cell(size: int, pack: Callable[[Any], bytes]) -> Any:
    def set_value(cell: Any, value: Any) -> None:
        cell[:] = pack(value)

    return type("Cell", (ctypes.c_uint8 * size,), {"value": property(fset=set_value)})


_CELLS["fp16"] = _packed_cell(2, struct.Struct("<e").pack)
_CELLS["bf16"] = _packed_cell(2, lambda value: bytes(ctypes.c_float(value))[2:])
_CELLS |= {f"{_DESCRIPTOR}{size}": _packed_cell(size, bytes) for size in (48, 80)}


def new_cell(type_name: str) -> Any:
    """Holds one argument's value during a launch."""
    return ctypes.c_uint64() if type_name == POINTER else _CELLS[type_name]()


def _leaves(
    name: str, type_name: Any, path: tuple[int, ...]
) -> Iterator[tuple[str, str, tuple[int, ...]]]:
    if isinstance(type_name, tuple):
        for index, part in enumerate(type_name):
            yield from _leaves(f"{name}[{index}]", part, (*path, index))
    elif type_name != "constexpr":
        yield name, type_name, path


class Signature:
    """`names` and `types` have an entry for each value that `flatten` gives."""

    def __init__(self, source: Any, metadata: Any) -> None:
        self.names: list[str] = []
        self.types: list[str] = []
        self._waves = metadata.num_warps
        layouts = getattr(metadata, "tensordesc_meta", None)
        self.holds_host_addresses = bool(layouts)
        remaining = iter(layouts or ())
        # The path to each value, whether it is a descriptor, and its layout if it has one.
        self._leaves: list[tuple[tuple[int, ...], bool, Any]] = []
        for index, parameter in enumerate(source.signature.items()):
            for name, type_name, path in _leaves(str(parameter[0]), parameter[1], (index,)):
                is_descriptor = type_name.startswith(_DESCRIPTOR)
                layout = next(remaining, None) if is_descriptor else None
                self._leaves.append((path, is_descriptor, layout))
                encoded = layout and f"{_DESCRIPTOR}{_descriptors.size_of(layout)}"
                for part in expand_signature([type_name], layouts, encoded):
                    self.names.append(name)
                    self.types.append(POINTER if part.startswith(POINTER) else part)

    def flatten(self, arguments: Sequence[Any]) -> tuple[list[Any], list[Any]]:
        """Gives the values, and the tensors that only their descriptors point at."""
        if self._leaves and len(arguments) <= self._leaves[-1][0][0]:
            raise TypeError(
                f"the launch has {len(arguments)} arguments, and none for {self.names[-1]}; "
                "constexpr ones count too"
            )
        values, described = [], []
        for path, is_descriptor, layout in self._leaves:
            value: Any = arguments
            for index in path:
                value = value[index]
            if not is_descriptor:
                values.append(value)
            elif layout is None:
                values += decompose_descriptor(value)
            else:
                values += (
                    _descriptors.encode(value, layout, self._waves),
                    *value.shape,
                    *value.strides,
                )
                described.append(value.base)
        return values, described
