"""Runs Triton kernels on NumPy arrays, with no GPU and no ROCm.

add = wavejit.triton.Kernel(add_kernel, "gfx942")
add[(n // 1024,)](x, y, out, n, BLOCK=1024)
"""

import functools
import importlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from . import _kernel
from ._arguments import Address
from ._device import Device
from ._errors import ArgumentError, InputError

try:
    _triton: Any = importlib.import_module("triton")
    _compiler: Any = importlib.import_module("triton.compiler")
    _backends: Any = importlib.import_module("triton.backends.compiler")
except ModuleNotFoundError as error:
    raise ImportError(
        "wavejit.triton needs Triton; install it with `pip install triton`"
    ) from error

Grid = Sequence[int] | Callable[[dict[str, Any]], Sequence[int]]

_TYPES = {
    **{f"int{bits}": f"i{bits}" for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": f"u{bits}" for bits in (8, 16, 32, 64)},
    **{f"float{bits}": f"fp{bits}" for bits in (16, 32, 64)},
    "bool": "u1",
    "bfloat16": "bf16",
    "float8_e4m3fn": "fp8e4nv",
    "float8_e5m2": "fp8e5",
    "float8_e4m3fnuz": "fp8e4b8",
    "float8_e5m2fnuz": "fp8e5b16",
}
_LAUNCH_OPTIONS = ("threads", "tier", "max_instructions", "control", "timeout", "checker")
_ALIGNED = ["tt.divisibility", 16]
_SMALL = ["tt.pointer_range", 32]


def _memory_of(name: str, array: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    """The bytes from an array's first element to its last, since a kernel is given its strides."""
    if min(array.strides, default=0) < 0:
        raise ArgumentError(f"{name} has a negative stride")
    last = sum((size - 1) * step for size, step in zip(array.shape, array.strides, strict=True))
    count = 0 if array.size == 0 else last // array.itemsize + 1
    return np.lib.stride_tricks.as_strided(array, (count,), (array.itemsize,)).view(np.uint8)


def _specialize(name: str, value: Any, by_value: bool) -> tuple[str, list[Any], object]:
    """An argument's type, attributes and form for the launch, as Triton chooses them for a GPU."""
    if isinstance(value, bool | np.bool_):
        return "u1", [], np.uint8(value)
    if isinstance(value, int):
        if value == 1 and by_value:
            return "constexpr", [], None
        value = np.int32(value) if -(2**31) <= value < 2**31 else np.int64(value)
    if isinstance(value, float):
        value = np.float32(value)
    if not isinstance(value, np.ndarray | np.generic):
        if value is None:
            return "constexpr", [], None
        raise ArgumentError(f"{name} must be a NumPy array or a number, not {type(value).__name__}")
    if value.dtype.name not in _TYPES or not value.dtype.isnative:
        raise ArgumentError(f"{name} has the dtype {value.dtype}, which Triton lacks")
    type_name = _TYPES[value.dtype.name]
    if isinstance(value, np.generic):
        aligned = by_value and isinstance(value, np.integer) and int(value) % 16 == 0
        return type_name, [_ALIGNED] * aligned, value
    memory = _memory_of(name, value)
    attributes = [_ALIGNED] * (memory.ctypes.data % 16 == 0) + [_SMALL] * (memory.size < 2**31)
    return f"*{type_name}", attributes, memory


def _source_type(function: Any) -> Any:
    if getattr(function, "is_gluon", bool)():
        return importlib.import_module("triton.experimental.gluon._runtime").GluonASTSource
    return _compiler.ASTSource


class Kernel:
    """A `@triton.jit` function for one target. An autotuner gives its first configuration."""

    def __init__(self, function: Any, device: Device | str = "gfx1100") -> None:
        self.device = Device(device) if isinstance(device, str) else device
        self._wrappers = []
        while not isinstance(function, _triton.JITFunction):
            if not hasattr(function, "fn"):
                raise ArgumentError(f"expected a @triton.jit function, but got {function!r}")
            self._wrappers.append(function)
            function = function.fn
        self._function = function
        self._compiled: dict[str, tuple[_kernel.Kernel, Any]] = {}

    def __getitem__(self, grid: Grid) -> Callable[..., _kernel.LaunchResult]:
        return functools.partial(self.launch, grid)

    def _compile(self, source: Any, options: dict[str, Any]) -> tuple[_kernel.Kernel, Any]:
        name = self.device.target
        target = _backends.GPUTarget("hip", name, 64 if name.startswith("gfx9") else 32)
        known = vars(_compiler.make_backend(target).parse_options({}))
        if unknown := options.keys() - known.keys():
            raise ArgumentError(f"{source.name} has no parameter or option {min(unknown)!r}")
        try:
            compiled = _triton.compile(source, target=target, options=options)
        except (_triton.TritonError, RuntimeError) as error:
            raise InputError(f"Triton cannot compile {source.name} for {name}: {error}") from error
        return self.device.load(compiled.asm["hsaco"]).kernel(), compiled.metadata

    def launch(self, grid: Grid, /, *arguments: Any, **named: Any) -> _kernel.LaunchResult:
        """`named` has parameters, Triton's options such as `num_warps`, and those of a launch."""
        __tracebackhide__ = True
        names = self._function.arg_names
        for wrapper in self._wrappers:
            if hasattr(wrapper, "configs"):
                named = wrapper.configs[0].all_kwargs() | named
            for name, rule in getattr(wrapper, "values", {}).items():
                named[name] = rule(dict(zip(names, arguments, strict=False)) | named)
        options = {key: named.pop(key) for key in sorted(named) if key not in names}
        launch = {key: options.pop(key) for key in _LAUNCH_OPTIONS if key in options}
        try:
            bound = self._function.signature.bind(*arguments, **named)
        except TypeError as error:
            raise ArgumentError(f"cannot launch {self._function.__name__}: {error}") from None
        bound.apply_defaults()

        signature, constants, attributes, passed = {}, {}, {}, {}
        for index, parameter in enumerate(self._function.params):
            name, value = parameter.name, bound.arguments[parameter.name]
            signature[name] = "constexpr"
            if not parameter.is_constexpr:
                by_value = not parameter.do_not_specialize
                signature[name], attributes[index,], passed[name] = _specialize(
                    name, value, by_value
                )
            if signature[name] == "constexpr":
                constants[name] = value
                passed.pop(name, None)
        key = repr((signature, constants, attributes, options))
        if key not in self._compiled:
            source = _source_type(self._function)(self._function, signature, constants, attributes)
            self._compiled[key] = self._compile(source, options)
        kernel, metadata = self._compiled[key]

        groups = tuple(grid(dict(bound.arguments)) if callable(grid) else grid)
        if 0 in groups:
            return _kernel.LaunchResult(0, 0.0)
        # Triton adds pointers to scratch memory of its own.
        scratch = getattr(metadata, "global_scratch_size", 0) * int(np.prod(groups))
        extra = [np.zeros(scratch, np.uint8) if scratch else Address(0), Address(0)]
        values = [*passed.values(), *extra][: len(kernel.info.parameters or ())]
        block = metadata.num_warps * metadata.warp_size
        return kernel(*values, groups=groups, block=block, lds=metadata.shared, **launch)
