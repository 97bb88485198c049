"""Code on a device, with its own globals."""

import ctypes
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from . import _native
from ._code import Code
from ._handle import Handle
from ._kernel import Kernel
from ._memory import Buffer
from ._native import check, decode, encode, library

if TYPE_CHECKING:
    from ._device import Device


@dataclass(frozen=True)
class Statistics:
    """Totals since a module was loaded."""

    launches: int
    wave_instructions: int
    patterns: int
    decode_seconds: float
    compile_seconds: float
    run_seconds: float
    approximate: tuple[str, ...]  # The approximate instructions that were reached.


def read_statistics(get: Any, owner: Handle) -> Statistics:
    raw = _native.query(_native.Statistics, get, owner.pointer)
    statistics = Statistics(
        launches=raw.launches,
        wave_instructions=raw.wave_instructions,
        patterns=raw.patterns,
        decode_seconds=raw.decode_seconds,
        compile_seconds=raw.compile_seconds,
        run_seconds=raw.run_seconds,
        approximate=tuple(decode(raw.approximate[i]) for i in range(raw.approximate_count)),
    )
    library.wavejit_statistics_destroy(ctypes.byref(raw))
    return statistics


class Module:
    """Loaded code. It is unloaded when nothing refers to it, its kernels or its globals."""

    def __init__(self, device: "Device", code: Code) -> None:
        self.device = device
        self.code = code
        pointers = device._handle.pointer, code._handle.pointer
        self._handle = Handle("module", library.wavejit_module_load, *pointers, turns=device._turns)
        self._kernels: dict[str | None, Kernel] = {}

    def kernel(self, name: str | None = None) -> Kernel:
        """The name may be left out if there is one kernel. `module[name]` is the same."""
        if name not in self._kernels:
            self._kernels[name] = Kernel(self.device, self.code, self._handle, name)
        return self._kernels[name]

    def __getitem__(self, name: str) -> Kernel:
        return self.kernel(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self.code.kernels)

    @cached_property
    def globals(self) -> Mapping[str, Buffer]:
        """The module's variables by name. They keep their values between launches."""
        return MappingProxyType({name: self._global(name) for name in self.code.global_sizes})

    def _global(self, name: str) -> Buffer:
        memory = _native.Memory()
        find = library.wavejit_module_find_global
        check(find(self._handle.pointer, encode(name, "the name"), ctypes.byref(memory)))
        return Buffer(memory, self._handle, self.device._handle)

    def reset(self) -> None:
        """Gives every global the value that it had after loading."""
        with self.device._turns.lock:
            self.device._turns.check_idle()
            check(library.wavejit_module_reset(self._handle.pointer))

    @property
    def statistics(self) -> Statistics:
        return read_statistics(library.wavejit_module_get_statistics, self._handle)

    def __repr__(self) -> str:
        return f"<wavejit.Module on {self.device.target}: {', '.join(self)}>"
