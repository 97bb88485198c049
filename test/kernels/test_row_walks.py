"""Loops in which each work-item walks a row of its own, against NumPy. Tier 2 reads them ahead.

WAVEJIT_RANDOM_PROGRAMS raises the number of seeds.
"""

import os
import random

import numpy as np
import pytest

from bench.harness.compare import check_outputs
from bench.harness.launch import In, InOut, Launch, Out

from .seeded import bounds_fault, run

SEEDS = range(max(16, int(os.environ.get("WAVEJIT_RANDOM_PROGRAMS", "0"))))
ITEMS = 192


def make_launch(parameters, body, arguments):
    source = f"kernel void k({parameters}) {{\nuint i = get_global_id(0);\n{body}\n}}"
    print(source)  # pytest shows this if the test fails.
    return Launch(source, "k", (2,), (ITEMS // 2,), arguments)


@pytest.mark.parametrize("seed", SEEDS)
def test_walks_of_any_size_and_step(seed):
    rng, draw = random.Random(seed), np.random.default_rng(seed).integers
    sizes = [[1, 2, 4, 8, 12, 16, 32][(seed + n) % 7] for n in (0, 3)]
    starts, ends = draw(0, 3000, ITEMS), draw(rng.choice([0, 39]), 40, ITEMS)
    loads, expected, arguments = "", np.zeros(ITEMS, "u4"), []
    walks = []
    for name, size in zip("ab", sizes, strict=True):
        step = rng.choice([size, size, size, 0, 1, 3, 4, 16, 20, -size])
        # Some lanes may jump part of the way through.
        jump = rng.choice([0, 0, 4, 700])
        first = 40 * max(-step, 0)
        place = f"{first} + starts[i] + {step} * j + (j > 20 && i % 3 == 0) * {jump}"
        loads += f"""{{ uint x[8] = {{0}}; __builtin_memcpy(x, {name} + ({place}), {size});
            _Pragma("unroll") for (int n = 0; n < 8; n++) sum = sum * 33 + x[n]; }}\n"""
        j, i = np.indices((40, ITEMS))
        places = first + starts + step * j + ((j > 20) & (i % 3 == 0)) * jump
        places = np.where(j < ends, places, 0)
        data = draw(0, 256, places.max() + size, "u1")
        words = np.zeros((40, ITEMS, 32), "u1")
        words[..., :size] = data[places[..., None] + np.arange(size)]
        walks.append(words.view("u4"))
        arguments.append(In(data))
    for j, words in enumerate(np.concatenate(walks, axis=2)):
        for word in words.T:
            expected = np.where(j < ends, expected * np.uint32(33) + word, expected)
    launch = make_launch(
        "global uchar* a, global uchar* b, global int* starts, global int* ends, global uint* out",
        f"uint sum = 0;\nfor (int j = 0; j < ends[i]; j++) {{\n{loads}}}\nout[i] = sum;",
        [*arguments, In(starts.astype("i4")), In(ends.astype("i4")), Out("u4", ITEMS)],
    )
    check_outputs("k", run(launch, seed).outputs, [expected], 0)


@pytest.mark.parametrize(
    ("seed", "update"),
    list(enumerate(["row[k + 3] += sum;", "atomic_add(&row[k + 3], sum);"] * 2)),
)
def test_a_write_between_walks_is_seen(seed, update):
    rows = np.random.default_rng(seed).integers(0, 1000, (ITEMS, 40), "u4")
    body = f"""global uint* row = rows + 40 * i;
        for (int k = 0; k < 30; k += n) {{
          uint sum = 0;
          for (int j = k; j < k + n; j++) sum += row[j];
          {update}
        }}"""
    launch = make_launch("global uint* rows, int n", body, [InOut(rows.flatten()), np.int32(3)])
    for k in range(0, 30, 3):
        rows[:, k + 3] += rows[:, k : k + 3].sum(axis=1, dtype="u4")
    check_outputs("k", run(launch, seed).outputs, [rows.ravel()], 0)


@pytest.mark.parametrize("seed", range(2))
def test_lanes_that_join_a_walk_get_their_own_data(seed):
    rows = np.random.default_rng(seed).integers(0, 1000, (ITEMS, 40), "u4")
    body = """uint sum = 0;
        for (int j = 0; j < n; j++) if (j >= i % 16) sum += rows[40 * i + j];
        out[i] = sum;"""
    arguments = [In(rows.ravel()), Out("u4", ITEMS), np.int32(40)]
    launch = make_launch("global uint* rows, global uint* out, int n", body, arguments)
    taken = np.arange(40) >= np.arange(ITEMS)[:, None] % 16
    check_outputs("k", run(launch, seed).outputs, [(rows * taken).sum(axis=1, dtype="u4")], 0)


@pytest.mark.parametrize("seed", range(2))
def test_a_walk_past_the_end_faults_as_in_tier_1(seed):
    body = "uint sum = 0;\nfor (int j = 0; j < n; j++) sum += rows[40 * i + j];\nout[i] = sum;"
    arguments = [In(np.ones(40 * ITEMS, "u4")), Out("u4", ITEMS), np.int32(41)]
    launch = make_launch("global uint* rows, global uint* out, int n", body, arguments)
    assert bounds_fault(launch, seed, "1") == bounds_fault(launch, seed, "2")
