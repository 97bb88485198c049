"""The debugger's commands, through Python."""

import _thread
import threading
from pathlib import Path

import numpy as np
import pytest
import wavejit
from check.support import bugs
from check.support import line_of as line_of_bug
from cli.command import HERE, store_with

from .support import MIRRORED, line_of, module, number_of


def mirror(out=None, n=200, **build):
    out = np.zeros(257, "i4") if out is None else out
    return module(**build)["mirror"].debug(out, n, groups=2, block=128)


def where(debugger):
    frames = debugger.execute("where").data["frames"]
    return [(frame["function"], frame["line"]) for frame in frames]


def stop_of(answer):
    wave = answer.data["wave"]
    return answer.data["reason"], wave["workgroup"][0], wave["wave"]


@pytest.mark.parametrize(
    ("target", "lanes"),
    [
        ("gfx1100", 32),
        ("gfx1100", 64),
        ("gfx1201", 32),
        ("gfx1250", 32),
        ("gfx90a", 64),
        ("gfx942", 64),
    ],
)
def test_variables_of_every_lane(target, lanes):
    debugger = mirror(target=target, wave_size=64 if lanes == 64 else None)
    debugger.execute(f"break {line_of('returns')} group 1 wave 1")
    assert stop_of(debugger.execute("run")) == ("breakpoint", 1, 1)
    ids = list(range(128 + lanes, 128 + 2 * lanes))
    active = [i for i in ids if i < 200]
    assert where(debugger) == [("twice", number_of("returns")), ("mirror", number_of("calls"))]
    assert debugger.read("y")[: len(active)] == [2 * i for i in active]
    debugger.execute("frame 1")
    assert debugger.read("i") == debugger.read("list[0]") == debugger.read("*&i") == ids
    assert debugger.read("p.a") == [-i for i in ids]
    assert debugger.read("p.b") == [i / 4 for i in ids]
    assert debugger.read("tile") == debugger.read("lds:0@128") == list(range(128, 256))
    assert debugger.read("tile[255 - i]") == [383 - i for i in ids]
    assert debugger.read("out@128") == list(MIRRORED[:128])
    assert debugger.read("exec") == [2 ** len(active) - 1]
    assert debugger.read("threadIdx.x") == [i - 128 for i in ids]


def test_steps_and_their_undoing():
    debugger = mirror()
    debugger.execute(f"break {line_of('tests')}")
    debugger.execute("run")
    visited = [(where(debugger), debugger.read("v0"))]
    for step, comment in [
        ("next", "calls"),
        ("step", "doubles"),
        ("next", "returns"),
        ("finish", "calls"),
        ("step", "stores"),
        ("stepi", "stores"),
    ]:
        debugger.execute(step)
        visited.append((where(debugger), debugger.read("v0")))
        assert visited[-1][0][0][1] == number_of(comment), step
    for expected in reversed(visited[:-1]):
        debugger.execute("back")
        assert (where(debugger), debugger.read("v0")) == expected
    debugger.execute("next 2")
    assert where(debugger) == [("mirror", number_of("stores"))]
    debugger.execute("back line")
    debugger.execute("back line")
    assert where(debugger)[0] == ("twice", number_of("returns"))


def test_going_back_restores_memory():
    out = np.ones(257, "i4")
    debugger = mirror(out)
    debugger.execute(f"break {line_of('stores')} group 1 wave 0")
    debugger.execute("run")
    debugger.execute("next")
    assert list(out[128:160]) == list(MIRRORED[128:160] + 1)
    debugger.execute("back")
    assert list(out[:160]) == [*(MIRRORED[:128] + 1), *[1] * 32]
    assert debugger.execute("continue").data["state"] == "ended"
    assert stop_of(debugger.execute("back break")) == ("breakpoint", 1, 0)
    debugger.execute("delete")
    debugger.execute("run")
    assert list(out[:200]) == list(MIRRORED + 1)


def test_other_waves_can_be_read_and_stepped():
    debugger = mirror()
    debugger.execute(f"break {line_of('fills')} wave 2")
    debugger.execute("run")
    waves = debugger.execute("waves").data["waves"]
    assert [wave["state"] for wave in waves] == ["waiting", "waiting", "stopped", "not started"]
    debugger.execute("wave 1")
    assert debugger.read("i") == list(range(32, 64))
    assert stop_of(debugger.execute("next")) == ("step", 0, 1)
    assert where(debugger) == [("mirror", number_of("tests"))]
    assert debugger.read("tile") == list(range(128))


@pytest.mark.parametrize("level", ["-O0", "-O1", "-O3"])
def test_a_line_stops_each_wave_once_and_never_without_lanes(level):
    debugger = mirror(level=level, n=150)
    debugger.execute(f"break {line_of('stores')}")
    stops = []
    while (answer := debugger.execute("continue")).data["state"] == "stopped":
        stops.append(stop_of(answer)[1:])
    assert sorted(stops) == [(0, 0), (0, 1), (0, 2), (0, 3), (1, 0)]


def test_a_line_in_a_loop_stops_at_each_trip():
    debugger = module()["sums"].debug(np.zeros(1, "i4"), 4, block=2)
    debugger.execute(f"break {line_of('adds')}")
    for k in range(4):
        debugger.execute("continue")
        assert (debugger.read("k")[:2], debugger.read("*out")) == ([k, k], [k * (k - 1)])
    debugger.execute("back break")
    assert debugger.read("k")[0] == 2
    debugger.execute("watch out")
    write = debugger.execute("continue").data["write"]
    assert (write["before"], write["after"]) == ("2", "6")


@pytest.mark.parametrize("level", ["-O0", "-O3"])
def test_watchpoints_and_writers(level):
    debugger = mirror(level=level)
    debugger.execute("watch out[133]")
    debugger.execute("watch lds:4*70 group 1")
    for lane, wave, before, after, comment in [
        (6, 2, 0, 198, "fills"),
        (5, 0, 0, MIRRORED[133], "stores"),
    ]:
        write = debugger.execute("continue").data["write"]
        assert (write["workgroup"][0], write["wave"], write["lane"]) == (1, wave, lane)
        assert (int(write["before"]), int(write["after"])) == (before, after)
        assert line_of(comment) in write["source"]
    state = debugger.execute("waves").text, debugger.read("v1")
    assert debugger.execute("who out[133]").data["write"] == write
    assert debugger.execute("who lds:8").data["write"]["after"] == "130"
    assert (
        debugger.execute("who out[256]").data["write"]["workgroup"] == [0, 0, 0] or level == "-O3"
    )
    assert debugger.execute("who out[199]").data["write"] is None
    assert (debugger.execute("waves").text, debugger.read("v1")) == state


def test_a_fault_leaves_the_waves_intact():
    debugger = mirror(np.zeros(150, "i4"), n=120)
    answer = debugger.execute("run")
    assert (answer.data["state"], answer.data["reason"]) == ("faulted", "fault")
    assert "out-of-bounds store" in answer.text
    assert debugger.read("i") == list(range(32))
    assert len(debugger.execute("waves").data["waves"]) == 4
    with pytest.raises(wavejit.InputError, match="faulted"):
        debugger.execute("step")
    assert debugger.execute("who out[3]").data["write"]["lane"] == 3
    assert (
        debugger.execute("back instruction").data["wave"]["offset"] < answer.data["wave"]["offset"]
    )
    assert debugger.execute("stepi").data["wave"]["offset"] == answer.data["wave"]["offset"]
    assert debugger.execute("stepi").text == answer.text


@pytest.mark.parametrize(
    ("kernel", "check", "comment"),
    [("no_barrier", "race", "lds write"), ("past_lds", "memory", "past lds")],
)
def test_a_finding_stops_the_kernel_and_is_counted_once(kernel, check, comment):
    plain, checker = wavejit.Checker(check), wavejit.Checker(check)
    launch = {"groups": 702, "block": 128}
    bugs("gfx1100")[kernel](np.zeros(128, "i4"), checker=plain, **launch)
    debugger = bugs("gfx1100")[kernel].debug(np.zeros(128, "i4"), checker=checker, **launch)
    for _ in range(2):
        answer = debugger.execute("run")
        assert answer.data["reason"] == "finding" and line_of_bug(comment) in answer.text
    while debugger.execute("continue").data["state"] != "ended":
        pass
    assert checker.findings == plain.findings != []


def test_a_suppressed_finding_does_not_stop_it():
    Path("known").write_text("check=race\n")
    checker = wavejit.Checker("race", suppress="known")
    debugger = bugs("gfx1100")["no_barrier"].debug(np.zeros(128, "i4"), block=128, checker=checker)
    assert debugger.execute("run").data["state"] == "ended"


def test_registers_and_lines_of_assembly():
    debugger = wavejit.load(HERE / "store.s")["store"].debug(np.zeros(32, "u4"), block=32)
    debugger.execute("break store")
    debugger.execute("break store.s:11")
    debugger.execute("break 0x18")
    assert debugger.execute("run").data["wave"]["offset"] == 0
    assert debugger.execute("continue").data["wave"]["instruction"].startswith("s_waitcnt")
    assert debugger.read("v0") == list(range(100, 132))
    assert debugger.read("v[0:1]") == [(4 * i << 32) + 100 + i for i in range(32)]
    assert list(np.array(debugger.read("v1 f32"), "f4").view("u4")) == list(range(0, 128, 4))
    assert debugger.execute("continue").data["number"] == 3
    debugger.execute("stepi")
    (address,) = debugger.read("s[0:1]")
    assert debugger.read(f"{address:#x}@3 u16") == [100, 0, 101]
    assert debugger.read("*(s[0:1] + v1)") == debugger.read("arg0@32") == list(range(100, 132))


def test_a_replay_reads_the_same_clock():
    path = store_with("s_sendmsg_rtn_b64 s[4:5], sendmsg(MSG_RTN_GET_REALTIME)")
    debugger = wavejit.load(path)["store"].debug(np.zeros(32, "u4"), block=32)
    debugger.execute("stepi 3")
    first = debugger.read("s[4:5]")
    debugger.execute("back")
    assert debugger.read("s[4:5]") == first != [0]


def test_text_is_printed_once():
    debugger = module()["prints"].debug(np.zeros(1, "i4"), 0, block=2)
    assert debugger.execute("run").printed == "item 0\nitem 1\n"
    assert debugger.execute("back").printed + debugger.execute("continue").printed == ""


def test_control_c_interrupts_and_it_goes_on():
    out = np.zeros(2, "i4")
    with module()["spins"].debug(out, 1, block=1) as debugger:
        threading.Timer(0.3, _thread.interrupt_main).start()
        with pytest.raises(KeyboardInterrupt):
            debugger.execute("run")
        assert debugger.read("out[1]") == [out[1]] != [0]
        out[0] = -1
        assert debugger.execute("continue").data["state"] == "ended"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("frobnicate", "no command 'frobnicate'"),
        ("print", "usage: print"),
        ("print nothing", "no variable, register or argument 'nothing'"),
        ("print p.c", "no member 'c'"),
        ("print out[", "expected a name"),
        ("print i f31", "'f31' is not"),
        ("print v999", "registers of that kind"),
        ("print s120", "no register s120"),
        ("print out[100000]", "past the end of argument 0"),
        ("print " + "(" * 5000, "at most"),
        ("break mirror.cl:999", "no code at line 999"),
        ("break other.cl:3", "no code comes from a file 'other.cl'"),
        ("break sums_", "is not FILE:LINE"),
        ("break 0x2", "inside an instruction"),
        ("break 0x7000000", "no code at"),
        ("break mirror group 2", "from 0 to 1"),
        ("break mirror wave 4", "from 0 to 3"),
        ("watch i", "not in global memory or LDS"),
        ("watch lds:512", "no memory at offset 512"),
        ("wave 0 group 1", "not running"),
        ("delete 9", "no breakpoint"),
        ("step -1", "not a count"),
        ("finish", "in no function"),
    ],
)
def test_a_mistake_changes_nothing(command, message):
    debugger = mirror()
    assert debugger.execute(f"break {line_of('blank')}").data["line"] == number_of("tests")
    debugger.execute("run")
    with pytest.raises(wavejit.InputError, match=message):
        debugger.execute(command)
    assert debugger.read("i") == list(range(32))
    assert stop_of(debugger.execute("continue")) == ("breakpoint", 0, 1)


@pytest.mark.parametrize(
    "instruction", ["s_trap 2", ".long 0xffffffff", "s_load_b32 s2, s[6:7]\ns_nop 1"]
)
def test_back_from_each_kind_of_fault(instruction):
    path = store_with(f"s_nop 0\ns_mov_b32 s3, 1\n{instruction}")
    debugger = wavejit.load(path)["store"].debug(np.zeros(32, "u4"), block=32)
    assert debugger.execute("run").data["wave"]["offset"] == 8
    assert debugger.execute("back").data["wave"]["offset"] == 4
    assert debugger.read("s3") == [0]
