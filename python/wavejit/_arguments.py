"""Python objects as a kernel's arguments, checked against its metadata."""

import ctypes
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from . import _native
from ._code import KernelInfo, Parameter
from ._errors import ArgumentError
from ._handle import Handle
from ._host import address_of, array_of, describe, first_byte, view_of
from ._memory import Buffer
from ._scalars import NumberType, unsigned

VALUE, _BUFFER, _LOCAL, HOST, HOST_READ_ONLY = range(5)
ARGUMENT = struct.Struct("iQQ")  # wavejit_argument
_pack_argument = ARGUMENT.pack
_TYPED = "pass a value that has a type, such as numpy.uint32({0}) or ctypes.c_float({0})"
_ADDRESS = NumberType("uint64")

# Makes a wavejit_argument, and adds what that points at to the list.
Binder = Callable[[Any, list[object]], bytes]


@dataclass(frozen=True)
class Local:
    """The argument for a __local pointer: this many bytes of LDS."""

    nbytes: int


@dataclass(frozen=True)
class Address:
    """A pointer argument given as a GPU address. `Address(0)` is the null pointer."""

    value: int


def _bind_bytes(data: bytes, keep: list[object]) -> bytes:
    pointer = ctypes.c_char_p(data)
    keep.append(pointer)
    return _pack_argument(VALUE, int.from_bytes(pointer, "little"), len(data))


def _bind_local(value: Any, keep: list[object]) -> bytes:
    if not isinstance(value, Local):
        raise ArgumentError(f"expected wavejit.Local(nbytes), but got {describe(value)}")
    return _pack_argument(_LOCAL, 0, unsigned(value.nbytes, 32, "the size"))


def _bind_opaque(value: Any, keep: list[object]) -> bytes:
    raise ArgumentError("wavejit cannot make an image, sampler, pipe or queue")


def _is_scalar(value: object) -> bool:
    """Whether it is one of NumPy's or ctypes' numbers. An array of no dimensions is not."""
    return isinstance(value, ctypes._SimpleCData) or (
        hasattr(value, "dtype") and not hasattr(value, "__len__")
    )


class _Pointer:
    def __init__(self, element: str, device: Handle) -> None:
        self._element = element
        self._device = device
        # Of the last writable array that passed the checks, which its like need not repeat.
        self._array_type: object = None
        self._dtype: object = None

    def bind(self, value: Any, keep: list[object]) -> bytes:
        if type(value) is self._array_type and value.dtype is self._dtype:
            try:
                first = first_byte(value)
            except (TypeError, ValueError):  # It is read-only, empty or not contiguous.
                pass
            else:
                keep.append(first)
                return _pack_argument(HOST, ctypes.addressof(first), value.nbytes)
        return self._check_and_bind(value, keep)

    def _check_and_bind(self, value: Any, keep: list[object]) -> bytes:
        if isinstance(value, Buffer):
            if value._device is not self._device:
                raise ArgumentError("the buffer is on another device")
            self._check_type(value._type)
            keep.append(value)
            if value._handle is None:
                return _bind_bytes(_ADDRESS.pack(value.address), keep)
            return _pack_argument(_BUFFER, value._handle.pointer.value, 0)
        if isinstance(value, Address):
            return _bind_bytes(_ADDRESS.pack(value.value), keep)
        view, type_name = array_of(value)
        if not view.ndim and _is_scalar(value):
            raise ArgumentError(f"expected an array, but got the scalar {value!r}")
        self._check_type(type_name)
        keep.append(view)
        if not view.readonly and hasattr(value, "__array_interface__") and hasattr(value, "dtype"):
            self._dtype, self._array_type = value.dtype, type(value)
        return _pack_argument(
            HOST_READ_ONLY if view.readonly else HOST, address_of(view), view.nbytes
        )

    def _check_type(self, given: str) -> None:
        if given in ("", self._element):
            return
        parameter = _native.ParameterInfo(kind=_BUFFER, element=self._element.encode())
        if _native.library.wavejit_parameter_check_type(ctypes.byref(parameter), given.encode()):
            raise ArgumentError(_native.decode(_native.library.wavejit_last_error()))


class _Value:
    def __init__(self, parameter: Parameter) -> None:
        self._size = parameter.size
        self._type_name = parameter.type
        self._lanes = parameter.lanes
        self._number = NumberType(parameter.element) if parameter.element else None
        # What packs Python's own numbers with no more checks.
        self._plain: dict[type, Callable[[Any], bytes]] = {}
        if self._number and self._lanes == 1:
            self._plain = dict.fromkeys((int, float), self._number.struct.pack)

    def bind(self, value: Any, keep: list[object]) -> bytes:
        try:
            data = self._plain.get(type(value), self._pack)(value)
        except (struct.error, OverflowError):
            data = self._pack(value)  # For its message.
        return _bind_bytes(data, keep)

    def _pack(self, value: Any) -> bytes:
        number = self._number
        if number is None or isinstance(value, (bytes, bytearray)):
            return self._pack_raw(value)
        if self._lanes == 1:
            return number.pack(value)
        if not hasattr(value, "__len__") or len(value) != self._lanes:
            raise ArgumentError(f"expected {self._lanes} numbers, but got {value!r}")
        return b"".join(map(number.pack, value)).ljust(self._size, b"\0")

    def _pack_raw(self, value: Any) -> bytes:
        if isinstance(value, int | float) and not _is_scalar(value):
            what = self._type_name or "its type"
            raise ArgumentError(f"the code does not say what {what} is: {_TYPED.format(value)}")
        data = _bytes_of(value, f"a number or {self._size} bytes")
        if len(data) != self._size:
            given = f"{describe(value)} has {len(data)}"
            raise ArgumentError(f"expected {self._size} bytes, but this {given}")
        return data


def _bytes_of(value: Any, expected: str) -> bytes:
    if _is_scalar(value) and hasattr(value, "tobytes"):
        return bytes(value.tobytes())  # A bfloat16 has no buffer of its own.
    return view_of(value, expected).tobytes()


class Signature:
    """Turns a call's arguments into an array of wavejit_argument."""

    def __init__(self, kernel: KernelInfo, device: Handle) -> None:
        self._kernel = kernel
        self._any_pointer = _Pointer("", device)
        self._binders = [self._binder(each, device) for each in kernel.parameters or ()]

    @staticmethod
    def _binder(parameter: Parameter, device: Handle) -> Binder:
        if parameter.kind == "buffer":
            return _Pointer(parameter.element, device).bind
        if parameter.kind == "value":
            return _Value(parameter).bind
        return _bind_local if parameter.kind == "local" else _bind_opaque

    def _bind_undeclared(self, value: Any, keep: list[object]) -> bytes:
        if _is_scalar(value):
            return _bind_bytes(_bytes_of(value, "a number"), keep)
        if isinstance(value, int | float):
            raise ArgumentError(
                f"the kernel has no metadata to give {value} a type: {_TYPED.format(value)}"
            )
        return self._any_pointer.bind(value, keep)

    def bind(self, arguments: Sequence[object], keep: list[object]) -> bytes:
        """`keep` receives what must live for as long as the result is in use."""
        binders = self._binders
        if self._kernel.parameters is None:
            binders = [self._bind_undeclared] * len(arguments)
        elif len(arguments) != len(binders):
            takes = f"{len(binders)} argument{'' if len(binders) == 1 else 's'}"
            raise ArgumentError(f"kernel {self} takes {takes}, but got {len(arguments)}")
        bound = []
        try:
            for bind, value in zip(binders, arguments):  # noqa: B905 - A keyword is slow.
                bound.append(bind(value, keep))
        except ArgumentError as error:
            raise ArgumentError(
                f"cannot launch kernel {self._kernel.name}: {self._name(len(bound))}: {error}"
            ) from None
        return b"".join(bound)

    def _name(self, index: int) -> str:
        parameters = self._kernel.parameters
        declared = _declaration(parameters[index]) if parameters else ""
        return f"argument {index} ({declared})" if declared else f"argument {index}"

    def __str__(self) -> str:
        parameters = self._kernel.parameters
        if parameters is None:
            return f"{self._kernel.name}(...)"
        declared = (_declaration(each) or each.kind for each in parameters)
        return f"{self._kernel.name}({', '.join(declared)})"


def _declaration(parameter: Parameter) -> str:
    return f"{parameter.type} {parameter.name}".strip()
