"""The package's exceptions. They can be pickled, so they cross from a worker process."""


class Error(Exception):
    """The base of them all."""


class InputError(Error, ValueError):
    """A bad file, program, target or launch shape."""


class ArgumentError(InputError, TypeError):
    """An argument does not fit its parameter."""


class OutOfMemory(Error, MemoryError):
    """The host cannot give the memory."""


class Fault(Error, RuntimeError):
    """The kernel faulted. Its earlier stores remain, and the device stays usable."""

    kind: str
    kernel: str
    instruction: str
    cause: str
    pc: int
    offset: int  # Of the PC from the kernel's first instruction.
    workgroup: tuple[int, int, int]
    wave: int
    lane: int | None
    address: int | None
    argument: int | None  # The buffer in or beside which `address` lies.


class CheckFailed(Error, AssertionError):
    """A check that is on for a whole run has found something."""

    findings: list[dict[str, object]]


class Cancelled(Error):
    """A control or a timeout stopped the launch."""

    where: Fault | None = None  # None if it had not started.
