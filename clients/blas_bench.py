"""Reads what rocblas-bench and hipblaslt-bench print when they verify."""

import itertools
from dataclasses import dataclass

ROCBLAS = "/usr/libexec/rocm/librocblas4-bench/rocblas-bench"
HIPBLASLT = "/usr/libexec/rocm/libhipblaslt1-bench/hipblaslt-bench"
# The relative error that a sum in another order can make, by the type of the result.
_TOLERANCES = {"f16": 1e-3, "bf16": 8e-3, "f32": 1e-5, "f64": 1e-13, "i32": 0}


@dataclass(frozen=True)
class Result:
    seconds: float
    error: float  # Relative to the CPU's result, in the Frobenius norm.


def read_results(output: str) -> list[Result]:
    """Each result is a line of values under a line of their names."""
    results = []
    for names, values in itertools.pairwise(line.split(",") for line in output.splitlines()):
        errors = [i for i, name in enumerate(names) if name.startswith("norm_error")]
        if errors and len(names) == len(values):
            results.append(Result(float(values[names.index("us")]) / 1e6, float(values[errors[0]])))
    return results


def what_is_wrong(results: list[Result], result_type: str) -> str:
    """Returns an empty string if there are results, and all are right."""
    tolerance = _TOLERANCES[result_type]
    for result in results:
        if not result.error <= tolerance:
            return f"the relative error is {result.error}, over {tolerance}"
    return "" if results else "there is no result"
