"""Launches."""

import ctypes
import operator
import struct
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from . import _native
from ._arguments import Signature
from ._checker import Checker
from ._code import Code, read_kernel_info
from ._control import Control
from ._debugger import Debugger
from ._errors import ArgumentError, Cancelled
from ._handle import Handle
from ._host import describe
from ._native import encode, library
from ._scalars import Shape, sizes_of, unsigned
from ._watch import POLL, PRINT, Print, Watch
from ._wave import Wave

if TYPE_CHECKING:
    from ._device import Device

Tier = Literal["auto", 1, 2]
Matrix = Literal["exact", "fast"]

_TIERS = {"auto": 0, 1: 1, 2: 2, "1": 1, "2": 2}
_MATRICES = ("exact", "fast")
_OPTIONS = struct.Struct("N3I3IIIiIQPPPPQPPPPNQQ3Q")  # wavejit_launch_options
_ResultWords = ctypes.c_uint64 * 3  # wavejit_launch_result
RESULT = struct.Struct("Qd")  # The same, after its size.
_launch = library.wavejit_launch


class LaunchResult(NamedTuple):
    wave_instructions: int
    run_seconds: float  # Without the time spent compiling.


class Surroundings(NamedTuple):
    """Some fields of wavejit_launch_options. The addresses must outlast the launch."""

    argument_names: int = 0
    more_memory: int = 0
    more_memory_count: int = 0
    at_host_addresses: bool = False


_PLAIN = Surroundings()


def _options(
    groups: Shape,
    block: Shape,
    lds: int,
    cluster: Shape | None,
    threads: int | None = None,
    tier: Tier = "auto",
    max_instructions: int | None = None,
    control: Control | None = None,
    watch: Watch | None = None,
    checker: Checker | None = None,
    surroundings: Surroundings = _PLAIN,
    matrix: Matrix = "exact",
) -> bytes:
    grid_dimensions, groups_x, groups_y, groups_z = sizes_of(groups, "groups")
    block_dimensions, block_x, block_y, block_z = sizes_of(block, "block")
    if tier not in _TIERS:
        raise ArgumentError(f"tier must be 1, 2 or 'auto', not {tier!r}")
    if matrix not in _MATRICES:
        raise ArgumentError(f"matrix must be 'exact' or 'fast', not {matrix!r}")
    if control is not None and not isinstance(control, Control):
        raise ArgumentError(f"control must be a wavejit.Control, not {describe(control)}")
    if checker is not None and not isinstance(checker, Checker):
        raise ArgumentError(f"checker must be a wavejit.Checker, not {describe(checker)}")
    if max_instructions == 0:
        raise ArgumentError("max_instructions must be at least 1, or None for no limit")
    return _OPTIONS.pack(
        _OPTIONS.size,
        groups_x,
        groups_y,
        groups_z,
        block_x,
        block_y,
        block_z,
        unsigned(lds, 32, "lds"),
        0 if threads is None else unsigned(threads, 32, "threads"),
        _TIERS[tier],
        max(grid_dimensions, block_dimensions),
        0 if max_instructions is None else unsigned(max_instructions, 64, "max_instructions"),
        0 if control is None else control._handle.pointer.value,
        0 if watch is None else POLL,
        0 if watch is None else watch.context,
        0 if checker is None else checker._handle.pointer.value,
        0,
        0 if watch is None else PRINT,
        0 if watch is None else watch.print_context,
        *surroundings,
        _MATRICES.index(matrix),
        *((0, 0, 0) if cluster is None else sizes_of(cluster, "cluster")[1:]),
    )


class Plan:
    """A launch's options, packed. The next launch can use them if it gives the same objects."""

    def __init__(self, shape: tuple[Any, ...], surroundings: Surroundings = _PLAIN) -> None:
        self.shape = shape
        *first, control, timeout, checker, print_text, matrix = shape
        groups, block, lds, cluster, threads, tier, limit = first
        self.control, self.timeout = control, timeout
        if print_text is not None and not callable(print_text):
            raise ArgumentError(f"print must be a function, not {describe(print_text)}")
        if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
            raise ArgumentError(f"timeout must be a positive number of seconds, not {timeout!r}")
        self.watch = Watch(timeout, print_text)
        self.options = _options(
            groups,
            block,
            lds,
            cluster,
            threads,
            tier,
            limit,
            control,
            self.watch,
            checker,
            surroundings,
            matrix,
        )
        self.result = _ResultWords(ctypes.sizeof(_ResultWords))
        self.is_reusable = timeout is None and _is_constant(shape)


def _is_constant(values: tuple[object, ...]) -> bool:
    return all(
        _is_constant(value) if type(value) is tuple else isinstance(value, int | str | None)
        for value in values
    )


def explained(error: Exception, timeout: float | None, control: Control | None) -> Exception:
    if isinstance(error, Cancelled) and not (control and control.cancelled):
        error.args = (f"timed out after {timeout} s: {error}",)
    return error


class Kernel:
    """A kernel of a loaded module. Call it to launch it."""

    def __init__(self, device: "Device", code: Code, module: Handle, name: str | None) -> None:
        self.device = device
        self.code = code
        self._turns = device._turns
        wanted = None if name is None else encode(name, "the kernel's name")
        self._handle = Handle(
            "kernel", library.wavejit_kernel_create, module.pointer, wanted, turns=self._turns
        )
        self.info = read_kernel_info(
            _native.query(_native.KernelInfo, library.wavejit_kernel_get_info, self._handle.pointer)
        )
        self.name = self.info.name
        self._signature = Signature(self.info, device._handle)
        self._spare: dict[str, Plan] = {}

    def launch(
        self,
        *arguments: object,
        groups: Shape = 1,
        block: Shape,
        lds: int = 0,
        cluster: Shape | None = None,
        threads: int | None = None,
        tier: Tier = "auto",
        max_instructions: int | None = None,
        control: Control | None = None,
        timeout: float | None = None,
        checker: Checker | None = None,
        print: Print | None = None,
        matrix: Matrix = "exact",
    ) -> LaunchResult:
        """Runs `groups` workgroups of `block` work-items each, and returns when they have ended.

        Arrays are used in place. `lds` is the bytes of dynamic LDS. `cluster` counts the workgroups
        in each cluster, if the kernel's metadata does not. `threads` defaults to one for each core.
        Passing `max_instructions`, over all waves, is a `Fault`; running for more than `timeout`
        seconds raises `Cancelled`. `print` gets the text of the kernel's printf, in place of
        standard output.
        """
        __tracebackhide__ = True  # pytest then shows the caller's line as the failure.
        shape = (
            groups,
            block,
            lds,
            cluster,
            threads,
            tier,
            max_instructions,
            control,
            timeout,
            checker,
            print,
            matrix,
        )
        # Taken out while in use, since another thread or a signal handler may launch meanwhile.
        plan = self._spare.pop("plan", None)
        if plan is None or not all(map(operator.is_, plan.shape, shape)):
            plan = Plan(shape)
        keep: list[object] = []
        result = self._run(plan, self._signature.bind(arguments, keep), len(arguments))
        if plan.is_reusable:
            self._spare["plan"] = plan
        return result

    __call__ = launch

    def _run(self, plan: Plan, arguments: object, count: int) -> LaunchResult:
        """`arguments` is an array of wavejit_argument."""
        __tracebackhide__ = True
        status = self._turns.run(
            plan.watch,
            _launch,
            self._handle.pointer,
            plan.options,
            arguments,
            ctypes.c_size_t(count),
            plan.result,
        )
        if status:
            raise explained(_native.last_error(status), plan.timeout, plan.control)
        return LaunchResult._make(RESULT.unpack_from(plan.result, 8))

    def wave(
        self,
        *arguments: object,
        groups: Shape = 1,
        block: Shape,
        lds: int = 0,
        cluster: Shape | None = None,
        matrix: Matrix = "exact",
    ) -> Wave:
        """The first wave of this launch, alone and stopped at its first instruction."""
        keep: list[object] = []
        handle = Handle(
            "wave",
            library.wavejit_wave_create,
            self._handle.pointer,
            _options(groups, block, lds, cluster, matrix=matrix),
            self._signature.bind(arguments, keep),
            ctypes.c_size_t(len(arguments)),
            turns=self._turns,
            needs=keep,
        )
        return Wave(self, handle)

    def debug(
        self,
        *arguments: object,
        groups: Shape = 1,
        block: Shape,
        lds: int = 0,
        cluster: Shape | None = None,
        max_instructions: int | None = None,
        checker: Checker | None = None,
        matrix: Matrix = "exact",
    ) -> Debugger:
        """This launch, which starts when a command says so."""
        keep: list[object] = []
        handle = Handle(
            "debugger",
            library.wavejit_debugger_create,
            self._handle.pointer,
            _options(
                groups,
                block,
                lds,
                cluster,
                max_instructions=max_instructions,
                checker=checker,
                matrix=matrix,
            ),
            self._signature.bind(arguments, keep),
            ctypes.c_size_t(len(arguments)),
            turns=self._turns,
            needs=keep,
        )
        return Debugger(handle, self._turns)

    def __repr__(self) -> str:
        return f"<wavejit.Kernel {self._signature} on {self.device.target}>"
