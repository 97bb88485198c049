"""Lets CPU tensors pass for "cuda" ones.

A mark on a storage says that it is on the GPU. What is computed from marked tensors is marked, and
a move between the two sides is a copy, as it is with a real GPU.
"""

import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ._interface import import_torch

torch = import_torch()
_Tensor = torch.Tensor
_CUDA, _CPU = torch.device("cuda:0"), torch.device("cpu")
_MARK = "_wavejit_is_on_gpu"


def is_gpu(device: object) -> bool:
    if isinstance(device, str):
        return device.startswith("cuda")
    return device.type == "cuda" if isinstance(device, torch.device) else type(device) is int


def _tensors(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        if isinstance(value, _Tensor):
            yield value
        elif isinstance(value, tuple | list) and value and not isinstance(value[0], int | float):
            yield from _tensors(value)


def _marks(tensor: Any) -> Any:
    with torch._C.DisableTorchFunction():
        return vars(tensor.untyped_storage() if torch._C._has_storage(tensor) else tensor)


def _is_marked(tensor: Any) -> bool:
    return _MARK in _marks(tensor)


def has_mark(*values: Any) -> bool:
    return any(map(_is_marked, _tensors(values)))


def mark(*values: Any) -> None:
    for tensor in _tensors(values):
        _marks(tensor)[_MARK] = True


def _move(tensor: Any, to_gpu: bool, dtype: Any = None, **options: Any) -> Any:
    options["copy"] = options.get("copy", False) or _is_marked(tensor) != to_gpu
    moved = tensor.to(_CPU, dtype or tensor.dtype, **options)
    if to_gpu:
        mark(moved)
    return moved


def _to(tensor: Any, *arguments: Any, **named: Any) -> Any:
    copy = named.pop("copy", False)
    if arguments and isinstance(arguments[0], _Tensor):
        return _move(tensor, _is_marked(arguments[0]), arguments[0].dtype, copy=copy)
    if arguments and type(arguments[0]) is int:
        arguments = _CUDA, *arguments[1:]
    if type(named.get("device")) is int:
        named["device"] = _CUDA
    device, dtype, _, layout = torch._C._nn._parse_to(*arguments, **named)
    if device is not None and device.type not in ("cpu", "cuda"):
        return tensor.to(*arguments, **named)
    to_gpu = _is_marked(tensor) if device is None else is_gpu(device)
    return _move(tensor, to_gpu, dtype, copy=copy, memory_format=layout or torch.preserve_format)


_ANSWERS: dict[Any, Callable[..., Any]] = {
    _Tensor.to: _to,
    _Tensor.cuda: lambda tensor, *_, **__: _move(tensor, True),
    _Tensor.cpu: lambda tensor, *_, **__: _move(tensor, False),
    _Tensor.type_as: lambda tensor, other: _to(tensor, other),
    _Tensor.pin_memory: lambda tensor, *_: tensor.clone(),
    _Tensor.record_stream: lambda *_: None,
    _Tensor.get_device: lambda tensor: 0 if _is_marked(tensor) else -1,
    _Tensor.device.__get__: lambda tensor: _CUDA if _is_marked(tensor) else tensor.device,
    _Tensor.is_cuda.__get__: _is_marked,
    _Tensor.is_cpu.__get__: lambda tensor: tensor.is_cpu and not _is_marked(tensor),
}
_HALVES = {torch.float16, torch.bfloat16}
_SUMMING = {
    getattr(owner, name)
    for owner, names in (
        (torch, "matmul mm bmm addmm baddbmm einsum"),
        (_Tensor, "matmul __matmul__ mm bmm"),
        (torch.nn.functional, "linear conv1d conv2d conv3d layer_norm group_norm"),
    )
    for name in names.split()
}
_RESULTS: Any = (_Tensor, tuple, list)
# They take a device, but give their input back if it is already there.
_CONVERTERS = (torch.as_tensor, torch.asarray)


def _with_wide_sums(function: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
    """A GPU adds up halves in float32. The CPU's own code may not, and is far slower with them."""
    tensors = list(_tensors((*arguments, *named.values())))
    kinds = {each.dtype for each in tensors if each.is_floating_point()}
    if "out_dtype" in named:  # The CPU has no code for that.
        kinds = {named.pop("out_dtype")}
    elif (
        len(kinds) != 1
        or not kinds <= _HALVES
        or torch.is_autocast_enabled("cpu")
        or not has_mark(tensors)
    ):
        return function(*arguments, **named)
    out = named.pop("out", None)

    def widen(value: Any) -> Any:
        if type(value) in (tuple, list):
            return type(value)(map(widen, value))
        return value.float() if isinstance(value, _Tensor) and value.is_floating_point() else value

    result = function(*widen(arguments), **{name: widen(value) for name, value in named.items()})
    return result.to(*kinds) if out is None else out.resize_(result.shape).copy_(result)


def redirect(function: Callable[..., Any], arguments: Any, named: Any) -> Any:
    """Calls one of PyTorch's functions."""
    __tracebackhide__ = True
    if answer := _ANSWERS.get(function):
        return answer(*arguments, **(named or {}))
    if function in _SUMMING:
        function = functools.partial(_with_wide_sums, function)
    if not named:
        result = function(*arguments)
        device = None
    else:
        device = named.get("device")
        named = {name: value for name, value in named.items() if name != "pin_memory"}
        if is_gpu(device):
            named["device"] = _CPU
        result = function(*arguments, **named)
    if not isinstance(result, _RESULTS):
        return result
    if device is not None:
        if function in _CONVERTERS and result.is_cpu:
            return _move(result, is_gpu(device))
        if is_gpu(device):
            mark(result)
    elif not (arguments and result is arguments[0]):  # An operation in place moves nothing.
        inputs = (*arguments, *named.values()) if named else arguments
        if has_mark(*inputs):
            mark(result)
    return result


class Mode(torch.overrides.TorchFunctionMode):  # type: ignore[misc, name-defined]
    """It is off during the call that it handles, so a callback must enter it again."""

    def __torch_function__(
        self, function: Any, _types: Any, arguments: Any = (), named: Any = None
    ) -> Any:
        __tracebackhide__ = True
        return redirect(function, arguments, named)


def in_mode(function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any, **named: Any) -> Any:
        __tracebackhide__ = True
        with Mode():
            return function(*arguments, **named)

    return call
