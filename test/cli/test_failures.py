"""Each failure has its exit status, names its cause and leaves the outputs alone."""

import re
import resource
from pathlib import Path

import pytest

from .command import HERE, folder_contents, run, store_with, wavejit

OUT = "out:u32:64:old"


@pytest.fixture
def fails():
    """Runs the command beside old outputs, and gives its message."""

    def check(status, *arguments, flags=(), **options):
        Path("old").write_text("precious")
        before = folder_contents()
        done = run(*arguments, flags=("--json", "new.json", *flags), status=status, **options)
        assert folder_contents() == before
        assert done.stdout == b""
        return done.stderr

    return check


@pytest.mark.parametrize("name", ["missing.hsaco", "missing.s", "missing.cl"])
def test_missing_file(fails, name):
    message = fails(2, name, None, OUT)
    assert name in message and "No such file" in message


@pytest.mark.parametrize("kept", [0, 3, 40, 64, 1000, -100])
def test_truncated_file(fails, kernels, kept):
    Path("cut.hsaco").write_bytes(kernels.read_bytes()[:kept])
    assert "cut.hsaco" in fails(2, "cut.hsaco", "keep", OUT)


def test_errors_in_source_give_the_line(fails):
    assert "changed.s:8" in fails(2, store_with("v_bogus v0"), None, OUT)
    Path("bad.cl").write_text("\nkernel void k() { nonsense; }")
    assert "bad.cl:2" in fails(2, "bad.cl", None)


@pytest.mark.parametrize("name", ["sapxy", None])
def test_unknown_kernel_lists_those_present(fails, kernels, name):
    message = fails(2, kernels, name, OUT)
    assert all(present in message for present in ("saxpy", "reverse", "spin"))


@pytest.mark.parametrize(
    ("specs", "cause"),
    [
        ([OUT], "takes 2 arguments, but got 1"),
        (["u32:1", OUT, "u32:1"], "takes 2 arguments, but got 3"),
        (["u64:1", OUT], "has 4 bytes, but got 8"),
        ([OUT, "u32:1"], "expected a value, but got a buffer"),
        (["u32:1", "u32:1"], "expected a buffer, but got a value"),
        (["local:4", OUT], "__local"),
        (["7", OUT], "not a form of --arg"),
        (["u32:", OUT], "not a whole number"),
        (["u32:-1", OUT], "from 0 to 4294967295"),
        (["u32:1.5", OUT], "not a whole number"),
        (["i32:2147483648", OUT], "from -2147483648 to 2147483647"),
        (["f32:1,5", OUT], "not a number"),
        (["f32:1e", OUT], "not a number"),
        (["f32:1e39", OUT], "too large for f32"),
        (["u32:1", "in:absent"], "cannot read 'absent': No such file"),
        (["u32:1", "in:."], "directory"),
        (["u32:1", "inout:old"], "expected inout:PATH:OUTPATH"),
        (["u32:1", "out:u32:old"], "expected out:TYPE:COUNT:PATH"),
        (["u32:1", "out:int:1:old"], "'int' is not one of the types"),
        (["u32:1", "out:u32:-1:old"], "not a whole number"),
        (["u32:1", "out:u32:99999999999999:old"], "out of memory"),
        (["u32:1", "out:u32:1:"], "path is empty"),
        (["u32:1", "out:u32:1:."], "Is a directory"),
        (["u32:1", "out:u32:1:absent/out"], "cannot write 'absent/out': No such file"),
        (["u32:1", "out:u32:1:./new.json"], "another output"),
    ],
)
def test_bad_arguments(fails, kernels, specs, cause):
    message = fails(2, kernels, "echo4", *specs)
    assert cause in message and "echo4" in message


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"block": 257}, "limit of 256"),
        ({"block": "32,32,2"}, "32x32x2"),
        ({"block": "65536,65536"}, "limit"),
        ({"block": 0}, "--block"),
        ({"groups": "1,2,3,4"}, "more than 3 dimensions"),
        ({"groups": "4x4"}, "--groups"),
        ({"groups": 1 << 32}, "--groups"),
        ({"groups": 1 << 31, "block": 2}, "limit"),
        ({"flags": ("--lds", 65537)}, "LDS"),
        ({"flags": ("--target", "gfx9999")}, "gfx1100"),
        ({"flags": ("--tier", 3)}, "--tier"),
        ({"flags": ("--threads", 0)}, "--threads"),
        ({"flags": ("--repeat", -1)}, "--repeat"),
        ({"flags": ("--bogus",)}, "--bogus"),
    ],
)
def test_bad_launch(fails, kernels, options, cause):
    assert cause in fails(2, kernels, "keep", OUT, **options)


@pytest.mark.parametrize(
    ("words", "cause"),
    [([], "subcommand"), (["walk"], "walk"), (["run", HERE / "store.s"], "--groups")],
)
def test_bad_usage(words, cause):
    assert cause in wavejit(*words, status=2).stderr


def assert_names(message, *parts):
    assert re.search(r"\bpc\b.*0x[0-9a-f]+", message, re.IGNORECASE), message
    for part in parts:
        assert part in message


def test_out_of_bounds_by_one_byte(fails, kernels):
    message = fails(1, kernels, "echo4", "u32:1", "out:u8:3:old")
    assert_names(message, "echo4", "global_store_b32", "argument 1 'out'")


def test_null_pointer(fails, kernels):
    assert_names(fails(1, kernels, "echo4", "u32:1", "u64:0"), "echo4", "global_store_b32")


def test_trap(fails, kernels):
    assert_names(fails(1, kernels, "trap", OUT), "kernel trap", "s_trap")


def test_unsupported_instruction(fails):
    code = store_with("image_load v0, v0, s[0:7] dmask:0x1 dim:SQ_RSRC_IMG_1D")
    assert_names(fails(1, code, None, OUT), "store", "image_load", "unsupported")


def test_instruction_limit(fails, kernels):
    message = fails(1, kernels, "spin", OUT, flags=("--max-instructions", 1000))
    assert_names(message, "spin", "1000")


def test_instruction_limit_is_exact(fails):
    run(HERE / "store.s", None, "out:u32:1:out", flags=("--max-instructions", 6))
    assert_names(fails(1, HERE / "store.s", None, OUT, flags=("--max-instructions", 5)), "store")


def test_one_failed_write_keeps_every_output(fails, kernels):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    specs = ["out:u8:1:old", "out:u8:2000000:large", "u32:1"]
    message = fails(2, kernels, "copy", *specs, preexec_fn=limit_file_size)
    assert "cannot write 'large': File too large" in message
