"""`wavejit bench`. It checks each workload's result itself; no speed is asserted."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from bench.harness.paths import BUILD

from .command import wavejit

ONE = ["--quick", "--repeat", "1"]
LIBRARY_CLASSES = ["wide_buffer", "lds_tile", "barrier_loop", "call"]


def first_workload():
    return wavejit("bench", "--list").stdout.decode().split()[0]


@pytest.mark.parametrize(
    ("target", "filters"),
    [
        ("gfx1100", ["class/", "kernel/", "matrix/v_wmma_f32_16x16x16_f16"]),
        ("gfx1201", [*LIBRARY_CLASSES, "kernel/", "matrix/v_swmmac_f32_16x16x32_fp8_bf8"]),
        ("gfx942", [*LIBRARY_CLASSES, "kernel/", "matrix/v_mfma_i32_16x16x32_i8"]),
        ("gfx1250", LIBRARY_CLASSES),
    ],
)
def test_workloads_give_right_results(target, filters):
    flags = [word for text in filters for word in ("--filter", text)]
    report = json.loads(wavejit("bench", *ONE, "--target", target, *flags, "--json", "-").stdout)
    assert report["schema"] == 1 and report["settings"]["target"] == target
    names = [row["name"] for row in report["results"]]
    assert all(any(text in name for name in names) for text in filters)
    assert all(row["wave_instructions"] > 0 for row in report["results"])


def test_baseline_and_chart():
    flags = [*ONE, "--filter", first_workload()]
    wavejit("bench", *flags, "--json", "before.json")
    assert b"differ" not in wavejit("bench", *flags, "--baseline", "before.json").stdout
    report = json.loads(Path("before.json").read_text())
    report["engine"]["host_cpu"] = "<other> & co"
    Path("before.json").write_text("\ufeff" + json.dumps(report, indent=1).replace("\n", "\r\n"))
    text = wavejit("bench", *flags, "--baseline", "before.json", "--chart", "c.svg").stdout.decode()
    assert "differ" in text and "<other> & co" in text
    assert first_workload() in "".join(ElementTree.parse("c.svg").getroot().itertext())


def test_a_stored_report_of_schema_1_opens():
    stored = Path(__file__).with_name("bench_schema_1.json")
    flags = [*ONE, "--filter", json.loads(stored.read_text())["results"][0]["name"]]
    report = json.loads(wavejit("bench", *flags, "--baseline", stored, "--json", "-").stdout)
    assert report["results"][0]["baseline"]["speedup"] > 0


@pytest.mark.parametrize(
    ("text", "cause"), [(None, "No such file"), ("{", "JSON"), ('{"schema": 99}', "99")]
)
def test_a_bad_baseline_is_named(text, cause):
    if text is not None:
        Path("before.json").write_text(text)
    message = wavejit("bench", "--baseline", "before.json", status=2).stderr
    assert "before.json" in message and cause in message


def test_peer():
    flags = [*ONE, "--filter", first_workload(), "--json", "-"]
    done = wavejit("bench", *flags, "--peer", BUILD / "lib/libwavejit_remu.so")
    assert len(json.loads(done.stdout)["results"][0]["peer"]["run_seconds"]) == 1
    assert "absent.so" in wavejit("bench", "--peer", "absent.so", status=2).stderr
