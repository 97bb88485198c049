"""Short kernels with barriers and branches, against NumPy. There are enough workgroups for a
thread to take several at once, which then share one wave's memory.
"""

import numpy as np
import pytest

from bench.harness.launch import In, Launch, Out

from .seeded import bounds_fault, check_outputs_and_count, run, target_of

GROUPS, WIDTH = 200, 256
GROUP, ITEM = np.indices((GROUPS, WIDTH), "u4")
DATA = np.random.default_rng(0).integers(0, 1000, (GROUPS, WIDTH), "u4")
FLIPPED = DATA[:, ::-1]
SUMS = DATA.sum(1, "u4", keepdims=True)

PROGRAMS = {
    "an address that outlives a barrier": (
        "s[l] = x; SYNC; out[i] = s[255 - l] + x;",
        FLIPPED + DATA,
    ),
    "columns": (
        "s[l] = x; SYNC; out[i] = s[l % 16 * 16 + l / 16];",
        DATA.reshape(-1, 16, 16).swapaxes(1, 2),
    ),
    "a tree": (
        """s[l] = x;
        _Pragma("unroll") for (uint h = 128; h != 0; h /= 2) { SYNC; if (l < h) s[l] += s[l + h]; }
        SYNC; out[i] = s[0];""",
        SUMS + 0 * DATA,
    ),
    "a loop in the last wave of some workgroups": (
        """s[l] = x; SYNC;
        if (l == 255 && g % 7 == 3) for (uint j = 0; j < n; j++) x += s[j];
        s[256 + l] = x; SYNC; out[i] = s[511 - l];""",
        FLIPPED + SUMS * ((ITEM == 0) & (GROUP % 7 == 3)),
    ),
    "a loop of many turns while the earlier waves wait": (
        """s[l] = x; SYNC;
        if (__builtin_expect(i == 150 * n + 255, 0)) {
          for (uint j = 0; j < n * n; j++) x += s[j % 256];
        }
        s[256 + l] = x; SYNC; out[i] = s[511 - l];""",
        FLIPPED + WIDTH * SUMS * ((ITEM == 0) & (GROUP == 150)),
    ),
    "an address whose terms sometimes share a bit": (
        "s[l] = x; SYNC; out[i] = s[l | g % 2 * 16];",
        DATA[GROUP, ITEM | GROUP % 2 * 16],
    ),
    "an address that is clamped in some workgroups": (
        "out[i] = in[min(i, 150 * n + 100)];",
        DATA.ravel()[np.minimum(np.arange(DATA.size), 150 * WIDTH + 100)],
    ),
    "a rare branch between barriers": (
        """s[l] = x; SYNC; uint y = s[255 - l];
        if (__builtin_expect(x == 7, 0)) { y = in[i ^ 1]; __asm__ volatile("s_nop 0"); }
        s[256 + l] = y; SYNC; out[i] = s[511 - l];""",
        np.where(DATA == 7, DATA[GROUP, ITEM ^ 1], FLIPPED)[:, ::-1],
    ),
    "a value for each wave": (
        """uint y = __builtin_amdgcn_readfirstlane(in[i & ~63]);
        s[l] = x; SYNC; out[i] = y * s[255 - l];""",
        DATA[GROUP, ITEM // 64 * 64] * FLIPPED,
    ),
    "LDS starts as zero": (
        "volatile local uint* v = s; uint y = v[255 - l]; SYNC; v[l] = x; SYNC; out[i] = y + v[l];",
        DATA,
    ),
    "scratch that outlives a barrier": (
        """volatile uint own[2] = {x, l};
        s[l] = x; SYNC; out[i] = own[s[255 - l] % 2];""",
        np.where(FLIPPED % 2 == 0, DATA, ITEM),
    ),
    "global memory across a barrier": (
        """if (l == 200) out[i] = x;
        barrier(CLK_GLOBAL_MEM_FENCE); if (l != 200) out[i] = out[256 * g + 200];""",
        DATA[:, 200:201] + 0 * DATA,
    ),
    "the last active lane's store to one address stays": (
        "if (x < 500 || l == 0) out[g] = x;",
        np.pad(DATA[GROUP[:, 0], (ITEM * (DATA < 500)).max(1)], (0, DATA.size - GROUPS)),
    ),
    "a loop of a few trips": (
        """for (uint j = 0; j < n / 64; j++) x += (j + 2) * in[i & ~255 | (l + j) % 256];
        out[i] = x;""",
        DATA + sum((j + 2) * np.roll(DATA, -j, 1) for j in range(4)),
    ),
    "a loop over the grid that ends within a wave": (
        "if (g < 70) for (uint j = i; j < 200 * n - 9; j += 70 * n) out[j] = in[j] + 1;",
        np.pad(DATA.ravel()[:-9] + 1, (0, 9)),
    ),
    "an address that wraps in a loop": (
        """uint at = l;
        for (uint j = 0; j < n / 20; j++) x += in[at], at = (at + 1000 + g) % 4096;
        out[i] = x;""",
        DATA + sum(DATA.ravel()[(ITEM + j * (1000 + GROUP)) % 4096] for j in range(12)),
    ),
    "an address that each wave's loop moves by its own distance before a barrier": (
        """uint at = l, trips = __builtin_amdgcn_readfirstlane(l) / 64 + 1;
        _Pragma("nounroll") do { at += 64; __asm__ volatile("" : "+v"(at)); } while (--trips);
        s[l] = x; SYNC; out[i] = in[at] + s[255 - l];""",
        DATA.ravel()[ITEM + 64 * (ITEM // 64 + 1)] + FLIPPED,
    ),
    "a block that one late workgroup runs": (
        "if (g == 150) x += in[i - 150 * n]; out[i] = x;",
        DATA + (GROUP == 150) * DATA[0],
    ),
    "a block whose idle lanes are out of bounds": (
        "if (i >= 300) x += in[i - 300]; out[i] = x;",
        DATA.ravel() + np.pad(DATA.ravel(), (300, 0))[:-300],
    ),
    "a block that most waves skip": (
        "if (x < 10) x = in[i ^ 1] + n; out[i] = x;",
        np.where(DATA < 10, DATA[GROUP, ITEM ^ 1] + WIDTH, DATA),
    ),
}


def make_launch(body):
    source = f"""#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
    kernel void k(global const uint* in, global uint* out, uint n) {{
      local uint s[512];
      uint i = get_global_id(0), l = get_local_id(0), g = get_group_id(0), x = in[i];
      {body}
    }}"""
    arguments = [In(DATA.ravel()), Out("u4", DATA.size), np.uint32(WIDTH)]
    return Launch(source, "k", (GROUPS,), (WIDTH,), arguments)


@pytest.mark.parametrize("turn", range(3))
@pytest.mark.parametrize(("index", "name"), list(enumerate(PROGRAMS)))
def test_results_and_counts(index, name, turn):
    body, expected = PROGRAMS[name]
    check_outputs_and_count(make_launch(body), index + 3 * turn, [expected.astype("u4").ravel()])


@pytest.mark.parametrize(("seed", "item"), [(0, 0), (2, 100), (3, 255), (6, 130)])
def test_a_fault_between_barriers_names_the_waves_that_wait(seed, item):
    launch = make_launch(
        f"""s[l] = x; SYNC; uint y = s[255 - l] + in[i == {5 * WIDTH + item} ? n << 16 : l];
        SYNC; s[l] = y; SYNC; out[i] = s[l ^ 1];"""
    )
    assert bounds_fault(launch, seed, "1") == bounds_fault(launch, seed, "2")


@pytest.mark.parametrize("seed", [2, 3])
def test_one_wave_is_the_first_to_signal_each_barrier(seed):
    meet = """first += __builtin_amdgcn_s_barrier_signal_isfirst(-1);
    __builtin_amdgcn_s_barrier_wait(-1);"""
    launch = make_launch(
        f"""volatile local uint* v = s; uint first = 0; {meet} {meet}
        if (__builtin_expect(l == g % 2 * 200 && g % 7 == 3, 0))
          for (uint j = 0; j < n; j++) v[j] = j;
        {meet} {meet} out[i] = first;"""
    )
    firsts = run(launch, seed).outputs[0].reshape(GROUPS, WIDTH).sum(1)
    np.testing.assert_array_equal(firsts, 4 * target_of(seed).wave_size)
