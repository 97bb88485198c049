"""`--trace` and `--profile`."""

import json
from pathlib import Path

from cli.command import HERE, run

from .support import line_of, run_bug


def test_a_filtered_trace_shows_what_was_written():
    flags = ["--trace", "t.txt", "--trace-filter", "group=1 wave=1", "--trace-filter", "op=v_add"]
    run(HERE / "store.s", None, "out:u32:64:out", groups=2, block=34, flags=flags)
    (line,) = [line for line in Path("t.txt").read_text().splitlines() if line[0] != "#"]
    assert line.startswith("1,0,0 1 00000c 00000003 v_add_nc_u32_e32 v0, 0x64, v0  // v0=84,85,0,")
    for wrong in (["--trace-filter", "op=v"], ["--trace", "t", "--trace-filter", "lane=1"]):
        run(HERE / "store.s", None, "out:u32:1:out", flags=wrong, status=2)


def test_a_timeline_has_each_dispatch_and_wave():
    name = 'a "b\\\\" <c>'
    text = (HERE / "store.s").read_text().split(".rodata")[0].replace("global_store", "GLOBAL")
    Path("k.s").write_text(
        text.replace("store", json.dumps(name)).replace("GLOBAL", "global_store")
    )
    flags = ["--trace", "t.json", "--repeat", 2, "--json", "r.json"]
    run("k.s", None, "out:u32:64:out", groups=3, block=64, flags=flags)
    slices = [
        each for each in json.loads(Path("t.json").read_text())["traceEvents"] if each["ph"] == "X"
    ]
    dispatches = [each["name"] for each in slices if each["cat"] == "dispatch"]
    assert (
        dispatches == [json.loads(Path("r.json").read_text())["kernel"]] * 2
        and '"' in dispatches[0]
    )
    assert [each["args"]["instructions"] for each in slices if each["cat"] == "wave"] == [6] * 12


def test_a_profile():
    _, report = run_bug("strided", "--profile", "p.json")
    rows = json.loads(Path("p.json").read_text())["profile"]
    assert sum(row["count"] for row in rows) == report["wave_instructions"]
    (store,) = [row for row in rows if row["unit"] == "LDS"]
    # In each of four workgroups, 16 lanes hit one bank.
    assert (store["active_lanes"], store["bank_conflicts"]) == (4 * 16, 4 * 15)
    run_bug("strided", "--profile", "p.txt")
    assert line_of("conflicts") in Path("p.txt").read_text().split("extra cycles")[1]
