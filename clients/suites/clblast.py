"""CLBlast's tests, on AMD's OpenCL. Each compares one routine, in every precision, with a BLAS."""

import re
from collections.abc import Iterator

from clients.root import outside
from clients.suite import ALL_TARGETS, PASSED, Batch, Sample, Verdict

TARGETS = ALL_TARGETS
COUNT = 4
# These compile a whole GEMM for each precision, which takes minutes.
_LARGE = re.compile(r"mm|r2?k|trs")
# These treat the bits of an f16 as an integer, and so expect NaNs.
_BROKEN = {"clblast_test_xamax", "clblast_test_xaxpybatched"}


def judge(output: str) -> Verdict | None:
    wrong = []
    for routine, text in re.findall(r"tests for the '(\w+)'(.*?test\(s\) failed)", output, re.S):
        # A kernel that does not compile is marked with a backslash, and counted as skipped.
        if " 0 test(s) failed" not in text or re.search(r"^ +[:.o-]*\\[:.o\\-]*$", text, re.M):
            wrong.append(routine)
    if wrong:
        return Verdict("failed", f"wrong or not compiled: {', '.join(wrong)}")
    return PASSED if re.search(r" [1-9]\d* test\(s\) passed", output) else None


def batches(sample: Sample) -> Iterator[Batch]:
    programs = sorted({path.name for path in outside("/usr/bin").glob("clblast_test_x*")} - _BROKEN)
    for program in sample.choose(programs, programs, [not _LARGE.search(p) for p in programs]):
        yield Batch.of_one(program, [program, "-q"], judge)
