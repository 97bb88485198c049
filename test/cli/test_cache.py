"""The disk cache of native code, and `wavejit cache`."""

import json
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from .command import HERE, run, store_with, wavejit


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WAVEJIT_CACHE_DIR", str(tmp_path / "cache 100%"))
    return tmp_path / "cache 100%"


def check_run(tier="2", code=HERE / "store.s", first=100):
    done = run(code, None, "out:u32:32:-", block=32, flags=["--tier", tier])
    assert np.frombuffer(done.stdout, "u4").tolist() == list(range(first, first + 32))


def entries(cache):
    return {path: path.read_bytes() for path in cache.glob("*.wavejit1") if len(path.stem) == 32}


def summary():
    return json.loads(wavejit("cache", "--json", "-").stdout)


@pytest.mark.parametrize("tier", ["1", "2"])
def test_a_second_run_writes_nothing(cache, tier):
    check_run(tier)
    inodes = {path: path.stat().st_ino for path in entries(cache)}
    check_run(tier)
    assert inodes and inodes == {path: path.stat().st_ino for path in entries(cache)}


@pytest.mark.parametrize("tier", ["1", "2"])
def test_damaged_entries_are_rebuilt(cache, tier):
    check_run(tier)
    whole, choices = entries(cache), random.Random(0)

    def flip(data):
        at = choices.randrange(len(data))
        return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]

    for damage in (flip, lambda data: data[: len(data) // 2], lambda data: b""):
        for path, data in whole.items():
            path.write_bytes(damage(data))
        check_run(tier)
        assert entries(cache) == whole


def test_any_one_missing_piece_is_made_again(cache):
    check_run()
    whole = entries(cache)
    assert len(whole) == 2  # A plan and its one piece.
    for path in whole:
        path.unlink()
        check_run()
        assert entries(cache) == whole


def test_code_that_differs_far_from_its_start_is_not_mistaken():
    for extra in (1, 2):
        padding = ".rept 5000\ns_nop 0\n.endr"
        text = store_with(padding).read_text()
        Path("far.s").write_text(text.replace("v0, 100, v0", f"v0, {100 + extra}, v0"))
        check_run(code="far.s", first=100 + extra)


def test_code_that_no_wave_reaches_is_compiled_once_one_does(cache):
    """The second wave takes a detour, which is long enough to be several pieces."""
    detour = """v_readfirstlane_b32 s2, v0
    s_cmp_eq_u32 s2, 0
    s_cbranch_scc0 detour
    s_load_b64 s[0:1], s[0:1], 0
    v_lshlrev_b32 v1, 2, v0
    global_store_b32 v1, v0, s[0:1]
    s_endpgm
    detour: v_mov_b32 v2, v0
    .rept 1500
    v_mad_u32_u24 v2, v2, 3, 1
    .endr
    v_sub_nc_u32 v0, v0, v2
    v_add_nc_u32 v0, v0, v2"""
    counts = []
    for block in (32, 64, 64):
        done = run(store_with(detour), None, "out:u32:64:-", block=block, flags=["--tier", "2"])
        expected = [*range(32), *(range(132, 164) if block == 64 else [0] * 32)]
        assert np.frombuffer(done.stdout, "u4").tolist() == expected
        counts.append(len(entries(cache)))
    assert counts[0] + 1 < counts[1] == counts[2]


def test_a_folder_that_cannot_be_used_only_costs_time(cache):
    cache.write_text("a file")
    check_run()
    assert cache.read_text() == "a file"


def test_processes_share_it(cache):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(check_run, "1212"))
    assert {path.name for path in set(cache.iterdir()) - set(entries(cache))} == {"tally.wavejit1"}


def test_it_stays_within_its_limit(cache, monkeypatch):
    monkeypatch.setenv("WAVEJIT_CACHE_MIB", "1")
    cache.mkdir()
    for i in range(40):
        (cache / f"{i:032x}.wavejit1").write_bytes(bytes(60_000))
    check_run()
    assert 0 < summary()["bytes"] <= 2**20


def test_clear_spares_other_files(cache):
    check_run()
    (cache / "notes.txt").write_text("mine")
    assert summary()["entries"] == len(entries(cache)) > 0
    wavejit("cache", "clear")
    assert [path.name for path in cache.iterdir()] == ["notes.txt"]
