import subprocess

import pytest

from bench.harness.clang import CLANG, WITH_LIBCLC

from .command import HERE


@pytest.fixture(scope="session")
def kernels(tmp_path_factory):
    path = tmp_path_factory.mktemp("code") / "kernels.hsaco"
    command = [CLANG, "-target", "amdgcn-amd-amdhsa", "-mcpu=gfx1100", "-O3", "-nogpulib"]
    command += ["-cl-std=CL2.0", "-cl-kernel-arg-info", *WITH_LIBCLC]
    subprocess.run([*command, HERE / "kernels.cl", "-o", path], check=True)
    return path


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
