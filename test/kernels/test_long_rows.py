"""Loops in which each lane walks a long row, against NumPy and against tier 1."""

import re

import numpy as np
import pytest

from bench.harness.clang import compile_program
from bench.harness.compare import check_outputs
from bench.harness.launch import In, InOut, Launch, Out
from bench.harness.targets import TARGETS
from bench.workloads import make_launch as benchmark_launch

from .perf import run_with_perf_names
from .seeded import bounds_fault, run
from .test_row_walks import ITEMS, make_launch

SEEDS = range(4)


def check(launch, seed, expected):
    result = run(launch, seed)
    check_outputs("k", result.outputs, expected, 0)
    assert result.report["wave_instructions"] == run(launch, seed, "1").report["wave_instructions"]


def sparse_product(seed, wild_column=False):
    draw = np.random.default_rng(seed).integers
    lengths = draw(0, 9, ITEMS)
    lengths[[5, 100, 101]] = 3000, 1500, 40  # The first two outlast a wave's turn.
    starts = np.concatenate([[0], np.cumsum(lengths)]).astype("u4")
    columns, x = draw(0, 500, starts[-1], "u4"), draw(0, 2**32, 500, "u4")
    sums = np.insert(np.cumsum(x[columns], dtype="u4"), 0, 0)
    if wild_column:
        columns[starts[101] + 30] = 500
        columns[starts[100] + 31] = 501
    launch = make_launch(
        "global uint* starts, global uint* columns, global uint* x, global uint* y",
        "uint sum = 0;\n"
        "for (uint j = starts[i]; j < starts[i + 1]; j++) sum += x[columns[j]];\ny[i] = sum;",
        [In(starts), In(columns), In(x), Out("u4", ITEMS)],
    )
    return launch, np.diff(sums[starts])


@pytest.mark.parametrize("seed", SEEDS)
def test_rows_of_very_uneven_length(seed):
    launch, expected = sparse_product(seed)
    check(launch, seed, [expected])


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_the_earliest_bad_gather_is_reported_although_a_lower_lane_has_one_later(seed):
    launch, _ = sparse_product(seed, wild_column=True)
    report = bounds_fault(launch, seed, "2")
    assert report == bounds_fault(launch, seed, "1")
    assert re.search(r"lane 5\b", report)


@pytest.mark.parametrize(("seed", "length"), list(enumerate([1, 7, 37, 2000])))
def test_prefix_sums_in_place_and_backwards(seed, length):
    rows = np.random.default_rng(seed).integers(0, 1000, (ITEMS, length), "u4")
    body = """uint sum = 0;
        for (int j = 0; j < n; j++) rows[n * i + j] = sum += rows[n * i + j];
        for (int j = 0; j < n; j++) out[n * i + n - 1 - j] = 3 * rows[n * i + j];"""
    arguments = [InOut(rows.ravel()), Out("u4", rows.size), np.int32(length)]
    launch = make_launch("global uint* rows, global uint* out, int n", body, arguments)
    sums = rows.cumsum(axis=1, dtype="u4")
    check(launch, seed, [sums.ravel(), 3 * sums[:, ::-1].ravel()])


@pytest.mark.parametrize(("seed", "entries"), list(enumerate([256, 256, 200, 256])))
def test_a_table_and_a_histogram_for_each_row(seed, entries):
    """The shorter table lacks entries that a byte could name, but none does."""
    draw = np.random.default_rng(seed).integers
    rows, table = draw(0, entries, (ITEMS, 50), "u1"), draw(0, 256, entries, "u1")
    body = """for (int j = n * i; j < n * i + n; j++) out[j] = table[rows[j]];
        for (int j = n * i; j < n * i + n; j++) counts[16 * i + rows[j] % 16]++;"""
    launch = make_launch(
        "global uchar* rows, global uchar* table, global uchar* out, global uint* counts, int n",
        body,
        [In(rows.ravel()), In(table), Out("u1", rows.size), Out("u4", 16 * ITEMS), np.int32(50)],
    )
    counts = [np.bincount(row % 16, minlength=16) for row in rows]
    check(launch, seed, [table[rows].ravel(), np.concatenate(counts).astype("u4")])


@pytest.mark.parametrize(("seed", "shift"), list(enumerate([0, 1, 30, -30])))
def test_lanes_that_share_memory_keep_in_step(seed, shift):
    """With a shift, a row's stores reach the next row, or the one before."""
    memory = np.arange(34 * 40, dtype="u4")
    source = """kernel void k(global uint* memory, int shift, int n) {
      global uint* row = memory + 40 * (get_global_id(0) + 1);
      for (int j = 0; j < n; j++) row[j + shift] = 3 * row[j] + 1;
    }"""
    launch = Launch(source, "k", (1,), (32,), [InOut(memory.copy()), np.int32(shift), np.int32(40)])
    for places in 40 * np.arange(1, 33) + np.arange(40)[:, None]:
        memory[places + shift] = 3 * memory[places] + 1
    check(launch, seed, [memory])


@pytest.mark.parametrize("seed", SEEDS)
def test_rows_whose_ends_are_loaded_in_each_trip(seed):
    lengths = np.random.default_rng(seed).integers(0, 9, ITEMS)
    lengths[[5, 100, 101]] = 4000, 1500, 40
    starts = np.concatenate([[0], np.cumsum(lengths)]).astype("u4")
    launch = make_launch(
        "global uint* starts, global uint* out",
        "for (uint j = starts[i]; j < starts[i + 1]; j++) out[j] = i;",
        [In(starts), Out("u4", starts[-1])],
    )
    check(launch, seed, [np.repeat(np.arange(ITEMS, dtype="u4"), lengths)])


@pytest.mark.parametrize(("seed", "place"), list(enumerate([0, 20, 20, 50])))
def test_a_row_that_holds_its_own_end_stops_once_that_is_overwritten(seed, place):
    rows = np.full((ITEMS, 60), 40, "u4")
    body = """global uint* row = rows + 60 * i;
        for (uint j = 0; j < row[place]; j++) row[j] = 7;"""
    launch = make_launch(
        "global uint* rows, int place", body, [InOut(rows.flatten()), np.int32(place)]
    )
    rows[:, : max(7, min(place + 1, 40))] = 7
    check(launch, seed, [rows.ravel()])


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_loads_see_a_loop_of_stores(seed):
    rows = np.random.default_rng(seed).integers(0, 1000, (ITEMS, 40), "u4")
    body = """global uint* row = rows + 40 * i;
        for (int k = 0; k < 24; k += n) {
          float sum = 0;
          for (int j = k; j < k + n; j++) sum += row[j];
          for (int j = k + n; j < k + 4 * n; j++) row[j] = (uint)sum % 1000;
        }"""
    launch = make_launch("global uint* rows, int n", body, [InOut(rows.flatten()), np.int32(3)])
    for k in range(0, 24, 3):
        rows[:, k + 3 : k + 12] = rows[:, k : k + 3].sum(axis=1, keepdims=True) % 1000
    check(launch, seed, [rows.ravel()])


@pytest.mark.parametrize("seed", SEEDS)
def test_the_same_nan_comes_out_of_a_vectorised_row(seed):
    nans = np.random.default_rng(seed).integers(0x7F800001, 0x80000000, (2, ITEMS * 43), "u4")
    body = """for (int j = n * i; j < n * i + n; j++)
        out[j] = fma(a[j] * b[j], b[j] + a[j], 2.0f);"""
    launch = make_launch(
        "global float* a, global float* b, global float* out, int n",
        body,
        [In(nans[0]), In(nans[1]), Out("u4", ITEMS * 43), np.int32(43)],
    )
    check(launch, seed, run(launch, seed, "1").outputs)


def test_perf_is_told_of_the_region():
    launch = benchmark_launch("prefix", 1 / 256)
    _, names = run_with_perf_names(launch, compile_program(launch, TARGETS[0]), "2")
    assert "kernel.prefix.0" in names
