"""Lockstep comparison with another emulator."""

import ctypes
import os
from dataclasses import dataclass

from . import _native
from ._handle import Handle, Turns
from ._native import decode, encode, library
from ._scalars import unsigned
from ._watch import POLL, Watch


@dataclass(frozen=True)
class Difference:
    """The first instruction after which the two sides differ."""

    agreed: int  # The instructions before it.
    offset: int  # In bytes from where the wave started.
    instruction: str
    register: str  # As in "v3", "s4", "vcc", "exec", "scc" or "pc"; "step" if the library failed.
    lane: int | None
    ours: int
    theirs: int
    message: str

    def __str__(self) -> str:
        return self.message


def compare(
    wave: Handle, turns: Turns, path: str | os.PathLike[str], max_instructions: int | None
) -> Difference | None:
    watch = Watch()
    options = _native.CompareOptions(
        struct_size=ctypes.sizeof(_native.CompareOptions),
        library=encode(os.path.abspath(os.fsdecode(path)), "the library's path"),
        max_instructions=unsigned(max_instructions or 0, 64, "max_instructions"),
        poll=POLL,
        poll_context=watch.context,
    )
    call = library.wavejit_wave_compare, wave.pointer, ctypes.byref(options)
    raw = _native.query(_native.Comparison, turns.run, watch, *call)
    difference = Difference(
        agreed=raw.agreed,
        offset=raw.offset,
        instruction=decode(raw.instruction),
        register=decode(raw.register_name),
        lane=raw.lane if raw.lane >= 0 else None,
        ours=raw.ours,
        theirs=raw.theirs,
        message=decode(raw.message),
    )
    differs = raw.differs
    library.wavejit_comparison_destroy(ctypes.byref(raw))
    return difference if differs else None
