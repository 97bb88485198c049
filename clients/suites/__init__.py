"""One module for each client, found by its presence in this folder.

A module defines `TARGETS`, `COUNT` (its cases for each target in a default run) and
`batches(sample: Sample) -> Iterator[Batch]`. It runs on ROCm 6.4, unless it defines `ROOT`.
Its packages go in that root's list, such as clients/rocm6.txt. If they need mending, it also
defines `repair()`, which runs after they are installed and may be repeated.
"""

import importlib
import pkgutil
from types import ModuleType

from clients.root import ROCM6, Root


def load() -> dict[str, ModuleType]:
    names = [module.name for module in pkgutil.iter_modules(__path__)]
    return {name: importlib.import_module(f"{__name__}.{name}") for name in names}


def root_of(suite: ModuleType) -> Root:
    return getattr(suite, "ROOT", ROCM6)
