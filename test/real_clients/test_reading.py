"""What each client prints, and the verdict that is read from it."""

import struct

import msgpack
import numpy as np
import pytest

from clients import gtest, tensile_notes
from clients.model import interleave_halves
from clients.suites import clblast, ggml, hipblaslt, miopen, model, opencl


def status(verdict):
    return verdict and verdict.status


def test_a_gtest_listing():
    listing = (
        "Seed: 1\nfft/a.  # TypeParam = int\n  b/0  # GetParam() = 7\nDISABLED_c.\n  d\ne.\n  f\n"
    )
    assert gtest.read_listing(listing) == {
        "fft/a.b/0": "  # TypeParam = int  # GetParam() = 7",
        "e.f": "",
    }


def test_ggml():
    output = (
        "[ADD] ERR = 0.5 > 0.1   ADD(ne=[1,2]): FAIL\n  ADD(ne=[1,2]): OK\n  ABS(v=0): OK\n"
        "  CPY(v=1): not supported [CPU] \n  MUL(v=2): "
    )
    verdicts = ggml.read_verdicts(output)
    statuses = {case: verdict.status for case, verdict in verdicts.items()}
    assert statuses == {"ADD(ne=[1,2])": "failed", "ABS(v=0)": "passed", "CPY(v=1)": "skipped"}
    assert "ERR = 0.5" in verdicts["ADD(ne=[1,2])"].cause
    assert ggml.work("MUL_MAT(type_a=q4_0,m=16,n=2,k=32,bs=[3,1],per=[0,1,2,3])") == 16 * 2 * 32 * 3


@pytest.mark.parametrize(
    ("errors", "expected"),
    [([0, 1e-4], "passed"), ([0, 0.01], "failed"), (["nan"], "failed"), ([], None)],
)
def test_hipblaslt(errors, expected):
    output = "".join(f"[0]:m,us,norm_error,atol\n    128,840,{error},1e-06\n" for error in errors)
    assert status(hipblaslt.judge("f16", "Device ID 0\n" + output)) == expected


def clblast_output(marks, failed):
    totals = f"   2 test(s) passed\n   0 test(s) skipped\n   {failed} test(s) failed\n"
    return f"* Starting tests for the 'SAXPY' routine.\n   \\ -> not compiled\n   {marks}\n{totals}"


@pytest.mark.parametrize(
    ("suite", "output", "expected"),
    [
        (opencl, '# Result:\nPIGLIT: {"result": "pass" }', "passed"),
        (opencl, 'No images\n# Result:\nPIGLIT: {"result": "skip" }', "skipped"),
        (opencl, 'PIGLIT: {"result": "fail" }', "failed"),
        (opencl, 'PIGLIT: {"subtest": {"cos" : "pass"}}', None),
        (miopen, "Forward Convolution Verifies OK on CPU reference", "passed"),
        (miopen, "Difference in layer: 0.5 too large at 0\nBackward Activation Verifies", "failed"),
        (miopen, "PRNG seed: 1", None),
        (clblast, clblast_output("::", 0), "passed"),
        (clblast, clblast_output("::X", 1), "failed"),
        (clblast, clblast_output("::\\", 0), "failed"),
        (clblast, "* Running on OpenCL device", None),
    ],
)
def test_programs_with_one_case(suite, output, expected):
    assert status(suite.judge(output)) == expected


def test_the_models_answer():
    log = "prompt eval time = 35.3 ms / 5 tokens (7 ms)\n   eval time = 119.8 ms / 6 runs\n"
    output = "times: 1.5 1.0 0.2\nanswer: <Paris>\n"
    assert status(model.judge("Paris", output + log)) == "passed"
    assert status(model.judge("Tokyo", output + log)) == "failed"
    assert model.judge("Paris", output) is None


def test_rotary_halves_are_interleaved_within_each_head():
    assert interleave_halves(np.arange(8)[:, None], 2).ravel().tolist() == [0, 2, 1, 3, 4, 6, 5, 7]


def elf_with_notes(*kernel_lists):
    bodies = [msgpack.packb({"amdhsa.kernels": kernels}) for kernels in kernel_lists]
    notes = b"".join(
        struct.pack("<III8s", 7, len(body), 32, b"AMDGPU") + body + bytes(-len(body) % 4)
        for body in bodies
    )
    header = struct.pack(
        "<16sHHIQQQI6H", b"\x7fELF\2\1\1", 3, 224, 1, 0, 0, 64, 0, 64, 0, 0, 64, 3, 1
    )
    sections = [(0, 0, 0, 0), (0, 3, 256, 8), (1, 7, 264, len(notes))]
    table = b"".join(struct.pack("<II16xQQ24x", *section) for section in sections)
    return header + table + b"\0.note\0\0" + notes + b"code"


def test_tensiles_notes_are_merged_in_place():
    code, wanted = elf_with_notes(["a"], ["b"], ["c"]), elf_with_notes(["a", "b", "c"])
    merged = tensile_notes.merged(code)
    assert merged[264:].startswith(wanted[264:-4])
    assert (len(merged), merged[:264], merged[-4:]) == (len(code), code[:264], b"code")
    assert tensile_notes.merged(wanted) == wanted
