"""tinygrad's interface to an emulator: bare code, on the host's own addresses."""

import ctypes
import logging
import struct
from collections.abc import Sequence

from . import _native
from ._errors import Fault, InputError
from ._native import check, library
from ._scalars import unsigned
from ._watch import POLL, Watch

_TARGETS = {"rdna3": b"gfx1151", "rdna4": b"gfx1201", "cdna": b"gfx950"}
_LDS_GRANULE = 512
_log = logging.getLogger("wavejit")


def run_asm(
    lib: int,
    lib_sz: int,
    gx: int,
    gy: int,
    gz: int,
    lx: int,
    ly: int,
    lz: int,
    args_ptr: int,
    rsrc2: int = 0x19C,
    scratch_size: int = 0,
    arch: str = "rdna3",
    user_data: Sequence[int] | None = None,
) -> int:
    """Runs the code at host address `lib`, as the function of this name in tinygrad does.

    The result is 0, or nonzero after a fault, whose message goes to the logger "wavejit".
    """
    if arch not in _TARGETS:
        raise InputError(f"arch must be one of {', '.join(_TARGETS)}, not {arch!r}")
    if user_data is None or len(user_data) == 0:
        sgprs = struct.pack("Q", unsigned(args_ptr, 64, "args_ptr"))
    else:
        sgprs = struct.pack(f"{len(user_data)}I", *(int(word) & 0xFFFFFFFF for word in user_data))
    watch = Watch()
    launch = _native.BareLaunch(
        struct_size=ctypes.sizeof(_native.BareLaunch),
        target=_TARGETS[arch],
        code=unsigned(lib, 64, "lib"),
        code_size=unsigned(lib_sz, 64, "lib_sz") // 4 * 4,
        groups=tuple(unsigned(count, 32, "a count of workgroups") for count in (gx, gy, gz)),
        block=tuple(unsigned(size, 32, "a workgroup's size") for size in (lx, ly, lz)),
        lds_bytes=(rsrc2 >> 15 & 0x1FF) * _LDS_GRANULE,
        scratch_bytes=unsigned(scratch_size, 32, "scratch_size"),
        sgpr_count=len(sgprs) // 4,
        sgprs=sgprs,
        group_id_mask=rsrc2 >> 7 & 0b111,
        group_id_sgpr=rsrc2 >> 1 & 0x1F,
        poll=POLL,
        poll_context=watch.context,
    )
    status = watch.call(library.wavejit_bare_run, ctypes.byref(launch))
    try:
        check(status)
    except Fault as fault:
        _log.error("run_asm: %s", fault)
        return 1
    return 0
