"""Lists and runs the cases of a GoogleTest program."""

import re
from collections.abc import Mapping, Sequence

from clients.suite import PASSED, Batch, Sample, Verdict

_CASE = re.compile(
    r"^\[ RUN      \] (\S+)\n((?:(?!\[ RUN      \]).*\n)*?).*\[ +(OK|FAILED|SKIPPED) +\] \1\b", re.M
)


def read_listing(listing: str) -> dict[str, str]:
    """Maps the name of each case to what the program says of its type and parameter."""
    cases, suite, type_text = {}, "", ""
    for indent, name, text in re.findall(r"^(  |)(\S+)(  # .*)?$", listing, re.M):
        if not indent:
            suite, type_text = name, text
        elif suite.endswith(".") and "DISABLED_" not in suite + name:
            cases[suite + name] = type_text + text
    return cases


def read_verdicts(output: str) -> dict[str, Verdict]:
    verdicts = {}
    for name, printed, word in _CASE.findall(output):
        cause = " ".join(printed.split())
        status = Verdict("failed", cause) if word == "FAILED" else Verdict("skipped", cause)
        verdicts[name] = PASSED if word == "OK" else status
    return verdicts


def list_cases(sample: Sample, program: Sequence[object]) -> dict[str, str]:
    return read_listing(sample.ask([*program, "--gtest_list_tests"]))


def batch(
    program: Sequence[object], cases: Sequence[str], variables: Mapping[str, object] | None = None
) -> Batch:
    def command(chosen: Sequence[str]) -> list[object]:
        return [*program, f"--gtest_filter={':'.join(chosen)}"]

    return Batch(cases, command, read_verdicts, variables or {})
