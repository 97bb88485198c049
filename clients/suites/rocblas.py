"""rocblas-test, which compares each routine with a CPU BLAS.

It takes minutes to parse its 1.6 million cases, so each process is given a cut of the file.
"""

from collections.abc import Iterator

import numpy as np

from bench.harness.launch import Array
from clients import gtest
from clients.root import outside
from clients.suite import PREBUILT_TARGETS, Batch, Sample

TARGETS = PREBUILT_TARGETS
COUNT = 500
_CUT = 125

# The header is one record's worth of filler between two marks. The fields are from `Arguments`.
_HEADER_BYTES, _RECORD_BYTES = 592, 576
_RECORD = np.dtype(
    {
        "names": ["function", "category", "sizes", "leading", "batches"],
        "formats": ["S64", "S64", "(3,)i8", "(4,)i8", "i8"],
        "offsets": [0, 128, 344, 384, 432],
        "itemsize": _RECORD_BYTES,
    }
)


def _is_small(records: Array) -> Array:
    """Also leaves out the checks of arguments, which launch nothing."""
    sizes, batches = records["sizes"], records["batches"]
    small: Array = np.strings.find(records["function"], b"bad_arg") < 0
    small &= (sizes.min(1) > 0) & (sizes.max(1) <= 1100) & (records["leading"].max(1) <= 4100)
    small &= (batches > 0) & (sizes.prod(1, dtype=float) * batches <= 2**26)
    return small


def batches(sample: Sample, package: str = "librocblas4-tests") -> Iterator[Batch]:
    file = outside(f"/usr/share/{package}/data/rocblas_gtest.data", sample.root)
    data = np.memmap(file, np.uint8, "r")
    header, rows = data[:_HEADER_BYTES].tobytes(), data[_HEADER_BYTES:]
    if not header.endswith(b"ROCblas\0"):
        raise RuntimeError(f"{file} does not have records of {_RECORD_BYTES} bytes any more")
    records = rows.view(_RECORD)
    # The other categories need several GPUs, managed memory or hours, or are known to fail.
    usable = np.flatnonzero(np.isin(records["category"], [b"quick", b"pre_checkin", b"nightly"]))
    order = usable[sample.order(records["function"][usable], _is_small(records)[usable])]
    # Only the program knows which records apply to this GPU, so cuts are made until enough have.
    left = sample.count or len(order)
    while left > 0 and len(order) > 0:
        taken, order = np.split(order, [min(left, _CUT)])
        cut = sample.folder / f"{len(order)}.data"
        cut.write_bytes(header + rows.reshape(-1, _RECORD_BYTES)[taken].tobytes())
        program = [f"/usr/libexec/rocm/{package}/rocblas-test", "--data", cut]
        cases = list(gtest.list_cases(sample, program))[:left]
        left -= len(cases)
        yield gtest.batch(program, cases, {"GTEST_LISTENER": "PASS_LINE_IN_LOG"})
