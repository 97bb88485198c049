"""What Triton asks of a GPU's driver."""

import contextlib
import threading
from collections.abc import Iterator
from typing import Any

from .._code import Code
from .._device import Device
from .._engine import DEFAULT_TARGET, targets
from .._errors import InputError
from . import _autotune, _streams
from ._interface import (
    DriverBase,
    GPUTarget,
    differs,
    do_bench,
    drivers,
    import_torch,
    knobs,
    ty_to_cpp,
)
from ._launcher import Launcher
from ._session import Autotune, Call, Session, call

# Triton keeps kernels and limits by a device's number. So each target has one, which no real GPU
# of the process has, and which PyTorch's eight bits can hold.
_NUMBERS = {target: 64 + index for index, target in enumerate(targets())}


class _TritonLauncher(Launcher):
    def __call__(
        self,
        x: int,
        y: int,
        z: int,
        _stream: int,
        code: Code,
        _packed: Any,
        details: Any,
        on_enter: Any,
        on_exit: Any,
        *arguments: Any,
    ) -> None:
        __tracebackhide__ = True
        if on_enter is not None:
            on_enter(details)
        self.launch(_driver.session, (x, y, z), code, arguments)
        if on_exit is not None:
            on_exit(details)


class _Driver(DriverBase):  # type: ignore[misc]
    launcher_cls = _TritonLauncher

    def __init__(self) -> None:
        self.utils = self
        self.activated: Session | None = None
        self.is_cuda = False

    @property
    def session(self) -> Session:
        kernel_call = call.get()
        session = self.activated if kernel_call is None else kernel_call.session
        if session is None:
            raise InputError("call wavejit.triton.activate first")
        return session

    @classmethod
    def is_active(cls) -> bool:
        return drivers._active is _driver

    def get_current_target(self) -> Any:
        properties = self.session.device.properties
        return GPUTarget("hip", properties.target, properties.wave_size)

    def get_current_device(self) -> int:
        return _NUMBERS[self.session.device.properties.target]

    def set_current_device(self, device: object) -> None:
        """There is one."""

    def get_current_stream(self, device: object = None) -> int:
        return 0

    def get_active_torch_device(self) -> Any:
        return import_torch().device("cuda:0" if self.is_cuda else "cpu")

    def get_device_capability(self, device: object = None) -> tuple[int, int]:
        digits = self.session.device.properties.target.removeprefix("gfx")
        return int(digits[:-2]), int(digits[-2], 16)

    def get_device_properties(self, device: object = None) -> dict[str, Any]:
        properties = self.session.device.properties
        return {
            "arch": properties.target,
            "cooperativeLaunch": 1,
            "max_num_regs": 65536,
            "max_shared_mem": properties.lds_bytes,
            "max_threads_per_sm": properties.waves_per_unit * properties.wave_size,
            "mem_bus_width": properties.memory_bus_bits,
            "mem_clock_rate": 1000 * properties.memory_clock_mhz,
            "multiprocessor_count": properties.compute_units,
            "sm_clock_rate": 1000 * properties.clock_mhz,
            "warpSize": properties.wave_size,
        }

    def load_binary(
        self, name: str, binary: bytes, lds: int, device: int
    ) -> tuple[Code, Code, int, int, int]:
        """Gives the module, the function, and the counts of registers, spills and threads."""
        code = Code.from_bytes(binary)
        info = code.kernels[name]
        return code, code, info.vgprs, info.scratch_bytes // 4, info.max_block_size

    def unload_module(self, module: Code) -> None:
        """It goes with its last reference."""

    def map_python_to_cpp_type(self, type_name: str) -> str:
        return str(ty_to_cpp(type_name))

    def get_benchmarker(self) -> Any:
        return do_bench

    def get_device_interface(self) -> Any:
        return _streams

    def get_empty_cache_for_benchmark(self) -> None:
        """No cache is emulated."""

    def clear_cache(self, cache: None) -> None:
        """No cache is emulated."""


try:
    _driver: _Driver = _Driver()
except TypeError as error:  # It lacks a new abstract method.
    differs(error)

_lock = threading.Lock()
_borrowers = 0
_displaced: Any = None


def _current_session() -> Session | None:
    return _driver.session if _driver.is_active() else None


def _refuse_the_interpreter() -> None:
    if knobs.runtime.interpret:
        raise InputError("TRITON_INTERPRET is set, so Triton would compile nothing; unset it")


def activate(
    target: Device | str = DEFAULT_TARGET,
    *,
    cuda: bool = False,
    checks: str = "",
    autotune: Autotune = 0,
    **options: Any,
) -> Session:
    """Makes every `kernel[grid](...)` from now on run on that GPU, with CPU tensors.

    With `cuda`, PyTorch's "cuda" device is the CPU for the rest of the process. `checks` is as in
    "race,wait", and a finding raises `CheckFailed`. An autotuner runs the configuration of the
    number `autotune`, or tries them "all". The other options are those of `wavejit.Kernel.launch`.
    """
    global _displaced
    _refuse_the_interpreter()
    session = Session(target, checks, autotune, **options)
    if cuda and not _driver.is_cuda:
        from . import _cuda  # It imports PyTorch.

        _cuda.pretend(_driver)
        _driver.is_cuda = True
    _autotune.take_over(_current_session)
    with _lock:
        _driver.activated, _displaced = session, _driver
        drivers.set_active(_driver)
    return session


@contextlib.contextmanager
def borrow(kernel_call: Call) -> Iterator[None]:
    """Gives Triton this driver for one call, and then its own again."""
    global _borrowers, _displaced
    _refuse_the_interpreter()
    _autotune.take_over(_current_session)
    with _lock:
        if _borrowers == 0:
            _displaced = drivers._active
            drivers.set_active(_driver)
        _borrowers += 1
    token = call.set(kernel_call)
    try:
        yield
    finally:
        call.reset(token)
        with _lock:
            _borrowers -= 1
            if _borrowers == 0:
                drivers.set_active(_displaced)
