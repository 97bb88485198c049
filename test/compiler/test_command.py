"""`wavejit compile` and `wavejit isa --select`, as a user calls them."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from cli.command import run, wavejit
from device.support import under_exec

from bench.harness.clang import CLANG, LIBCLC
from bench.harness.hip import ROCM

SQUARES = """kernel void squares(global uint* out, uint base) {
  uint i = get_global_id(0);
  out[i] = base + i * i;
}
"""
ON_HIP = """
import ctypes as c, sys
hip = c.CDLL(sys.argv[1])
module, kernel, out, base = c.c_void_p(), c.c_void_p(), c.c_void_p(), c.c_uint(7)
assert hip.hipModuleLoad(c.byref(module), b"k.hsaco") == 0
assert hip.hipModuleGetFunction(c.byref(kernel), module, b"squares") == 0
assert hip.hipHostMalloc(c.byref(out), c.c_size_t(512), 0) == 0
arguments = (c.c_void_p * 2)(c.addressof(out), c.addressof(base))
assert hip.hipModuleLaunchKernel(kernel, 2, 1, 1, 64, 1, 1, 0, None, arguments, None) == 0
assert hip.hipDeviceSynchronize() == 0
assert c.cast(out, c.POINTER(c.c_uint))[:128] == [7 + i * i for i in range(128)]
"""


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("k.cl").write_text(SQUARES)


def compile_file(name, *flags, target="gfx1100", status=0):
    return wavejit("compile", name, "--target", target, *flags, status=status)


def check_squares(code):
    run(code, "squares", "out:u32:128:out.npy", "u32:7", groups=2, block=64)
    assert np.load("out.npy").tolist() == [7 + i * i for i in range(128)]


def test_assembly_suits_llvm_mc():
    compile_file("k.cl", "-S", "-o", "k.s", target="gfx1201")
    assembler = Path(
        subprocess.check_output([CLANG, "-print-prog-name=llvm-mc"], text=True).strip()
    )
    words = ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx1201", "-filetype=obj", "k.s", "-o", "k.o"]
    subprocess.run([assembler, *words], check=True)
    check_squares("k.o")


@pytest.mark.parametrize("target", ["gfx1100", "gfx1201"])
def test_the_hip_runtime_loads_it(target):
    compile_file("k.cl", "-o", "k.hsaco", target=target)
    under_exec(sys.executable, "-c", ON_HIP, ROCM / "lib/libamdhip64.so", target=target)


@pytest.mark.parametrize(
    "flags", [["-S", "-O0"], ["-c", "-O3", "-Xclang", "-mlink-builtin-bitcode", "-Xclang", LIBCLC]]
)
def test_llvm_ir(flags):
    words = ["--target=amdgcn-amd-amdhsa", "-nogpulib", "-emit-llvm", *flags, "k.cl", "-o", "k.ir"]
    subprocess.run([CLANG, *words], check=True)
    compile_file("k.ir", "-o", "k.hsaco")
    check_squares("k.hsaco")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("global double* x = (global double*)out; x[0] = x[1] / x[2];", "fdiv (double)"),
        ('printf("%d", out[0]);', "printf"),
        (
            "int held[300];\n#pragma unroll\nfor (int i = 0; i < 300; ++i) held[i] = out[i];"
            "\n#pragma unroll\nfor (int i = 0; i < 300; ++i) out[i] = held[299 - i];",
            "more vector registers",
        ),
    ],
)
def test_refusals_name_the_kernel_and_write_nothing(body, cause):
    Path("k.cl").write_text(f"{SQUARES}kernel void hard(volatile global int* out) {{\n{body}\n}}")
    message = compile_file("k.cl", "-o", "k.hsaco", status=2).stderr
    assert "'hard'" in message and cause in message
    assert [path.name for path in Path().iterdir()] == ["k.cl"]


def test_bad_input():
    assert "squares" in compile_file("k.cl", "--kernel", "x", "-o", "o", status=2).stderr
    assert "gfx942" in compile_file("k.cl", "-o", "o", target="gfx942", status=2).stderr
    assert "replace k.cl" in compile_file("k.cl", "-o", "k.cl", status=2).stderr
    Path("bad.ll").write_text("\ndefine nonsense")
    assert "bad.ll:2" in compile_file("bad.ll", "-o", "o", status=2).stderr


def test_select_accounts_for_every_instruction():
    words = ["isa", "--target", "gfx1201", "--json"]
    listed = json.loads(wavejit(*words, "--select").stdout)
    assert {*listed["patterns"], *listed["reasons"]} == {
        *json.loads(wavejit(*words).stdout)["instructions"]
    }
    assert listed["patterns"]["v_fma_f32"] == ["fma(a, b, c)"]
    assert listed["patterns"]["v_rsq_f32"] == ["amdgcn.rsq(a)"]
    assert listed["reasons"]["v_fmac_f32"] == "it reads its destination"
