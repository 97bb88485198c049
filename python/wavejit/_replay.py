"""Launches that `wavejit exec --capture` saved."""

import ctypes
import os
from typing import Any

from . import _native
from ._checker import Checker
from ._control import Control
from ._debugger import Debugger
from ._handle import Handle, Turns
from ._host import view_at
from ._kernel import RESULT, LaunchResult, Matrix, Plan, Tier, explained
from ._module import Statistics, read_statistics
from ._native import check, decode, encode, library
from ._scalars import unsigned
from ._watch import Print


def _ranges(rows: Any, count: int) -> tuple[range, ...]:
    contents = (rows[i].contents for i in range(count))
    return tuple(range(each.address, each.address + each.size) for each in contents)


class Replay:
    """A .launch file, with its own memory. It needs no device."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        name = encode(os.fsdecode(path), "the path")
        self._turns = Turns()
        self._handle = Handle("replay", library.wavejit_replay_from_file, name)
        get = library.wavejit_replay_get_info
        info = _native.query(_native.ReplayInfo, get, self._handle.pointer)
        self.target = decode(info.target)
        self.kernel = decode(info.kernel)
        self.groups: tuple[int, ...] = tuple(info.groups)
        self.block: tuple[int, ...] = tuple(info.block)
        # The first 8 bytes of each, which for a pointer are the address.
        self.arguments: tuple[int, ...] = tuple(
            info.arguments[i].contents.value for i in range(info.argument_count)
        )
        self.saved = _ranges(info.saved, info.saved_count)
        self.written = _ranges(info.written, info.written_count)
        self.wave_instructions: int = info.wave_instructions  # These two are the original's.
        self.fault = decode(info.fault) or None

    def run(
        self,
        *,
        threads: int | None = None,
        tier: Tier = "auto",
        max_instructions: int | None = None,
        control: Control | None = None,
        timeout: float | None = None,
        checker: Checker | None = None,
        print: Print | None = None,
        matrix: Matrix = "exact",
    ) -> LaunchResult:
        """Restores the memory and runs the kernel. The options are those of `Kernel.launch`."""
        options = threads, tier, max_instructions, control, timeout, checker, print, matrix
        plan = Plan((1, 1, 0, None, *options))
        call = library.wavejit_replay_run, self._handle.pointer, plan.options, plan.result
        if status := self._turns.run(plan.watch, *call):
            raise explained(_native.last_error(status), timeout, control)
        return LaunchResult._make(RESULT.unpack_from(plan.result, 8))

    def debug(
        self,
        *,
        max_instructions: int | None = None,
        checker: Checker | None = None,
        matrix: Matrix = "exact",
    ) -> Debugger:
        """Restores the memory. The kernel starts when a command says so."""
        plan = Plan(
            (1, 1, 0, None, None, "auto", max_instructions, None, None, checker, None, matrix)
        )
        create = library.wavejit_debugger_from_replay, self._handle.pointer, plan.options
        handle = Handle("debugger", *create, turns=self._turns)
        return Debugger(handle, self._turns)

    def memory(self, address: int, nbytes: int) -> memoryview:
        """A view of saved memory. Before any run, it holds the input."""
        place = (
            ctypes.c_uint64(unsigned(n, 64, "the address and size")) for n in (address, nbytes)
        )
        found = _native.Memory()
        check(library.wavejit_replay_get_memory(self._handle.pointer, *place, ctypes.byref(found)))
        return view_at(found.host, found.size, self._handle)

    @property
    def differing_pages(self) -> int:
        """How many of the pages that the original wrote now hold other bits."""
        pages, first = ctypes.c_uint64(), ctypes.c_uint64()
        with self._turns.lock:
            compare = library.wavejit_replay_compare
            check(compare(self._handle.pointer, ctypes.byref(pages), ctypes.byref(first)))
        return pages.value

    @property
    def statistics(self) -> Statistics:
        return read_statistics(library.wavejit_replay_get_statistics, self._handle)

    def __repr__(self) -> str:
        return f"<wavejit.Replay of {self.kernel} on {self.target}>"
