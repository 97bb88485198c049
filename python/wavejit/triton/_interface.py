"""All that wavejit takes from Triton and PyTorch, with a message if they are missing or differ."""

import importlib
import inspect
from typing import Any, NoReturn

_TRITONS = "Triton 3.9"
_TORCHES = "PyTorch 2.9 or later"


def _refuse(why: str) -> NoReturn:
    # With this name, `python -m` prints the message alone.
    raise ImportError(
        f"wavejit.triton needs {_TRITONS}, but {why}; install it with `pip install triton==3.9.*`",
        name="wavejit.triton",
    ) from None


try:
    triton: Any = importlib.import_module("triton")
except ImportError as error:
    _refuse(f"it cannot be imported ({error})")


def differs(what: object) -> NoReturn:
    version = getattr(triton, "__version__", "of no version")
    _refuse(f"the driver interface of Triton {version} differs ({what})")


def _find(module: str, *names: str) -> Any:
    try:
        found = importlib.import_module(f"triton.{module}")
        for name in names:
            found = getattr(found, name)
    except (ImportError, AttributeError) as error:
        differs(error)
    return found


DriverBase: Any = _find("backends.driver", "DriverBase")
decompose_descriptor = _find("backends.driver", "decompose_descriptor")
expand_signature = _find("backends.driver", "expand_signature")
GPUTarget = _find("backends.compiler", "GPUTarget")
Autotuner = _find("runtime.autotuner", "Autotuner")
drivers = _find("runtime", "driver")
allocator = _find("runtime._allocation", "_allocator")
get_cache_manager = _find("runtime.cache", "get_cache_manager")
ty_to_cpp = _find("backends.amd.driver", "ty_to_cpp")
knobs = _find("knobs")
do_bench = _find("testing", "do_bench")
TritonError = _find("errors", "TritonError")
_find("runtime.autotuner", "Autotuner", "_bench")
_find("runtime.autotuner", "Autotuner", "check_disk_cache")

# Triton calls a launcher by position, so its own AMD launcher shows the order.
_LAUNCH = (
    "self gridX gridY gridZ stream function kernel_metadata launch_metadata launch_enter_hook"
    " launch_exit_hook args"
)
_theirs = inspect.signature(_find("backends.amd.driver", "HIPLauncher", "__call__")).parameters
if " ".join(_theirs) != _LAUNCH:
    differs(f"a launcher takes {', '.join(_theirs)}")


def import_torch() -> Any:
    try:
        return importlib.import_module("torch")
    except ImportError as error:
        raise ImportError(
            f"wavejit.triton needs {_TORCHES} here, but torch cannot be imported ({error});"
            " a build for the CPU will do, such as conda-forge's pytorch-cpu"
        ) from None
