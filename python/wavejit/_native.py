"""wavejit.h for ctypes, which serves every Python with one build and releases the GIL in calls."""

import ctypes
from ctypes import POINTER, c_char_p, c_double, c_int, c_int32, c_size_t, c_uint32, c_uint64
from ctypes import c_void_p as pointer
from pathlib import Path
from typing import Any

from . import _errors

# Not resolved: in the build tree this file is a link to the source.
LIBRARY_PATH = Path(__file__).parent / "lib" / "libwavejit.so"


def _struct(name: str, /, **fields: Any) -> Any:
    return type(name, (ctypes.Structure,), {"_fields_": list(fields.items())})


def _array_of(struct: Any) -> Any:
    return POINTER(POINTER(struct))


Fault = _struct(
    "wavejit_fault",
    kind=c_char_p,
    kernel=c_char_p,
    instruction=c_char_p,
    cause=c_char_p,
    pc=c_uint64,
    entry=c_uint64,
    workgroup=c_uint32 * 3,
    wave=c_uint32,
    lane=c_int32,
    argument=c_int32,
    has_address=c_int32,
    address=c_uint64,
)
EngineInfo = _struct(
    "wavejit_engine_info",
    version=c_char_p,
    commit=c_char_p,
    llvm=c_char_p,
    host_cpu=c_char_p,
    target_count=c_size_t,
    targets=POINTER(c_char_p),
)
CodeOptions = _struct(
    "wavejit_code_options",
    struct_size=c_size_t,
    target=c_char_p,
    wave_size=c_uint32,
    clang_option_count=c_size_t,
    clang_options=POINTER(c_char_p),
    kernel=c_char_p,
    hidden_arguments=c_int,
)
ParameterInfo = _struct(
    "wavejit_parameter_info",
    name=c_char_p,
    type=c_char_p,
    kind=c_int,
    offset=c_uint32,
    size=c_uint32,
    element=c_char_p,
    lanes=c_uint32,
)
DeviceProperties = _struct(
    "wavejit_device_properties",
    struct_size=c_size_t,
    target=c_char_p,
    model=c_char_p,
    wave_size=c_uint32,
    max_block_size=c_uint32,
    lds_bytes=c_uint32,
    compute_units=c_uint32,
    waves_per_unit=c_uint32,
    clock_mhz=c_uint32,
    memory_clock_mhz=c_uint32,
    memory_bus_bits=c_uint32,
    memory_bytes=c_uint64,
    l2_bytes=c_uint64,
)
KernelInfo = _struct(
    "wavejit_kernel_info",
    name=c_char_p,
    parameter_count=c_size_t,
    parameters=_array_of(ParameterInfo),
    declares_parameters=c_uint32,
    wave_size=c_uint32,
    vgprs=c_uint32,
    sgprs=c_uint32,
    lds_bytes=c_uint32,
    scratch_bytes=c_uint32,
    kernarg_bytes=c_uint32,
    max_block_size=c_uint32,
    required_block=c_uint32 * 3,
    obstacle=c_char_p,
    required_cluster=c_uint32 * 3,
)
GlobalInfo = _struct("wavejit_global_info", name=c_char_p, size=c_uint64)
CodeInfo = _struct(
    "wavejit_code_info",
    target=c_char_p,
    version=c_uint32,
    kernel_count=c_size_t,
    kernels=_array_of(KernelInfo),
    global_count=c_size_t,
    globals=_array_of(GlobalInfo),
)
Instruction = _struct(
    "wavejit_instruction",
    function=c_char_p,
    offset=c_uint64,
    bytes=pointer,
    size=c_uint32,
    wave_size=c_uint32,
    text=c_char_p,
)
Listing = _struct(
    "wavejit_listing", target=c_char_p, count=c_size_t, instructions=_array_of(Instruction)
)
Stage = _struct("wavejit_stage", name=c_char_p, text=c_char_p)
Stages = _struct("wavejit_stages", count=c_size_t, stages=_array_of(Stage))
Memory = _struct("wavejit_memory", host=pointer, address=c_uint64, size=c_uint64)
Statistics = _struct(
    "wavejit_statistics",
    launches=c_uint64,
    wave_instructions=c_uint64,
    patterns=c_uint64,
    decode_seconds=c_double,
    compile_seconds=c_double,
    run_seconds=c_double,
    approximate_count=c_size_t,
    approximate=POINTER(c_char_p),
)
WaveState = _struct(
    "wavejit_wave_state",
    struct_size=c_size_t,
    pc=c_uint64,
    wave_instructions=c_uint64,
    scc=c_uint32,
    mode=c_uint32,
    wave_size=c_uint32,
    sgpr_count=c_uint32,
    vgpr_count=c_uint32,
    lds_bytes=c_uint32,
    sgprs=pointer,
    vgprs=pointer,
    lds=pointer,
)
BareLaunch = _struct(
    "wavejit_bare_launch",
    struct_size=c_size_t,
    target=c_char_p,
    code=pointer,
    code_size=c_size_t,
    groups=c_uint32 * 3,
    block=c_uint32 * 3,
    lds_bytes=c_uint32,
    scratch_bytes=c_uint32,
    wave_size=c_uint32,
    sgpr_count=c_uint32,
    sgprs=c_char_p,
    group_id_mask=c_uint32,
    group_id_sgpr=c_uint32,
    threads=c_uint32,
    max_instructions=c_uint64,
    control=pointer,
    poll=pointer,
    poll_context=pointer,
)
CompareOptions = _struct(
    "wavejit_compare_options",
    struct_size=c_size_t,
    library=c_char_p,
    max_instructions=c_uint64,
    control=pointer,
    poll=pointer,
    poll_context=pointer,
)
Comparison = _struct(
    "wavejit_comparison",
    differs=c_uint32,
    agreed=c_uint64,
    offset=c_uint64,
    instruction=c_char_p,
    register_name=c_char_p,
    lane=c_int32,
    ours=c_uint32,
    theirs=c_uint32,
    message=c_char_p,
)
ReplayArgument = _struct(
    "wavejit_replay_argument",
    name=c_char_p,
    type=c_char_p,
    is_buffer=c_uint32,
    size=c_uint32,
    value=c_uint64,
)
ReplayRange = _struct("wavejit_replay_range", address=c_uint64, size=c_uint64)
ReplayInfo = _struct(
    "wavejit_replay_info",
    target=c_char_p,
    kernel=c_char_p,
    groups=c_uint32 * 3,
    block=c_uint32 * 3,
    lds_bytes=c_uint32,
    wave_size=c_uint32,
    argument_count=c_size_t,
    arguments=_array_of(ReplayArgument),
    saved_count=c_size_t,
    saved=_array_of(ReplayRange),
    written_count=c_size_t,
    written=_array_of(ReplayRange),
    wave_instructions=c_uint64,
    fault=c_char_p,
)

_STATUSES = {1: _errors.InputError, 2: _errors.OutOfMemory}
_CANCELLED = 4

# No function has argtypes, which cost a microsecond a call: pass anything but an int or a byte
# string as a ctypes object.
library = ctypes.CDLL(str(LIBRARY_PATH))
library.wavejit_last_error.restype = c_char_p
library.wavejit_last_fault.restype = POINTER(Fault)


def decode(text: bytes) -> str:
    return text.decode(errors="backslashreplace")


def encode(text: str, what: str) -> bytes:
    """The text as a C string."""
    if not isinstance(text, str):
        raise _errors.ArgumentError(f"{what} must be a str, not {type(text).__name__}")
    if "\0" in text:
        raise _errors.InputError(f"{what} holds a null character: {text!r}")
    return text.encode(errors="surrogateescape")


def _last_fault(message: str) -> _errors.Fault | None:
    found = library.wavejit_last_fault()
    if not found:
        return None
    raw = found.contents
    fault = _errors.Fault(message)
    fault.kind = decode(raw.kind)
    fault.kernel = decode(raw.kernel)
    fault.instruction = decode(raw.instruction)
    fault.cause = decode(raw.cause)
    fault.pc = raw.pc
    fault.offset = raw.pc - raw.entry
    fault.workgroup = tuple(raw.workgroup)
    fault.wave = raw.wave
    fault.lane = raw.lane if raw.lane >= 0 else None
    fault.address = raw.address if raw.has_address else None
    fault.argument = raw.argument if raw.argument >= 0 else None
    return fault


def last_error(status: int) -> _errors.Error:
    """The exception for this thread's last failed call."""
    message = decode(library.wavejit_last_error())
    fault = _last_fault(message)
    if status == _CANCELLED:
        cancelled = _errors.Cancelled(message)
        cancelled.where = fault
        return cancelled
    return fault or _STATUSES.get(status, _errors.Error)(message)


def check(status: int) -> None:
    if status:
        raise last_error(status)


def query(struct: Any, function: Any, *arguments: object) -> Any:
    """Calls a function whose last parameter receives a pointer to a struct."""
    result = POINTER(struct)()
    check(function(*arguments, ctypes.byref(result)))
    return result.contents
