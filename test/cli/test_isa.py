"""`wavejit isa`, what `info` says before a launch, and code for the wrong target."""

import json
import re

import pytest

from .command import HERE, run, store_with, wavejit

UNSUPPORTED = (HERE.parent / "instructions/unsupported.txt").read_text().splitlines()
GRAPHICS = r"image_\w+|exp|export|l?ds_(direct|param)_load"


def listed(target):
    return json.loads(wavejit("isa", "--target", target, "--json").stdout)


@pytest.mark.parametrize(
    "target", ["gfx1100", "gfx1151", "gfx1201", "gfx1250", "gfx90a", "gfx942", "gfx950"]
)
def test_only_graphics_and_the_listed_instructions_are_unsupported(target):
    report = listed(target)
    missing = {name for name, how in report["instructions"].items() if how == "unsupported"}
    known = {word for line in UNSUPPORTED if target in line.split() for word in line.split()}
    if target == "gfx1250":  # Sparse products, and the shapes of RDNA4 that LLVM still decodes.
        known |= {name for name in missing if re.match(r"v_swmmac|v_wmma.*x16_|v_wmma.*iu4", name)}
    assert {name for name in missing - known if not re.fullmatch(GRAPHICS, name)} == set()
    assert report["counts"]["unsupported"] == len(missing) > 0
    assert report["instructions"]["v_fma_f32"] == "exact"
    assert report["instructions"]["v_rcp_f32"] == "approximate"


def test_text_lists_a_targets_own_instructions():
    text = wavejit("isa", "--target", "gfx1100").stdout.decode()
    assert re.search(r"^image_sample +unsupported$", text, re.MULTILINE)
    assert "v_wmma" in text and "v_mfma" not in text
    assert "gfx1100" in wavejit("isa", "--target", "gfx803", status=2).stderr


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        ("s_nop 0", "yes"),
        ("s_branch 1\n.long 0xffffffff", "yes"),
        ("s_sethalt 1", r"no;.*\n.*s_sethalt 1 \(unsupported\)"),
        ("s_cbranch_scc0 1\n.long 0xffffffff", r"no;.*\n.*undecodable"),
    ],
)
def test_info_says_whether_a_kernel_can_run(code, verdict):
    assert re.search(f"can run +{verdict}", wavejit("info", store_with(code)).stdout.decode())


@pytest.mark.parametrize("tier", ["1", "2"])
def test_a_report_names_only_the_approximate_instructions_that_ran(tier):
    code = store_with("v_rcp_f32 v2, v2\ns_cbranch_scc0 1\nv_exp_f32 v2, v2")
    done = run(code, None, "out:u32:1:out", flags=["--tier", tier, "--json", "-"])
    assert json.loads(done.stdout)["approximate_instructions"] == ["v_rcp_f32"]


@pytest.mark.parametrize("tier", ["1", "2"])
def test_fast_matrices_are_reported_as_approximate(tier):
    code = store_with("v_dot2_f32_f16 v2, v2, v2, 0")
    for matrix, names in [("exact", []), ("fast", ["v_dot2_f32_f16"])]:
        flags = ["--tier", tier, "--matrix", matrix, "--json", "-"]
        report = json.loads(run(code, None, "out:u32:1:out", flags=flags).stdout)
        assert report["approximate_instructions"] == names
    done = run(code, None, "out:u32:1:out", flags=["--matrix", "quick"], status=2)
    assert "'quick' is not exact or fast" in done.stderr


def test_code_for_another_target_is_refused_with_both_names(kernels):
    for path in (kernels, HERE / "store.s"):
        message = wavejit("info", path, "--target", "gfx942", status=2).stderr
        assert "for gfx1100, not for gfx942" in message and "gfx1201" in message


@pytest.mark.parametrize(
    ("target", "name", "verdict"),
    [
        ("gfx1100", "v_wmma_f32_16x16x16_f16", ["exact", "measured"]),
        ("gfx1151", "v_dot2_f32_f16", ["exact", "inferred"]),
        ("gfx1201", "v_dual_dot2acc_f32_bf16", ["exact", "measured"]),
        ("gfx942", "v_mfma_f32_16x16x32_bf8_fp8", ["exact", "measured"]),
        ("gfx942", "v_smfmac_f32_16x16x32_f16", ["approximate", "manual"]),
        ("gfx90a", "v_mfma_f32_16x16x16f16", ["exact", "inferred"]),
        ("gfx950", "v_mfma_f32_16x16x16_f16", ["approximate", "inferred"]),
    ],
)
def test_each_instruction_has_its_evidence(target, name, verdict):
    report = listed(target)
    assert [report["instructions"][name], report["evidence"][name]] == verdict
    lines = wavejit("isa", "--target", target).stdout.decode().splitlines()
    assert [name, *verdict] in [line.split() for line in lines]
