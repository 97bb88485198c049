"""Lets operators that Python registers for "cuda" run on the tensors that pass for such."""

import functools
import weakref
from collections.abc import Callable
from typing import Any

from ._placement import has_mark, in_mode, torch

_FOR_ANY_DEVICE = ("CompositeExplicitAutograd", "CompositeImplicitAutograd", "")


class _Router:
    """An operator's kernel for the CPU, which passes marked tensors to its kernel for the GPU."""

    def __init__(self, on_gpu: Callable[..., Any], on_cpu: Callable[..., Any] | None) -> None:
        self.on_gpu, self.on_cpu = in_mode(on_gpu), on_cpu

    def __call__(self, keys: Any, /, *arguments: Any, **named: Any) -> Any:
        __tracebackhide__ = True
        # One that makes a tensor from nothing cannot tell which side is meant.
        if self.on_cpu is None or named.get("device") or has_mark(*arguments, *named.values()):
            return self.on_gpu(keys, *arguments, **named)
        return self.on_cpu(keys, *arguments, **named)


def _taking_keys(function: Callable[..., Any], takes_them: bool) -> Callable[..., Any]:
    return (
        function if takes_them else lambda _, /, *arguments, **named: function(*arguments, **named)
    )


def _as_tensor(number: complex, others: list[Any]) -> Any:
    """Gives the result the type that the number would."""
    exact = torch.tensor(number, dtype=torch.float64 if isinstance(number, float) else None)
    if not others or torch.result_type(others[0], exact) == torch.result_type(others[0], number):
        return exact
    return torch.tensor(number, dtype=torch.result_type(others[0], number))


def _present_kernel(name: str) -> Callable[..., Any] | None:
    try:
        kernel = torch.library.get_kernel(name, "CPU")
    except RuntimeError:
        return None
    base, _, overload = name.partition(".")
    schema = torch._C._get_schema(base, overload)
    places = {
        i for i, each in enumerate(schema.arguments) if isinstance(each.type, torch.TensorType)
    }

    def call(keys: Any, /, *arguments: Any, **named: Any) -> Any:
        # Python is given a number in place of the tensor that wraps it, which the kernel needs.
        tensors = [each for each in arguments if isinstance(each, torch.Tensor)]
        wrapped = [
            _as_tensor(each, tensors)
            if i in places and isinstance(each, int | float | complex)
            else each
            for i, each in enumerate(arguments)
        ]
        return kernel.call_boxed(keys, *wrapped, **named)

    return call


def redirect_registrations() -> None:
    register = torch.library.Library.impl
    routers: weakref.WeakValueDictionary[str, _Router] = weakref.WeakValueDictionary()

    @functools.wraps(register)
    def impl(
        library: Any,
        op_name: Any,
        fn: Any,
        dispatch_key: str = "",
        *,
        with_keyset: bool = False,
        **named: Any,
    ) -> None:
        key = dispatch_key or library.dispatch_key
        name = op_name if isinstance(op_name, str) else op_name.name()
        name = name if "::" in name else f"{library.ns}::{name}"
        if fn is torch.library.fallthrough_kernel:
            pass
        elif key == "CPU" and name in routers:
            routers[name].on_cpu = _taking_keys(fn, with_keyset)
            return
        elif key == "CUDA":
            fn = routers[name] = _Router(_taking_keys(fn, with_keyset), _present_kernel(name))
            dispatch_key, with_keyset, named["allow_override"] = "CPU", True, True
        elif key in _FOR_ANY_DEVICE and library.ns not in ("aten", "prims"):
            fn = in_mode(fn)
        register(library, op_name, fn, dispatch_key, with_keyset=with_keyset, **named)

    torch.library.Library.impl = impl
