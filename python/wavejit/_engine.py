"""What the loaded library is, and what it can run."""

from dataclasses import dataclass

from . import _native
from ._native import decode, library

DEFAULT_TARGET = "gfx1100"


@dataclass(frozen=True)
class Engine:
    version: str
    commit: str
    llvm: str
    host_cpu: str
    targets: tuple[str, ...]


def engine() -> Engine:
    info = _native.query(_native.EngineInfo, library.wavejit_engine_get_info)
    return Engine(
        version=decode(info.version),
        commit=decode(info.commit),
        llvm=decode(info.llvm),
        host_cpu=decode(info.host_cpu),
        targets=tuple(map(decode, info.targets[: info.target_count])),
    )


def targets() -> list[str]:
    """The GPUs that a device can be, such as "gfx1100"."""
    return list(engine().targets)
