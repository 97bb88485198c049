"""Builds the self-checking programs of clients/programs in a root, and runs their parts."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench.harness.process import output_of
from clients.root import ROCM6, Root, in_root
from clients.suite import PASSED, Batch, Sample

PROGRAMS = Path(__file__).with_name("programs")
# Each part of each program that needs only HIP. All run with two GPUs.
PARTS = {
    "features": "copies host_memory kernels streams printf out_of_memory no_images peers fork",
    "memory": "virtual released pools graph managed",
    "sharing": "memory descriptor owner_dies owner_frees",
    "cooperative": "64 1024",
}
_CLANG21 = "clang++-21 --rocm-device-lib-path=/usr/lib/llvm-21/lib/clang/21/amdgcn/bitcode"


def build(source: Path, target: str, root: Root, folder: Path, flags: Sequence[str] = ()) -> Path:
    """The root sees only its own data, where `folder` must be."""
    for path in (source, *source.parent.glob("*.h")):
        shutil.copy(path, folder)
    compiler = [*_CLANG21.split(), "--rocm-path=/usr", "-lamdhip64"] if root == ROCM6 else ["hipcc"]
    program = folder / source.stem
    words = ["-O2", "-w", f"--offload-arch={target}", folder / source.name, "-o", program]
    output_of(in_root([*compiler, *words, *flags], root=root))
    return program


def batches(sample: Sample, parts: dict[str, str], flags: Sequence[str] = ()) -> Iterator[Batch]:
    cases = [(name, part) for name, words in parts.items() for part in words.split()]
    built: dict[str, Path] = {}
    for name, part in sample.choose(cases, [name for name, _ in cases]):
        if name not in built:
            source = PROGRAMS / f"{name}.hip"
            built[name] = build(source, sample.target, sample.root, sample.folder, flags)
        yield Batch.of_one(
            f"{name} {part}",
            [built[name], part],
            lambda output: PASSED if "done" in output.splitlines() else None,
            gpus=2,
        )
