"""`wavejit run` on good input."""

import json
import os
import struct
from pathlib import Path

import numpy as np
import pytest

from .command import HERE, run, wavejit


@pytest.mark.parametrize(
    "flags", [(), ("--threads", 1, "--tier", 1), ("--threads", 3, "--tier", "auto")], ids=str
)
def test_saxpy(kernels, flags):
    x, y = np.arange(2000, dtype="f4").reshape(2, 10, 100)
    np.save("x.npy", x)
    np.save("y.npy", y)
    specs = ["f32:2", "in:x.npy", "inout:y.npy:result.npy", "u32:1000"]
    done = run(kernels, "saxpy", *specs, groups=4, block=256, flags=flags)
    np.testing.assert_array_equal(np.load("result.npy"), 2 * x + y, strict=True)
    np.testing.assert_array_equal(np.load("y.npy"), y)
    assert (done.stdout, done.stderr) == (b"", "")


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("i8:-128", "80"),
        ("u8:255", "ff"),
        ("i16:-2", "fffe"),
        ("u16:0xBEEF", "beef"),
        ("i32:0xffffffff", "ffffffff"),
        ("i32:-0x10", "fffffff0"),
        ("u32:010", "0000000a"),
        ("i64:-9223372036854775808", "8000000000000000"),
        ("u64:18446744073709551615", "ffffffffffffffff"),
        ("f16:1.5", "3e00"),
        ("f16:6e-8", "0001"),
        # Just above a tie, which rounding through a double would lose.
        ("f16:1.00048828125000000001", "3c01"),
        ("bf16:-2.5", "c020"),
        ("f32:0.1", "3dcccccd"),
        ("f32:-0.0", "80000000"),
        ("f32:0x1p-4", "3d800000"),
        ("f32:-inf", "ff800000"),
        ("f32:Infinity", "7f800000"),
        ("f32:nan", "7fc00000"),
        ("f64:1e+300", "7e37e43c8800759c"),
    ],
)
def test_scalar_bits(kernels, spec, expected):
    size = len(expected) // 2
    kernel = f"echo_{spec[:3]}" if spec.startswith(("f32", "f64")) else f"echo{size}"
    run(kernels, kernel, spec, f"out:u8:{size}:out")
    assert Path("out").read_bytes()[::-1].hex() == expected


def test_struct_by_value(kernels):
    Path("record").write_bytes(struct.pack("biq", -3, 70000, 1 << 40))
    run(kernels, "unpack", "bytes:record", "out:i64:3:out.npy")
    assert np.load("out.npy").tolist() == [-3, 70000, 1 << 40]


@pytest.mark.parametrize(("spec", "flags"), [("local:256", ()), ("u32:0", ("--lds", 256))])
def test_local_memory(kernels, spec, flags):
    run(kernels, "reverse", "out:u32:64:out.npy", spec, block=64, flags=flags)
    assert np.load("out.npy").tolist() == list(range(63, -1, -1))


def test_three_dimensions(kernels):
    run(kernels, "positions", "out:u32:720:out.npy", groups="2,3,4", block="5,3,2")
    z, y, x = np.indices((8, 9, 10))
    np.testing.assert_array_equal(np.load("out.npy"), (x | y << 8 | z << 16).ravel())


def test_repeat_restores_buffers_and_globals(kernels):
    np.save("ten.npy", np.uint32([10]))
    specs = ["in:ten.npy", "inout:ten.npy:sum.npy", "out:u32:1:calls.npy"]
    done = run(kernels, "accumulate", *specs, flags=("--repeat", 3, "--json", "-"))
    assert [np.load(f"{name}.npy")[0] for name in ("ten", "sum", "calls")] == [10, 21, 6]
    assert len(json.loads(done.stdout)["run_seconds"]) == 3


def test_assembly_and_its_report():
    flags = ("--json", "report.json", "--repeat", 2, "--tier", 1)
    run(HERE / "store.s", None, "out:u32:64:out.npy", groups=1, block=64, flags=flags)
    assert np.load("out.npy").tolist() == list(range(100, 164))
    report = json.loads(Path("report.json").read_text())
    assert (report["schema"], report["target"], report["kernel"]) == (1, "gfx1100", "store")
    assert report["wave_instructions"] == 2 * 6
    assert 1 <= report["patterns"] <= 6
    assert report["compile_seconds"] > 0
    assert all(seconds > 0 for seconds in report["run_seconds"])
    assert (report["fidelity"], report["approximate_instructions"]) == ("exact", [])
    assert set(report["engine"]) == {"version", "commit", "llvm", "host_cpu"}
    assert report["engine"]["version"] in wavejit("--version").stdout.decode()


def test_report_names_approximate_instructions(kernels):
    done = run(kernels, "reciprocal", "f32:4", "out:f32:1:out.npy", flags=("--json", "-"))
    report = json.loads(done.stdout)
    assert report["fidelity"] == "approximate"
    assert report["approximate_instructions"] == ["v_rcp_f32"]


@pytest.mark.parametrize("flags", [("-DN=7",), ("-D", "N=7", "-O0"), ("--clang=-DN=7", "--wave64")])
def test_opencl_source_as_windows_saves_it(flags):
    source = "\ufeffkernel void fill(global int* out) {\r\n  out[get_global_id(0)] = N;\r\n}\r\n"
    Path("my kernel.cl").write_bytes(source.encode())
    run("my kernel.cl", None, "out:i32:3:out.npy", block=3, flags=flags)
    assert np.load("out.npy").tolist() == [7, 7, 7]


def test_paths_are_plain_text(kernels):
    folder = Path("a:b, 100% [é]")
    folder.mkdir()
    (folder / "in:1").write_bytes(b"abc")
    run(kernels, "copy", f"in:{folder}/in:1", f"out:u8:3:{folder}/o:1", "u32:3")
    run(kernels, "keep", f"inout:{folder}/o:1:{folder}/o:2")
    assert (folder / "o:2").read_bytes() == b"abc"
    assert sorted(os.listdir(folder)) == ["in:1", "o:1", "o:2"]


def test_pipes(kernels):
    done = run(kernels, "copy", "in:/dev/stdin", "out:u8:3:/dev/stdout", "u32:3", input=b"abc")
    assert done.stdout == b"abc"


def test_output_keeps_its_link_and_permissions(kernels):
    real = Path("real")
    real.write_bytes(b"much older")
    real.chmod(0o600)
    Path("link").symlink_to(real)
    run(kernels, "echo1", "u8:65", "out:u8:1:link")
    assert Path("link").is_symlink()
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"A", 0o600)
