"""Replays of a stored file, which every later version must still read.

It is `follow`, of clients/programs/captured.hip, on gfx1100.
"""

import ctypes
import json
import struct
from pathlib import Path

import numpy as np
import pytest
import wavejit as api

from .command import HERE, wavejit

STORED = HERE / "version_1.launch"
SUMS = [0x1111 * lane for lane in range(64)]


def with_description(change):
    """The stored file with another description, packed as the manual says."""
    zstd, xxhash = ctypes.CDLL("libzstd.so.1"), ctypes.CDLL("libxxhash.so.0")
    xxhash.XXH3_64bits.restype = ctypes.c_uint64
    size = ctypes.c_size_t
    data = STORED.read_bytes()
    plain_size, packed_size = struct.unpack_from("II", data, 12)
    plain = ctypes.create_string_buffer(plain_size)
    zstd.ZSTD_decompress(plain, size(plain_size), data[28:], size(packed_size))
    fields = json.loads(plain.raw)
    text = (change(fields) or json.dumps(fields)).encode()
    room = ctypes.create_string_buffer(len(text) + 1000)
    packed = room[: zstd.ZSTD_compress(room, size(len(room)), text, size(len(text)), 1)]
    header = struct.pack(
        "IIQ", len(text), len(packed), xxhash.XXH3_64bits(packed, size(len(packed)))
    )
    Path("changed.launch").write_bytes(data[:12] + header + packed + data[28 + packed_size :])
    return "changed.launch"


@pytest.mark.parametrize("tier", [1, 2])
def test_the_results_are_the_originals(tier):
    flags = ["--tier", tier, "--threads", 2, "--repeat", 3, "--json", "report.json"]
    assert wavejit("run", STORED, *flags, "--save", "1:u32:64:sums.npy").stderr == ""
    assert np.load("sums.npy").tolist() == SUMS
    report = json.loads(Path("report.json").read_text())
    assert report["matches_capture"] and len(report["run_seconds"]) == 3
    assert (report["kernel"], report["target"]) == ("_Z6followPKP4NodePj", "gfx1100")


def test_checks_traces_and_profiles():
    flags = ["--check", "race,wait,uninit", "--trace", "trace.txt", "--profile", "profile.txt"]
    wavejit("run", STORED, *flags)
    assert Path("trace.txt").read_text().count("global_store_b32") == 2 * 4
    assert "captured.hip:13" in Path("profile.txt").read_text()


def test_python():
    replay = api.Replay(STORED)
    sums = np.frombuffer(replay.memory(replay.arguments[1], 256), "u4")
    assert not sums.any() and replay.differing_pages == 1
    for _ in range(2):
        assert replay.run(tier=1).wave_instructions == replay.wave_instructions
    assert sums.tolist() == SUMS and replay.differing_pages == 0
    assert replay.arguments[1] in replay.written[0] and replay.statistics.launches == 2
    assert (replay.block, replay.fault) == ((64, 1, 1), None)
    with pytest.raises(api.Fault, match="instruction limit"):
        replay.run(max_instructions=5)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--groups", 1], "takes no --groups"),
        (["--arg", "u32:1"], "takes no --arg"),
        (["-DN=1"], "takes no options for building"),
        (["--target", "gfx942"], "is for gfx1100"),
        (["--kernel", "other"], "not of other"),
        (["--save", "2:u32:1:out"], "no pointer as argument 2"),
        (["--save", "1:u32:1025:out"], "only 4096 of the 4100 bytes"),
        (["--save", "0x1000:u32:1:out"], "only 0 of the 4 bytes"),
        (["--save", "1:out"], "WHERE:TYPE:COUNT:PATH"),
    ],
)
def test_bad_options(flags, cause):
    assert cause in wavejit("run", STORED, *flags, status=2).stderr
    assert list(Path().iterdir()) == []


def test_any_cut_or_changed_byte_is_found():
    data, path = STORED.read_bytes(), Path("damaged.launch")
    cuts = [data[:size] for size in range(len(data))]
    flips = [data[:i] + bytes([data[i] ^ 4]) + data[i + 1 :] for i in range(len(data))]
    for damaged in [*cuts, *flips, data + b"\0"]:
        path.write_bytes(damaged)
        with pytest.raises(api.InputError, match=r"launch: .*(damaged|later wavejit)"):
            api.Replay(path)
    assert "bytes after its last block" in wavejit("run", path, status=2).stderr


def test_a_later_version():
    Path("later.launch").write_bytes(b"WJLAUNCH" + struct.pack("I", 2) + b"anything")
    assert "version is 2, from a later" in wavejit("run", "later.launch", status=2).stderr


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda _: "[" * 100_000, "not a JSON object"),
        (lambda f: f.update(packet="00"), "'packet'"),
        (lambda f: f.update(packet="00" * 64), "workgroup of 0x0x0"),
        (lambda f: f.update(target="gfx9999"), "unknown target"),
        (lambda f: f.update(user_sgprs=[1 << 32]), "'user_sgprs'"),
        (lambda f: f.update(digests=[]), "'written'"),
        (lambda f: f["regions"].reverse(), "'regions'"),
        (lambda f: f["regions"][-1].update(size=1 << 62), "cannot map"),
        (lambda f: f["saved"][0].update(address=4096), "'saved'"),
        (lambda f: f["saved"][0].update(size=8192), "wrong size"),
    ],
)
def test_a_description_that_is_whole_but_wrong(change, cause):
    assert cause in wavejit("run", with_description(change), status=2).stderr


def test_a_fault_that_does_not_come_again_is_pointed_out():
    path = with_description(lambda fields: fields.update(fault="trap"))
    assert "the original did not: trap" in wavejit("run", path).stderr
