"""A GPU: an address space with modules and buffers in it."""

import ctypes
import os
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from . import _native
from ._code import Code, HiddenArguments
from ._engine import DEFAULT_TARGET
from ._errors import InputError
from ._handle import Handle, Turns
from ._host import address_of, array_of
from ._memory import Buffer
from ._module import Module
from ._native import check, decode, encode, library
from ._scalars import unsigned

Loadable = Code | str | os.PathLike[str] | bytes | bytearray | memoryview


@dataclass(frozen=True)
class DeviceProperties:
    """A target with no model of its own has the figures of the nearest one."""

    target: str
    model: str
    wave_size: int
    max_block_size: int
    lds_bytes: int  # The most for one workgroup.
    compute_units: int
    waves_per_unit: int
    clock_mhz: int
    memory_clock_mhz: int
    memory_bus_bits: int
    memory_bytes: int
    l2_bytes: int


class Device:
    """One emulated GPU. Threads may share it, and their launches then take turns."""

    def __init__(self, target: str = DEFAULT_TARGET) -> None:
        self.target = target
        self._turns = Turns()
        self._handle = Handle("device", library.wavejit_device_create, encode(target, "the target"))

    @cached_property
    def properties(self) -> DeviceProperties:
        raw = _native.DeviceProperties(ctypes.sizeof(_native.DeviceProperties))
        check(library.wavejit_device_get_properties(self._handle.pointer, ctypes.byref(raw)))
        numbers = (getattr(raw, field.name) for field in fields(DeviceProperties)[2:])
        return DeviceProperties(decode(raw.target), decode(raw.model), *numbers)

    def load(
        self,
        code: Loadable,
        *,
        wave_size: int | None = None,
        options: Sequence[str] = (),
        hidden_arguments: HiddenArguments = None,
    ) -> Module:
        """Loads a file (a code object, .s or .cl), a code object's bytes, or a `Code`."""
        return Module(self, _to_code(code, self.target, wave_size, options, hidden_arguments))

    def assemble(
        self,
        source: str | bytes,
        *,
        wave_size: int | None = None,
        hidden_arguments: HiddenArguments = None,
    ) -> Module:
        """Assembles and loads kernels, each with its .amdhsa_kernel block."""
        code = Code.assemble(
            source, self.target, wave_size=wave_size, hidden_arguments=hidden_arguments
        )
        return Module(self, code)

    def compile(
        self,
        source: str | bytes,
        *,
        wave_size: int | None = None,
        options: Sequence[str] = (),
        hidden_arguments: HiddenArguments = None,
    ) -> Module:
        """Compiles and loads OpenCL C. `options`, such as "-DN=4", go to Clang."""
        code = Code.compile(
            source,
            self.target,
            wave_size=wave_size,
            options=options,
            hidden_arguments=hidden_arguments,
        )
        return Module(self, code)

    def allocate(self, nbytes: int) -> Buffer:
        """Zeroed memory."""
        size = ctypes.c_size_t(unsigned(nbytes, 64, "the size"))
        return self._buffer(library.wavejit_buffer_allocate, size)

    def register(self, array: object) -> Buffer:
        """Gives an array a lasting GPU address, for use in other memory. Nothing is copied."""
        view, type_name = array_of(array)
        place = ctypes.c_void_p(address_of(view)), ctypes.c_size_t(view.nbytes)
        return self._buffer(
            library.wavejit_buffer_register, *place, view.readonly, host=view, type_name=type_name
        )

    def _buffer(
        self, create: Any, *arguments: object, host: memoryview | None = None, type_name: str = ""
    ) -> Buffer:
        handle = Handle(
            "buffer", create, self._handle.pointer, *arguments, turns=self._turns, needs=host
        )
        memory = _native.Memory()
        check(library.wavejit_buffer_get_memory(handle.pointer, ctypes.byref(memory)))
        return Buffer(memory, handle, self._handle, host, type_name)

    def __repr__(self) -> str:
        return f"wavejit.Device({self.target!r})"


def _to_code(
    code: Loadable,
    target: str | None,
    wave_size: int | None,
    options: Sequence[str],
    hidden_arguments: HiddenArguments,
) -> Code:
    if not isinstance(code, Code | bytes | bytearray | memoryview):
        return Code.from_file(
            code, target, wave_size=wave_size, options=options, hidden_arguments=hidden_arguments
        )
    if wave_size is not None or options:
        raise InputError("wave_size and options are for source, and this code is already built")
    if not isinstance(code, Code):
        return Code.from_bytes(code, target, hidden_arguments=hidden_arguments)
    if hidden_arguments is not None:
        raise InputError("give hidden_arguments when the Code is made")
    return code


def load(
    code: Loadable,
    target: str | None = None,
    *,
    wave_size: int | None = None,
    options: Sequence[str] = (),
    hidden_arguments: HiddenArguments = None,
) -> Module:
    """Loads code on a new device, whose target is the code's own unless one is given."""
    built = _to_code(code, target, wave_size, options, hidden_arguments)
    return Device(target or built.target).load(built)
