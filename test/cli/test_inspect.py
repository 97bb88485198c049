"""`wavejit info`, `wavejit disasm` and --help."""

import re

import pytest

from .command import HERE, store_with, wavejit


def output(*words):
    return wavejit(*words).stdout.decode()


def test_info(kernels):
    text = output("info", kernels)
    declared = re.findall(r"^kernel void (\w+)", (HERE / "kernels.cl").read_text(), re.MULTILINE)
    assert sorted(re.findall(r"^kernel (\w+)", text, re.MULTILINE)) == sorted(declared)
    assert "gfx1100" in text and "global calls, 4 bytes" in text
    assert re.search(r"approximate +v_rcp_f32", text)


def test_info_gives_the_form_of_each_argument(kernels):
    text = output("info", kernels, "--kernel", "saxpy")
    assert re.search(r"0 +float a +f32:VALUE\n +1 +float\* x +in:PATH, out:f32:", text)
    assert "reverse" not in text


def test_disasm():
    lines = [line.split("//") for line in output("disasm", HERE / "store.s").splitlines()]
    assert lines[2] == ["store:"]
    assert lines[3][0].split()[0] == "s_load_b64"
    assert [part.strip() for part in lines[8]] == ["s_endpgm", "000020: bfb00000"]


def test_disasm_shows_data_and_goes_on():
    text = output("disasm", store_with(".long 0xffffffff"))
    assert ".long 0xffffffff" in text and "s_endpgm" in text


@pytest.mark.parametrize(
    "words",
    [
        ["--explain", "v_lshlrev_b32 v1, 2, v0"],
        [HERE / "store.s", "--explain", "v_lshlrev_b32"],
        [HERE / "store.s", "--explain", "0x8"],
    ],
)
def test_explain(words):
    head, pcode, ir, assembly = re.split(r"\n== .*\n", output("disasm", *words))
    assert "v_lshlrev_b32" in head
    assert "lshlrev" in pcode
    assert re.search(r"shl .*<\d+ x i32>", ir)
    assert re.search(r"[yz]mm\d", assembly)


def test_explain_passes(kernels):
    def stages(*words):
        text = output("disasm", kernels, "--kernel", "saxpy", "--explain", "passes", *words)
        return dict(re.findall(r"^== (\w+)\n(.*?)(?=^== |\Z)", text, re.MULTILINE | re.DOTALL))

    usual = stages()
    assert "scalar_load" in usual["lowering"] and "scalar_load" not in usual["arguments"]
    assert "regular_load" not in usual["phis"] and "regular_load" in usual["accesses"]
    assert re.search(r"vfmadd\w+\s.*[yz]mm", usual["host"])
    assert "wave_index" in usual["place"] and "wave_index" not in stages("--block", 32)["place"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["disasm", "--explain", "passes"], "FILE"),
        (["disasm", HERE / "store.s", "--block", 64], "--explain passes"),
        (["disasm", HERE / "store.s", "--explain", "passes", "--block", 2048], "limit of 1024"),
        (["info", "absent.hsaco"], "absent.hsaco"),
        (["info", HERE / "store.s", "--kernel", "other"], "store"),
        (["disasm"], "FILE"),
        (["disasm", HERE / "store.s", "--kernel", "other"], "store"),
        (["disasm", HERE / "store.s", "--explain", "v_add_f32"], "v_add_f32"),
        (["disasm", "--explain", "v_bogus v0"], "invalid instruction"),
    ],
)
def test_bad_input(words, cause):
    assert cause in wavejit(*words, status=2).stderr


@pytest.mark.parametrize("command", ["run", "info", "disasm"])
def test_the_manual_has_every_option(command):
    assert command in output("--help")
    options = set(re.findall(r"^  (--?\w[\w-]*)", output(command, "--help"), re.MULTILINE))
    manual = (HERE.parents[1] / "docs" / "command.md").read_text()
    assert "--kernel" in options
    assert [option for option in options - {"-h"} if f"`{option}" not in manual] == []
