"""Single stepping."""

import ctypes
import enum
import os
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _native
from ._handle import Handle
from ._host import as_array, view_at
from ._lockstep import Difference, compare
from ._native import check, library
from ._scalars import unsigned

if TYPE_CHECKING:
    from numpy import uint8, uint32
    from numpy.typing import NDArray

    from ._kernel import Kernel

_VCC, _EXEC = 106, 126


class Step(enum.Enum):
    """What an instruction did. Only `ENDED` is false, so `while wave.step()` runs to the end."""

    CONTINUE = 0
    BARRIER = 1
    ENDED = 2

    def __bool__(self) -> bool:
        return self is not Step.ENDED


class _Field:
    """A field of wavejit_wave_state that can be set."""

    def __init__(self, bits: int) -> None:
        self._bits = bits

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, wave: "Wave", owner: type) -> int:
        return int(getattr(wave._state(), self._name))

    def __set__(self, wave: "Wave", value: int) -> None:
        state = wave._state()
        setattr(state, self._name, unsigned(value, self._bits, self._name))
        check(library.wavejit_wave_set_state(wave._handle.pointer, ctypes.byref(state)))


class _LaneMask:
    """One SGPR in wave32, and two in wave64."""

    def __init__(self, register: int) -> None:
        self._start = 4 * register

    def _bytes(self, wave: "Wave") -> memoryview:
        return wave._sgpr_bytes[self._start : self._start + wave.size // 8]

    def __get__(self, wave: "Wave", owner: type) -> int:
        return int.from_bytes(self._bytes(wave), "little")

    def __set__(self, wave: "Wave", value: int) -> None:
        mask = unsigned(value, wave.size, "a lane mask")
        self._bytes(wave)[:] = mask.to_bytes(wave.size // 8, "little")


class Wave:
    """A wave from `Kernel.wave`, for one thread at a time. Write to its arrays to change it."""

    pc = _Field(64)
    scc = _Field(1)
    mode = _Field(32)
    vcc = _LaneMask(_VCC)
    exec = _LaneMask(_EXEC)

    def __init__(self, kernel: "Kernel", handle: Handle) -> None:
        self.kernel = kernel
        self._handle = handle
        state = self._state()
        self.entry: int = state.pc
        self.size: int = state.wave_size
        self._sgpr_bytes = view_at(state.sgprs, 4 * state.sgpr_count, handle)
        self._vgpr_bytes = view_at(state.vgprs, 4 * state.vgpr_count * self.size, handle)
        self._lds_bytes = view_at(state.lds, state.lds_bytes, handle)

    def _state(self) -> Any:
        state = _native.WaveState(ctypes.sizeof(_native.WaveState))
        check(library.wavejit_wave_get_state(self._handle.pointer, ctypes.byref(state)))
        return state

    def step(self) -> Step:
        """Executes one instruction."""
        step = ctypes.c_int()
        turns = self.kernel.device._turns
        with turns.lock:
            turns.check_idle()
            check(library.wavejit_wave_step(self._handle.pointer, ctypes.byref(step)))
        return Step(step.value)

    def compare(
        self, path: str | os.PathLike[str], *, max_instructions: int | None = None
    ) -> Difference | None:
        """Steps this wave beside the same one in the library at `path`, which has remu's ABI.

        The result is None if they agree to the end. The wave must not have run yet.
        """
        return compare(self._handle, self.kernel.device._turns, path, max_instructions)

    @cached_property
    def sgprs(self) -> "NDArray[uint32]":
        """By operand number."""
        return as_array(self._sgpr_bytes, "uint32")

    @cached_property
    def vgprs(self) -> "NDArray[uint32]":
        """As [register, lane]."""
        return as_array(self._vgpr_bytes, "uint32").reshape(-1, self.size)

    @cached_property
    def lds(self) -> "NDArray[uint8]":
        return as_array(self._lds_bytes, "uint8")

    @property
    def wave_instructions(self) -> int:
        return int(self._state().wave_instructions)

    @property
    def instruction(self) -> str | None:
        """The next instruction's text, or None if the PC is in another function."""
        return self._listing.get(self.pc - self.entry)

    @cached_property
    def _listing(self) -> dict[int, str]:
        return self.kernel.code.disassemble(self.kernel.name)
