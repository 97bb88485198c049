"""hipblaslt-bench, which compares the best few solutions for a GEMM with a CPU BLAS."""

import functools
import itertools
from collections.abc import Iterator

from clients import blas_bench, tensile_notes
from clients.suite import PASSED, Batch, Sample, Verdict

TARGETS = ("gfx1100", "gfx1151", "gfx1201", "gfx90a")
COUNT = 25
_SHAPES = ("-m 128 -n 128 -k 128", "-m 67 -n 130 -k 95", "-m 200 -n 17 -k 513 --batch_count 2")
_EPILOGUES = ("", "--bias_vector --activation_type relu", "--bias_vector --activation_type gelu")


def repair() -> None:
    for target in TARGETS:
        tensile_notes.merge_all(target)


def _types(target: str) -> list[tuple[str, str]]:
    """The types of the operands and of the result."""
    types = [(each, each) for each in ("f16", "bf16", "f32", "f64")] + [
        ("f16", "f32"),
        ("i8", "i32"),
    ]
    return types + [("f8", "f16"), ("bf8", "f32")] * (target == "gfx1201")


def _cases(operand: str, result: str) -> Iterator[str]:
    types = f"--precision {result}_r --a_type {operand}_r --b_type {operand}_r"
    is_plain = result in ("f64", "i32")  # These have no epilogues, and sum in their own type.
    if is_plain:
        # While no dimension passes 600, the program's own reference has only f32's precision.
        extra = "--lda 608" if result == "f64" else "--initialization rand_int"
        types += f" --compute_type {result}_r {extra}"
    epilogues = _EPILOGUES[:1] if is_plain else _EPILOGUES
    for shape, a, b, beta, epilogue in itertools.product(_SHAPES, "NT", "NT", (0, 2), epilogues):
        yield f"{types} {shape} --transA {a} --transB {b} --beta {beta} {epilogue}".strip()


def judge(result_type: str, output: str) -> Verdict | None:
    if "NO solution found" in output:
        return Verdict("skipped", "the library has no solution for it")
    results = blas_bench.read_results(output)
    wrong = blas_bench.what_is_wrong(results, result_type)
    return (Verdict("failed", wrong) if wrong else PASSED) if results else None


def batches(sample: Sample) -> Iterator[Batch]:
    cases = [(types, case) for types in _types(sample.target) for case in _cases(*types)]
    for (_, result), case in sample.choose(cases, [str(types) for types, _ in cases]):
        command = [blas_bench.HIPBLASLT, *case.split(), "--verify", "--requested_solution", 4]
        command += ["--iters", 1, "--cold_iters", 0]
        yield Batch.of_one(case, command, functools.partial(judge, result))
