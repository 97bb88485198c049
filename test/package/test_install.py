"""`cmake --install`, and the examples built against it."""

import shlex
import shutil
import sys

import pytest

from bench.harness.clang import CLANG

from .shell import ROOT, SCALED, attempt, check_command, check_remu, run


def _build_example(name, prefix):
    shutil.copytree(ROOT / "examples" / name, "source")
    run("cmake", "-S", "source", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "build")


def _compile_c_example(libraries, *options):
    folder = libraries / "pkgconfig"
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", "wavejit", PKG_CONFIG_PATH=folder))
    strict = ["-std=c99", "-pedantic", "-Wall", "-Werror"]
    run(CLANG, *strict, ROOT / "examples/c/scale.c", *flags, f"-Wl,-rpath,{libraries}", *options)


def test_the_command_runs_with_the_installed_library(prefix):
    check_command(prefix / "bin/wavejit")
    assert f"=> {prefix}" in run("ldd", prefix / "bin/wavejit")


def test_the_remu_library(libraries):
    check_remu(libraries)


def test_no_package_file_names_the_checkout(prefix):
    files = [*prefix.rglob("*.cmake"), *prefix.rglob("*.pc")]
    assert files
    assert [file for file in files if str(ROOT) in file.read_text()] == []


def test_find_package_from_c(prefix):
    _build_example("c", prefix)
    assert run("build/scale") == SCALED


def test_find_package_from_cpp(prefix):
    _build_example("cpp", prefix)
    assert "All tests passed (3 assertions" in run("build/scale_test")


def test_pkg_config(libraries):
    _compile_c_example(libraries, "-o", "scale")
    assert run("./scale") == SCALED


@pytest.mark.parametrize("order", ["pocl wavejit pocl", "wavejit pocl wavejit"])
def test_beside_another_llvm(libraries, order):
    _compile_c_example(libraries, "-shared", "-fPIC", "-o", "scale.so")
    command = [sys.executable, "-u", ROOT / "test/package/two_llvms.py", *order.split()]
    assert run(*command, PYTHONPATH=ROOT, POCL_KERNEL_CACHE=0) == SCALED * 3


def test_missing_build_dependencies_are_named():
    absent = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("LLVM", "CLI11")]
    done = attempt("cmake", "-S", ROOT, "-B", "build", "-G", "Ninja", *absent)
    assert done.returncode != 0
    assert "apt-get install llvm-22-dev libcli11-dev\n" in done.stderr


def test_a_missing_compiler_is_named():
    nowhere = ["-DCMAKE_FIND_ROOT_PATH=.", "-DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=ONLY"]
    done = attempt("cmake", "-S", ROOT, "-B", "build", "-DSKBUILD=2", *nowhere)
    assert done.returncode != 0
    assert "apt-get install clang-22\n" in done.stderr
