"""The benchmark's kernels: no finding as they are, and one without a needed barrier or wait."""

import re
import subprocess

import numpy as np
import pytest
import wavejit

from bench.harness.clang import CLANG, WITH_LIBCLC, compile_program
from bench.harness.launch import In, InOut, Local
from bench.harness.targets import TARGETS
from bench.workloads import WORKLOADS, make_launch


def findings(module, launch, checks):
    def bind(argument):
        if isinstance(argument, Local):
            return wavejit.Local(argument.size_bytes)
        return np.array(argument.data) if isinstance(argument, In | InOut) else argument

    checker = wavejit.Checker(checks)
    arguments = map(bind, launch.arguments)
    module[launch.kernel](*arguments, groups=launch.groups, block=launch.block, checker=checker)
    return checker


@pytest.mark.parametrize(("index", "name"), list(enumerate(WORKLOADS)))
def test_no_finding_in_a_correct_kernel(index, name):
    launch = make_launch(name, 2**-9)
    for target in (TARGETS[index % len(TARGETS)], TARGETS[(index + 4) % len(TARGETS)]):
        module = wavejit.load(compile_program(launch, target))
        assert str(findings(module, launch, "race,wait,uninit")) == ""


def assembly_of(launch, target):
    command = [CLANG, "-target", "amdgcn-amd-amdhsa", f"-mcpu={target}", "-nogpulib", "-O3", "-w"]
    command += [*WITH_LIBCLC, *launch.options]
    text = subprocess.check_output(
        [*command, "-S", "-xcl", "-", "-o-"], input=launch.source, text=True
    )
    lines = text.splitlines()
    start = next(i for i, line in enumerate(lines) if line.startswith(f"{launch.kernel}:"))
    return lines, range(
        start, next(i for i in range(start, len(lines)) if ".amdhsa_kernel" in lines[i])
    )


def mutants(lines, body, pattern):
    for i in body:
        if re.match(pattern, lines[i]):
            yield i, "\n".join([*lines[:i], *lines[i + 1 :]])


@pytest.mark.parametrize("target", ["gfx1100", "gfx1201", "gfx1250", "gfx942"])
@pytest.mark.parametrize("name", ["gemm", "transpose"])
def test_each_removed_barrier_is_caught(name, target):
    launch = make_launch(name, 2**-9)
    removed = list(mutants(*assembly_of(launch, target), r"\s+s_barrier(_wait|$)"))
    assert removed
    for line, text in removed:
        assert findings(wavejit.Device(target).assemble(text), launch, "race").findings, line


@pytest.mark.parametrize("target", ["gfx1100", "gfx1201", "gfx1250", "gfx942"])
@pytest.mark.parametrize("name", ["saxpy", "spmv", "search"])
def test_each_removed_wait_is_caught(name, target):
    launch = make_launch(name, 2**-9)
    removed = list(mutants(*assembly_of(launch, target), r"\s+s_wait(cnt |_loadcnt|_kmcnt)"))
    assert len(removed) > 1
    for line, text in removed:
        assert findings(wavejit.Device(target).assemble(text), launch, "wait").findings, line
