"""One Triton kernel on NumPy arrays, with no need for PyTorch or `activate`."""

import functools
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._device import Device
from .._engine import DEFAULT_TARGET
from .._errors import ArgumentError, Error, InputError
from .._kernel import LaunchResult
from ._driver import borrow
from ._interface import TritonError, drivers, triton
from ._memory import Array
from ._session import LAUNCH_OPTIONS, Autotune, Call, Session

Grid = Sequence[int] | Callable[[dict[str, Any]], Sequence[int]]


def _for_triton(name: str, value: Any) -> Any:
    if isinstance(value, np.ndarray):
        if min(value.strides, default=0) < 0:
            raise ArgumentError(f"{name} has a negative stride")
        if not value.dtype.isnative:
            raise ArgumentError(f"{name} has the dtype {value.dtype}, which Triton lacks")
        return value.view(Array)
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, tuple):
        parts = [_for_triton(name, part) for part in value]
        return getattr(value, "_make", tuple)(parts)
    return value


class Kernel:
    """A `@triton.jit` function for one target. `autotune` is as for `activate`."""

    def __init__(
        self, function: Any, device: Device | str = DEFAULT_TARGET, *, autotune: Autotune = 0
    ) -> None:
        self._session = Session(device, autotune=autotune)
        self.device = self._session.device
        self._outermost = function
        while not isinstance(function, triton.JITFunction):
            if not hasattr(function, "fn"):
                raise ArgumentError(f"expected a @triton.jit function, but got {function!r}")
            function = function.fn
        self._function = function

    def __getitem__(self, grid: Grid) -> Callable[..., LaunchResult]:
        return functools.partial(self.launch, grid)

    def launch(self, grid: Grid, /, *arguments: Any, **named: Any) -> LaunchResult:
        """`named` has parameters, Triton's options such as `num_warps`, and those of a launch."""
        __tracebackhide__ = True
        names, title = self._function.arg_names, self._function.__name__
        options = {
            key: named.pop(key) for key in LAUNCH_OPTIONS if key in named and key not in names
        }
        positional = [*map(_for_triton, names, arguments), *arguments[len(names) :]]
        named = {name: _for_triton(name, value) for name, value in named.items()}
        kernel_call = Call(self._session, options)
        with borrow(kernel_call):
            try:
                self._outermost[grid](*positional, **named)
            except Error:
                raise
            except (TypeError, KeyError) as error:
                unknown = re.search(r"Keyword argument (\w+)", str(error))
                why = f"it has no parameter or option {unknown[1]!r}" if unknown else str(error)
                raise ArgumentError(f"cannot launch {title}: {why}") from error
            except (TritonError, RuntimeError) as error:
                why = f"Triton cannot compile {title} for {self.device.target}: {error}"
                raise InputError(why) from error
            finally:
                self._disown_modules()
        return kernel_call.result

    def _disown_modules(self) -> None:
        """Triton would unload them through whichever driver is active when they are freed."""
        caches = self._function.device_caches.get(drivers.active.get_current_device(), ({},))
        for compiled in list(caches[0].values()):
            compiled._module_pid = None
