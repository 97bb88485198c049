"""Makes PyTorch look like a build for ROCm that has one GPU."""

import functools
import importlib
import os
import struct
import threading
import types
from typing import Any

from . import _operators, _streams
from ._placement import Mode, in_mode, is_gpu, mark, redirect, torch


class _PhiloxState:
    """A GPU's generator, as kernels that draw their own numbers see it: a seed and an offset."""

    def __init__(self) -> None:
        self._state = [0, 0]

    def _current(self) -> list[int]:
        if self._state[0] != (seed := torch.initial_seed() % 2**63):
            self._state = [seed, 0]
        return self._state

    def manual_seed(self, seed: int) -> "_PhiloxState":
        torch.default_generator.manual_seed(seed)
        self.set_offset(0)
        return self

    def initial_seed(self) -> int:
        return self._current()[0]

    def get_offset(self) -> int:
        return self._current()[1]

    def set_offset(self, offset: int) -> None:
        self._current()[1] = offset

    def get_state(self) -> Any:
        return torch.frombuffer(bytearray(struct.pack("qq", *self._current())), dtype=torch.uint8)

    def set_state(self, state: Any) -> None:
        self._state = list(struct.unpack("qq", bytes(state.view(torch.uint8).tolist())))


def _replace_torch_cuda(driver: Any) -> None:
    def get_device_properties(device: object = None) -> types.SimpleNamespace:
        own = driver.session.device.properties
        major, minor = driver.get_device_capability()
        return types.SimpleNamespace(
            name=f"AMD {own.model}",
            gcnArchName=own.target,
            major=major,
            minor=minor,
            multi_processor_count=own.compute_units,
            max_threads_per_multi_processor=own.waves_per_unit * own.wave_size,
            max_threads_per_block=own.max_block_size,
            regs_per_multiprocessor=driver.get_device_properties()["max_num_regs"],
            shared_memory_per_block=own.lds_bytes,
            shared_memory_per_block_optin=own.lds_bytes,
            shared_memory_per_multiprocessor=own.lds_bytes,
            total_memory=own.memory_bytes,
            L2_cache_size=own.l2_bytes,
            warp_size=own.wave_size,
            is_integrated=0,
        )

    def constant(names: str, value: object) -> dict[str, Any]:
        # PyTorch's compiler wants a function of its own for each name.
        return {name: lambda *_, **__: value for name in names.split()}

    nothing = (
        "init _lazy_init synchronize set_device set_stream empty_cache ipc_collect"
        " reset_peak_memory_stats reset_max_memory_allocated"
    )
    counts = (
        "current_device memory_allocated max_memory_allocated memory_reserved max_memory_reserved"
    )
    stream, generator = _streams.Stream(), _PhiloxState()
    vars(torch.cuda).update(
        constant(nothing, None),
        **constant(counts, 0),
        **constant("device_count", 1),
        **constant("is_available is_initialized is_bf16_supported", True),
        **constant("is_current_stream_capturing", False),
        **constant("current_stream default_stream", stream),
        **{
            name: type(name, (_streams.Stream,), {})
            for name in ("stream", "device", "device_of", "_DeviceGuard")
        },
        Stream=_streams.Stream,
        Event=_streams.Event,
        get_device_properties=get_device_properties,
        get_device_capability=driver.get_device_capability,
        get_device_name=lambda device=None: get_device_properties().name,
        mem_get_info=lambda device=None: (get_device_properties().total_memory,) * 2,
        # PyTorch's own operators use the CPU's generator on both sides.
        default_generators=(generator,),
        manual_seed=generator.manual_seed,
        manual_seed_all=lambda seed: generator.manual_seed(seed),
        initial_seed=generator.initial_seed,
        get_rng_state=lambda device=None: torch.get_rng_state(),
        set_rng_state=lambda state, device=None: torch.set_rng_state(state),
    )
    vars(torch.accelerator).update(
        **constant("synchronize set_device_index set_stream empty_cache", None),
        **constant("current_device_index", 0),
        **constant("device_count", 1),
        **constant("is_available", True),
        **constant("current_accelerator", torch.device("cuda")),
        **constant("current_stream", stream),
        device_index=type("device_index", (_streams.Stream,), {}),
    )
    torch.version.hip, torch.version.cuda = "7.0.0", None


def _redirect_what_the_mode_misses() -> None:
    generator = torch.Generator

    class AnyGenerator(type(generator)):  # type: ignore[misc]
        def __instancecheck__(cls, value: object) -> bool:
            return isinstance(value, generator)

        def __call__(cls, device: object = "cpu") -> Any:
            return generator("cpu" if is_gpu(device) else device)

    torch.Generator = AnyGenerator("Generator", (), {})

    start_autocast = torch.autocast.__init__

    @functools.wraps(start_autocast)
    def autocast(self: Any, device_type: str, dtype: Any = None, *rest: Any, **named: Any) -> None:
        if device_type == "cuda":
            device_type, dtype = "cpu", dtype or torch.float16
        start_autocast(self, device_type, dtype, *rest, **named)

    torch.autocast.__init__ = autocast

    # A default device is a mode too, which runs after ours.
    defaults = importlib.import_module("torch.utils._device")

    def by_default(
        self: Any, function: Any, _types: Any, arguments: Any = (), named: Any = None
    ) -> Any:
        if (
            function not in defaults._device_constructors()
            or (named or {}).get("device") is not None
        ):
            return function(*arguments, **(named or {}))
        return redirect(function, arguments, {**(named or {}), "device": self.device})

    defaults.DeviceContext.__torch_function__ = by_default

    step_back = torch.autograd.function.BackwardCFunction.apply

    @functools.wraps(step_back)
    def backward(context: Any, *gradients: Any) -> Any:
        __tracebackhide__ = True
        mark(*gradients)
        with Mode():
            return step_back(context, *gradients)

    torch.autograd.function.BackwardCFunction.apply = backward

    # Each thread has modes of its own.
    start_thread = threading.Thread.start

    @functools.wraps(start_thread)
    def start(thread: Any) -> None:
        thread.run = in_mode(thread.run)
        start_thread(thread)

    setattr(threading.Thread, "start", start)  # noqa: B010 - mypy refuses the assignment.


def pretend(driver: Any) -> None:
    # torch.compile would generate code for a GPU, and launch it behind Triton's back.
    os.environ.setdefault("TORCHDYNAMO_DISABLE", "1")
    _replace_torch_cuda(driver)
    _redirect_what_the_mode_misses()
    _operators.redirect_registrations()
    Mode().__enter__()
