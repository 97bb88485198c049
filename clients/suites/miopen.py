"""MIOpenDriver, which compares a layer's forward and backward passes with its CPU code."""

import itertools
import re
from collections.abc import Iterator

from clients.root import LIBRARIES, outside
from clients.suite import ALL_TARGETS, PASSED, PREBUILT_TARGETS, Batch, Sample, Verdict

TARGETS = ALL_TARGETS
COUNT = 12
_PROGRAM = "/usr/libexec/rocm/libmiopen1-tests/MIOpenDriver"
_VARIABLES = {
    # Debian's package lacks the assembly kernels.
    "MIOPEN_DEBUG_GCN_ASM_KERNELS": 0,
    "MIOPEN_DRIVER_USE_GPU_REFERENCE": 0,
    # MIOpen passes `-isystem /usr/include`, which hides math.h from the C++ library's headers.
    "CCC_OVERRIDE_OPTIONS": "#X-isystem",
}
_IMAGES = ((2, 8, 14, 14), (1, 3, 33, 20), (4, 16, 8, 8))
_LAYERS = {
    "conv": ("-k 8 -y 3 -x 3 -p 1 -q 1", "-k 16 -y 1 -x 1", "-k 4 -y 5 -x 5 -u 2 -v 2"),
    "pool": ("-m max", "-m avg"),
    "activ": ("-m 1", "-m 2", "-m 3"),
    "softmax": ("-a 1", "-a 2"),
    "lrn": ("-m within", "-m cross"),
    "bnorm": ("-m 0 -F 1", "-m 1 -F 1", "-m 1 -F 2"),
}


def repair() -> None:
    """Debian's library looks for its OpenCL compiler in the folder that it was built in."""
    library = outside(f"{LIBRARIES}/libMIOpen.so.1").read_bytes()
    for name in set(re.findall(rb"/build/[\w/.+-]+/clang-\d+", library)):
        link = outside(name.decode())
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(f"/usr/bin/{link.name}")


def judge(output: str) -> Verdict | None:
    # The status can be 0 after a wrong result, and each layer has its own words for one.
    if wrong := re.findall(r".*(?:fail|MIOpen Error|too large|mismatch|not verif).*", output, re.I):
        return Verdict("failed", wrong[0])
    return PASSED if re.search("Verifies", output, re.I) else None


def _cases(target: str) -> Iterator[str]:
    for layer, variants in _LAYERS.items():
        shape = "-W {}x{}x{}x{}" if layer == "pool" else "-n {} -c {} -H {} -W {}"
        for precision, image, variant in itertools.product(("", "fp16"), _IMAGES, variants):
            # The driver holds LRN to 6e-5 in any type, which rounding to f16 alone can exceed.
            if (layer, precision) == ("lrn", "fp16"):
                continue
            # MIOpen does not know that gfx1151 is RDNA, and gives it GCN's inline assembly.
            if (layer, target) == ("bnorm", "gfx1151") and "-m 1" in variant:
                continue
            yield f"{layer}{precision} {shape.format(*image)} {variant}"


def batches(sample: Sample) -> Iterator[Batch]:
    cases = list(_cases(sample.target))
    # Some convolutions call rocBLAS, which aborts on a target that it has no code for.
    variables = {**_VARIABLES, "MIOPEN_DEBUG_CONV_GEMM": int(sample.target in PREBUILT_TARGETS)}
    for case in sample.choose(cases, [case.split()[0] for case in cases]):
        command = [_PROGRAM, *case.split(), "--verify", 1, "--iter", 1]
        yield Batch.of_one(case, command, judge, variables)
