"""`--trace` and `--profile`."""

import json
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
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


TRANSPOSE = """
kernel void transpose(global const float* in, global float* out) {  // </td><script>&amp;
  int x = get_global_id(0), y = get_global_id(1);
  float value = in[y * 32 + x] + 0.25f;
  out[x * 32 + y] = value;
}
"""


def transpose(*flags, name="t.cl"):
    Path(name).write_text(TRANSPOSE)
    np.save("in.npy", np.arange(1024, dtype="f4"))
    run(name, None, "in:in.npy", "out:f32:1024:out", groups="1,32", block="32,1", flags=flags)


def test_a_trace_has_source_lines_and_floats():
    transpose("--trace", "t.txt", "--trace-filter", "op=v_add_f32 group=0,1")
    source, line = Path("t.txt").read_text().splitlines()[-2:]
    assert source == "# t.cl:4"
    assert line.endswith(f" ({','.join(str(i + 0.25) for i in range(32, 64))})")


def test_traffic_by_instruction_and_by_line():
    transpose("--profile", "p.json")
    rows = json.loads(Path("p.json").read_text())["profile"]
    fields = "bytes_read", "bytes_written", "cache_lines", "fewest_cache_lines"
    traffic = [[row[field] for field in fields] for row in rows if row["unit"] == "vector memory"]
    # A row of 32 floats fills two lines, and a column reaches 32.
    assert traffic == [[4096, 0, 64, 64], [0, 4096, 1024, 64]]
    transpose("--profile", "p.txt")
    lines = Path("p.txt").read_text().split("by source line")[1].split("\n\n")[0].splitlines()[1:]
    (store,) = (line.split() for line in lines if line.endswith("t.cl:5"))
    assert int(store[0]) == sum(row["count"] for row in rows if row["source"] == "t.cl:5")
    assert store[3:5] == ["4096", "6%"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.ids, self.links, self.text = set(), set(), set(), ""
        self.feed(Path(path).read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.ids |= {f"#{value}" for key, value in attrs if key == "id"}
        self.links |= {value for key, value in attrs if key in ("href", "src")}

    def handle_data(self, data):
        self.text += data


def test_a_page_stands_alone_and_keeps_text_as_text():
    transpose("--profile", "p.html", name="<img src=x>.cl")
    page = Page("p.html")
    assert not page.tags & {"script", "img"} and page.links <= page.ids and page.links
    assert all(
        line in page.text
        for line in [*TRANSPOSE.splitlines(), "<img src=x>.cl", "global_store_b32"]
    )


def test_a_page_shows_no_file_but_source():
    Path("secret").write_text("hidden\n" * 9)
    Path("link.cl").symlink_to("secret")
    for name in ("secret", "link.cl"):
        Path("k.cl").write_text(f'#line 1 "{name}"\n{TRANSPOSE}')
        run("k.cl", None, "out:f32:1:a", "out:f32:1:b", flags=["--profile", "p.html"])
        assert name in Page("p.html").text and "hidden" not in Page("p.html").text


def test_names_are_demangled():
    Path("k.hip").write_text(
        "template <int N> __global__ void fill(int* p) { *p = threadIdx.x; }\n"
        "template __global__ void fill<3>(int*);"
    )
    name = "fill<3>(int*)"
    flags = ["--check", "race", "--profile", "p.html", "--trace", "t.txt"]
    assert name in run("k.hip", None, "out:i32:1:a", block=64, flags=flags, status=3).stderr
    assert name in Page("p.html").text and name in Path("t.txt").read_text()
    assert name in run("k.hip", None, "out:i32:0:a", status=1).stderr
