"""rocfft-test, which compares transforms with FFTW's. Their kernels are compiled by hipRTC."""

import math
import re
from collections.abc import Iterator

from clients import gtest
from clients.suite import ALL_TARGETS, Batch, Sample, chunks

TARGETS = ALL_TARGETS
COUNT = 12
_LARGE = 2**18


def _points(case: str) -> int:
    sizes = re.findall(r"_(?:len|batch)((?:_\d+)+)", case)
    return math.prod(map(int, "".join(sizes).split("_")[1:]))


def batches(sample: Sample) -> Iterator[Batch]:
    # The program draws some of its cases itself. By default it would skip one that cannot launch.
    program = ["/usr/libexec/rocm/librocfft0-tests/rocfft-test", "--seed", sample.seed]
    program += ["--skip_runtime_fails", 0]
    program += ["--inputGen", 1]  # Inputs made on the host save compiling a kernel for each case.
    cases = [case for case in gtest.list_cases(sample, program) if "/accuracy_test." in case]
    kinds, is_small = [c.split("/")[0] for c in cases], [_points(c) <= _LARGE for c in cases]
    for chosen in chunks(sample.choose(cases, kinds, is_small), 50):
        yield gtest.batch(program, chosen)
