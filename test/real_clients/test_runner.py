"""The runner, on a stand-in whose cases pass, fail, crash or hang as their names say."""

import sys
from pathlib import Path

from clients import gtest
from clients.report import Row, report
from clients.runner import run_batch
from clients.suite import PASSED, Verdict

PROGRAM = r"""
import os, sys, time
cases, status = sys.argv[1].removeprefix("--gtest_filter=").split(":"), 0
for case in cases:
    if case == "absent":
        continue
    print("[ RUN      ]", case, flush=True)
    if case == "crash":
        print("wavejit: memory fault in kernel k\nAborted", flush=True)
        os._exit(134)
    time.sleep({"hang": 100, "slow": 0.8}.get(case.rstrip("0123456789"), 0))
    if case == "wrong":
        print("3 is not 4")
    word = {"wrong": " FAILED ", "skip": " SKIPPED"}.get(case, "      OK")
    print(f"\x1b[32m[ {word} ]\x1b[0m {case} (0 ms)", flush=True)
    status = {"wrong": 1, "finding": 3}.get(case, status)
sys.exit(status)
"""


def run(tmp_path, *cases, timeout=60):
    batch = gtest.batch([sys.executable, "-S", "-c", PROGRAM], cases)
    return dict(run_batch(batch, lambda words, _: list(words), tmp_path / "log", timeout))


def test_a_crash_costs_only_its_own_case(tmp_path):
    assert run(tmp_path, "a", "wrong", "crash", "skip", "b") == {
        "a": PASSED,
        "wrong": Verdict("failed", "3 is not 4"),
        "crash": Verdict("failed", "status 134: wavejit: memory fault in kernel k"),
        "skip": Verdict("skipped"),
        "b": PASSED,
    }
    assert "Aborted" in (tmp_path / "log").read_text()


def test_silence_is_a_hang_but_slow_progress_is_not(tmp_path):
    slow = [f"slow{number}" for number in range(5)]
    verdicts = run(tmp_path, "hang", *slow, timeout=3)
    assert verdicts.pop("hang").cause.startswith("no output for 3 s")
    assert verdicts == dict.fromkeys(slow, PASSED)


def test_a_case_that_did_not_run_fails(tmp_path):
    verdicts = run(tmp_path, "absent", "a")
    assert (verdicts["absent"].status, verdicts["a"]) == ("failed", PASSED)


def test_a_bad_status_after_good_cases_fails(tmp_path):
    assert run(tmp_path, "finding")["finding"].cause.startswith("status 3")
    assert [v.status for v in run(tmp_path, "finding", "a").values()] == ["passed"] * 2 + ["failed"]


def test_the_report_names_what_did_not_pass():
    good = Row("fft", "gfx1100", Path("good.log"), [("a", PASSED)])
    bad = Row("fft", "gfx90a", Path("bad.log"), [("a", PASSED), ("b", Verdict("failed", "NaN"))])
    idle = Row("cl", "gfx90a", Path("idle.log"), [("c", Verdict("skipped", "no device"))])
    assert [row.is_good for row in (good, bad, idle)] == [True, False, False]
    text = report([good, bad, idle])
    assert "bad.log\n  failed: b\n    NaN" in text and "no case passed" in text
    assert text.splitlines()[-1].split() == ["all", "2", "1", "1"]
