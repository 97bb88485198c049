"""Loops that lanes leave at different times, against NumPy and against tier 1."""

import numpy as np
import pytest

from bench.harness.launch import In, InOut, Launch, Out
from bench.harness.targets import TARGETS
from bench.workloads import make_launch as benchmark_launch

from .seeded import bounds_fault, check_outputs_and_count

SEEDS = range(len(TARGETS))


@pytest.mark.parametrize("seed", [0, 1, 5, 6])
def test_trial_division(seed):
    launch = benchmark_launch("primes", 1 / 64)
    sieve = np.ones(launch.groups[0] * 256 + 2, "u4")
    for divisor in range(2, 100):
        sieve[2 * divisor :: divisor] = 0
    check_outputs_and_count(launch, seed, [sieve[2:]])


@pytest.mark.parametrize("seed", SEEDS)
def test_graph_search(seed):
    launch = benchmark_launch("frontier", 1 / 64)
    starts, targets, levels, reached = (each.data for each in launch.arguments[:4])
    ends = targets[np.repeat(levels == 1, np.diff(starts))]
    expected = np.zeros_like(reached)
    expected[ends[levels[ends] == 7]] = 1
    check_outputs_and_count(launch, seed, [expected])


def wanderers(seed, memory, reach):
    """A few lanes of one wave load 8 bytes and store 4, each at unaligned places of its own."""
    source = """kernel void k(global const uint2* places, global const uint* trips,
                              global uchar* memory, global uint* sums) {
      uint lane = get_local_id(0), sum = lane;
      for (uint i = 0, n = trips[lane]; i < n; ++i) {
        uint2 place = places[400 * lane + i], seen;
        __builtin_memcpy(&seen, memory + place.x, 8);
        sum = 3 * sum + seen.x + seen.y;
        if (place.y % 3 == 0) __builtin_memcpy(memory + place.y, &sum, 4);
      }
      sums[lane] = sum;
    }"""
    rng = np.random.default_rng(seed)
    places = rng.integers(0, reach, (32, 400, 2), "u4")
    trips = np.where(np.arange(32) % 8 == 3, rng.integers(100, 400, 32), 1).astype("u4")
    arguments = [In(places), In(trips), InOut(memory.copy()), Out("u4", 32)]
    return Launch(source, "k", (1,), (32,), arguments), places, trips


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("case", ["anywhere", "stores meet", "a load straddles a store"])
def test_lanes_see_memory_in_the_order_of_the_wave(seed, case):
    memory = np.random.default_rng(seed).integers(0, 256, 1 << 16, "u1")
    launch, places, trips = wanderers(seed, memory, len(memory) - 8)
    if case != "anywhere":
        places[:, :, 0] %= 1024
        places[:, :, 1] = 2048 + places[:, :, 1] % 300
    if case == "a load straddles a store":
        places[11, 80, 1], places[3, 81, 0] = 4800, 4795
    sums = np.arange(32, dtype="u4")
    for trip in range(trips.max()):
        lanes = np.flatnonzero(trips > trip)
        loads, stores = places[lanes, trip].T
        seen = memory[loads[:, None] + np.arange(8)].view("u4")
        sums[lanes] = 3 * sums[lanes] + seen[:, 0] + seen[:, 1]
        for lane, place in zip(lanes[stores % 3 == 0], stores[stores % 3 == 0], strict=True):
            memory[place : place + 4] = sums[lane : lane + 1].view("u1")
    check_outputs_and_count(launch, seed, [memory, sums])


@pytest.mark.parametrize("seed", SEEDS[::3])
@pytest.mark.parametrize("access", [0, 1], ids=["load", "store"])
def test_the_first_fault_is_the_earliest_trip_not_the_lowest_lane(seed, access):
    launch, places, _ = wanderers(seed, np.zeros(3 << 14, "u1"), 1 << 14)
    places[:, :, 1] += 1 << 14
    places[3, 90, access] = places[19, 85, access] = (3 << 14) - 3
    fault = bounds_fault(launch, seed, "2")
    assert "lane 19" in fault
    assert fault == bounds_fault(launch, seed, "1")
