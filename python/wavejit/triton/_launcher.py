"""Launches one compiled kernel."""

import ctypes
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .._arguments import ARGUMENT, HOST, VALUE
from .._checker import Checker
from .._code import Code
from .._device import Device
from .._errors import ArgumentError, CheckFailed
from .._host import address_of, view_at
from .._kernel import LaunchResult, Plan, Surroundings
from ._interface import allocator, differs, get_cache_manager
from ._memory import Array, Extent, extent_of, live_tensors
from ._session import LAUNCH_OPTIONS, Purpose, Session, call, purpose
from ._signature import POINTER, Signature, new_cell

_SCRATCH = ("global scratch", "profile scratch")  # Pointers that follow the kernel's own.
_CHECKER = LAUNCH_OPTIONS.index("checker")


def _uses(metadata: Any, *operations: str) -> list[bool]:
    """Whether the kernel may have each of Triton's operations."""
    path = get_cache_manager(metadata.hash).get_file(f"{metadata.name[:150]}.ttgir")
    text = path and Path(path).read_text()
    return [text is None or operation in text for operation in operations]


class _Loaded:
    """A kernel on a device, with room for its arguments. Use it under the device's lock."""

    def __init__(self, device: Device, code: Code, signature: Signature) -> None:
        self.kernel = device.load(code).kernel()
        self.names = [*signature.names, *_SCRATCH]
        self.types = [*signature.types, POINTER, POINTER]
        self.cells = [new_cell(each) for each in self.types]
        taken = [each.size for each in self.kernel.info.parameters or ()]
        if taken != [ctypes.sizeof(each) for each in self.cells]:
            differs(f"{self.kernel.name} takes values of {taken} bytes for {self.types}")
        self.arguments = ctypes.create_string_buffer(ARGUMENT.size * len(self.cells))
        for index in range(len(self.cells)):
            self._pass_cell(index)
        self.name_table = (ctypes.c_char_p * len(self.names))(*map(str.encode, self.names))
        self.last_plan: tuple[tuple[Any, ...], Plan] | None = None

    def _pass_cell(self, index: int) -> None:
        cell = self.cells[index]
        place = VALUE, ctypes.addressof(cell), ctypes.sizeof(cell)
        ARGUMENT.pack_into(self.arguments, index * ARGUMENT.size, *place)

    def bind(self, values: Sequence[Any]) -> tuple[list[Extent], bool]:
        """Gives the pointers' memory, and whether one of them is a bare address."""
        extents, has_address, index = [], False, 0
        try:
            for index, value in enumerate(values):
                if self.types[index] is not POINTER:
                    self.cells[index].value = value
                elif value is None or isinstance(value, int):
                    self.cells[index].value = value or 0
                    self._pass_cell(index)
                    has_address |= bool(value)
                else:
                    kind, _, pointer, end = extent = extent_of(value)
                    ARGUMENT.pack_into(
                        self.arguments, index * ARGUMENT.size, kind, pointer, end - pointer
                    )
                    extents.append(extent)
        except (TypeError, OverflowError) as error:
            where = f"cannot launch kernel {self.kernel.name}: argument '{self.names[index]}'"
            raise ArgumentError(f"{where}: {error}") from None
        return extents, has_address

    def run(
        self, shape: tuple[Any, ...], more: list[Extent], at_host_addresses: bool
    ) -> LaunchResult:
        __tracebackhide__ = True
        table = b"".join([ARGUMENT.pack(kind, start, end - start) for kind, start, _, end in more])
        key: tuple[Any, ...] = shape, table, at_host_addresses
        last, self.last_plan = self.last_plan, None
        if last is not None and last[0] == key:
            key, plan = last  # The plan points at that key's table.
        else:
            place = address_of(memoryview(table))
            names = ctypes.addressof(self.name_table)
            plan = Plan(shape, Surroundings(names, place, len(more), at_host_addresses))
        result = self.kernel._run(plan, self.arguments, len(self.cells))
        if plan.timeout is None:
            self.last_plan = key, plan
        return result


def _raise_findings(checker: Checker) -> None:
    __tracebackhide__ = True
    if findings := checker.findings:
        error = CheckFailed(str(checker).rstrip())
        error.findings = findings
        raise error


class Launcher:
    def __init__(self, source: Any, metadata: Any) -> None:
        self._metadata = metadata
        self._block = metadata.num_warps * metadata.warp_size
        self._signature = Signature(source, metadata)
        # A pointer that is made from an integer may be any tensor's.
        self._makes_pointers, self._has_atomics = _uses(metadata, "tt.int_to_ptr", "atomic_")

    def _scratch(self, groups: tuple[int, int, int], is_kernel_call: bool) -> list[Any]:
        metadata = self._metadata
        sizes = metadata.global_scratch_size, metadata.profile_scratch_size
        own: list[Any] = [
            np.zeros(size * math.prod(groups), np.uint8).view(Array) if size else None
            for size in sizes
        ]
        if sizes[0] and not is_kernel_call:
            own[0] = allocator.get()(own[0].size, metadata.global_scratch_align, 0)
        return own

    def launch(
        self, session: Session, groups: tuple[int, int, int], code: Code, arguments: Sequence[Any]
    ) -> None:
        __tracebackhide__ = True
        why, kernel_call = purpose.get(), call.get()
        if why is Purpose.COMPILE or 0 in groups:
            return
        options = (kernel_call or session).options
        checker = Checker(session.checks) if session.checks else None
        if checker is not None:
            options = (*options[:_CHECKER], checker, *options[_CHECKER + 1 :])
        # Each program is a cluster along x.
        cluster = self._metadata.num_ctas
        groups = groups[0] * cluster, groups[1], groups[2]
        values, others = self._signature.flatten(arguments)
        values += self._scratch(groups, kernel_call is not None)
        turns = session.device._turns
        with turns.lock:
            turns.check_idle()
            loaded = session.kernels.get(code)
            if loaded is None:
                loaded = session.kernels[code] = _Loaded(session.device, code, self._signature)
            extents, has_address = loaded.bind(values)
            follows_pointers = has_address or self._makes_pointers
            if follows_pointers:
                others += live_tensors()
            more = [each for each in extents if each[1] != each[2]] + list(map(extent_of, others))
            if self._has_atomics:  # One on a half or a byte takes the whole dword.
                more += [
                    (kind, start & -4, start, end + 3 & -4)
                    for kind, start, _, end in extents
                    if (start | end) & 3
                ]
            saved = _save(extents + more) if why is Purpose.TRY else []
            try:
                result = loaded.run(
                    (groups, self._block, self._metadata.shared, cluster, *options),
                    more,
                    follows_pointers or self._signature.holds_host_addresses,
                )
            finally:
                session.launches += 1
                for start, content in saved:
                    ctypes.memmove(start, content, len(content))
        if kernel_call is not None:
            kernel_call.result = result
        if checker is not None:
            _raise_findings(checker)


def _save(extents: list[Extent]) -> list[tuple[int, bytes]]:
    spans = {(start, end) for kind, start, _, end in extents if kind == HOST and start != end}
    return [(start, bytes(view_at(start, end - start, None))) for start, end in spans]
