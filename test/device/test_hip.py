"""The real HIP runtime, and programs built on it."""

import json
import re

import pytest
from cli.command import wavejit

from bench.harness.hip import ROCM, build_program
from clients.hip_programs import PROGRAMS

from .support import HERE, HIP_TARGETS, features, under_exec


@pytest.mark.parametrize("target", HIP_TARGETS)
def test_features(target, tmp_path):
    parts = ["copies", "host_memory", "kernels", "streams", "printf", "out_of_memory", "no_images"]
    done = under_exec(features(), *parts, target=target, flags=["--json", tmp_path / "r.json"])
    assert done.stdout == "lane 0 says hello 2.5\nlane 1 says hello 2.5\ndone\n"
    assert done.stderr == ""
    report = json.loads((tmp_path / "r.json").read_text())
    launches = {row["kernel"]: row["launches"] for row in report["kernels"]}
    assert (report["schema"], report["target"], report["faults"]) == (1, target, [])
    assert launches["_Z3addPiii"] == 27 and report["launches"] == sum(launches.values())


@pytest.mark.parametrize("target", ["gfx1100", "gfx942"])
def test_peers(target):
    under_exec(features(), "peers", target=target, flags=["--gpus", 2])


@pytest.mark.parametrize(("flags", "bits"), [([], "34000000"), (["--matrix", "fast"], "0")])
def test_the_matrix_rule_reaches_the_program(flags, bits):
    program = build_program([HERE / "dot.hip"], ["gfx1100"])
    assert under_exec(program, flags=flags).stdout == f"{bits}\n"


def test_one_thread_runs_kernels_that_wait_for_each_other():
    under_exec(features(), "streams", flags=["--threads", 1])


def test_a_thread_that_waits_for_a_kernel_sleeps():
    under_exec(features(), "sleeps")


def test_fork_before_first_use():
    under_exec(features(), "fork")


def test_the_programs_own_handler_and_status():
    assert "handled" in under_exec(features(), "own_handler", "leave", status=42).stdout


def test_exit_while_a_kernel_still_needs_compiling(tmp_path):
    under_exec(features(), "leave", status=42, env={"WAVEJIT_CACHE_DIR": str(tmp_path)})


@pytest.mark.parametrize(
    ("part", "ours", "theirs"),
    [
        ("wild", "memory fault in kernel add(int*, int, int)", "Memory access fault.*0x12345000"),
        ("assert", "trap in kernel insist(int)", "ssertion `value == 1' failed"),
        ("undecodable", "undecodable instruction in kernel", "ILLEGAL_INSTRUCTION"),
        ("endless", "instruction limit in kernel wait_for(int*)", "HSA_STATUS_ERROR"),
    ],
)
def test_errors_reach_the_program(part, ours, theirs):
    # An assertion spins until a host thread has printed it, which may take any number.
    flags = ["--max-instructions", 10**6] if part == "endless" else []
    done = under_exec(features(), part, flags=flags, status=1, before="ulimit -c 0")
    assert ours in done.stderr and re.search(theirs, done.stdout + done.stderr)
    assert "not supported" not in done.stderr


def test_a_runtime_that_lacks_the_target_is_named():
    done = under_exec(features(), "kernels", target="gfx950", status=9)
    assert re.search("libhsa-runtime64.*does not support gfx950", done.stderr)


@pytest.mark.parametrize(
    ("target", "units"),
    [("gfx1100", 96), ("gfx1151", 40), ("gfx1201", 64), ("gfx90a", 104), ("gfx942", 304)],
)
def test_rocminfo(target, units):
    text = under_exec("env", f"LD_LIBRARY_PATH={ROCM}/lib", "rocminfo", target=target).stdout
    assert re.search(f"Name: +{target}", text) and re.search(f"Compute Unit: +{units}", text)
    # The specs clear half a register as hardware with ECC does, and compilers must be told so.
    assert ("sramecc+" in text) == target.startswith("gfx9")


# A checker keeps kernels in tier 1.
@pytest.mark.parametrize("flags", ["--check race,wait", "--tier 2"])
def test_rocprim(flags):
    program = build_program([PROGRAMS / "rocprim.hip"], ["gfx942"])
    assert under_exec(program, target="gfx942", flags=flags.split()).stdout == "done\n"


@pytest.mark.parametrize("target", HIP_TARGETS)
def test_no_finding_in_correct_kernels_or_the_runtimes_own(target):
    parts, flags = ["kernels", "host_memory", "printf"], ["--check", "race,wait,uninit"]
    under_exec(features(), *parts, target=target, flags=flags, env={"HSA_ENABLE_SDMA": "0"})


def test_findings_traces_and_profiles(tmp_path):
    flags = ["--check", "race,uninit", "--json", tmp_path / "r.json"]
    flags += ["--trace", tmp_path / "t.json", "--profile", tmp_path / "p.txt"]
    done = under_exec(features(), "racy", "unwritten", flags=flags, status=3)
    found = json.loads((tmp_path / "r.json").read_text())["findings"]
    assert [(each["check"], each["kernel"]) for each in found] == [
        ("race", "_Z4racyPi"),
        ("uninit", "_Z3addPiii"),
    ]
    assert re.search(r"features\.hip:\d+", done.stderr)
    events = json.loads((tmp_path / "t.json").read_text())["traceEvents"]
    assert "_Z4racyPi" in {event["name"] for event in events}
    assert "kernel racy(int*)" in (tmp_path / "p.txt").read_text()


def test_a_kernel_keeps_its_name_when_its_image_is_gone(tmp_path):
    source, module = tmp_path / "k.cl", tmp_path / "k.co"
    source.write_text("kernel void clash(global int* out) { *out = get_group_id(0) + 1; }")
    wavejit("compile", source, "--target", "gfx1100", "-o", module)
    done = under_exec(
        features(), "discarded_module", flags=["--check", "race"], env={"MODULE": module}, status=3
    )
    assert "race in kernel clash:" in done.stderr


@pytest.mark.parametrize("target", ["gfx1100", "gfx942"])
def test_the_runtime_s_services_give_no_finding(target):
    flags = ["--check", "race,wait,uninit,memory"]
    program = build_program([HERE / "services.hip"], [target])
    assert under_exec(program, flags=flags, target=target).stdout == "7\n" * 4


def test_unwritten_memory_leaves_the_host_some():
    done = under_exec(features(), "reserve", flags=["--check", "uninit"], target="gfx942")
    assert "takes new device memory as written" in done.stderr


@pytest.mark.parametrize(("target", "answer"), [("gfx1100", 0), ("gfx1151", 1)])
def test_only_strix_halo_is_integrated(target, answer):
    assert under_exec(features(), "integrated", target=target).stdout == f"{answer}\ndone\n"
