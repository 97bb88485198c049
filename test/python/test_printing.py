"""printf and assert without a runtime. The expected text is what C's printf gives."""

import numpy as np
import pytest
import wavejit

from .support import command

OPENCL = r"""
kernel void formats(global float* x) {
  printf("%d:%5s|%-6.2f|%v4hlg|%v2hhd|%v3hu|%c|%ld|%#x|%e|%%\n", -7, "hey", x[0],
         (float4)(1, 2.5f, x[0], -0.f), (char2)(-1, 2), (ushort3)(1, 65535, 3),
         'c', -(1L << 40), 255u, 1e-3);
}
kernel void each(global float* x) { printf("%u\n", (uint)get_global_id(0)); }
kernel void then_faults(global float* x) { printf("before\n"); x[1 << 20] = 1; }
"""
HIP = r"""
#include <hip/hip_runtime.h>
extern "C" __global__ void formats(float* x) {
  x[0] = printf("%d:%5s|%-6.2f|%*d|%.*s|%hhu|%llu|%c|%s|%%\n", -7, "hey", x[0], -4, 1, 2, "abc",
                257, ~0ULL, 'c',
                "a string that is longer than the fifty-six bytes that one packet holds");
}
extern "C" __global__ void each(float* x) { printf("%u\n", blockIdx.x * blockDim.x + threadIdx.x); }
extern "C" __global__ void checks(float* x) { assert(x[0] > 0); }
extern "C" __global__ void goes_on(volatile float* x) { printf("waiting\n"); while (x[0] != 0) {} }
"""
HIP_TEXT = (
    "-7:  hey|1.50  |1   |ab|1|18446744073709551615|c|"
    "a string that is longer than the fifty-six bytes that one packet holds|%\n"
)
on_targets = pytest.mark.parametrize("target", ["gfx1100", "gfx942"])


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("printing")
    (folder / "print.cl").write_text(OPENCL)
    (folder / "print.hip").write_text(HIP)
    return folder


@pytest.fixture(scope="module")
def hip(sources):
    return wavejit.load(sources / "print.hip", "gfx1201")


def printed(kernel, *arguments, **options):
    parts = []
    kernel(*arguments, print=parts.append, **options)
    return "".join(parts)


@on_targets
@pytest.mark.parametrize("level", ["-O0", "-O3"])
def test_opencl_formats(sources, target, level):
    kernel = wavejit.load(sources / "print.cl", target, options=[level])["formats"]
    assert printed(kernel, np.float32([1.5]), block=1) == (
        "-7:  hey|1.50  |1,2.5,1.5,-0|-1,2|1,65535,3|c|-1099511627776|0xff|1.000000e-03|%\n"
    )


@on_targets
@pytest.mark.parametrize("kind", ["hostcall", "buffered"])
def test_hip_formats(sources, target, kind):
    module = wavejit.load(sources / "print.hip", target, options=[f"-mprintf-kind={kind}"])
    x = np.float32([1.5])
    assert printed(module["formats"], x, block=1) == HIP_TEXT
    assert x[0] == (len(HIP_TEXT) if kind == "hostcall" else 0)


@pytest.mark.parametrize("name", ["print.cl", "print.hip"])
@pytest.mark.parametrize("tier", [1, 2])
def test_every_work_item_prints_once(sources, name, tier):
    kernel = wavejit.load(sources / name)["each"]
    text = printed(kernel, np.float32([0]), groups=40, block=100, tier=tier, threads=3)
    assert sorted(map(int, text.split())) == list(range(4000))


def test_text_comes_before_a_fault(sources, capsys):
    with pytest.raises(wavejit.Fault):
        wavejit.load(sources / "print.cl")["then_faults"](np.float32([0]), block=1)
    assert capsys.readouterr().out == "before\n"


def test_text_comes_while_the_kernel_runs(hip):
    x = np.float32([1])
    hip["goes_on"](x, block=1, print=lambda text: x.fill(0), timeout=30)
    assert x[0] == 0


def test_a_failed_assert_is_a_fault_with_its_message(hip, capsys):
    hip["checks"](np.float32([1]), groups=3, block=200)
    with pytest.raises(wavejit.Fault) as caught:
        hip["checks"](np.float32([0]), groups=3, block=200)
    assert caught.value.cause.count("assertion `x[0] > 0' failed") == 1
    assert capsys.readouterr() == ("", "")


def test_a_stepped_wave_prints(hip, capfd):
    wave = hip["formats"].wave(np.float32([1.5]), block=1)
    while wave.step():
        pass
    assert capfd.readouterr().out == HIP_TEXT


def test_the_command_keeps_text_out_of_its_outputs(sources, tmp_path):
    done = command(sources / "print.cl", "each", f"out:f32:1:{tmp_path}/x", block=2)
    assert (done.stdout, done.stderr) == (b"0\n1\n", "")
    done = command(sources / "print.cl", "each", "out:f32:1:-", block=2)
    assert (done.stdout, done.stderr) == (bytes(4), "0\n1\n")
