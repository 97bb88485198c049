"""gfx1250's clusters of workgroups, with kernels that Clang compiles."""

import subprocess

import numpy as np
import pytest
import wavejit

from bench.harness.paths import WAVEJIT

from .support import barriers_object, gfx1250_barriers

WAYS = [{"tier": tier, "threads": threads} for tier in (1, 2) for threads in (1, 3)]


def expected_ids(groups, cluster):
    z, y, x = np.indices(groups[::-1])
    group = np.stack([x, y, z], axis=-1)
    inside = group % cluster
    flat = inside @ [[1], [cluster[0]], [cluster[0] * cluster[1]]]
    most = np.broadcast_to(np.subtract(cluster, 1), group.shape)
    parts = group, group // cluster, inside, most, flat, np.full_like(flat, np.prod(cluster) - 1)
    return np.concatenate(parts, axis=-1)


@pytest.mark.parametrize("way", WAYS, ids=str)
@pytest.mark.parametrize(
    ("name", "given", "cluster"),
    [
        ("fixed_ids", None, (3, 2, 2)),
        ("ids", (2, 4, 2), (2, 4, 2)),
        ("ids", 3, (3, 1, 1)),
        ("ids", None, (1, 1, 1)),
    ],
)
def test_ids(name, given, cluster, way):
    groups = (48, 4, 6)
    out = np.zeros((*groups[::-1], 14), "u4")
    gfx1250_barriers()[name](out, groups=groups, block=64, cluster=given, **way)
    np.testing.assert_array_equal(out, expected_ids(groups, cluster))


def test_the_metadata_gives_the_size():
    assert gfx1250_barriers()["fixed_ids"].info.required_cluster == (3, 2, 2)
    assert gfx1250_barriers()["ids"].info.required_cluster is None


@pytest.mark.parametrize("way", WAYS, ids=str)
@pytest.mark.parametrize(("cluster", "ring", "block"), [(16, 16, 96), (5, 3, 64), (2, 2, 32)])
def test_the_barrier_holds_the_workgroups_that_are_left(cluster, ring, block, way):
    rows = np.arange(7 * cluster * block, dtype="u4").reshape(7, cluster, block)
    expected = rows.copy()
    for step in range(9):
        expected[:, :ring] = 3 * np.roll(expected[:, :ring], -1, axis=1) + step
    kernel = gfx1250_barriers()["pass_round"]
    kernel(rows, ring, 9, 1, groups=7 * cluster, block=block, cluster=cluster, **way)
    np.testing.assert_array_equal(rows, expected)


@pytest.mark.parametrize("block", [32, 128])
@pytest.mark.parametrize(("syncs_again", "found"), [(1, set()), (0, {"race"})])
def test_the_barrier_orders_accesses(block, syncs_again, found):
    checker = wavejit.Checker("race,wait,uninit")
    kernel, rows = gfx1250_barriers()["pass_round"], np.ones(8 * block, "u4")
    kernel(rows, 4, 3, syncs_again, groups=8, block=block, cluster=4, checker=checker)
    assert {finding["check"] for finding in checker.findings} == found


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_a_missing_signal_is_a_deadlock(way):
    with pytest.raises(wavejit.Fault, match=r"(?s)never complete.*s_barrier_wait"):
        gfx1250_barriers()["one_never_signals"](groups=12, block=32, cluster=4, **way)


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_clusters_can_wait_for_later_ones(way):
    flags = np.array([0] * 20 + [1], "u4")
    gfx1250_barriers()["chain"](flags, groups=60, block=32, cluster=3, timeout=60, **way)
    np.testing.assert_array_equal(flags, np.arange(21, 0, -1))


@pytest.mark.parametrize("mask", [0, 0b1111, 0x1000F])
def test_multicast(mask):
    source, out = np.arange(32, dtype="i4"), np.zeros((8, 32), "i4")
    gfx1250_barriers()["multicast"](source, out, mask, groups=8, block=32, cluster=4)
    np.testing.assert_array_equal(out, np.tile(source, (8, 1)))


def test_a_mask_must_have_the_workgroup_that_asks():
    source, out = np.arange(32, dtype="i4"), np.zeros((4, 32), "i4")
    with pytest.raises(wavejit.Fault, match=r"(?s)cluster_load_b32.*workgroup \(2, 0, 0\)"):
        gfx1250_barriers()["multicast"](source, out, 0b1011, groups=4, block=32, cluster=4)


@pytest.mark.parametrize("tier", [1, 2])
def test_a_wave_reads_the_barriers_state(tier):
    source = """
        s_load_b64 s[0:1], s[0:1], 0
        s_getreg_b32 s2, hwreg(28, 21, 4)
        s_cmp_lg_u32 s2, 0
        s_cbranch_scc1 others
        s_barrier_signal -3
        s_sendmsg_rtn_b32 s3, 0x88
        s_getreg_b32 s4, hwreg(HW_REG_STATE_PRIV, 16, 1)
        s_wait_kmcnt 0
        v_dual_mov_b32 v2, s3 :: v_dual_mov_b32 v3, s4
        global_store_b64 v0, v[2:3], s[0:1]
        s_barrier_wait -3
        s_endpgm
    others:
        s_barrier_signal -3
        s_barrier_wait -3
        s_endpgm"""
    out = np.zeros(2, "u4")
    kernel = wavejit.Device("gfx1250").assemble(source).kernel()
    kernel(out, groups=3, block=1, cluster=3, tier=tier)
    assert out.tolist() == [1 << 16 | 3 << 4 | 1, 0]  # The first workgroup runs first.


@pytest.mark.parametrize(
    ("name", "groups", "cluster", "cause"),
    [
        ("ids", 17, 17, "17x1x1 is larger than gfx1250's limit of 16 workgroups"),
        ("ids", (4, 4, 2), (4, 4, 2), "4x4x2 is larger than"),
        ("ids", 1, (1 << 16, 1 << 16), "65536x65536x1 is larger than"),
        ("ids", (4, 3), (2, 2), "2x2x1 does not divide the grid of 4x3x1 workgroups"),
        ("ids", 4, (2, 0), "2x0x1 is empty"),
        ("ids", (1, 2 * 65537), (1, 2), "at most 65536 clusters in y and in z"),
        ("fixed_ids", (3, 2, 3), None, "3x2x2 does not divide the grid of 3x2x3"),
        ("fixed_ids", (6, 2, 2), 2, "requires a cluster of 3x2x2, not 2x1x1"),
    ],
)
def test_a_bad_cluster_is_refused(name, groups, cluster, cause):
    with pytest.raises(wavejit.InputError, match=f"cannot launch kernel {name}: .*{cause}"):
        gfx1250_barriers()[name](np.zeros(1, "u4"), groups=groups, block=32, cluster=cluster)


def test_other_targets_have_none():
    kernel = wavejit.Device("gfx1201").assemble("s_endpgm").kernel()
    with pytest.raises(wavejit.InputError, match="gfx1201 has no clusters of workgroups"):
        kernel(groups=2, block=32, cluster=2)


def test_a_stepped_wave_shows_the_wait():
    source = "s_barrier_signal -3\ns_barrier_wait -3\ns_nop 0\ns_endpgm"
    wave = wavejit.Device("gfx1250").assemble(source).kernel().wave(groups=2, block=1, cluster=2)
    assert [wave.step().name for _ in range(4)] == ["CONTINUE", "BARRIER", "CONTINUE", "ENDED"]


def test_the_command_takes_a_cluster(tmp_path):
    (tmp_path / "k.co").write_bytes(barriers_object())
    words = [WAVEJIT, "run", tmp_path / "k.co", "--kernel=ids", "--groups=4,2"]
    words += ["--block=1", f"--arg=out:u32:112:{tmp_path}/out.npy", "--cluster"]
    subprocess.run([*words, "2,2"], check=True)
    assert (
        np.load(tmp_path / "out.npy").tolist()
        == expected_ids((4, 2, 1), (2, 2, 1)).ravel().tolist()
    )
    assert b"3,2,2 workgroups" in subprocess.check_output([WAVEJIT, "info", tmp_path / "k.co"])
    done = subprocess.run([*words, "3"], capture_output=True, text=True)
    assert done.returncode == 2 and "3x1x1 does not divide the grid of 4x2x1" in done.stderr
