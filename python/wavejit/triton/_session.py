"""Where Triton's launches go, and how they run."""

import enum
import weakref
from contextvars import ContextVar
from typing import Any, Literal

from .._checker import Checker
from .._device import Device
from .._errors import ArgumentError
from .._kernel import LaunchResult, Plan

Autotune = int | Literal["all"]

LAUNCH_OPTIONS = (
    "threads",
    "tier",
    "max_instructions",
    "control",
    "timeout",
    "checker",
    "print",
    "matrix",
)
_DEFAULTS = {"tier": "auto", "matrix": "exact"}


class Purpose(enum.Enum):
    """Why Triton launches a kernel."""

    RUN = enum.auto()
    COMPILE = enum.auto()  # To see whether a configuration fits. Nothing runs.
    TRY = enum.auto()  # To see whether it faults. Memory is put back afterwards.


def in_order(options: dict[str, Any]) -> tuple[Any, ...]:
    """A launch's options, as a Plan takes them after the shape."""
    if unknown := options.keys() - set(LAUNCH_OPTIONS):
        raise ArgumentError(
            f"{min(unknown)!r} is not one of the options {', '.join(LAUNCH_OPTIONS)}"
        )
    return tuple(options.get(name, _DEFAULTS.get(name)) for name in LAUNCH_OPTIONS)


class Session:
    """The device and settings of Triton's launches. `activate` makes one."""

    def __init__(
        self, device: Device | str, checks: str = "", autotune: Autotune = 0, **options: Any
    ) -> None:
        self.device = device if isinstance(device, Device) else Device(device)
        self.checks = checks
        self.options = in_order(options)
        # Mistakes show now, and not at the first launch.
        Checker(checks)
        Plan((1, 1, 0, None, *self.options))
        if checks and options.get("checker") is not None:
            raise ArgumentError("give checks or a checker, but not both")
        self.launches = 0
        self.kernels: weakref.WeakKeyDictionary[object, Any] = weakref.WeakKeyDictionary()
        self.retune(autotune)

    def retune(self, autotune: Autotune) -> None:
        """Makes every autotuner choose again, by this rule."""
        if autotune != "all" and not (isinstance(autotune, int) and autotune >= 0):
            raise ArgumentError(
                f"autotune must be 'all' or a configuration's number, not {autotune!r}"
            )
        self.autotune = autotune
        self.tuning = object()  # Marks the choices that were made by this rule.
        self.has_later_configurations = False


class Call:
    """What holds for the launches of one `Kernel` call, in place of the active session."""

    def __init__(self, session: Session, options: dict[str, Any]) -> None:
        self.session = session
        self.options = in_order(options)
        self.result = LaunchResult(0, 0.0)


call: ContextVar[Call | None] = ContextVar("call", default=None)
purpose = ContextVar("purpose", default=Purpose.RUN)
