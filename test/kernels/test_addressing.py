"""Short kernels whose addresses follow the ids, against NumPy.

WAVEJIT_RANDOM_PROGRAMS raises the number of seeds.
"""

import os
import random

import numpy as np
import pytest

from bench.harness.compare import check_outputs
from bench.harness.launch import In, InOut, Launch, Out

from .seeded import bounds_fault, check_outputs_and_count, run, target_of

SEEDS = range(max(32, int(os.environ.get("WAVEJIT_RANDOM_PROGRAMS", "0"))))
RAGGED_SHAPES = [
    ((20, 1, 1), (100, 1, 1)),
    ((5, 4, 1), (10, 10, 1)),
    ((6, 6, 1), (7, 7, 1)),
    ((4, 3, 2), (5, 3, 9)),
    ((40, 1, 1), (27, 1, 1)),
    ((9, 2, 1), (3, 64, 1)),
    ((4, 3, 1), (33, 5, 1)),
]
SHAPES = [
    ((5, 1, 1), (256, 1, 1)),
    ((3, 4, 1), (16, 16, 1)),
    ((2, 3, 2), (32, 4, 2)),
    # Rows that end within a wave's 16 lanes, and within its 8.
    ((5, 3, 2), (8, 2, 4)),
    ((3, 3, 1), (24, 8, 1)),
    ((4, 2, 1), (12, 16, 1)),
    ((9, 2, 1), (2, 32, 1)),
    # Lanes that differ in y or z.
    ((20, 2, 1), (1, 64, 1)),
    ((9, 2, 2), (1, 8, 8)),
    ((10, 2, 2), (1, 1, 64)),
    ((20, 3, 1), (1, 12, 1)),
    # Workgroups that follow each other along y or z.
    ((1, 21, 2), (32, 2, 1)),
    ((1, 1, 40), (32, 2, 1)),
    # Less than a wave.
    ((40, 1, 1), (16, 1, 1)),
    ((8, 5, 1), (4, 3, 1)),
    ((45, 2, 1), (1, 1, 1)),
    ((36, 1, 1), (24, 1, 1)),
    *RAGGED_SHAPES,
]
IDS = """uint x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
uint lx = get_local_id(0), ly = get_local_id(1), i = (z * h + y) * w + x;"""


def ids_of(groups, block):
    w, h, d = np.multiply(groups, block).astype("u4")
    z, y, x = np.indices((d, h, w), "u4").reshape(3, -1)
    lx, ly = x % np.uint32(block[0]), y % np.uint32(block[1])
    return {"x": x, "y": y, "z": z, "lx": lx, "ly": ly, "i": (z * h + y) * w + x, "w": w, "h": h}


def make_launch(shape, parameters, body, arguments):
    groups, block = shape
    ids = ids_of(groups, block)
    source = f"kernel void k({parameters}, uint w, uint h) {{\n{IDS}\n{body}\n}}"
    print(source)  # pytest shows this if the test fails.
    return Launch(source, "k", groups, block, [*arguments, ids["w"], ids["h"]])


@pytest.mark.parametrize("seed", SEEDS)
def test_steps_that_only_the_launch_knows(seed):
    """A later lane's bytes go over an earlier one's, and so do a later wave's on one thread."""
    rng = random.Random(seed)
    shape = SHAPES[0]
    i = ids_of(*shape)["i"].astype("i8")
    size = [1, 2, 4, 8, 12, 16][seed % 6]
    steps = [rng.choice([size, size, -size, 0, 1, -3, 2 * size, 1000]) for _ in range(2)]
    starts = [(len(i) - 1) * max(-step, 0) for step in steps]
    loaded, stored = (
        (start + step * i)[:, None] + np.arange(size)
        for start, step in zip(starts, steps, strict=True)
    )
    source = np.random.default_rng(seed).integers(0, 256, loaded.max() + 1, "u1")
    expected = np.zeros(stored.max() + 1, "u1")
    condition = rng.choice(["i == i", "i == i", "i < 1000"])
    for item in i[eval(condition)]:
        expected[stored[item]] = source[loaded[item]]
    index = rng.choice(["(int)x", "(long)x"])
    kind, scalar = rng.choice([("int", np.int32), ("long", np.int64)])
    places = [f"({start} + {name} * {index})" for start, name in zip(starts, "pq", strict=True)]
    launch = make_launch(
        shape,
        f"global const uchar* from, global uchar* to, {kind} p, {kind} q",
        f"if ({condition}) __builtin_memcpy(to + {places[1]}, from + {places[0]}, {size});",
        [In(source), Out("u1", len(expected)), *map(scalar, steps)],
    )
    check_outputs("k", run(launch, seed).outputs, [expected], 0)


@pytest.mark.parametrize("seed", SEEDS)
def test_strided_copies(seed):
    rng = random.Random(seed)
    shape = rng.choice(SHAPES)
    i = ids_of(*shape)["i"].astype("i8")
    strides = [0, 1, 2, 3, 4, 6, 8, 12, 16, 20, 32, 100]
    condition = rng.choice(["i == i", "i < 1000", "i % 3 != 1"])
    active = eval(condition)

    def place(stride, size):
        """The C for a lane's offset, each lane's bytes, and a buffer that just holds them."""
        start = (len(i) - 1) * max(-stride, 0)
        offsets = (start + stride * i)[:, None] + np.arange(size)
        buffer = np.random.default_rng(rng.getrandbits(32)).integers(
            0, 256, offsets.max() + 1, "u1"
        )
        return f"({start} + {stride} * (int)i)", offsets[active], buffer

    parameters, body, arguments, expected = [], "", [], []
    for n, size in enumerate(rng.sample([1, 2, 4, 8, 12, 16], 4)):
        load, loaded, source = place(rng.choice([size, *strides]) * rng.choice([1, -1]), size)
        apart = rng.choice([size, size, *(s for s in strides if s > size)])
        store, stored, target = place(apart * rng.choice([1, -1]), size)
        parameters.append(f"global const uchar* from{n}, global uchar* to{n}")
        body += f"if ({condition}) __builtin_memcpy(to{n} + {store}, from{n} + {load}, {size});\n"
        arguments += [In(source), InOut(target)]
        expected.append(target.copy())
        expected[-1][stored] = source[loaded]
    launch = make_launch(shape, ", ".join(parameters), body, arguments)
    check_outputs("k", run(launch, seed).outputs, expected, 0)


@pytest.mark.parametrize(("seed", "stride"), [(0, 2), (2, 3), (4, 4), (5, 8), (7, 16), (3, 5)])
def test_bytes_that_lie_apart(seed, stride):
    i = ids_of(*SHAPES[0])["i"]
    expected = np.zeros(stride * len(i), "u1")
    expected[stride * i] = i
    expected[stride * i[i % 3 == 1] + 1] = 9
    body = f"out[{stride} * i] = i; if (i % 3 == 1) out[{stride} * i + 1] = 9;"
    launch = make_launch(SHAPES[0], "global uchar* out", body, [Out("u1", len(expected))])
    check_outputs("k", run(launch, seed).outputs, [expected], 0)


@pytest.mark.parametrize("seed", range(16))
def test_a_later_row_stores_over_an_earlier_one(seed):
    rng = random.Random(seed)
    shape = (40, 1, 1), [(4, 16, 1), (2, 32, 1), (4, 3, 1), (7, 7, 1), (5, 16, 1)][seed % 5]
    ids = ids_of(*shape)
    size = [1, 4, 8, 16][seed % 4]
    step, pitch = size * [-1, -2, -1, 1][seed // 4], rng.choice([0, 0, 1, size])
    places = 9000 + step * ids["x"].astype("i8") + pitch * ids["y"]
    expected = np.zeros(12000, "u1")
    group = ids["x"] // shape[1][0]
    for item in np.argsort(group, stable=True):
        expected[places[item] : places[item] + size] = ids["y"][item] + 1
    body = f"""uchar16 value = y + 1;
    __builtin_memcpy(out + (9000 + {step} * (int)x + {pitch} * (int)y), &value, {size});"""
    launch = make_launch(shape, "global uchar* out", body, [Out("u1", len(expected))])
    check_outputs("k", run(launch, seed).outputs, [expected], 0)


def random_index(rng, values, depth):
    """An expression of the ids, as C and as each work-item's uint."""
    if depth == 0:
        name = rng.choice(["x", "y", "z", "lx", "ly", "i", "i"])
        return name, values[name]
    text, a = random_index(rng, values, depth - 1)
    other, b = random_index(rng, values, rng.randrange(depth))
    name = rng.choice(["p", "q", "w"])
    c, count = values[name], np.uint32(rng.choice([1, 2, 4, 8, 10, 12, 16, 20, 31]))
    mask = np.uint32(rng.choice([0x3FF, 0xFFF, 0xFFC, 0xFFFFFF, 0xFFFFF000, 0xFF0FFF, 0x80000000]))
    signed, signed_c = a.view("i4"), c.view("i4")
    wide = a.astype("u8")
    text, value = rng.choice(
        [
            (f"{text} + {other}", a + b),
            (f"{text} - {other}", a - b),
            (f"{text} | {other}", a | b),
            (f"(int)({text} | {other}) < 0", (a | b) >> np.uint32(31)),
            (f"{text} + {name}", a + c),
            (f"{name} - {text}", c - a),
            (f"{text} * {name}", a * c),
            (f"{text} | {name}", a | c),
            (f"~{text}", ~a),
            (f"{text} << {count}", a << count),
            (f"{text} >> {count}", a >> count),
            (f"(int){text} >> {count}", signed >> np.int32(count)),
            (f"{text} & {mask}u", a & mask),
            (f"min({text}, {name})", np.minimum(a, c)),
            (f"max((int){text}, (int){name})", np.maximum(signed, signed_c)),
            (f"clamp((int){text}, 0, 1100)", np.clip(signed, 0, 1100)),
            (f"((ulong){text} + {name}) >> 32", (wide + c) >> 32),
            (f"((ulong){text} - {name}) >> 32", (wide - c) >> 32),
            (f"((ulong){text} * w + {name}) >> 32", (wide * values["w"] + c) >> 32),
            (f"((long)(int){text} * 12 + {name}) >> 32", (signed.astype("i8") * 12 + c) >> 32),
        ]
    )
    return f"(uint)({text})", value.astype("u4")


@pytest.mark.parametrize("seed", SEEDS)
def test_index_arithmetic(seed):
    rng = random.Random(seed)
    shape = rng.choice(SHAPES)
    values = ids_of(*shape)
    # Each puts a carry inside some workgroups.
    for name in "pq":
        values[name] = np.uint32(rng.choice([1 << 12, 1 << 31, 1 << 32]) - rng.randint(1, 700))
    texts, expected = zip(*(random_index(rng, values, 3) for _ in range(2)), strict=True)
    arguments = [*(Out("u4", len(each)) for each in expected), values["p"], values["q"]]
    body = f"a[i] = {texts[0]};\nb[i] = {texts[1]};"
    launch = make_launch(shape, "global uint* a, global uint* b, uint p, uint q", body, arguments)
    check_outputs("k", run(launch, seed).outputs, expected, 0)


@pytest.mark.parametrize(("seed", "dtype"), [(0, "u1"), (1, "u2"), (2, "u2"), (3, "u1")])
@pytest.mark.parametrize("entries", [1, 3, 37])
def test_narrow_gather_reaches_the_last_entry(seed, dtype, entries):
    table = np.arange(200, 200 + entries).astype(dtype)
    keys = np.random.default_rng(seed).integers(0, entries, 1280, "u4")
    element = {"u1": "uchar", "u2": "ushort"}[dtype]
    parameters = f"global const {element}* table, global uint* keys"
    launch = make_launch(
        SHAPES[0], parameters, "keys[i] = table[keys[i]];", [In(table), InOut(keys)]
    )
    check_outputs("k", run(launch, seed).outputs, [table[keys].astype("u4")], 0)


@pytest.mark.parametrize(("seed", "size"), list(enumerate([1, 2, 4, 8, 12, 16])))
def test_each_lane_loads_from_one_of_three_buffers(seed, size):
    rng = np.random.default_rng(seed)
    keys = rng.integers(0, 4, 1280, "u4")
    tables = rng.integers(0, 256, (4, 1280, size), "u1")
    tables[3] = 0
    parameters = (
        "global uint* keys, global uchar* a, global uchar* b, global uchar* c, global uchar* out"
    )
    body = f"""global uchar* from = keys[i] == 0 ? a : keys[i] == 1 ? b : c;
    if (keys[i] != 3) __builtin_memcpy(out + {size} * i, from + {size} * i, {size});"""
    arguments = [In(keys), *(In(each.ravel()) for each in tables[:3]), Out("u1", 1280 * size)]
    launch = make_launch(SHAPES[0], parameters, body, arguments)
    check_outputs("k", run(launch, seed).outputs, [tables[keys, np.arange(1280)].ravel()], 0)


@pytest.mark.parametrize(("seed", "index"), [(0, "i"), (2, "keys[i] % 1000")])
def test_a_kernel_of_very_many_loads(seed, index):
    keys = np.random.default_rng(seed).integers(0, 2**32, 1600, "u4")
    body = f"global const uint* from = keys + {index};\n"
    body += f"out[i] = {' ^ '.join(f'from[{j}]' for j in range(0, 284, 2))};"
    launch = make_launch(
        SHAPES[0], "global const uint* keys, global uint* out", body, [In(keys), Out("u4", 1280)]
    )
    starts = eval(index, {"i": np.arange(1280), "keys": keys})
    expected = np.bitwise_xor.reduce(keys[starts[:, None] + np.arange(0, 284, 2)], axis=1)
    check_outputs_and_count(launch, seed, [expected])


ONE_PAST_THE_END = [
    "out[i] = in[i + 1];",
    "out[i] = in[(int)(w * h - 2 - i)];",
    "out[i] = in[(y + 1) * w];",
    "out[i + 1] = in[i];",
    "out[i] = in[x * h + y + 1];",
    "out[x * h + y + 1] = in[i];",
    "out[i] = ((global const uchar*)in)[4 * i + 4];",
    "out[i] = ((global const uchar*)in)[in[i] + 4 * i];",
    "out[i] = *(global const uint*)((global const uchar*)(lx & 1 ? in : out) + 4 * i + 1);",
    # The high dword of a stride is 0 only in the first workgroups.
    "out[i] = in[lx * upsample((uint)get_group_id(1), w / 48)];",
    "out[i] = ((global const uchar*)in)[ly * upsample((uint)get_group_id(1), w)];",
]


@pytest.mark.parametrize(("seed", "statement"), list(enumerate(ONE_PAST_THE_END)))
def test_one_past_the_end_faults_as_in_tier_1(seed, statement):
    arguments = [In(np.full(3072, 4, "u4")), Out("u4", 3072)]
    launch = make_launch(SHAPES[1], "global const uint* in, global uint* out", statement, arguments)
    assert bounds_fault(launch, seed, "1") == bounds_fault(launch, seed, "2")


@pytest.mark.parametrize("seed", range(4))
def test_waves_that_leave_early_are_counted_as_in_tier_1(seed):
    data = np.repeat(np.random.default_rng(seed).integers(0, 4, 48, "u4"), 64)
    body = "if (data[i] != 0) { data[i] += y; if (x > 20) out[i] = ly; }"
    arguments = [InOut(data), Out("u4", len(data))]
    launch = make_launch(SHAPES[2], "global uint* data, global uint* out", body, arguments)
    ids = ids_of(*SHAPES[2])
    taken = data != 0
    expected = [data + taken * ids["y"], (taken & (ids["x"] > 20)) * ids["ly"]]
    check_outputs_and_count(launch, seed, expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_fields_of_structures_that_may_overlap(seed):
    """The compiler cannot merge the fields. NumPy takes the waves in turn, as one thread does."""
    rng = random.Random(seed)
    shape = SHAPES[1] if seed % 3 == 0 else rng.choice(SHAPES)
    ids = ids_of(*shape)
    fields = rng.choice([4, 5, 8])
    size = fields * len(ids["i"])
    shift = [size, 0, 1, 3 * fields + 2][seed % 4]
    # A short pitch lays one row's structures across another's.
    pitch = 1 if seed % 3 == 0 else fields * int(ids["w"])
    orders = range(fields), range(fields - 1, -1, -1), rng.sample(range(fields), fields)
    order = orders[seed // 4 % 3]
    turn = rng.randrange(3)
    moves = [(to, (to + turn) % fields) for to in order]
    memory = np.random.default_rng(seed).integers(0, 2**32, 2 * size, "u4")
    body = f"global uint* from = memory + ({fields} * x + pitch * (z * h + y));\n"
    body += "global uint* to = from + shift;\n"
    body += "".join(f"to[{to}] = {2 * to + 3} * from[{source}];\n" for to, source in moves)
    arguments = [InOut(memory.copy()), np.int32(shift), np.uint32(pitch)]
    launch = make_launch(shape, "global uint* memory, int shift, uint pitch", body, arguments)

    (gx, gy, gz), (bx, by, bz) = shape
    starts = fields * ids["x"] + pitch * (ids["z"] * ids["h"] + ids["y"])
    in_turn = starts.reshape(gz, bz, gy, by, gx, bx).transpose(0, 2, 4, 1, 3, 5)
    lanes = target_of(seed).wave_size
    for group in in_turn.reshape(-1, bx * by * bz):
        for wave in np.split(group, range(lanes, len(group), lanes)):
            for to, source in moves:
                memory[wave + shift + to] = (2 * to + 3) * memory[wave + source]
    check_outputs("k", run(launch, seed).outputs, [memory], 0)


@pytest.mark.parametrize("seed", range(2))
def test_a_field_may_pick_a_scalar_address(seed):
    keys = np.random.default_rng(seed).integers(0, 100, 8 * 1280, "u4")
    body = "out[i] = keys[__builtin_amdgcn_readfirstlane(keys[8 * i])];"
    launch = make_launch(
        SHAPES[0], "global const uint* keys, global uint* out", body, [In(keys), Out("u4", 1280)]
    )
    lanes = target_of(seed).wave_size
    check_outputs("k", run(launch, seed).outputs, [keys[keys[:: 8 * lanes]].repeat(lanes)], 0)
