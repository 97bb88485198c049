"""rocRAND's tests of its generators, from the host's API and from kernels."""

import itertools
import operator
import re
from collections.abc import Iterator

from clients import gtest
from clients.root import outside
from clients.suite import PREBUILT_TARGETS, Batch, Sample

TARGETS = PREBUILT_TARGETS
COUNT = 60
_FOLDER = "/usr/libexec/rocm/librocrand1-tests"
# Seeding MT19937, whose number in the API is 407, takes a minute.
_LARGE = re.compile(r"mt19937|\b407\b")


def batches(sample: Sample) -> Iterator[Batch]:
    # The programs with other names test host code alone.
    programs = sorted(f"{_FOLDER}/{path.name}" for path in outside(_FOLDER).glob("test_rocrand_*"))
    cases = [
        (each, *case) for each in programs for case in gtest.list_cases(sample, [each]).items()
    ]
    is_small = [not _LARGE.search(" ".join(case)) for case in cases]
    chosen = sample.choose(cases, [program for program, _, _ in cases], is_small)
    for program, group in itertools.groupby(chosen, operator.itemgetter(0)):
        yield gtest.batch([program], [case for _, case, _ in group])
