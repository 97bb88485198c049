"""Cross-lane builtins, against NumPy models of the ISA manuals' lane selection."""

import numpy as np

from .operands import COUNT
from .table import Row, check_table

ITEM = np.arange(COUNT)
IN_ROW = ITEM % 16
NONE = -1  # No source lane.

# DPP control: the item that each item reads.
DPP = {
    0x1B: ITEM ^ 3,  # quad_perm:[3,2,1,0]
    0xA0: ITEM & ~1,  # quad_perm:[0,0,2,2]
    0x101: np.where(IN_ROW < 15, ITEM + 1, NONE),  # row_shl:1
    0x10B: np.where(IN_ROW < 5, ITEM + 11, NONE),  # row_shl:11
    0x113: np.where(IN_ROW >= 3, ITEM - 3, NONE),  # row_shr:3
    0x125: ITEM - IN_ROW + (IN_ROW - 5) % 16,  # row_ror:5
    0x140: ITEM ^ 15,  # row_mirror
    0x141: ITEM ^ 7,  # row_half_mirror
}
RDNA_DPP = {
    0x156: ITEM - IN_ROW + 6,  # row_share:6
    0x169: ITEM ^ 9,  # row_xmask:9
}
CDNA_DPP = {
    0x130: np.where(ITEM % 64 < 63, ITEM + 1, NONE),  # wave_shl:1
    0x134: (ITEM & ~63) + (ITEM + 1) % 64,  # wave_rol:1
    0x138: np.where(ITEM % 64 > 0, ITEM - 1, NONE),  # wave_shr:1
    0x13C: (ITEM & ~63) + (ITEM - 1) % 64,  # wave_ror:1
}
# The operands' first items repeat, which would hide a read from the wrong lane.
VALUE = "(a + i * 0x9e3779b1u)"


def _value(a):
    return a + ITEM.astype("u4") * np.uint32(0x9E3779B1)


def _reads(call, source):
    """A row in which each item gets the value of the item `source`."""
    return Row(f"__builtin_amdgcn_{call.format(VALUE)}", lambda a, b, c: _value(a)[source])


def _dpp_rows(control, source, lane):
    def update(a, old, active, rows=15, banks=15, zero=False):
        valid = (source != NONE) & active[source]
        enabled = (rows >> (lane // 16)) & (banks >> (lane // 4 % 4)) & 1
        return np.where(enabled, np.where(valid, _value(a)[source], 0 if zero else old), old)

    def call(old, masks):
        return f"(uint)__builtin_amdgcn_update_dpp({old}, {VALUE}, {control}, {masks})"

    everyone = np.ones(COUNT, bool)
    return [
        Row(call("b", "15, 15, false"), lambda a, b, c: update(a, b, everyone)),
        Row(call("b", "13, 11, true"), lambda a, b, c: update(a, b, everyone, 13, 11, True)),
        # Clang folds this move into the addition.
        Row(call("0u", "15, 15, true") + " + b", lambda a, b, c: update(a, 0, everyone) + b),
        Row(
            f"c & 1 ? {call('b', '15, 15, false')} : 7",
            lambda a, b, c: np.where(c & 1, update(a, b, c & 1 == 1), 7),
        ),
    ]


def test_dpp(device):
    target = device.target
    lane, rows = ITEM % target.wave_size, []
    for control, source in (DPP | (RDNA_DPP if target.is_rdna else CDNA_DPP)).items():
        rows += _dpp_rows(control, source, lane)
    if target.is_rdna:
        order = np.array([3, 3, 0, 7, 1, 6, 2, 5])
        selector = sum(int(source) << 3 * n for n, source in enumerate(order))
        rows.append(_reads(f"mov_dpp8({{}}, {selector})", (ITEM & ~7) + order[ITEM % 8]))
    check_table(device, {"uint": rows})


def _permutes(target):
    # RDNA3 permutes within 32 lanes even in a wave of 64.
    span = 32 if target.is_rdna else 64
    first, lane = ITEM - ITEM % span, ITEM % span
    shuffled = first + (lane * 5 + 3) % span
    address = f"4 * ((i & {target.wave_size - span}) + (i * 5 + 3) % {span})"
    rows = [
        _reads(f"ds_bpermute({address}, {{}})", shuffled),
        _reads(f"ds_permute({address}, {{}})", np.argsort(shuffled)),
        _reads("ds_swizzle({}, 0x801b)", ITEM ^ 3),
        _reads("ds_swizzle({}, 0x401f)", ITEM ^ 16),
        _reads("ds_swizzle({}, 5 << 10 | 2 << 5 | 0x1c)", ((ITEM & ~3) | 2) ^ 5),
    ]
    if target.is_rdna:
        nibbles = 0x3A7F_0C15_9E24_D86B
        chosen = ITEM - IN_ROW + ((nibbles >> 4 * IN_ROW) & 15)
        selectors = f"{nibbles & 0xFFFFFFFF}u, {nibbles >> 32}u, false, false"
        rows.append(_reads(f"permlane16(b, {{}}, {selectors})", chosen))
        rows.append(_reads(f"permlanex16(b, {{}}, {selectors})", chosen ^ 16))
        if target.wave_size == 64:
            rows.append(_reads("permlane64({})", ITEM ^ 32))
    return rows


def _votes(size):
    def each_wave(reduce, values):
        return np.repeat(reduce(values.reshape(-1, size), axis=1), size)

    def ballot(votes):
        return each_wave(np.sum, votes.astype("u8") << (ITEM % size).astype("u8"))

    first = ITEM - ITEM % size
    vote = f"__builtin_amdgcn_ballot_w{size}"
    return [
        _reads(f"readlane({{}}, {size - 3})", first + size - 3),
        _reads("readlane({}, get_group_id(0) + 9)", first + ITEM // 128 + 9),
        _reads("readfirstlane({})", first),
        Row(
            f"c & 1 ? (uint)__builtin_amdgcn_readfirstlane({VALUE}) : 7",
            lambda a, b, c: np.where(c & 1, _value(a)[first + each_wave(np.argmax, c & 1)], 7),
        ),
        Row(f"{vote}(a < b)", lambda a, b, c: ballot(a < b), "ulong"),
        Row(
            f"c & 2 ? {vote}(a > c) : 7",
            lambda a, b, c: np.where(c & 2, ballot((a > c) & (c & 2 != 0)), 7),
            "ulong",
        ),
        Row(
            "__builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, b))",
            lambda a, b, c: b + ITEM % size,
        ),
        Row(
            f"__builtin_amdgcn_wave_reduce_max_u32({VALUE}, 0)",
            lambda a, b, c: each_wave(np.max, _value(a)),
        ),
    ]


def test_permutes_and_votes(device):
    check_table(device, {"uint": _permutes(device.target) + _votes(device.target.wave_size)})
