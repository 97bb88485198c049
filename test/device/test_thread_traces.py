"""SQTT thread traces, as tinygrad's decoder reads them."""

import pickle
import subprocess
import sys
from collections import defaultdict

import pytest
from tinygrad.renderer.amd import sqtt

from bench.harness.clang import CLANG
from bench.harness.hip import TINYGRAD

from .support import under_exec, with_raw_driver

TARGETS = ["gfx1100", "gfx1201"]
WGPS = {"gfx1100": 48, "gfx1151": 20, "gfx1201": 32}
SILENT = ("s_delay_alu", "s_wait_alu", "s_barrier_wait")

KERNEL = """
.globl kernel
.p2align 8
.type kernel,@function
kernel:
{body}
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel kernel
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_next_free_vgpr 64
  .amdhsa_next_free_sgpr 16
  {size}
.end_amdhsa_kernel
"""

# Wave N goes round the inner loop N + 1 times between barriers.
LOOPS = """
    v_readfirstlane_b32 s4, v0
    s_lshr_b32 s4, s4, 5
    s_mov_b32 s5, {rounds}
outer:
    s_mov_b32 s6, s4
inner:
    v_add_nc_u32 v1, 1, v1
    s_delay_alu instid0(VALU_DEP_1)
    s_sub_u32 s6, s6, 1
    s_cbranch_scc0 inner
    {barrier}
    s_sub_u32 s5, s5, 1
    s_cmp_eq_u32 s5, 0
    s_cbranch_scc1 done
    s_branch outer
done:
"""


def loops(target, rounds=3):
    barrier = "s_barrier" if target < "gfx12" else "s_barrier_signal -1\ns_barrier_wait -1"
    return LOOPS.format(rounds=rounds, barrier=barrier)


def run_tracer(folder, target, body, script, **options):
    size = "" if target.startswith("gfx9") else ".amdhsa_wavefront_size32 1"
    source = KERNEL.format(body=body, size=size or ".amdhsa_accum_offset 64")
    words = [CLANG, "-target", "amdgcn-amd-amdhsa", f"-mcpu={target}", "-x", "assembler", "-"]
    subprocess.run([*words, "-o", folder / "kernel.co"], input=source, text=True, check=True)
    start = f"from raw_tracer import *\nos.chdir({str(folder)!r})\n"
    start += f"tracer = Tracer({target!r}, 'kernel.co')\n"
    return with_raw_driver(start + script, target=target, **options)


def trace_of(folder, target, body, start="", shape="", between="", after="", **options):
    script = f"tracer.start({start})\n{between}\ntracer.dispatch({shape})\ntracer.stop('sqtt')\n"
    assert run_tracer(folder, target, body, script + after, **options).stderr == ""
    return (folder / "sqtt").read_bytes()


def name_of(packet):
    return packet.op.name if hasattr(packet, "op") else type(packet).__name__.removesuffix("_RDNA4")


def packets_of(blob):
    return [packet for packet in sqtt.decode(blob) if name_of(packet) != "NOP"]


def decoded_waves(blob, code_object, target):
    """Each slot's offsets. A slot's waves follow each other."""
    waves, entry = defaultdict(list), None
    for _, instruction in sqtt.map_insts(blob, code_object, target):
        if instruction:
            entry = instruction.pc if entry is None else entry
            waves[instruction.wave].append(instruction.pc - entry)
    return waves


def traced_waves(launch, groups):
    """The same from the lines of `--trace`, for the workgroups that began at these turns."""
    waves, numbers = defaultdict(list), {}
    for line in launch.splitlines()[1:]:
        group, wave, offset, _, mnemonic, *_ = line.split()
        if numbers.setdefault(group, len(numbers)) in groups and mnemonic not in SILENT:
            waves[int(wave)].append(int(offset, 16))
    return waves


def launches_in(path):
    return path.read_text().split("# kernel ")[1:]


@pytest.mark.parametrize("target", WGPS)
@pytest.mark.parametrize(("engine", "groups", "block"), [(0, 1, 1024), (1, 100, 96)])
def test_each_wave_follows_the_text_trace(tmp_path, target, engine, groups, block):
    settings = {"start": f"engine={engine}", "shape": f"{groups}, {block}"}
    blob = trace_of(tmp_path, target, loops(target), **settings, flags=["--trace", tmp_path / "t"])
    found = decoded_waves(blob, (tmp_path / "kernel.co").read_bytes(), target)
    assert found == traced_waves(*launches_in(tmp_path / "t"), range(engine, groups, WGPS[target]))
    assert len({len(offsets) for offsets in found.values()}) == block // 32
    assert trace_of(tmp_path, target, loops(target), **settings) == blob


def test_a_workgroup_that_finds_the_simd_taken_is_left_out(tmp_path):
    # All wait for the last, which shares its WGP with the first.
    body = """
        v_mov_b32 v1, 0
        s_cmp_eq_u32 ttmp9, 32
        s_cbranch_scc0 wait
        v_mov_b32 v2, 1
        global_store_b32 v1, v2, s[0:1]
    wait:
        global_load_b32 v2, v1, s[0:1] scope:SCOPE_DEV
        s_wait_loadcnt 0
        v_cmp_eq_u32 vcc_lo, 0, v2
        s_cbranch_vccnz wait
    """
    flags = ["--trace", tmp_path / "t", "--trace-filter", "group=0"]
    blob = trace_of(tmp_path, "gfx1201", body, "pages=256", "33", flags=flags)
    found = decoded_waves(blob, (tmp_path / "kernel.co").read_bytes(), "gfx1201")
    assert found == traced_waves(*launches_in(tmp_path / "t"), [0])


MODEL = """
import numpy as np
from tinygrad import Tensor

x = np.random.default_rng(0).standard_normal((3, 4096), np.float32)
np.testing.assert_allclose(Tensor(x).exp().sum(axis=1).numpy(), np.exp(x).sum(axis=1), rtol=1e-4)
"""


@pytest.mark.parametrize(("target", "aql"), [("gfx1100", "0"), ("gfx1201", "0"), ("gfx1201", "1")])
def test_tinygrad_takes_a_trace_and_shows_it(tmp_path, target, aql):
    env = {**TINYGRAD, "PROFILE": "1", "SQTT": "1", "SQTT_BUFFER_SIZE": "1", "AMD_AQL": aql}
    env["TMPDIR"] = str(tmp_path)
    flags = ["--trace", tmp_path / "t"]
    under_exec(sys.executable, "-c", MODEL, target=target, env=env, flags=flags)
    (profile,) = tmp_path.glob("profile.pkl*")
    events = defaultdict(list)
    for event in pickle.loads(profile.read_bytes()):
        events[type(event).__name__].append(event)
    (program,), (launch,) = events["ProfileProgramEvent"], launches_in(tmp_path / "t")
    first, second, third, *_ = events["ProfileSQTTEvent"]
    for event in (first, second):
        assert decoded_waves(event.blob, program.lib, target) == traced_waves(launch, [event.se])
    assert {"JUMP", "JUMP_NO"} < set(map(name_of, packets_of(first.blob)))
    # tinygrad asks for instructions from two engines only.
    assert set(map(name_of, packets_of(third.blob))) == {
        "LAYOUT_HEADER",
        "REG",
        "WAVESTART",
        "WAVEEND",
    }

    viewer = [sys.executable, "-m", "tinygrad.viz.cli", "--profile-path", profile]
    source = f"{program.name} SQTT SE:0 PKTS"
    shown = subprocess.check_output([*viewer, "-s", source], text=True)
    assert "v_exp_f32" in shown and "WAVEEND" in shown


# From the traces of real GPUs in tinygrad's extra/sqtt/examples, and from its notes on InstOp.
# Each row has the instruction, then its packet on RDNA3 and on RDNA4.
CLASSES = [
    ("s_mov_b32 s4, 0", "SALU", "SALU"),
    ("s_load_b64 s[4:5], s[0:1], 0", "SMEM_RD", "SMEM"),
    ("s_nop 0", "IMMEDIATE", "IMMEDIATE"),
    ("s_waitcnt lgkmcnt(0)", "IMMEDIATE", None),
    ("s_wait_kmcnt 0", None, "IMMEDIATE"),
    ("s_mul_i32 s4, s4, s4", None, "SALU_2"),
    ("s_and_saveexec_b32 s4, -1", "SALU_WR_EXEC", None),
    ("s_cbranch_execz 1", "JUMP_NO", "JUMP_NO"),
    ("s_cbranch_execnz 1\ns_nop 0", "JUMP", "JUMP"),
    ("s_barrier", "BARRIER", None),
    ("s_barrier_signal -1\ns_barrier_wait -1", None, "BARRIER_SIGNAL"),
    ("v_mov_b32 v1, 0", "VALUINST", "VALUINST"),
    ("v_dual_mov_b32 v2, s0 :: v_dual_mov_b32 v3, s1", "VALUINST", "VALUINST"),
    ("v_cmpx_eq_u32 v0, v0", "VALU1_WR_EXEC", "VALUINST"),
    ("v_rcp_f32 v4, v0", "VALUT_4", "VALUT_4"),
    ("v_lshlrev_b64 v[4:5], 1, v[2:3]", "VALUB_2", "VALUB_2"),
    ("v_mad_u64_u32 v[4:5], null, v0, v0, 0", "VALUB_4", None),
    ("v_mad_co_u64_u32 v[4:5], null, v0, v0, 0", None, "VALUB_4"),
    ("v_add_f64 v[4:5], v[2:3], v[2:3]", "VALUB_16", None),
    ("v_s_exp_f32 s4, s4", None, "VALU_SCL_TRANS"),
    ("v_wmma_f32_16x16x16_f16 v[8:15], v[16:23], v[24:31], v[8:15]", "VALUINST", None),
    ("v_wmma_f32_16x16x16_f16 v[8:15], v[16:19], v[24:27], v[8:15]", None, "WMMA_16"),
    ("v_wmma_i32_16x16x16_iu8 v[8:15], v[16:17], v[24:25], v[8:15]", None, "WMMA_8"),
    ("s_clause 1", "IMMEDIATE", "IMMEDIATE"),
    ("global_load_b128 v[4:7], v1, s[0:1]", "SGMEM_RD_1", "VMEM_RD_1"),
    ("global_load_b32 v4, v[2:3], off", "SGMEM_RD_2", "VMEM_RD_2"),
    ("global_store_b32 v1, v1, s[0:1]", "SGMEM_WR_2", "VMEM_WR_2"),
    ("global_store_b64 v[2:3], v[4:5], off", "SGMEM_WR_4", "VMEM_WR_4"),
    ("global_store_b128 v[2:3], v[4:7], off", "SGMEM_WR_6", "VMEM_WR_6"),
    ("flat_load_b32 v4, v[2:3]", "FLAT_RD_2", "FLAT_RD_2"),
    ("flat_store_b64 v[2:3], v[4:5]", "FLAT_WR_4", "FLAT_WR_4"),
    ("ds_store_b32 v1, v0", "LDS_WR_2", "LDS_WR_2"),
    ("ds_store_b128 v1, v[4:7]", "LDS_WR_5", "LDS_WR_5"),
    ("ds_load_b128 v[4:7], v1", "LDS_RD", "LDS_RD"),
    ("s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)", "MESSAGE", "MESSAGE"),
]


@pytest.mark.parametrize(("target", "column"), [("gfx1100", 1), ("gfx1201", 2)])
def test_classes(tmp_path, target, column):
    rows = [(row[0], row[column]) for row in CLASSES if row[column]]
    blob = trace_of(tmp_path, target, "\n".join(text for text, _ in rows))
    header, start, *middle, end = packets_of(blob)
    assert (header.layout, name_of(start), name_of(end)) == (2 + column, "WAVESTART", "WAVEEND")
    assert [(row[0], name_of(packet)) for row, packet in zip(rows, middle, strict=True)] == rows


@pytest.mark.parametrize("target", TARGETS)
def test_a_jump_gives_the_new_pc(tmp_path, target):
    body = "s_call_b64 s[4:5], 1\ns_endpgm\nv_mov_b32 v1, 0\ns_setpc_b64 s[4:5]"
    after = "Path('entry').write_text(str(tracer.symbols['kernel'][0]))"
    _, _, call, there, move, back, here, end = packets_of(
        trace_of(tmp_path, target, body, after=after)
    )
    assert list(map(name_of, (call, move, back, end))) == ["CALL", "VALUINST", "CALL", "WAVEEND"]
    # tinygrad does not know this packet. AMD's decoder has the PC in dwords, from bit 16.
    entry = int((tmp_path / "entry").read_text())
    assert [4 * (packet._raw >> 16) - entry for packet in (there, here)] == [8, 4]


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("tokens=0", "WAVESTART IMMEDIATE VALUINST BARRIER_SIGNAL BARRIER_WAIT WAVEEND"),
        ("tokens=1 << 18 | 1 << 2 | 1 << 4", "REG IMMEDIATE BARRIER_SIGNAL BARRIER_WAIT"),
        ("tokens=1 << 18 | 1 << 5 | 1 << 6 | 1 << 8", "WAVESTART VALUINST WAVEEND"),
        ("mask=0", ""),
    ],
)
def test_the_masks_choose_packets(tmp_path, start, expected):
    body = "s_nop 0\nv_mov_b32 v1, 0\ns_barrier_signal -1\ns_barrier_wait -1"
    blob = trace_of(tmp_path, "gfx1201", body, start, between="tracer.write(USER_DATA, 77)")
    packets = packets_of(blob)[1:]
    assert list(map(name_of, packets)) == expected.split()
    assert all((p.subop, p.val32) == (0xC342, 77) for p in packets if name_of(p) == "REG")


@pytest.mark.parametrize("target", TARGETS)
def test_waves_are_on_the_chosen_simd(tmp_path, target):
    blob = trace_of(tmp_path, target, "", "mask=1 << 16 | 1 << 9 | 3 << 4 | 2", "1, 64")
    header, *waves = packets_of(blob)
    assert (header.simd, header.group) == (2, 3)
    assert [(p.sa, p.wgp, p.simd, p.wave) for p in waves] == [(1, 3, 2, n) for n in (0, 0, 1, 1)]


def test_a_trace_holds_only_the_dispatches_that_were_enabled(tmp_path):
    script = """
for name in ("first", "second"):
    tracer.start()
    for is_on, block in ((True, 32), (False, 64), (True, 96)):
        tracer.enable(is_on)
        tracer.dispatch(1, block)
    tracer.stop(name)
"""
    run_tracer(tmp_path, "gfx1100", "", script)
    for name in ("first", "second"):
        packets = packets_of((tmp_path / name).read_bytes())
        assert [p.wave for p in packets if name_of(p) == "WAVEEND"] == [0, 0, 1, 2]


@pytest.mark.parametrize("target", TARGETS)
def test_a_full_buffer_keeps_the_start(tmp_path, target):
    body, full = loops(target, rounds=500), "assert tracer.read(STATUS2) == "
    whole = trace_of(tmp_path, target, body, after=full + "0")
    assert len(whole) > 4096
    assert trace_of(tmp_path, target, body, "pages=1", after=full + "1") == whole[: 4096 - 32]


@pytest.mark.parametrize(
    ("target", "script", "cause"),
    [
        ("gfx942", "tracer.write(0xC336, 1 << 21)", "thread traces are not supported on gfx942"),
        ("gfx1100", "tracer.start(control=2)", "mode 2"),
        ("gfx1100", "tracer.start(control=1 | 1 << 5)", "two buffers"),
        ("gfx1100", "tracer.start(control=1 | 1 << 4)", "interrupts"),
        ("gfx1100", "tracer.start(pages=0)", "no buffer"),
        ("gfx1201", "tracer.start(engine=4)", "engine 4"),
        ("gfx1201", "tracer.write(0xD9E6, 1, 99, 0); tracer.write(CONTROL, 1)", "address 0x63000"),
        ("gfx1201", "tracer.start(); tracer.dispatch()", "s_ttracedata"),
        ("gfx1201", "tracer.queue.submit(pm4(0x40, 0x204, 0xD1C0, 0, 0, 0))", "register 0xd1c0"),
    ],
)
def test_what_cannot_be_traced_is_named(tmp_path, target, script, cause):
    script = f"event = tracer.gpu.event(3)\n{script}\nassert tracer.gpu.wait(event)[0]"
    done = run_tracer(tmp_path, target, "s_ttracedata", script, status=1)
    assert cause in done.stderr and "Traceback" not in done.stderr
