"""What the loader must not guess or skip: hidden arguments, constructors and target settings."""

import re
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import wavejit as api

from bench.harness.clang import CLANG, HEADER, WITH_LIBCLC

from .command import run, wavejit

PLAIN_LIBCLC = [*WITH_LIBCLC, "-DWAVEJIT_NO_PRELUDE"]
IDS = """
kernel void ids(global uint* out) { out[get_global_id(0)] = get_work_dim(); }
kernel void local_ids(global uint* out) { out[get_local_id(0)] = 7; }
"""
# The private array moves to LDS, for which LLVM reads the workgroup's size from the packet. With
# the count in y, that is just what libclc's get_global_id(0) reads.
GRID = """
  struct Item { int key; short tag; } items[4];
  for (int i = 0; i < n; ++i) items[i & 3].key = items[i & 3].tag = i;
  out[0] = COUNT_X;
  out[1] = COUNT_Y;
  out[2] = items[n & 3].key + items[(n + 1) & 3].tag;
"""
CONSTRUCTORS = """
int value;
static void append(int digit) { *(volatile int*)&value = 10 * value + digit; }
__attribute__((constructor)) static void last(void) { append(4); }
__attribute__((constructor(1000))) static void third(void) { append(3); }
__attribute__((constructor(101))) static void first(void) { append(1); }
__attribute__((constructor(200))) static void second(void) { append(2); }
__attribute__((destructor)) static void end(void) { value = -1; }
__attribute__((amdgpu_kernel)) void k(__attribute__((address_space(1))) int* out) {
  *out = value++;
}
"""
HALVES = """kernel void k(global const short* in, global short2* out) {
  out[0] = (short2)(in[__builtin_amdgcn_workitem_id_x()], in[3]) + (short2)(1, 1);
}"""


def build(source, *flags, language="cl", target="gfx1100", path="code.hsaco"):
    command = [CLANG, "-target", "amdgcn-amd-amdhsa", f"-mcpu={target}", "-O3", "-nogpulib"]
    subprocess.run(
        [*command, *flags, "-x", language, "-", "-o", path], input=source.encode(), check=True
    )
    return path


def result(code, kernel, count, *specs, **options):
    run(code, kernel, f"out:u32:{count}:out.npy", *specs, **options)
    return np.load("out.npy").tolist()


@pytest.mark.parametrize("target", ["gfx1100", "gfx942"])
def test_hip_is_never_taken_for_libclc(target):
    Path("k.hip").write_text(
        "#include <hip/hip_runtime.h>\n#define COUNT_X gridDim.x\n#define COUNT_Y gridDim.y\n"
        f"__global__ void __launch_bounds__(64) k(unsigned* out, int n) {{ {GRID} }}"
    )
    flags = ["--target", target, *(["--hidden-arguments", "libclc"] if target == "gfx942" else [])]
    assert result("k.hip", None, 3, "i32:8", groups="5,3", flags=flags) == [5, 3, 4 + 5]


def test_the_header_makes_any_kernel_unambiguous():
    source = "#define COUNT_X ((constant uint*)__builtin_amdgcn_implicitarg_ptr())[0]\n"
    source += "#define COUNT_Y (&COUNT_X)[1] * get_local_size(0)\n"
    source += f"kernel void k(global uint* out, int n) {{ {GRID} }}"
    assert result(build(source, *WITH_LIBCLC), None, 3, "i32:8", groups="5,3") == [5, 3, 9]
    assert "__wavejit" not in wavejit("info", "code.hsaco").stdout.decode()
    run(build(source, *PLAIN_LIBCLC), None, "out:u32:3:out.npy", "i32:8", status=2)
    flags = ["--hidden-arguments", "standard"]
    assert result("code.hsaco", None, 3, "i32:8", groups="5,3", flags=flags) == [5, 3, 9]


def test_the_documented_command():
    manual = (HEADER.parents[2] / "docs/loading.md").read_text()
    command = re.search(r"```sh\n(clang-22 .*?)```", manual, re.DOTALL)[1]
    command = command.replace("clang-22", CLANG).replace("$PREFIX", str(HEADER.parents[2]))
    Path("k.cl").write_text(IDS)
    subprocess.run(re.sub(r"/usr/\S*\.bc", WITH_LIBCLC[3], command), shell=True, check=True)
    assert result("k.hsaco", "ids", 4, groups="2,3", block=2) == [2] * 4


@pytest.mark.parametrize(("flags", "path"), [([], "k.hsaco"), (["-c"], "k.o"), (["-S"], "k.s")])
def test_libclc_must_be_stated(flags, path):
    build(IDS, *PLAIN_LIBCLC, *flags, path=path)
    hint = "--hidden-arguments standard|libclc"
    assert hint in run(path, "ids", "out:u32:4:out.npy", status=2).stderr
    assert "kernels that cannot run: ids\n" in wavejit("info", path).stdout.decode()
    assert result(path, "local_ids", 1) == [7]
    stated = ["--hidden-arguments", "libclc"]
    assert result(path, "ids", 4, groups="2,3", block=2, flags=stated) == [2] * 4

    out = np.zeros(4, "u4")
    with pytest.raises(api.InputError, match=re.escape(hint)):
        api.load(path)["ids"](out, block=1)
    api.load(path, hidden_arguments="libclc")["ids"](out, groups=(2, 3, 1), block=2)
    assert out.tolist() == [3] * 4


def test_source_needs_no_statement():
    Path("k.cl").write_text(IDS)
    flags = ["-DWAVEJIT_NO_PRELUDE"]
    assert result("k.cl", "ids", 4, groups="2,3", block=2, flags=flags) == [2] * 4
    flags = ["--hidden-arguments", "mesa"]
    assert "not standard or libclc" in run("k.cl", "ids", flags=flags, status=2).stderr


@pytest.mark.parametrize(
    ("target", "flags", "path"),
    [("gfx1100", [], "k.hsaco"), ("gfx90a", ["-c"], "k.o"), ("gfx1201", ["-S"], "k.s")],
)
def test_constructors_run_in_order(target, flags, path):
    build(CONSTRUCTORS, *flags, language="c", target=target, path=path)
    assert result(path, None, 1, flags=["--repeat", 3]) == [1234]
    module = api.load(path)
    value = module.globals["value"].numpy("i4")
    module.kernel()(np.zeros(1, "i4"), block=1)
    assert value[0] == 1235 and module.statistics.launches == 1
    module.reset()
    assert value[0] == 1234


def test_a_constructor_can_fault():
    build(CONSTRUCTORS.replace("append(3)", "__builtin_trap()"), language="c")
    assert "amdgcn.device.init" in run("code.hsaco", None, "out:u32:1:out", status=1).stderr


def test_code_that_needs_sram_ecc_off_is_refused():
    off = "gfx942:sramecc-"
    Path("k.cl").write_text(HALVES)
    for path, flags in [
        (build(HALVES, target=off), []),
        (build(HALVES, "-S", target="gfx90a:sramecc-", path="k.s"), []),
        ("k.cl", ["--target", off]),
    ]:
        assert "SRAM ECC" in run(path, None, "u64:0", "u64:0", flags=flags, status=2).stderr
    assert re.search("can run +no; .*SRAM ECC", wavejit("info", "code.hsaco").stdout.decode())
    with pytest.raises(api.InputError, match="SRAM ECC"):
        api.Device(off)


@pytest.mark.parametrize("flags", [[], ["--target", "gfx942"]])
def test_a_bundle_gives_the_variant_that_runs(flags):
    targets = ["gfx942:sramecc-", "gfx942:sramecc+"]
    inputs = [f"-input={build(HALVES, target=target, path=target)}" for target in targets]
    bundler = subprocess.check_output([CLANG, "-print-prog-name=clang-offload-bundler"], text=True)
    names = ",".join(f"hipv4-amdgcn-amd-amdhsa--{target}" for target in targets)
    words = ["-type=bc", f"-targets={names}", *inputs, "-output=both"]
    subprocess.run([bundler.strip(), *words], check=True)
    np.save("in.npy", np.array([10, 0, 0, 20], "i2"))
    run("both", None, "in:in.npy", "out:i16:2:out.npy", flags=flags)
    assert np.load("out.npy").tolist() == [11, 21]


def test_info_is_linear_in_the_kernels():
    """Each has a call, and a long jump with padding after it, as Tensile's kernels do."""

    def seconds(count):
        text = '.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"\n'
        for i in range(count):
            text += f""".text
                .type f{i},@function
                f{i}: v_rcp_f32 v0, v0
                s_setpc_b64 s[30:31]
                .text 1
                .p2align 8
                k{i}: s_swappc_b64 s[30:31], s[0:1]
                s_setpc_b64 s[2:3]
                s_endpgm
                .rodata
                .p2align 6
                .amdhsa_kernel k{i}
                .amdhsa_next_free_vgpr 1
                .amdhsa_next_free_sgpr 32
                .end_amdhsa_kernel
                """
        Path("many.s").write_text(text)
        start = time.perf_counter()
        output = wavejit("info", "many.s").stdout.decode()
        assert output.count(f"instructions  {3 + 2 * count}\n  approximate   v_rcp_f32") == count
        return time.perf_counter() - start

    assert seconds(4000) < 30 * seconds(400)
