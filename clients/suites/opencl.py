"""piglit's OpenCL C programs, on AMD's OpenCL runtime and compiler."""

import re
from collections.abc import Iterator

from clients.root import LIBRARIES, ROCM6, outside
from clients.suite import ALL_TARGETS, PASSED, Batch, Sample, Verdict

TARGETS = ALL_TARGETS
COUNT = 40
_PIGLIT = f"{LIBRARIES}/piglit"
# Programs that cannot pass, and on which targets.
_BROKEN = {
    # It expects calls to keep s40 and v32, as LLVM's once did.
    "call-clobbers-amdgcn.cl": ALL_TARGETS,
    # clang 21 uses the wave's offset into scratch memory as a lane's.
    "non-entry-block-alloca.cl": ("gfx90a",),
    # clang 21 drops its stores of three halves to the end of a private array.
    "vstorea_half-float-private.cl": ("gfx942",),
}


def judge(output: str) -> Verdict | None:
    found = re.search(r'^PIGLIT: \{"result": "(\w+)"', output, re.M)
    if not found:
        return None
    if found[1] == "pass":
        return PASSED
    if found[1] == "skip":
        return Verdict("skipped", output.split("# Result:")[0].strip().splitlines()[-1])
    wrong = re.findall(r'"subtest": \{"(.*)" : "fail"', output)
    return Verdict("failed", "; ".join(wrong or re.findall(r".*error.*", output, re.I)))


def batches(sample: Sample) -> Iterator[Batch]:
    folders = [
        outside(_PIGLIT) / each for each in ("tests/cl/program/execute", "generated_tests/cl")
    ]
    paths = sorted(path for folder in folders for path in folder.rglob("*.cl"))
    paths = [path for path in paths if sample.target not in _BROKEN.get(path.name, ())]
    for path in sample.choose(paths, [path.parent.name for path in paths]):
        command = [f"{_PIGLIT}/bin/cl-program-tester", f"/{path.relative_to(ROCM6.folder)}"]
        yield Batch.of_one(f"{path.parent.name}/{path.name}", command, judge)
